import pytest

from mcp_jobs import JobsClient
from tests.support.app import build, lines, new_server, spin
from tests.support.driving import events_of, of_type, refusal, time_out, types
from tests.support.processes import is_running
from tests.support.waiting import until


async def all_gone(pids):
    assert len(lines(pids)) == 2
    await until(lambda: not any(map(is_running, lines(pids))))


async def test_progress_steps_and_errors_work_from_the_child(ledger, effects):
    async with build(ledger=ledger).jobs as jobs:
        events = await events_of(jobs, (await jobs.submit("spin", {"pids": effects, "then": "refuse"})).job_id)
    assert (events[2].percentage, events[-1].code, events[-1].hint) == (30, "no_stock", "Try tomorrow.")


@pytest.mark.slow
async def test_a_child_that_dies_is_a_lost_worker_and_its_step_is_kept(ledger, effects):
    async with build(ledger=ledger).jobs as jobs:
        events = await events_of(jobs, (await jobs.submit("spin", {"pids": effects, "then": "die"})).job_id)
    assert of_type(events, "job.retrying")[0].code == "worker_lost" and events[-1].type == "job.completed"
    assert lines(f"{effects}.steps") == ["once"]
    await all_gone(effects)


@pytest.mark.parametrize("ending", ["canceled", "timeout"])
async def test_a_cancel_or_a_timeout_kills_a_busy_loop_and_its_children(tmp_path, effects, ending, endless_cancel):
    server = new_server(ledger=tmp_path / "ledger.db")
    server.job(isolated=True, timeout=600)(spin)
    async with server.jobs as jobs:
        job_id = (await jobs.submit("spin", {"pids": effects})).job_id
        await until(lambda: lines(effects))
        if ending == "canceled":
            await jobs.cancel(job_id)
        else:
            time_out(server)  # however long the child took to start
        assert (await refusal(jobs.result(job_id))).code == ending
        assert "job.retrying" not in types(await events_of(jobs, job_id))
        await all_gone(effects)


@pytest.mark.slow
async def test_the_child_dies_with_its_parent(tmp_path, processes, effects):
    server = processes(tmp_path / "ledger.db")
    async with JobsClient(server.url) as client:
        await client.start("spin", {"pids": effects})
    await until(lambda: lines(effects))
    server.kill()
    await all_gone(effects)
