"""Files that a job is given. Links lead to the tests' own hosts on loopback, or into a made-up network."""

import asyncio
import base64
from pathlib import Path

import pytest
from mcp import Client
from pydantic import BaseModel

from mcp_jobs import InputFile
from tests.core.files.app import build, seen
from tests.core.files.support import files_under, finished, result, sha256
from tests.server.events.receiver import Receiver, always, hang
from tests.support.driving import refusal
from tests.support.waiting import until

PUBLIC = "93.184.216.34"  # only ever compared


def upload(url, **more):
    return {"download_url": url, "file_id": "file-1", **more}


@pytest.fixture
def given(tmp_path):
    (path := tmp_path / "people.csv").write_bytes(b"a,b")
    return path


async def test_each_form_gives_the_content_with_a_name_and_a_type(server, receiver, given):
    receiver.respond = always((200, {"Content-Type": "application/octet-stream"}, b"a,b"))
    forms = [
        given,
        InputFile(given),
        f"{receiver.url}/people.csv?signature=1",
        upload(receiver.url, file_name="people.csv"),
        "data:text/csv;name=people.csv;base64," + base64.b64encode(b"a,b").decode(),
    ]
    async with server.jobs as jobs:
        for form in forms:
            found = await result(jobs, "look", {"file": form})
            assert found == {"name": "people.csv", "mime_type": "text/csv", "size": 3, "sha256": sha256(b"a,b")}


@pytest.mark.parametrize("name", ["../../jobs.db", "/etc/x", "..\\..\\x", "..", "a\0b", "x" * 999 + ".csv"])
async def test_a_callers_name_never_chooses_where_the_file_is_written(server, store, name):
    @server.job()
    async def where(file: InputFile) -> list[str]:
        return [file.name, str(file.path.resolve())]

    async with server.jobs as jobs:
        tamed, path = await result(jobs, "where", {"file": upload("data:,a", file_name=name)})
    assert Path(path).name == tamed and Path(path).is_relative_to(store)


class Order(BaseModel):
    cover: InputFile
    pages: list[InputFile] = []


async def test_files_may_lie_in_lists_and_models(server, given, caplog):
    @server.job()
    def sizes(order: Order, more: list[InputFile], last: InputFile | None = None) -> list[int]:
        return [seen(file).size for file in (order.cover, *order.pages, *more)]

    async with server.jobs as jobs:
        for order in (Order(cover=given, pages=["data:,1"]), {"cover": given, "pages": ["data:,1"]}):
            assert await result(jobs, "sizes", {"order": order, "more": (given, "data:,12")}) == [3, 1, 3, 2]
    assert not caplog.records
    [tool] = [tool for tool in await server.list_tools() if tool.name == "sizes"]
    assert tool.meta["openai/fileParams"] == ["more", "last"]


async def test_a_string_from_code_or_a_client_in_this_process_names_no_local_file(server, given):
    @server.job()
    async def move(file: InputFile, to: Path) -> None: ...

    async with Client(server) as client:
        for form in (str(given), given.as_uri(), upload(str(given)), str(given.with_name("absent"))):
            error = await refusal(server.jobs.submit("move", {"file": form, "to": given}))
            assert error.code == "invalid_arguments" and "pathlib.Path" in error.hint
            assert (await client.call_tool("look", {"file": form})).structured_content["error"] == error.to_wire()
        assert await server.jobs.list() == []


async def test_a_path_may_be_deleted_as_soon_as_submit_returns(ledger, store, given):
    async with build(ledger=ledger, files=store, concurrency=0).jobs as jobs:
        job = await jobs.submit("look", {"file": given})
        given.unlink()
        for absent, cause in ((given, "no such file"), (store, "folder")):
            assert cause in (await refusal(jobs.submit("look", {"file": absent}))).message
    async with build(ledger=ledger, files=store).jobs as jobs:
        assert (await jobs.result(job.job_id))["size"] == 3


