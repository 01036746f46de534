"""Files between a parent and its children."""

from pathlib import Path
from tempfile import TemporaryDirectory

from mcp_jobs import InputFile, Job, JobError
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.retry import retry
from tests.core.files.app import look
from tests.core.files.support import files_under, finished, result
from tests.support.driving import refusal, skip_ahead
from tests.support.waiting import snapshot_where, until

DAY = 24 * 3600


async def test_children_read_their_parents_file_without_a_copy_each(server, store):
    @server.job()
    async def split(file: InputFile, job: Job) -> list[str]:
        return [seen.name for seen in await job.map("each", look, [{"file": file}] * 3)]

    async with server.jobs as jobs:
        assert await result(jobs, "split", {"file": "data:;name=a.txt,text"}) == ["a.txt"] * 3
    assert len(files_under(store)) == 1


async def test_a_child_gets_a_path_that_lasts_only_as_long_as_its_parents_run(server):
    @server.job()
    async def split(job: Job) -> list[int]:
        with TemporaryDirectory() as folder:
            paths = [Path(folder, f"{size}.txt") for size in range(12)]
            for size, path in enumerate(paths):
                path.write_bytes(bytes(size))
            return [seen.size for seen in await job.map("each", look, [{"file": path} for path in paths])]

    async with server.jobs as jobs:
        assert await result(jobs, "split") == [*range(12)]


async def test_a_string_that_a_parent_forwards_names_no_local_file(server):
    @server.job()
    async def forward(text: str, job: Job) -> None:
        await job.call("child", look, {"file": text})

    async with server.jobs as jobs:
        assert "cannot name a file" in (await refusal(result(jobs, "forward", {"text": __file__}))).message


async def test_a_parent_opens_its_childs_file_also_in_a_retry_that_outlives_the_child(server, ledger, store, gate):
    @server.job()
    async def gather(job: Job) -> str:
        link = await job.call("child", "copy", {"file": "data:,text"})
        if not gate.exists():
            raise JobError("jammed", "The press has jammed.")
        await job.sleep("pause", 30 * DAY)
        return (await job.open(link)).path.read_text()

    async def has_expired():
        return len(await jobs.list()) == 1

    async with server.jobs as jobs, Operator.open(ledger, None) as operator:
        first = await finished(jobs, "gather")
        gate.touch()
        second = (await retry(operator, first.job_id)).job
        await snapshot_where(jobs, second.id, lambda job: job.waiting_for == "sleep")
        skip_ahead(server, 8 * DAY)
        await until(has_expired)
        skip_ahead(server, 23 * DAY)
        assert await jobs.result(second.id) == "text"
        skip_ahead(server, 8 * DAY)
        await until(lambda: not files_under(store))
