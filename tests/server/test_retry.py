"""`job_retry` keeps the finished steps, and allows nothing that a call of the tool would not."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Annotated

import fastmcp
import pytest
from fastmcp.exceptions import ToolError
from fastmcp.server.middleware import Middleware
from mcp import MCPError
from mcp.server.mcpserver import Resolve
from pydantic import SecretStr

from mcp_jobs import Job, JobError, JobsClient, Limits, Snooze
from mcp_jobs.fastmcp import attach
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.record.places import owes_cleanup
from mcp_jobs.testing import harness
from tests.support.app import Confirmation, new_server
from tests.support.driving import refusal, runtime_of
from tests.support.waiting import snapshot_where, until

KEY = "a key of quite some length"


class Shop:
    """A server on either framework, whose tool fails at the tenth item for as long as `is_down`."""

    def __init__(self, framework, ledger, limits=None):
        self.framework, self.ran, self.is_down = framework, [], True
        if framework == "sdk":
            self.server = self.adopter = new_server(ledger=ledger, secret_key=KEY, limits=limits)
            self.jobs = self.server.jobs
        else:
            self.server = fastmcp.FastMCP("test")
            self.jobs = self.adopter = attach(self.server, ledger=ledger, secret_key=KEY, limits=Limits(**limits or {}))

    async def count(self, job: Job, items: int = 10) -> int:
        for item in range(items):
            await job.step(f"item-{item}", self._fetch, job, item)
        return items

    def _fetch(self, job: Job, item: int) -> None:
        if item == 9 and self.is_down:
            raise JobError("down", "The supplier is down.")
        self.ran.append(item)
        job.write("log", str(item))

    @asynccontextmanager
    async def failed(self, arguments=None, server=None):
        """A client, and the id of its job, which has failed."""
        server = server or self.server
        async with JobsClient(getattr(server, "_mcp_server", server)) as client:
            job_id = (await client.start("count", arguments)).job_id
            assert (await refusal(client.result(job_id))).code == "down"
            self.is_down = False
            yield client, job_id

    def guard(self, check):
        """Middleware that gives each call's name and arguments to `check`, which may edit them or raise."""

        class Guard(Middleware):
            async def on_call_tool(self, context, call_next):
                check(context.message.name, context.message.arguments, ToolError)
                return await call_next(context)

        async def guard(ctx, call_next):
            if ctx.method == "tools/call":
                check(ctx.params["name"], ctx.params["arguments"], lambda words: MCPError(-32602, words))
            return await call_next(replace(ctx))

        self.server.middleware.insert(0, guard) if self.framework == "sdk" else self.server.add_middleware(Guard())


@pytest.fixture(params=["sdk", "fastmcp"])
def shop(request, ledger):
    return Shop(request.param, ledger)


async def note_of(client, job_id):
    return (await client._call("job_wait", {"jobId": job_id, "seconds": 0})).get("note", "")


async def refused(client, job_id, code, words):
    error = await refusal(client.retry(job_id))
    assert error.code == code and words in error.message
    assert "job_retry" not in await note_of(client, job_id)


async def test_only_the_tenth_runs_and_the_text_is_kept(shop):
    shop.adopter.job()(shop.count)
    async with shop.failed() as (client, job_id):
        assert f'job_retry with {{"jobId":"{job_id}"}}' in await note_of(client, job_id)
        retried = await client.retry(job_id)
        assert await client.result(retried.job_id) == 10
        assert await client.partials(retried.job_id) == {"log": "0123456789"}
        assert (await client.retry(job_id)).job_id == retried.job_id != job_id
        await refused(client, retried.job_id, "conflict", "is completed")
    assert shop.ran == [*range(10)]


async def test_it_is_offered_only_where_it_saves_a_step(server):
    @server.job()
    async def count() -> None:
        raise JobError("down", "The supplier is down.")

    async with Shop("sdk", None).failed(server=server) as (client, job_id):
        assert await note_of(client, job_id) == ""
        assert (await client.retry(job_id)).job_id != job_id