async def test_a_link_is_copied_once_while_its_job_still_waits(ledger, store, receiver):
    receiver.respond = always((200, {}, b"a,b"))
    options = {"ledger": ledger, "files": store, "webhooks": {"allow": ["127.0.0.1"]}}
    async with build(concurrency=0, **options).jobs as jobs:
        job = await jobs.submit("look", {"file": receiver.url})
        ledger_of_jobs = jobs._core.runtime.ledger

        async def is_copied():
            return (await ledger_of_jobs.job(job.job_id)).file_count

        await until(is_copied)
    async with build(**options).jobs as jobs:
        assert (await jobs.result(job.job_id))["size"] == 3
    assert len(receiver.requests) == 1


async def test_an_earlier_jobs_file_is_its_owners_to_give(server):
    async with server.jobs as jobs:
        [file] = (await finished(jobs, "make", {"names": ["a.txt"]}, owner="ada")).files
        assert (await result(jobs, "look", {"file": file.uri}, owner="ada"))["name"] == "a.txt"
        assert (await refusal(result(jobs, "look", {"file": file.uri}, owner="bob"))).code == "file_not_found"


CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + (b"40\r\n" + bytes(64) + b"\r\n") * 2
BAD_ANSWERS = {
    "expired": (403, "download_failed", "expired"),
    "broken": (500, "download_failed", "HTTP 500"),
    "said to be too large": (b"HTTP/1.1 200 OK\r\nContent-Length: 101\r\n\r\n", "limit_exceeded", "`files`"),
    "too large": (CHUNKED, "limit_exceeded", "`files`"),
    "in a circle": ((302, {"Location": "/hook"}, b""), "download_failed", "redirects"),
    "to another scheme": ((302, {"Location": "file:///x"}, b""), "url_refused", "https://"),
    "hung up": (None, "download_failed", "could not be downloaded"),
}


@pytest.mark.parametrize(("answer", "code", "words"), BAD_ANSWERS.values(), ids=BAD_ANSWERS)
async def test_a_link_that_gives_no_file_fails_its_job_and_says_why(tmp_path, store, receiver, answer, code, words):
    receiver.respond = always(answer)
    server = build(ledger=tmp_path / "db", files=store, webhooks={"allow": ["127.0.0.1"]}, limits={"files": 100})
    async with server.jobs as jobs:
        error = (await finished(jobs, "look", {"file": f"{receiver.url}?token=hush"})).error
    assert error.code == code and words in error.message + error.hint and "hush" not in error.message
    await until(lambda: not files_under(store))


async def test_only_public_addresses_are_dialled_also_after_a_redirect(tmp_path, network, certificate):
    async def respond(request):
        onward = {"/moved": "/file", "/inward": "https://inner.example/file", "/plain": "http://hooks.example/file"}
        return (302, {"Location": onward[request.target]}, b"") if request.target in onward else (200, {}, b"a,b")

    server = build(ledger=tmp_path / "db", webhooks={"ca_file": certificate.file})
    async with Receiver(respond, tls=certificate.context) as host, server.jobs as jobs:
        network.names |= {"hooks.example": [PUBLIC], "inner.example": ["127.0.0.1"]}
        network.routes[PUBLIC] = host.port
        assert (await result(jobs, "look", {"file": "https://hooks.example/moved"}))["size"] == 3
        for link in ("https://inner.example/file", "https://hooks.example/inward", "https://hooks.example/plain"):
            assert (await finished(jobs, "look", {"file": link})).error.code == "url_refused"
    assert {*network.dialled} == {PUBLIC}


async def test_a_link_that_stalls_times_out(server, receiver, monkeypatch):
    monkeypatch.setattr("mcp_jobs.core.files.download.LONGEST_SILENCE", 0.1)
    async with server.jobs as jobs:
        for receiver.respond in (hang, always(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf")):
            assert "too long" in (await finished(jobs, "look", {"file": receiver.url})).error.message


async def test_a_cancel_during_the_copy_ends_the_job_and_leaves_nothing(server, receiver, store, endless_cancel):
    receiver.respond = always(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf")
    async with server.jobs as jobs:
        job = await jobs.submit("look", {"file": receiver.url})
        await until(lambda: files_under(store))
        await asyncio.wait_for(jobs.cancel(job.job_id), 20)
        assert (await jobs.wait(job.job_id)).status == "canceled"
        await until(lambda: not files_under(store), timeout=20)
