"""What a reply says about a job, to a host that shows only its text and to one that shows only its structure."""

import asyncio
import json
import operator
import subprocess
from typing import Annotated

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client
from mcp.server.mcpserver import Resolve
from pydantic import BaseModel, SecretStr

from mcp_jobs import Job, JobError, Snooze
from mcp_jobs.server.signature.labels import LONGEST_LABEL, label_of
from tests.support import needs
from tests.support.app import add, build, new_server, passed
from tests.support.clients import data
from tests.support.driving import skip_ahead
from tests.support.processes import stdio
from tests.support.waiting import snapshot_where, until

KEY = "a made-up key, of more than 32 letters"


def text_of(reply):
    return "\n".join(block.text for block in reply.content)


def says(reply, words):
    in_text, in_structure = words in text_of(reply), words in reply.structured_content.get("note", "")
    assert in_text == in_structure
    return in_text


async def test_a_cancel_says_that_the_job_is_being_canceled(server, gate, endless_cancel):
    @server.job(wait=0)
    async def stubborn(job: Job) -> None:
        job.progress(5)
        try:
            await passed(gate)
        finally:
            await passed(gate)

    async with Client(server) as client:
        job = {"jobId": (await data(client, "stubborn"))["jobId"]}
        await snapshot_where(server.jobs, job["jobId"], lambda job: job.percentage)
        for reply in [
            await client.call_tool("job_cancel", job),
            await client.call_tool("job_wait", job | {"seconds": 0}),
        ]:
            assert "is being canceled" in text_of(reply) and "running" not in text_of(reply)
            assert "background" not in text_of(reply) and reply.structured_content["cancelRequested"]
        gate.touch()
        assert "was canceled" in text_of(await client.call_tool("job_wait", job))


async def test_a_call_that_joined_a_job_says_so_however_it_ends(server, gate):
    calls = []

    @server.job(wait=20)
    @server.job("reindex", wait=20)
    async def index(fails: bool, call: Annotated[None, Resolve(lambda: calls.append(1))]) -> int:
        await passed(gate)
        if fails:
            raise JobError("broken", "It broke.")
        return 7

    async with Client(server) as client:
        at_once = {"mcp-jobs/wait": 0}
        first, second = [await client.call_tool("index", {"fails": False}, meta=at_once) for _ in range(2)]
        assert not says(first, "joined") and says(second, "joined")
        assert second.meta == first.meta | {"mcp-jobs/joined": True}
        await client.call_tool("reindex", {"fails": True}, meta=at_once)
        waiting = asyncio.gather(
            client.call_tool("index", {"fails": False}), client.call_tool("reindex", {"fails": True})
        )
        await until(lambda: len(calls) == 5)
        await server.jobs.wait((await server.jobs.submit("index", {"fails": False, "call": None})).job_id, timeout=0.1)
        gate.touch()
        completed, failed = await waiting
    assert (completed.structured_content, completed.content[0].text) == ({"result": 7}, "7")
    assert "joined" in completed.content[1].text and completed.meta["mcp-jobs/joined"]
    assert failed.is_error and says(failed, "joined")


async def test_a_repeat_under_an_idempotency_key_is_the_same_call(ledger, gate):
    async with Client(build(ledger=ledger)) as client:
        for _ in range(2):
            reply = await client.call_tool("gated", {"gate": str(gate)}, meta={"mcp-jobs/idempotencyKey": "one"})
            assert not says(reply, "joined")
        gate.touch()


async def test_a_job_that_no_worker_can_run_says_so_until_there_is_one(ledger):
    server = new_server(ledger=ledger, concurrency=0)
    server.job(wait=0)(add)
    async with Client(server) as client:
        reply = await client.call_tool("add", {"a": 1, "b": 2})
        job = {"jobId": reply.structured_content["jobId"]}
        for said in (reply, await client.call_tool("job_wait", job | {"seconds": 0})):
            assert says(said, "no worker") and "Wait," not in text_of(said) and "call job_wait" in text_of(said)
        assert says(await client.call_tool("job_result", job), "no worker")
        async with build(ledger=ledger).jobs:
            await server.jobs.wait(job["jobId"])
            assert not says(await client.call_tool("add", {"a": 2, "b": 2}), "no worker")


