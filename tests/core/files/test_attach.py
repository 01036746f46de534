"""Files that a job makes, from the handler to their expiry."""

import asyncio

import fsspec
import pytest
from mcp import Client

from mcp_jobs import BlockingJob, Job, JobServer, Snooze
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.retry import retry
from mcp_jobs.testing import harness
from tests.cli.shop import Commands
from tests.core.files.app import build
from tests.core.files.support import files_under, finished, path_of, result
from tests.support.driving import events_of, of_type, refusal, skip_ahead
from tests.support.waiting import until

DAY = 24 * 3600


async def test_a_file_is_a_copy_under_its_name_and_the_same_name_replaces_it(server, tmp_path, store):
    @server.job()
    async def report(job: Job) -> list[str]:
        (source := tmp_path / "Bericht #1 ü.csv").write_text("first")
        first = await job.attach(source)
        source.write_text("second!")
        second = await job.attach(str(source))
        source.write_text("never attached")
        await job.attach(b"\x89PNG", mime_type="image/png")
        return [first.uri, second.uri, (await job.open(first)).path.read_text()]

    async with server.jobs as jobs:
        job = await finished(jobs, "report")
        table, picture = job.files
        assert await jobs.result(job.job_id) == [table.uri, table.uri, "second!"]
        assert [event.size for event in of_type(await events_of(jobs, job.job_id), "job.file")] == [5, 7, 4]
    assert (table.name, table.mime_type, table.size) == ("Bericht #1 ü.csv", "text/csv", 7)
    assert (path_of(table.uri).name, path_of(table.uri).read_text()) == (table.name, "second!")
    assert picture.name.endswith(".png")
    assert files_under(store) == sorted(path_of(file.uri) for file in job.files)


@pytest.mark.parametrize("last", [None, b"revised"])
@pytest.mark.parametrize("blocking", [False, True])
async def test_a_re_run_puts_no_draft_back_over_what_a_finished_step_attached(server, blocking, last):
    async def report(job: Job) -> None:
        for draft in (b"empty", b"draft"):
            await job.attach(draft, "report.txt")
        await job.step("write", job.attach, b"final", "report.txt")
        await job.sleep("review", 60)
        if last:
            await job.attach(last, "report.txt")

    def report_blocking(job: BlockingJob) -> None:
        job.attach(b"draft", "report.txt")
        job.step("write", job.attach, b"final", "report.txt")
        job.sleep("review", 60)
        if last:
            job.attach(last, "report.txt")

    server.job("report")(report_blocking if blocking else report)
    async with harness(server) as jobs:
        record = await jobs.run("report", crash_in="write")
        assert record.files["report.txt"].read_bytes() == (last or b"final")


@pytest.mark.parametrize("name", ["../up", "a/b", "a\\b", "..", ".", "", " ", "a\0b", "a\r\nb", "x" * 256, "a\u202eb"])
async def test_a_name_that_is_not_one_path_segment_is_refused(tmp_path, name):
    async with build(ledger=tmp_path / "jobs.db").jobs as jobs:
        job = await finished(jobs, "make", {"names": [name]})
    assert job.error.code == "invalid_file" and "one path segment" in job.error.hint
    assert not (tmp_path / "jobs.db.files").exists()


async def test_names_that_a_disk_takes_for_the_same_stay_apart(server):
    async with server.jobs as jobs:
        job = await finished(jobs, "make", {"names": ["a.txt", "A.txt", "é", "e\u0301", "x" * 255]})
    assert len({path_of(file.uri).parent for file in job.files}) == 5


async def test_a_text_in_place_of_a_path_is_told_the_cure(server):
    @server.job()
    def wrong(job: BlockingJob) -> None:
        job.attach("name,age\n" * 1000, "people.csv")

    async with server.jobs as jobs:
        assert "encode()" in (await finished(jobs, "wrong")).error.hint


async def test_the_limit_counts_all_of_a_jobs_files_but_not_those_replaced(ledger, store):
    async with build(ledger=ledger, files=store, limits={"files": 10}).jobs as jobs:
        assert await result(jobs, "make", {"names": [*"aaaab"]}) == 5
        job = await finished(jobs, "make", {"names": [*"abc"]})
    assert job.error.code == "limit_exceeded" and "`files`" in job.error.message
    assert [file.name for file in job.files] == ["a", "b"] and len(files_under(store)) == 4


async def test_files_attached_at_once_and_on_every_run_are_listed_once(server):
    @server.job()
    async def many(job: Job) -> None:
        await asyncio.gather(*(job.attach(b"x", f"{number % 5}.txt") for number in range(10)))
        if job.attempt == 1:
            raise Snooze(0)

    async with server.jobs as jobs:
        job = await finished(jobs, "many")
        assert len(job.files) == len(of_type(await events_of(jobs, job.job_id), "job.file")) == 5


