"""A task's `statusMessage` says what a plain reply has in its `note`."""

from tests.server.tasks.app import build
from tests.server.tasks.host import MODERN, connected


async def test_a_task_says_that_nothing_can_run_it_and_that_a_call_joined_it(ledger, era):
    async with connected(build(ledger=ledger, concurrency=0), era) as host:
        task_id = await host.start("confirm")
        assert "no worker" in (await host.get(task_id))["statusMessage"]
        again = await host.request(
            "tools/call", name="confirm", arguments={}, **({} if era == MODERN else {"task": {}})
        )
        task = again.get("task", again)
        assert task["taskId"] == task_id and "joined" in task["statusMessage"] and again["_meta"]["mcp-jobs/joined"]