async def test_a_job_of_another_folder_names_it(ledger, tmp_path, gate, monkeypatch):
    for folder in ("app-1.0", "app-1.1"):
        (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / "app-1.0")
    async with Client(server := build(ledger=ledger, grace=0)) as client:
        job_id = (await data(client, "gated", {"gate": str(gate)}))["jobId"]
        await snapshot_where(server.jobs, job_id, lambda job: job.percentage == 50)
    monkeypatch.chdir(tmp_path / "app-1.1")
    async with Client(build(ledger=ledger)) as client:
        reply = await client.call_tool("job_wait", {"jobId": job_id, "seconds": 0})
        [listed] = (await data(client, "job_list", {}))["jobs"]
    assert listed["message"] == "The server is restarting." and "Nothing can run it" in listed["note"]
    assert says(reply, f"another working folder, {tmp_path / 'app-1.0'},") and "stopped at 50%" in text_of(reply)


async def test_a_pause_that_is_over_names_no_time(tmp_path, gate):
    server = build(ledger=tmp_path / "ledger.db", concurrency=1)

    @server.job()
    async def polls() -> None:
        raise Snooze(60, "Not ready.")

    async with server.jobs as jobs:
        job_id = (await jobs.submit("polls")).job_id
        assert "runs again at" in (await snapshot_where(jobs, job_id, lambda job: job.message)).message
        await jobs.submit("gated", {"gate": str(gate)})
        skip_ahead(server, 61)
        await snapshot_where(jobs, job_id, lambda job: job.message == "Not ready.")
        gate.touch()


async def test_only_on_stdio_a_job_is_said_to_need_its_app(tmp_path, http, gate):
    for server, needs_it in [(stdio(tmp_path / "ledger.db"), True), (http.url, False)]:
        async with Client(server) as client:
            reply = await client.call_tool("gated", {"gate": str(gate)})
            assert says(reply, "only while the app is open") == needs_it
            await client.call_tool("job_cancel", {"jobId": reply.structured_content["jobId"]})


class Login(BaseModel):
    user: str
    phrase: SecretStr


async def test_job_list_tells_jobs_apart_and_shows_no_secret(ledger):
    server = new_server(ledger=ledger, concurrency=0, secret_key=KEY)

    @server.job(wait=0)
    async def research(
        table: str,
        city: str,
        sealed: SecretStr,
        login: Login,
        api_key: str,
        options: dict,
        source: str,
        tenant: Annotated[str, Resolve(lambda: "hidden-1")],
    ) -> None: ...

    secrets = {
        "sealed": "hidden-2",
        "login": {"user": "ada", "phrase": "hidden-3"},
        "api_key": "hidden-4",
        "options": {"depth": 2, "headers": {"Authorization": "hidden-5"}},
        "source": "https://ada:hidden-6@example.com/a.csv?signature=hidden-7",
    }
    async with Client(server) as client:
        for number in range(21):
            await data(client, "research", {"table": "я" * 20_000, "city": f"Rome {number}", **secrets})
        listed = await client.call_tool("job_list")
    jobs = listed.structured_content["jobs"]
    assert all(f'city="Rome {20 - place}"' in job["arguments"] for place, job in enumerate(jobs))
    assert "Rome 20" in text_of(listed) and "example.com/a.csv" in jobs[0]["arguments"]
    assert "hidden" not in listed.model_dump_json() and len(text_of(listed).encode()) < 11_000


@pytest.mark.parametrize(
    ("arguments", "label"),
    [
        ({"apiKey": "x", "ACCESS_TOKEN": "x", "db_password": "x", "n": 1}, "n=1"),
        ({"keyword": "a", "max_tokens": 5, "author": "b"}, 'keyword="a", max_tokens=5, author="b"'),
        ({"url": f"https://v.example/watch?v=abc&code={'x' * 40}"}, 'url="https://v.example/watch?v=abc&code="'),
        ({"db": "postgresql://ada:p@ss@db/shop"}, 'db="postgresql://db/shop"'),
        ({"run": ["deploy --api-token=x --to=prod"]}, 'run=["deploy --api-token= --to=prod"]'),
        ({"path": f"/{'a' * 200}/rome.csv"}, f'path="/{"a" * 56}…{"a" * 48}/rome.csv"'),
    ],
)
def test_a_label_keeps_what_differs_and_drops_what_may_be_secret(arguments, label):
    assert label_of(arguments) == label


