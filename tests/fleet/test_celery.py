"""Jobs on real `celery worker` processes, with Redis as the broker. The front end is in this process."""

import asyncio
import base64
import json
import os
import secrets
from contextlib import ExitStack
from pathlib import Path

import pytest
from celery import Celery
from redis import Redis as RedisClient

from mcp_jobs import JobError, JobServer
from mcp_jobs.celery import CeleryEngine
from mcp_jobs.core.api.messages import Messages
from mcp_jobs.testing import harness
from tests.fleet.app import build, new_celery
from tests.support.app import lines
from tests.support.services import Redis
from tests.support.waiting import snapshot_where, until
from tests.support.workers import celery_worker

NO_SWEEP = {"lease": 600}  # so that a message which was never sent fails the test


class Fleet(ExitStack):
    """A front end, a queue of its own, and the workers that a test starts."""

    def __init__(self, ledger, broker, folder, **options):
        super().__init__()
        self.queue = f"queue-{secrets.token_hex(4)}"
        self.celery = new_celery(broker.url)
        self.celery.conf.task_default_queue = self.queue
        self.jobs = build(self.celery, ledger=ledger, **options).jobs
        self.broker = self.enter_context(RedisClient.from_url(broker.url))
        self.lifespans = folder / "lifespans"
        self._env = {"TEST_BROKER": broker.url, "TEST_QUEUE": self.queue, "TEST_LIFESPANS": str(self.lifespans)}
        self._ledger, self._log, self._options = ledger, folder / "workers.log", options

    def worker(self, pool="threads", slots=2, *flags):
        flags = f"--pool={pool}", f"--concurrency={slots}", *flags
        return self.enter_context(celery_worker(self._ledger, self._log, *flags, env=self._env, **self._options))

    def messages(self, queue=None):
        bodies = [json.loads(message)["body"] for message in self.broker.lrange(queue or self.queue, 0, -1)]
        return [json.loads(base64.b64decode(body))[:2] for body in reversed(bodies)]

    async def start(self, tool, owner="local", **arguments):
        arguments = {name: str(value) if isinstance(value, Path) else value for name, value in arguments.items()}
        return (await self.jobs.submit(tool, arguments, owner=owner)).job_id

    async def result(self, job_id):
        return await asyncio.wait_for(self.jobs.result(job_id), 60)

    async def reach(self, job_id, stage):
        await snapshot_where(self.jobs, job_id, lambda job: job.stage == stage)

    async def retries(self, job_id):
        return [event.code async for event in self.jobs.events(job_id) if event.type == "job.retrying"]


@pytest.fixture(scope="module", params=["prefork", "threads"])
def running(request, postgres, redis, tmp_path_factory):
    with Fleet(postgres.new_ledger(), redis, tmp_path_factory.mktemp("fleet"), **NO_SWEEP) as fleet:
        fleet.worker(request.param)
        yield fleet


@pytest.fixture
async def fleet(running):
    async with running.jobs:
        yield running


async def test_a_job_runs_on_a_worker_inside_the_apps_lifespan(fleet):
    ran = await fleet.result(await fleet.start("where"))
    assert ran["pid"] == ran["lifespan"] != os.getpid()


async def test_a_job_writes_elicits_and_is_steered(fleet):
    job_id = await fleet.start("interview")
    asking = await fleet.jobs.wait(job_id)
    await Messages(fleet.jobs._core).steer(await fleet.jobs._find(job_id, "local"), "Be brief.")
    await fleet.jobs.answer(job_id, {key: {"ok": True} for key in asking.questions})
    assert await fleet.result(job_id) == ["Be brief."]
    assert (
        "".join([event.text async for event in fleet.jobs.events(job_id) if event.type == "job.text"])
        == "Asked. accept"
    )


async def test_progress_and_steps_arrive_and_a_duplicate_message_runs_nothing_twice(fleet, gate, effects):
    job_id = await fleet.start("gated", gate=gate, effects=effects)
    await fleet.reach(job_id, "Waiting")
    for argument in (job_id, job_id, "job_" + "a" * 26, "not an id"):
        fleet.celery.send_task("mcp_jobs.test", (argument,))
    await fleet.result(await fleet.start("where"))  # queued behind them
    gate.touch()
    assert (await fleet.result(job_id))["attempt"] == 1
    assert lines(effects) == ["run 1", "first", "second"]


async def test_a_question_frees_the_worker_and_its_answer_resumes_the_job(fleet):
    job_ids = [await fleet.start("confirm") for _ in range(3)]  # more than there are slots
    for job_id in job_ids:
        assert (await fleet.jobs.wait(job_id, timeout=60)).status == "waiting"
    for job_id in job_ids:
        await fleet.jobs.answer(job_id, {"sure": {"ok": True}})
        assert await fleet.result(job_id) is True


async def test_a_failed_attempt_is_retried(fleet):
    assert await fleet.result(await fleet.start("flaky")) == 2


async def test_a_cancel_stops_the_handler_and_its_cleanup_runs(fleet, gate, effects):
    job_id = await fleet.start("booking", gate=gate, effects=effects)
    await fleet.reach(job_id, "Booked")
    await fleet.jobs.cancel(job_id)
    assert await until(lambda: lines(effects)) == ["undone"]
    assert (await fleet.jobs.get(job_id)).status == "canceled"


async def test_an_isolated_job_gets_a_process_of_its_own_and_survives_its_death(fleet, effects):
    job_id = await fleet.start("spin", pids=effects, then="die")
    assert await fleet.result(job_id) != int(lines(effects)[0])
    assert await fleet.retries(job_id) == ["worker_lost"]
    assert lines(f"{effects}.steps") == ["once"]


