"""Careless handlers put a secret's text everywhere. They must get it back, and no ledger or log may have it."""

import base64
import json
import logging
from typing import Literal
from urllib.parse import quote

import fastmcp
import httpx2
import pytest
from mcp import Client
from mcp.server.mcpserver import Context
from pydantic import BaseModel, SecretStr, create_model

from mcp_jobs import BlockingJob, InputFile, Job, JobError, JobsClient
from mcp_jobs.fastmcp import attach
from mcp_jobs.testing import harness
from tests.cli.browsing import dashboard
from tests.cli.shop import Commands
from tests.server.events.receiver import Receiver, always
from tests.support.app import new_server
from tests.support.driving import events_of, refusal
from tests.support.waiting import snapshot_where, until

KEY = "a key of quite some length"
MARK = "51c0ffee"
SECRET = f'sk "live"/{MARK}'
URL = f"https://example.com/7?token={SECRET}"

library = logging.getLogger("some.library")
on_sqlite = pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)


class Note(BaseModel):
    text: str


def fail(text):
    raise ConnectionError(text)


def report(job, url):
    library.warning("GET %s", url)
    try:
        fail(url)
    except ConnectionError:
        library.exception("It failed")
    job.progress(5, stage=url, message=url)
    job.partial(url, {url: [url]})
    job.write("text", url)
    job.log(url)
    job.summary = url


async def echo(url: str, job: Job) -> Note:
    report(job, url)
    return Note(text=await job.step("again", lambda: url))


async def on_loop(token: SecretStr, job: Job) -> list[str]:
    url = f"https://example.com/7?token={token.get_secret_value()}"
    report(job, url)
    try:
        await job.step("fails", fail, url)
    except ConnectionError as error:
        got = [str(error)]
    got += [await job.step(url, lambda: url), (await job.step("bytes", lambda: b"\xff" + url.encode()))[1:].decode()]
    await job.step("file", job.attach, b"data", f"{quote(token.get_secret_value(), safe='')}.txt")
    notes = [await job.call("child", echo, {"url": url}), *await job.map("children", echo, [{"url": url}])]
    notes.append(await job.receive("message", Note))
    form = create_model("Form", __base__=Note, source=(Literal[url, "none"], "none"))
    notes.append(await job.ask("answer", url, form))
    return [*got, *(note.text for note in notes), *await job.messages("steering")]


def in_thread(token: SecretStr, job: BlockingJob) -> list[str]:
    url = f"https://example.com/7?token={token.get_secret_value()}"
    report(job, url)
    got = job.step(url, lambda: url)
    notes = [job.call("child", echo, {"url": url}), job.receive("message", Note), job.ask("answer", url, Note)]
    return [got, *(note.text for note in notes), *job.messages("steering")]


@pytest.fixture
def search(request, ledger, tmp_path, caplog, capfd):
    """Asserts that the secret is nowhere: in the ledger, in a log, or in what it is given."""
    caplog.set_level(logging.DEBUG, "mcp_jobs")

    def check(job_id, *shown):
        if ledger.startswith("postgres"):
            dump = request.getfixturevalue("postgres").dump(f"--schema={ledger.rpartition('=')[2]}")
            stored = dump.encode()
        else:
            stored = b"".join(file.read_bytes() for file in tmp_path.glob("ledger.db*") if file.is_file())
        assert job_id.encode() in stored
        in_base64 = [base64.b64encode(b"x" * shift + SECRET.encode())[4:-4] for shift in range(3)]
        for form in (MARK.encode(), *in_base64):
            assert form not in stored and form.hex().encode() not in stored
        assert MARK not in "".join([caplog.text, *capfd.readouterr(), *map(repr, shown)])

    return check


KINDS = [
    ("async", "sqlite"),
    ("async", "postgres"),
    ("blocking", "sqlite"),
    pytest.param("isolated", "sqlite", marks=pytest.mark.slow),
    ("FastMCP", "sqlite"),
]