async def test_a_job_opens_no_file_of_another_job(server):
    @server.job()
    async def pry(uri: str, job: Job) -> str:
        return (await job.open(uri)).name

    async with server.jobs as jobs:
        [file] = (await finished(jobs, "make", {"names": ["a"]})).files
        for uri in (file.uri, str(path_of(file.uri)), __file__):
            assert (await refusal(result(jobs, "pry", {"uri": uri}))).code == "file_not_found"


@pytest.mark.parametrize("fail", [False, True])
async def test_every_final_reply_links_to_the_files_whatever_the_handler_returns(server, fail):
    async with Client(server) as client:
        first = await client.call_tool("make", {"names": ["a.csv"], "fail": fail})
        later = [
            await client.call_tool(tool, {"jobId": first.meta["mcp-jobs/jobId"]}) for tool in ("job_wait", "job_result")
        ]
    for reply in (first, *later):
        assert [block.name for block in reply.content if block.type == "resource_link"] == ["a.csv"]


async def test_a_reply_stays_small_however_many_files_there_are(server):
    async with Client(server) as client:
        reply = await client.call_tool("make", {"names": [*map(str, range(40))], "fail": True})
        [listed] = (await client.call_tool("job_list")).structured_content["jobs"]
    assert (len(reply.structured_content["files"]), reply.structured_content["moreFiles"]) == (30, 10)
    assert (len(listed["files"]), listed["moreFiles"]) == (1, 39)


async def test_expiry_leaves_no_file_behind(server, store, tmp_path):
    (given := tmp_path / "given").write_text("in")
    async with server.jobs as jobs:
        await finished(jobs, "copy", {"file": given})
        await finished(jobs, "make", {"names": ["a"], "fail": True})
        await until(lambda: len(files_under(store)) == 3)
        skip_ahead(server, 8 * DAY)
        await until(lambda: [path.name for path in store.iterdir()] == [".scratch"] and not files_under(store))


@pytest.mark.parametrize("keep_steps", [True, False])
async def test_a_retry_keeps_files_past_the_first_jobs_expiry(server, ledger, store, tmp_path, gate, keep_steps):
    (given := tmp_path / "cover").write_text("cover, ")
    async with server.jobs as jobs, Operator.open(ledger, None) as operator:
        first = await finished(jobs, "bind", {"file": given, "gate": str(gate)})
        given.unlink()
        gate.touch()
        skip_ahead(server, 4 * DAY)
        second = await jobs.wait((await retry(operator, first.job_id, keep_steps)).job.id)
        assert await jobs.result(second.job_id) == "cover, page"
        assert (second.files == first.files) is keep_steps

        async def has_expired():
            return len(await jobs.list()) == 1

        skip_ahead(server, 4 * DAY)
        await until(has_expired)
        await finished(jobs, "make", {"names": []})
        assert path_of(second.files[0].uri).read_text() == "page"
        skip_ahead(server, 8 * DAY)
        await until(lambda: not files_under(store))


async def test_any_file_system_of_fsspec_can_be_the_store(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    server, memory = build(ledger=tmp_path / "jobs.db", files="memory://jobs"), fsspec.filesystem("memory")
    async with Client(server) as client:
        [file] = (await finished(server.jobs, "copy", {"file": "data:text/plain,text"})).files
        assert (await client.read_resource(file.uri)).contents[0].text == "text" and memory.find("jobs")
        skip_ahead(server, 8 * DAY)
        await until(lambda: not memory.find("jobs"))


async def test_the_operator_sees_the_files(server, ledger):
    async with server.jobs as jobs:
        job = await finished(jobs, "make", {"names": ["a.csv"]})
    shown = (await Commands("--ledger", ledger)("show", job.job_id)).stdout
    assert job.files[0].uri in shown and "a.csv, 4 bytes" in shown


async def test_the_harness_has_a_store_of_its_own(tmp_path, store):
    (given := tmp_path / "a.txt").write_text("text")
    async with harness(build(files=store)) as running:
        job = await running.run("copy", {"file": given}, owner="ada", crash_in="copy")
        assert {name: path.read_text() for name, path in job.files.items()} == {"copy of a.txt": "text"}
    assert not store.exists()


@pytest.mark.parametrize("ledger", ["postgres"], indirect=True)
async def test_postgresql_without_a_store_says_what_to_set(ledger):
    async with build(ledger=ledger).jobs as jobs:
        errors = [
            (await finished(jobs, "make", {"names": ["a"]})).error,
            await refusal(jobs.submit("look", {"file": "data:,a"})),
        ]
    assert all(error.code == "files_unavailable" and "`files`" in error.hint for error in errors)


@pytest.mark.parametrize("files", ["", 5, "nonsense://bucket"])
def test_a_store_that_cannot_be_is_refused_at_once(files):
    with pytest.raises(ValueError, match="`files`"):
        JobServer("shop", files=files)