async def test_a_tools_limit_holds_and_its_backlog_drains(fleet, gate, effects):
    job_ids = [await fleet.start("one_at_a_time", effects=effects, number=n, gate=gate) for n in range(4)]
    await until(lambda: lines(effects))
    await fleet.result(await fleet.start("where"))  # by now the other messages are spent
    gate.touch()
    for job_id in job_ids:
        await fleet.result(job_id)
    assert lines(effects) == ["in", "out"] * 4


@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_messages_hold_only_the_id_go_to_the_tools_queue_and_let_owners_take_turns(ledger, redis, tmp_path):
    effects = tmp_path / "order"
    with Fleet(ledger, redis, tmp_path, **NO_SWEEP) as fleet:
        async with fleet.jobs:
            routed = await fleet.start("elsewhere")
            job_ids = [await fleet.start("where", owner, label=owner, effects=effects) for owner in "aaaab"]
            await until(lambda: len(fleet.messages()) == 5)
            assert fleet.messages() == [[[job_id], {}] for job_id in job_ids]
            fleet.worker("solo", 1)
            for job_id in job_ids:
                await fleet.result(job_id)
            assert "".join(lines(effects)) == "abaaa"
            assert fleet.messages(f"{fleet.queue}.other") == [[[routed], {}]]
            assert (await fleet.jobs.get(routed)).status == "pending"


async def test_room_under_an_owners_limit_is_offered_to_other_tools(postgres, redis, tmp_path):
    with Fleet(postgres.new_ledger(), redis, tmp_path, limits={"running_per_owner": 1}, **NO_SWEEP) as fleet:
        async with fleet.jobs:
            held = await fleet.start("gated", gate=tmp_path / "gate")
            fleet.worker()
            await fleet.reach(held, "Waiting")
            behind = await fleet.start("fan", count=4)
            await fleet.result(await fleet.start("where", "another"))  # by now its message is spent
            (tmp_path / "gate").touch()
            assert await fleet.result(behind) == 6


async def test_a_broker_that_is_down_or_flushed_delays_jobs_and_loses_none(postgres, tmp_path):
    with Redis() as broker, Fleet(postgres.new_ledger(), broker, tmp_path, lease=1) as fleet:
        async with fleet.jobs:
            job_ids = [await fleet.start("add", a=n, b=0) for n in range(10)]
            await until(lambda: {job_id for [job_id], _ in fleet.messages()} == set(job_ids))
            broker.kill()
            job_ids += [await fleet.start("add", a=n, b=0) for n in range(10, 20)]
            broker.start()
            await until(lambda: len(fleet.messages()) >= 10)
            broker.flush()
            fleet.worker()
            assert [await fleet.result(job_id) for job_id in job_ids] == list(range(20))


async def test_a_message_lost_from_a_queue_that_never_runs_empty_is_sent_again(redis, tmp_path):
    with Fleet(str(tmp_path / "ledger.db"), redis, tmp_path, lease=0.3) as fleet:
        fleet.celery.send_task("another.task")
        async with fleet.jobs:
            job_id = await fleet.start("where")
            await until(lambda: len(fleet.messages()) >= 2)
            fleet.broker.ltrim(fleet.queue, -1, -1)
            await until(lambda: [[job_id], {}] in fleet.messages())


async def test_a_killed_workers_job_resumes_and_a_job_that_kills_its_workers_fails(postgres, redis, tmp_path, gate):
    effects = tmp_path / "effects"
    with Fleet(postgres.new_ledger(), redis, tmp_path, lease=1) as fleet:
        async with fleet.jobs:
            first = fleet.worker()
            job_id = await fleet.start("gated", gate=gate, effects=effects)
            await until(lambda: "first" in lines(effects))
            await fleet.reach(job_id, "Waiting")
            first.kill()
            gate.touch()
            fleet.worker("prefork")
            await fleet.result(job_id)
            assert "worker_lost" in await fleet.retries(job_id)
            assert lines(effects).count("first") == 1
            with pytest.raises(JobError, match="lost its worker 4 times"):
                await fleet.result(await fleet.start("die"))


@pytest.mark.parametrize("pool", ["prefork", "threads"])
async def test_a_warm_shutdown_hands_jobs_back_and_closes_the_lifespan(postgres, redis, tmp_path, monkeypatch, pool):
    monkeypatch.setenv("TEST_PATIENT_STOP", "1")
    with Fleet(postgres.new_ledger(), redis, tmp_path, grace=0, **NO_SWEEP) as fleet:
        async with fleet.jobs:
            worker = fleet.worker(pool, 1)
            job_id = await fleet.start("deaf")
            await fleet.reach(job_id, "Waiting")
            worker.process.terminate()
            assert await asyncio.to_thread(worker.process.wait, 60) == 0
            assert len(lines(fleet.lifespans)) == 1
            assert [[job_id], {}] in fleet.messages()
            await fleet.jobs.cancel(job_id)
            assert await fleet.retries(job_id) == ["restarted"]


async def test_the_test_harness_runs_an_engines_jobs_without_a_broker():
    async with harness(build(new_celery("memory://"))) as running:
        assert (await running.run("where")).result["pid"] == os.getpid()


def test_an_engine_is_checked_when_the_server_is_built():
    app = Celery(set_as_current=False)
    with pytest.raises(TypeError, match=r"CeleryEngine\(app\)"):
        JobServer("one", engine=app)
    with pytest.raises(TypeError, match="takes an app"):
        CeleryEngine("redis://")
    engine = CeleryEngine(app)
    JobServer("one", engine=engine)
    with pytest.raises(ValueError, match="already has a server"):
        JobServer("two", engine=engine)
