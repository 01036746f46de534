"""Forms with fields that MCP's schema cannot state as they are, through the official clients."""

import json
import subprocess

from mcp_jobs.model.forms.elicitation import requested_schema
from mcp_jobs.model.forms.schema import form_of
from tests.server.tasks.host import LEGACY, MODERN, accept
from tests.support import needs
from tests.support.app import token_of
from tests.support.forms import MEANT, TYPED, Trip


def test_the_typescript_client_drops_nothing_and_the_handler_gets_its_own_types(replicas, era, user):
    command = ["node", "forms.mjs", era, replicas[0].url, token_of(user), json.dumps(TYPED)]
    run = subprocess.run(command, cwd=needs.node_modules(), capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    sent = requested_schema(form_of(Trip))
    assert json.loads(run.stdout) == {"form": sent, "fits": True, "result": {"result": repr(MEANT)}}


async def test_a_form_that_is_shown_again_keeps_its_values_and_has_the_reason_at_the_field(connect):
    async with connect(LEGACY) as host:
        task_id = await host.start("plan_trip")
        host.replies.put_nowait(accept(**TYPED | {"airport": "ab", "bags": 3, "folder": "kept"}))
        host.replies.put_nowait(accept(**TYPED))
        assert (await host.result(task_id))["structuredContent"] == {"result": repr(MEANT)}
    fields = [host.forms.get_nowait() for _ in range(2)][1].requested_schema["properties"]
    assert [fields[name]["default"] for name in ("airport", "folder", "days")] == ["ab", "kept", ["2", "3"]]
    assert fields["airport"]["description"] == "Enter 3 capital letters. Where you land."


async def test_declining_one_of_several_forms_withdraws_the_others(connect):
    async with connect(MODERN) as host:
        task_id = await host.start("book")
        await host.once(task_id, "input_required")
        await host.update(task_id, {"sure": {"action": "decline"}})
        assert (await host.result(task_id))["structuredContent"]["error"]["code"] == "declined"