TEXTS = st.builds(operator.mul, st.text('aя🎁"\n=?:/@', max_size=6), st.integers(1, 60))


@settings(max_examples=30)
@given(st.dictionaries(TEXTS, TEXTS | st.lists(TEXTS, max_size=2), max_size=20))
def test_a_label_is_always_short(arguments):
    assert len(label_of(arguments).encode()) <= LONGEST_LABEL


async def test_job_list_shows_no_arguments_of_a_tool_that_is_gone(ledger):
    """Nothing says any more which of them were resolved."""
    before = new_server(ledger=ledger, concurrency=0)
    before.job(wait=0)(add)
    async with Client(before) as client:
        await data(client, "add", {"a": 1, "b": 2})
        assert (await data(client, "job_list"))["jobs"][0]["arguments"] == "a=1, b=2"
    async with Client(new_server(ledger=ledger)) as client:
        assert "arguments" not in (await data(client, "job_list"))["jobs"][0]


async def test_the_text_about_a_running_job_is_complete(server, gate):
    @server.job(wait=0)
    async def report(job: Job) -> None:
        job.progress(40, stage="Summing", message="Row 400 of 1,000", eta=90)
        job.warn("Three rows were skipped.")
        await passed(gate)
        raise Snooze(600, "The bank is closed.")

    async with Client(server) as client:
        job_id = (await data(client, "report"))["jobId"]
        await snapshot_where(server.jobs, job_id, lambda job: job.warning and job.percentage)
        reply = await client.call_tool("job_wait", {"jobId": job_id, "seconds": 0})
        call = json.dumps(reply.structured_content["next"]["arguments"], separators=(",", ":"))
        for words in ("report", "running", "40%", "Summing", "Row 400 of 1,000", "90 s", "Three rows were", call):
            assert words in text_of(reply)
        gate.touch()
        await snapshot_where(server.jobs, job_id, lambda job: "bank" in job.message)
        assert "The bank is closed." in text_of(await client.call_tool("job_wait", {"jobId": job_id, "seconds": 0}))


COUNT_TOKENS = """
import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";
const encoding = new Tiktoken(o200k);
console.log(JSON.stringify(process.argv.slice(1).map((text) => encoding.encode(text).length)));
"""
COSTLY_ID = "job_q2x7z3j5v6kqwx2zjvkwbdhcfg"  # most ids take fewer tokens


@pytest.mark.slow
@pytest.mark.parametrize("outlives_its_app", [True, False])
async def test_the_text_about_a_running_job_takes_at_most_90_tokens(tmp_path, gate, monkeypatch, outlives_its_app):
    monkeypatch.setattr("mcp_jobs.core.api.job_api.JobApi.outlives_its_app", outlives_its_app)
    server, texts = new_server(ledger=tmp_path / "ledger.db"), []

    @server.job(wait=0)
    async def start_bulk_gift_analysis(message: str, job: Job) -> None:
        if job.attempt == 1:
            raise Snooze(0)
        job.progress(40, stage="Matching gifts", message=message, eta=90)
        await passed(gate)

    async with Client(server) as client:
        for message in ("Employee 400 of 1,000", "Now looking through the whole catalogue for something. " * 9):
            job_id = (await data(client, "start_bulk_gift_analysis", {"message": message}))["jobId"]
            await snapshot_where(server.jobs, job_id, lambda job: job.percentage)
            polled = await client.call_tool("job_wait", {"jobId": job_id, "seconds": 0.01, "poll": 11})
            joined = await client.call_tool("start_bulk_gift_analysis", {"message": message})
            texts += [text_of(reply).replace(job_id, COSTLY_ID) for reply in (polled, joined)]
        gate.touch()
    command = ["node", "--input-type=module", "--eval", COUNT_TOKENS, *texts]
    counts = json.loads(subprocess.check_output(command, cwd=needs.node_modules()))
    assert len(counts) == 4 and max(counts) <= 90, (counts, texts)
