"""No model can answer `ask(…, by="user")`, or `ctx.elicit` in a host that has forms."""

import asyncio
import json

import pytest
from typer.testing import CliRunner

from mcp_jobs import Job
from mcp_jobs.cli.main import app
from tests.server.adopting.app import build
from tests.server.adopting.test_context import DATE, YES, both, connected, follow, replying
from tests.support.app import Confirmation
from tests.support.clients import data

pytestmark = pytest.mark.filterwarnings("ignore:The logging capability is deprecated")

OK = {"ok": True}


def approving(framework, ledger):
    server, adopter, jobs = build(framework, ledger=ledger)

    @adopter.job(listed=False)
    async def ask(job: Job) -> bool:
        return (await job.ask("sure", "Pay?", Confirmation, by="user")).ok

    @adopter.job(wait=20)
    async def pay(job: Job, in_child: bool = False) -> bool:
        return await (job.call("child", ask, {}) if in_child else ask(job))

    return server, jobs


async def answer(ledger, *arguments):
    return await asyncio.to_thread(CliRunner().invoke, app, ["answer", *arguments, "--ledger", str(ledger)])


@both
@pytest.mark.parametrize("in_child", [False, True])
async def test_the_model_is_refused_and_told_where_the_person_answers(framework, in_child, tmp_path):
    server, jobs = approving(framework, tmp_path / "ledger.db")
    async with connected(server) as client:
        reply = await client.call_tool("pay", {"in_child": in_child})
        job = reply.structured_content
        [(key, question)], job_id = job["questions"].items(), job["jobId"]
        assert question["by"] == "user" and "next" not in job
        assert "mcp-jobs answer" in job["note"] and "mcp-jobs answer" in reply.content[0].text
        for given in (
            {"answers": {key: OK}},
            {"answers": {key: None}},
            {"answers": {key: OK}, "formTokens": {key: ""}},
        ):
            error = (await data(client, "job_answer", {"jobId": job_id} | given))["error"]
            assert error["code"] == "forbidden" and "mcp-jobs answer" in error["hint"]

        page = await client.call_tool("job_events", {"jobId": job_id})
        tokens = page.meta["mcp-jobs/formTokens"]
        assert tokens[key] not in json.dumps([page.structured_content, page.content[0].text, job])
        await data(client, "job_answer", {"jobId": job_id, "answers": {key: OK}, "formTokens": tokens})
        assert await jobs.result(job_id) is True


@both
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_hosts_form_answers(framework, mode, tmp_path):
    reply, asked = replying(OK)
    server, _ = approving(framework, tmp_path / "ledger.db")
    async with connected(server, mode=mode, elicitation_callback=reply) as client:
        assert (await follow(client, "pay", {}))["result"] is True
    assert [form.message for form in asked] == ["Pay?"]


@both
async def test_elicit_is_the_persons_where_the_host_has_forms(framework, tmp_path):
    server, _, jobs = build(framework, ledger=tmp_path / "ledger.db")
    async with connected(server, elicitation_callback=replying(YES)[0]) as client:
        job = await data(client, "async", DATE, wait=20)
        answers = dict.fromkeys(job["questions"], YES)
        refused = await data(client, "job_answer", {"jobId": job["jobId"], "answers": answers})
        assert refused["error"]["code"] == "forbidden"
        await jobs.answer(job["jobId"], answers)
        assert await jobs.result(job["jobId"]) == "Terrace, 2027-01-02, soup"


async def test_the_command_answers_declines_and_says_what_is_wrong(ledger):
    _, jobs = approving("sdk", ledger)
    async with jobs:
        first, second = [(await jobs.wait((await jobs.submit("pay")).job_id)).job_id for _ in range(2)]
        for key, given, words in [("sure", "{ok: true}", "not JSON"), ("sure", "{}", "ok"), ("other", "{}", "'sure'")]:
            refused = await answer(ledger, first, key, given)
            assert refused.exit_code == 2 and words in refused.output
        assert (await answer(ledger, first, "sure", '{"ok": true}')).exit_code == 0
        assert (await answer(ledger, first, "sure", '{"ok": false}')).exit_code == 4
        assert await jobs.result(first) is True
        assert (await answer(ledger, second, "sure", "null")).exit_code == 0
        assert (await jobs.wait(second)).error.code == "declined"
