"""Old and new code on one ledger: no job runs on code that would drop what it was given."""

from functools import partial

import pytest
from pydantic import BaseModel

from mcp_jobs import Job, Snooze
from mcp_jobs.model.values.terms import terms_of, terms_used
from tests.support.app import new_server
from tests.support.driving import result_of
from tests.support.waiting import snapshot_where, until


class OldOptions(BaseModel):
    table: str = "t"


class NewOptions(OldOptions):
    dry_run: bool = False


async def old_purge(options: OldOptions) -> str:
    return "purged"


async def new_purge(options: NewOptions, dry_run: bool = False) -> str:
    return "dry run" if dry_run or options.dry_run else "purged"


async def later_purge(options: OldOptions) -> str:
    return "purged, as there are no dry runs any more"


@pytest.fixture
def code(ledger):
    def build(handler, *, concurrency=4, **options):
        server = new_server(ledger=ledger, concurrency=concurrency)
        server.job("work", **options)(handler)
        return server

    return build


async def left_alone(caplog, lacked):
    await until(lambda: any(f"wait for code that has {lacked}" in line for line in caplog.messages))


DRY_RUNS = {"dry_run": {"options": {}, "dry_run": True}, "options.dry_run": {"options": {"dry_run": True}}}


@pytest.mark.parametrize("term", DRY_RUNS)
async def test_old_code_passes_over_a_job_whose_argument_it_would_drop(code, caplog, term):
    old = code(old_purge)
    async with code(new_purge, concurrency=0).jobs as jobs:
        dry = await jobs.submit("work", DRY_RUNS[term])
        real = await jobs.submit("work", {"options": {"table": "t"}})
        async with old.jobs:
            assert await jobs.result(real.job_id) == "purged"
            await left_alone(caplog, term)
            assert (await jobs.get(dry.job_id)).status == "pending"
            async with code(new_purge).jobs:
                assert await jobs.result(dry.job_id) == "dry run"


async def test_a_roll_back_leaves_the_job_but_a_removal_runs_it(code, caplog):
    await result_of(code(old_purge), "work", {"options": {}})
    async with code(new_purge, concurrency=0).jobs as jobs:
        dry = await jobs.submit("work", DRY_RUNS["dry_run"])
    async with code(old_purge).jobs as jobs:
        await left_alone(caplog, "dry_run")
        assert (await jobs.get(dry.job_id)).status == "pending"
    async with code(later_purge).jobs as jobs:
        assert await jobs.result(dry.job_id) == "purged, as there are no dry runs any more"


@pytest.mark.parametrize("runs_on", ["old", "new"])
async def test_old_code_discards_no_cleanup(code, caplog, runs_on):
    undone = []

    async def deploy(job: Job) -> None:
        raise Snooze(600)

    old, new = code(deploy), partial(code, deploy, cleanup=lambda job: undone.append(job.id))
    async with new(concurrency=0).jobs as jobs:
        async with (old if runs_on == "old" else new()).jobs:
            job_id = (await jobs.submit("work")).job_id
            await snapshot_where(jobs, job_id, lambda job: job.message)
        async with old.jobs:
            await jobs.cancel(job_id)
            await left_alone(caplog, "a cleanup")
        async with new().jobs:
            await until(lambda: undone == [job_id])


def test_terms_name_fields_at_any_depth_and_no_data():
    class Tree(BaseModel):
        size: int = 0
        branches: dict[str, "Tree"] = {}

    known = terms_of({"trees": list[Tree]})
    assert known == {"trees", "trees.size", "trees.branches", "branches.size", "branches.branches"}
    call = {"trees": [{"branches": {"left": {"size": 1, "unknown": 2}}}]}
    assert terms_used(call, known) == ["branches.size", "trees", "trees.branches"]