async def test_it_passes_the_middleware_as_a_call_of_the_tool(shop):
    seen, rule = [], "allow"

    def check(name, arguments, refusal_of):
        if name == "count":
            seen.append(dict(arguments))
            if rule == "refuse":
                raise refusal_of("No more counting.")
            arguments["items"] = 3 if rule == "clamp" else arguments["items"]

    shop.adopter.job()(shop.count)
    shop.guard(check)
    async with shop.failed({"items": 10}) as (client, job_id):
        rule = "refuse"
        with pytest.raises((JobError, MCPError), match="No more counting"):
            await client.retry(job_id)
        rule = "clamp"
        assert "other arguments" in (await refusal(client.retry(job_id))).message
        assert len(await client.list()) == 1
        rule = "allow"
        assert await client.result((await client.retry(job_id)).job_id) == 10
    assert seen == [{"items": 10}] * 4


async def test_it_passes_fastmcps_auth_and_visibility(tmp_path):
    shop, allowed = Shop("fastmcp", tmp_path / "ledger.db"), [True]
    shop.adopter.job(auth=lambda _: allowed[0])(shop.count)
    async with shop.failed() as (client, job_id):
        allowed[0] = False
        assert (await refusal(client.retry(job_id))).code == "forbidden"
        allowed[0] = True
        shop.server.disable(names={"count"})
        assert (await refusal(client.retry(job_id))).code == "forbidden"
        assert len(await client.list()) == 1


async def test_a_mounted_server_refuses_as_it_cannot_ask_the_outer_one(tmp_path):
    shop, outer = Shop("fastmcp", tmp_path / "ledger.db"), fastmcp.FastMCP("outer")
    shop.adopter.job()(shop.count)
    outer.mount(shop.server)
    async with shop.failed(server=outer) as (client, job_id):
        assert "mounted" in (await refusal(client.retry(job_id))).message


async def test_it_counts_against_the_quota(ledger):
    shop = Shop("sdk", ledger, {"unfinished_per_owner": 1})
    shop.adopter.job()(shop.count)

    @shop.adopter.job()
    async def naps() -> None:
        raise Snooze(600)

    async with shop.failed() as (client, job_id):
        await client.start("naps")
        assert (await refusal(client.retry(job_id))).code == "limit_exceeded"


async def test_the_apps_questions_are_asked_again_and_the_callers_are_not(ledger):
    shop = Shop("sdk", ledger)

    @shop.adopter.job()
    async def count(job: Job) -> int:
        await job.ask("sure", "Sure?", Confirmation)
        await job.ask("approval", "Approve?", Confirmation, by="app")
        return await shop.count(job)

    async with JobsClient(shop.server) as client:
        job_id = (await client.start("count")).job_id
        for key in ("sure", "approval"):
            await snapshot_where(client, job_id, lambda job: key in (job.questions or ()))  # noqa: B023
            await shop.jobs.answer(job_id, {key: {"ok": True}})
        await refusal(client.result(job_id))
        assert [*(await shop.jobs.wait((await client.retry(job_id)).job_id)).questions] == ["approval"]


async def test_it_is_refused_if_a_kept_child_rests_on_the_apps_answer(ledger):
    shop = Shop("sdk", ledger)

    @shop.adopter.job(listed=False)
    async def approve(job: Job) -> bool:
        return (await job.ask("approval", "Approve?", Confirmation, by="app")).ok

    @shop.adopter.job()
    async def count(job: Job) -> int:
        return await job.call("approve", approve) and await shop.count(job)

    async with JobsClient(shop.server) as client:
        job_id = (await client.start("count")).job_id
        await shop.jobs.answer(job_id, dict.fromkeys((await shop.jobs.wait(job_id)).questions, Confirmation(ok=True)))
        await refusal(client.result(job_id))
        assert "approval" in (await refusal(client.retry(job_id))).message


async def test_it_is_refused_before_and_after_a_cleanup(ledger):
    shop, may_end = Shop("sdk", ledger), asyncio.Event()

    async def undo(job):
        await may_end.wait()

    shop.adopter.job(cleanup=undo)(shop.count)
    async with shop.failed() as (client, job_id):
        await refused(client, job_id, "conflict", "cleanup has not finished")
        may_end.set()

        async def is_cleaned_up():
            return not owes_cleanup(await runtime_of(shop.server).ledger.job(job_id))

        await until(is_cleaned_up)
        await refused(client, job_id, "conflict", "cleanup has run")


