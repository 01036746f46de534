"""What docs/patterns.md says: that its excerpts are the examples' code, and what a change of handler does to a job."""

import re

import httpx2
import pytest
from pydantic import BaseModel

from mcp_jobs import Job, JobError
from tests.support.app import Confirmation, new_server
from tests.support.needs import ROOT
from tests.support.waiting import snapshot_where


def test_each_excerpt_is_from_an_example():
    page = (ROOT / "docs" / "patterns.md").read_text()
    patterns = page[page.index("## Wait on a remote job") : page.index("## Change a handler")]
    lines = [
        line.strip() for block in re.findall(r"```python\n(.*?)```", patterns, re.S) for line in block.splitlines()
    ]
    examples = "".join(file.read_text() for file in (ROOT / "examples").glob("*.py"))
    assert len(lines) > 15
    assert [line for line in lines if line not in examples] == []


@pytest.fixture
def deploy(ledger):
    """Takes a job of the first release to its question, and lets the handler of the second finish it."""

    async def first_release(size: int, job: Job) -> None:
        await job.step("one", lambda: "old")
        await job.step("two", lambda: "old")
        await job.ask("go", "Go on?", Confirmation)

    async def deploy(second_release, withdrawn=False):
        old, new = new_server(ledger=ledger), new_server(ledger=ledger)
        old.job("work")(first_release)
        new.job("work")(second_release)
        if withdrawn:
            new.remove_tool("work")
        async with old.jobs:
            job = await old.jobs.wait((await old.jobs.submit("work", {"size": 3})).job_id)
        async with new.jobs:
            await new.jobs.answer(job.job_id, {"go": {"ok": True}})
            job = await snapshot_where(new.jobs, job.job_id, lambda job: job.status != "running")
            return await new.jobs.result(job.job_id) if job.ended else job.status

    return deploy


@pytest.mark.parametrize("withdrawn", [False, True])
async def test_steps_and_parameters_may_be_added_removed_and_reordered(deploy, withdrawn):
    async def work(job: Job, colour: str = "red") -> list[str]:
        return [colour, *[await job.step(key, lambda: "new") for key in ("zero", "two", "one")]]

    assert await deploy(work, withdrawn) == ["red", "new", "old", "old"]


async def test_a_stored_value_that_no_longer_fits_fails_the_job(deploy):
    def count() -> int:
        return 1

    async def work(job: Job) -> int:
        return await job.step("one", count)

    with pytest.raises(JobError, match="invalid_result"):
        await deploy(work)


async def test_a_new_required_parameter_fails_the_job(deploy):
    async def work(size: int, colour: str) -> str:
        return colour

    with pytest.raises(JobError, match="invalid_arguments"):
        await deploy(work)


async def test_an_answer_that_no_longer_fits_is_asked_for_again(deploy):
    class Reason(BaseModel):
        why: str

    async def work(job: Job) -> str:
        return (await job.ask("go", "Why?", Reason)).why

    assert await deploy(work) == "waiting"


async def test_a_job_error_in_a_route_becomes_the_response(server):
    @server.custom_route("/{code}", ["GET"])
    async def route(request):
        raise JobError(request.path_params["code"], "No.", "Try later.")

    statuses = {"forbidden": 401, "not_found": 404, "conflict": 409, "limit_exceeded": 429, "out_of_stock": 400}
    statuses |= {"ledger_unavailable": 503, "server_stopping": 503}
    transport = httpx2.ASGITransport(server.streamable_http_app())
    async with server.session_manager.run(), httpx2.AsyncClient(transport=transport) as http:
        responses = {code: await http.get(f"http://127.0.0.1/{code}") for code in statuses}
    assert {code: response.status_code for code, response in responses.items()} == statuses
    assert responses["conflict"].json() == {"error": {"code": "conflict", "message": "No.", "hint": "Try later."}}