@pytest.mark.parametrize(("kind", "ledger"), KINDS, indirect=["ledger"])
async def test_a_planted_secret_comes_back_everywhere_and_is_stored_nowhere(
    kind, ledger, search, monkeypatch, tmp_path
):
    monkeypatch.setattr("mcp_jobs.worker.resting.LONGEST_REST", 0)  # so that each wake reads the journal
    options = {"ledger": ledger, "secret_key": KEY, "files": tmp_path / "store"}
    server = attach(app := fastmcp.FastMCP("t"), **options) if kind == "FastMCP" else (app := new_server(**options))
    handler, count = (in_thread, 5) if kind in ("blocking", "isolated") else (on_loop, 8)
    server.job("careless", steerable=True, isolated=kind == "isolated")(handler)
    server.job(listed=False, exclusive="url:{url}")(echo)
    async with (
        getattr(server, "jobs", server) as jobs,
        (fastmcp.Client if kind == "FastMCP" else Client)(app) as client,
    ):
        job_id = (await jobs.submit("careless", {"token": SECRET})).job_id
        await client.call_tool("job_steer", {"jobId": job_id, "message": URL})
        await jobs.send(job_id, "message", Note(text=URL))
        asking = await snapshot_where(jobs, job_id, lambda job: job.status in ("waiting", "failed"))
        search(job_id, asking)
        await jobs.answer(job_id, {"answer": {"text": URL}})
        assert await jobs.result(job_id) == [URL] * count
        assert repr((await client.call_tool("job_result", {"jobId": job_id})).content).count(MARK) == count
        cli = Commands("--ledger", ledger)
        story = await cli.json("show", job_id)
        assert "encrypted" in story["result"]
        search(job_id, await events_of(jobs, job_id), story, (await cli("show", job_id)).stdout)


@on_sqlite
async def test_a_failure_and_its_cleanup_give_nothing_away(ledger, search):
    server, seen = new_server(ledger=ledger, secret_key=KEY), []

    async def undo(job: Job) -> None:
        seen.append(url := job.steps["order"])
        library.warning("DELETE %s", await job.step("undo", lambda: url))
        raise RuntimeError(url)

    @server.job(cleanup=undo)
    async def order(token: SecretStr, job: Job) -> None:
        url = await job.step("order", lambda: f"https://example.com/7?token={token.get_secret_value()}")
        await job.step(url, fail, url)

    async with harness(server) as test:
        record = await test.run("order", {"token": SECRET})
    assert record.steps["order"] == URL and MARK not in record.traceback
    async with server.jobs as jobs:
        seen.clear()
        job = await jobs.wait((await jobs.submit("order", {"token": SECRET})).job_id)
        await until(lambda: len(seen) == 2)
        assert seen == [URL] * 2
        search(job.job_id, job, (await Commands("--ledger", ledger)("show", job.job_id)).stdout)


@on_sqlite
async def test_a_parent_learns_of_the_secret_in_its_childs_result_and_so_does_its_retry(ledger, search):
    server, seen = new_server(ledger=ledger, secret_key=KEY), []

    @server.job(listed=False)
    async def sign(token: SecretStr) -> str:
        return f"https://example.com/7?token={token.get_secret_value()}"

    @server.job()
    async def parent(job: Job) -> None:
        seen.append(url := await job.call("sign", sign, {"token": SECRET}))
        report(job, url)
        raise JobError("denied", url)

    async with server.jobs as jobs:
        job = await jobs.wait((await jobs.submit("parent")).job_id)
        await Commands("--ledger", ledger)("retry", job.job_id)
        again = await jobs.wait((await jobs.list())[0].job_id)
        assert seen == [URL] * 2 and again.job_id != job.job_id
        search(job.job_id, job, again)


@pytest.mark.parametrize("ledger", ["sqlite", "postgres"], indirect=True)
async def test_what_is_sent_to_a_parent_and_to_its_retry_is_searched_for_its_childrens_secrets(ledger, search):
    server, seen = new_server(ledger=ledger, secret_key=KEY), []

    @server.job(listed=False)
    async def sign(token: SecretStr) -> str:
        return token.get_secret_value()

    @server.job(steerable=True)
    async def parent(job: Job) -> None:
        await job.call("first", sign, {"token": SECRET})
        await job.call("second", sign, {"token": "another secret"})
        if not seen:
            job.progress(50)
            seen.extend([await job.receive("message", str), *await job.messages("steering")])
            raise JobError("denied", "Not this time.")
        seen.append(await job.receive("later", str))

    async with server.jobs as jobs, Client(server) as client:
        job_id = (await jobs.submit("parent")).job_id
        await snapshot_where(jobs, job_id, lambda job: job.percentage == 50)
        await client.call_tool("job_steer", {"jobId": job_id, "message": URL})
        await jobs.send(job_id, "message", URL)
        await snapshot_where(jobs, job_id, lambda job: job.status == "failed")
        search(job_id, await events_of(jobs, job_id))
        await Commands("--ledger", ledger)("retry", job_id)
        await jobs.send(retry_id := (await jobs.list())[0].job_id, "later", URL)
        await jobs.result(retry_id)
        assert seen == [URL] * 3
        search(retry_id)