async def test_it_is_refused_after_the_operators_cancel_but_not_the_callers(server, ledger):
    @server.job()
    async def naps() -> None:
        raise Snooze(600)

    async with JobsClient(server) as client, Operator.open(ledger, "test") as operator:
        job_id = (await client.start("naps")).job_id
        await refused(client, job_id, "conflict", "Only a failed or canceled job")
        await client.cancel(job_id)
        await snapshot_where(client, job_id, lambda job: job.ended)
        job_id = (await client.retry(job_id)).job_id
        await operator.cancel(job_id)
        await refused(client, job_id, "forbidden", "operator canceled")


@pytest.mark.parametrize("why", ["recover=0", "secret", "Resolve", "removed", "unlisted child"])
async def test_it_is_refused_for_what_only_a_call_could_start(ledger, why):
    shop = Shop("sdk", ledger)

    async def with_secret(token: SecretStr, job: Job) -> int:
        return await shop.count(job)

    async def with_resolve(user: Annotated[str, Resolve(find_user)], job: Job) -> int:
        return await shop.count(job)

    async def with_child(job: Job) -> int:
        return await job.call("child", "inner")

    async def inner(job: Job) -> int:
        children.append(job.id)
        return await shop.count(job)

    children = []
    handler = {"secret": with_secret, "Resolve": with_resolve, "unlisted child": with_child}.get(why, shop.count)
    shop.adopter.job("count", **{"recover": 0} if why == "recover=0" else {})(handler)
    shop.adopter.job(listed=False)(inner)
    async with shop.failed({"token": "hunter2"}) as (client, job_id):
        if why == "removed":
            shop.server.remove_tool("count")
        code, words = {
            "recover=0": ("forbidden", "only once"),
            "secret": ("conflict", "secret arguments"),
            "Resolve": ("forbidden", "only a call can give"),
            "removed": ("forbidden", "no longer be called"),
            "unlisted child": ("conflict", "is a child"),
        }[why]
        await refused(client, children[0] if children else job_id, code, words)


def find_user() -> str:
    return "ann"


async def test_it_is_refused_for_a_job_that_the_app_started_and_for_another_owners(ledger):
    shop = Shop("sdk", ledger)
    shop.adopter.job()(shop.count)
    async with JobsClient(shop.server) as client:
        own, others = [
            await shop.jobs.wait((await shop.jobs.submit("count", owner=who)).job_id) for who in ("local", "bob")
        ]
        await refused(client, own.job_id, "forbidden", "not started by a call")
        assert (await refusal(client.retry(others.job_id))).code == "not_found"


async def test_a_stdio_job_is_not_retried_from_another_folder_or_over_http(ledger, processes, tmp_path, monkeypatch):
    shop = Shop("sdk", ledger)
    shop.adopter.job("refuse")(shop.count)
    async with JobsClient(shop.server) as client:
        await refusal(client.result(job_id := (await client.start("refuse")).job_id))
    async with JobsClient(processes(ledger, owner="local").url) as client:
        assert "own machine" in (await refusal(client.retry(job_id))).message
    monkeypatch.chdir(tmp_path)
    async with JobsClient(shop.server) as client:
        assert "another working folder" in (await refusal(client.retry(job_id))).message


@pytest.mark.parametrize("name", ["job_retry", "job_steer"])
async def test_an_apps_own_tool_of_that_name_wins(shop, name):
    shop.adopter.job(steerable=True)(shop.count)
    shop.server.tool(name=name)(find_user)
    async with shop.failed() as (client, job_id):
        assert await client._call(name, {}) == {"result": "ann"}
        assert [tool.name for tool in await shop.server.list_tools()].count(name) == 1
        assert name not in await note_of(client, job_id)


async def test_the_harness_retries():
    shop = Shop("sdk", None)
    shop.adopter.job()(shop.count)
    async with harness(shop.server) as test:
        failed = await test.run("count")
        shop.is_down = False
        assert (await test.retry(failed.snapshot.job_id)).partials == {"log": "0123456789"}
    assert (failed.partials, shop.ran) == ({"log": "012345678"}, [*range(10)])