@on_sqlite
async def test_what_a_handler_starts_publishes_elicits_or_links_to_is_covered_too(ledger, search):
    server = new_server(ledger=ledger, secret_key=KEY, webhooks={"allow": ["127.0.0.1"]})
    server.event("note.made")(Note)
    server.job(listed=False)(echo)

    @server.job(listed=False)
    async def read(file: InputFile) -> str:
        return file.path.read_text()

    @server.job(wait=20)
    async def busy(token: SecretStr, link: str, job: Job) -> list[str]:
        await server.jobs.publish(Note(text=link), to="local")
        other = await server.jobs.result((await server.jobs.submit("echo", {"url": link})).job_id)
        return [other["text"], await job.call("read", read, {"file": link})]

    @server.job()
    async def asks(token: SecretStr, ctx: Context) -> bool:
        return (await ctx.elicit("Which?", Note)).data.text == token.get_secret_value()

    async with Receiver(always((200, {}, b"a,b"))) as host, Client(server) as client:
        answer = await client.call_tool("busy", {"token": MARK, "link": (link := f"{host.url}?token={MARK}")})
        assert answer.structured_content == {"result": [link, "a,b"]}
        asking = await server.jobs.wait((await server.jobs.submit("asks", {"token": MARK})).job_id)
        await server.jobs.answer(asking.job_id, dict.fromkeys(asking.questions, Note(text=MARK)))
        assert await server.jobs.result(asking.job_id) is True
        search(answer.meta["mcp-jobs/jobId"], await client.call_tool("job_list"))


@pytest.mark.parametrize(
    ("tool", "route", "ledger"),
    [
        ("asks", "command", "sqlite"),
        ("asks", "command", "postgres"),
        ("elicits", "command", "sqlite"),
        ("delegates", "command", "sqlite"),
        ("learns", "command", "sqlite"),
        pytest.param("asks", "dashboard", "sqlite", marks=pytest.mark.slow),
    ],
    indirect=["ledger"],
)
async def test_an_operators_answer_is_encrypted_though_the_operator_has_no_key(tool, route, ledger, search, tmp_path):
    server = new_server(ledger=ledger, secret_key=KEY)

    @server.job()
    async def asks(token: SecretStr, job: Job) -> str:
        return (await job.ask("which", "Which?", Note)).text

    @server.job()
    async def elicits(token: SecretStr, ctx: Context) -> str:
        return (await ctx.elicit("Which?", Note)).data.text

    @server.job()
    async def delegates(token: SecretStr, job: Job) -> str:
        return await job.call("child", asks, {"token": token})

    @server.job()
    async def sign(token: SecretStr) -> str:
        return token.get_secret_value()

    @server.job()
    async def learns(job: Job) -> str:
        await job.call("child", sign, {"token": SECRET})
        return (await job.ask("which", "Which?", Note)).text

    async with server.jobs as jobs:
        job = await jobs.wait((await jobs.submit(tool, {} if tool == "learns" else {"token": SECRET})).job_id)
        [key], cli = job.questions, Commands("--ledger", ledger)
        await cli("pause", "asks")  # so that the answer is still in the row when the ledger is searched
        if route == "command":
            await cli("answer", job.job_id, key, json.dumps({"text": URL}))
        else:
            async with dashboard(ledger, tmp_path) as (_, url), httpx2.AsyncClient(trust_env=False) as http:
                address = url.replace("/?", f"/api/jobs/{job.job_id}/answer?")
                origin = {"Origin": url.partition("/?")[0]}
                (await http.post(address, json={"answers": {key: {"text": URL}}}, headers=origin)).raise_for_status()
        search(job.job_id)
        await cli("resume", "asks")
        assert await jobs.result(job.job_id) == URL
        search(job.job_id)


@on_sqlite
async def test_a_message_is_covered_if_its_sender_lacks_the_tool_or_its_job_has_ended(ledger, search):
    server = new_server(ledger=ledger, secret_key=KEY)

    @server.job()
    async def receives(token: SecretStr, job: Job) -> str:
        return await job.receive("message", str)

    async with server.jobs as jobs, new_server(ledger=ledger, secret_key=KEY).jobs as script:
        job_id = (await jobs.submit("receives", {"token": SECRET})).job_id
        await script.send(job_id, "message", URL)
        assert await jobs.result(job_id) == URL
        search(job_id)
        await jobs.send(job_id, "message", f"{URL} again")
        search(job_id)


@on_sqlite
async def test_an_encrypted_result_is_read_in_pages_while_its_key_lasts(ledger):
    async def long(token: SecretStr) -> str:
        return token.get_secret_value() + "é" * 3000

    def build(key):
        (server := new_server(ledger=ledger, secret_key=key, limits={"inline": 1000})).job()(long)
        return server

    async with build(KEY).jobs as jobs:
        job_id = (await jobs.wait((await jobs.submit("long", {"token": SECRET})).job_id)).job_id
    async with JobsClient(build(["a newer key, just as long", KEY])) as client:
        assert await client.result(job_id) == SECRET + "é" * 3000
    async with build("a newer key, just as long").jobs as jobs:
        assert (await refusal(jobs.result(job_id))).code == "secret_unavailable"
