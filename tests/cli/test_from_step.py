"""A retry from one step: it and all after it run again under new step keys, and nothing before it does."""

import asyncio
from collections import defaultdict

import pytest

from mcp_jobs import BlockingJob, Job, JobError
from tests.cli.shop import ended
from tests.support.app import Confirmation, new_server
from tests.support.waiting import until


class Till:
    """Notes the step key of each run of a step. While it is broken, `tax` is wrong and the job fails at its end."""

    def __init__(self):
        self.keys, self.is_broken = defaultdict(list), True

    def work(self, job, key):
        self.keys[key].append(job.step_key(key))
        return -1 if key == "tax" and self.is_broken else 1

    def step(self, job, key):
        return job.step(key, lambda: self.work(job, key))

    def check(self, tax=1):
        if tax < 0 or self.is_broken:
            raise JobError("bad_total", "The total is wrong.")
        return tax

    def runs(self):
        """How often each step ran, which must have been under another key each time."""
        assert all(len(set(keys)) == len(keys) for keys in self.keys.values())
        return {key: len(keys) for key, keys in self.keys.items()}


@pytest.fixture
def till():
    return Till()


@pytest.fixture
async def server(ledger, till):
    server = new_server(ledger=ledger)

    @server.job()
    async def checkout(job: Job) -> int:
        charge_key = job.step_key("charge")
        await till.step(job, "charge")
        assert charge_key == job.step_key("charge") == till.keys["charge"][-1]
        tax = await till.step(job, "tax")
        await till.step(job, "receipt")
        return till.check(tax)

    async with server.jobs:
        yield server


async def redone(server, till, tool, step):
    failed = await ended(server, tool)
    till.is_broken = False
    return await server.jobs.result((await server.jobs.retry(failed, from_step=step)).job_id)


async def test_the_step_and_those_after_it_run_again_and_the_charge_does_not(server, cli, till):
    first = await ended(server, "checkout")
    till.is_broken = False
    second = (await cli("retry", first)).stdout.strip()
    assert (await server.jobs.wait(second)).error.code == "bad_total"  # the wrong value was kept

    assert second in (await cli("retry", first, "--from-step", "tax", exits=4)).stderr
    assert "'charge', 'tax', 'receipt'" in (await cli("retry", second, "--from-step", "tx", exits=2)).stderr
    plan = "Steps that are kept: 'charge'. Steps that run again: 'tax', 'receipt'."
    assert plan in (await cli("retry", second, "--from-step", "tax", "--dry-run")).stderr
    assert len(await cli.ids()) == 2
    third = await cli("retry", second, "--from-step", "tax")
    assert plan in third.stderr
    assert await server.jobs.result(third.stdout.strip()) == 1
    assert (await cli("retry", second, "--from-step", "tax")).stdout == third.stdout
    assert till.runs() == {"charge": 1, "tax": 2, "receipt": 2}


async def test_each_kept_step_keeps_its_key_over_a_chain_of_retries(server, till):
    job_id = await ended(server, "checkout")
    for options in ({"from_step": "receipt"}, {}, {"from_step": "tax"}, {"from_step": "receipt"}, {"from_start": True}):
        job_id = (await server.jobs.retry(job_id, **options)).job_id
        assert (await server.jobs.wait(job_id)).error.code == "bad_total"

    assert till.runs() == {"charge": 2, "tax": 3, "receipt": 5}


async def test_many_jobs_are_redone_from_a_step_and_one_without_it_is_refused(server, cli, till):
    @server.job()
    def blocking(job: BlockingJob) -> int:
        till.step(job, "fee")
        return till.check(till.step(job, "tax"))

    @server.job()
    async def plain() -> int:
        return till.check()

    for tool in ("checkout", "blocking", "plain"):
        await ended(server, tool)
    till.is_broken = False

    *redone, refused = (await cli.json("retry", "--code", "bad_total", "--from-step", "tax", "-y", exits=4))["jobs"]
    assert [await server.jobs.result(job["retriedAs"]) for job in redone] == [1, 1]
    assert "no step 'tax'" in refused["error"]["message"]
    assert till.runs() == {"charge": 1, "fee": 1, "tax": 4, "receipt": 2}


async def test_a_step_that_began_earlier_and_ended_later_is_kept(server, till):
    @server.job()
    async def side_by_side(job: Job) -> int:
        began = asyncio.Event()

        async def slow_charge():
            began.set()
            await until(lambda: "tax" in job.steps)
            return till.work(job, "charge")

        charging = asyncio.create_task(job.step("charge", slow_charge))
        await until(lambda: began.is_set() or "charge" in job.steps)
        tax = await till.step(job, "tax")
        await charging
        await till.step(job, "receipt")
        return till.check(tax)

    assert await redone(server, till, "side_by_side", "tax") == 1
    assert till.runs() == {"charge": 1, "tax": 2, "receipt": 2}


@pytest.mark.parametrize("fails_inside", [False, True])
@pytest.mark.parametrize(("step", "rates"), [("total", 2), ("tax", 1)])
async def test_steps_inside_and_around_the_step_go_with_it(server, till, fails_inside, step, rates):
    @server.job()
    async def nested(job: Job) -> int:
        async def parts():
            await till.step(job, "rate")
            return await till.step(job, "tax")

        async def total():
            tax = await job.step("parts", parts)
            return till.check(tax) if fails_inside else tax

        await till.step(job, "charge")
        return till.check(await job.step("total", total))

    assert await redone(server, till, "nested", step) == 1
    assert till.runs() == {"charge": 1, "rate": rates, "tax": 2}


async def test_the_step_that_failed_gets_a_new_key(server, till):
    @server.job()
    async def failing(job: Job) -> int:
        await till.step(job, "charge")
        return await job.step("ship", lambda: till.check(till.work(job, "ship")))

    assert await redone(server, till, "failing", "ship") == 1
    assert till.runs() == {"charge": 1, "ship": 2}


async def test_children_before_the_step_are_kept_and_those_after_it_run_again(server, till):
    @server.job(listed=False)
    async def part(name: str, job: Job) -> int:
        return await till.step(job, name)

    @server.job()
    async def family(job: Job) -> int:
        await job.call("first", part, {"name": "charge"})
        tax = await job.call("second", part, {"name": "tax"})
        await job.map("rest", part, [{"name": "pack"}, {"name": "ship"}])
        return till.check(tax)

    assert await redone(server, till, "family", "second") == 1
    assert till.runs() == {"charge": 1, "tax": 2, "pack": 2, "ship": 2}


@pytest.mark.parametrize(("step", "asked_again"), [("tax", ["after"]), ("before", ["before", "after"])])
async def test_questions_from_the_step_on_are_asked_again(server, till, step, asked_again):
    @server.job()
    async def asking(job: Job) -> int:
        await job.ask("before", "Sure?", Confirmation)
        tax = await till.step(job, "tax")
        await job.ask("after", "Really?", Confirmation)
        return till.check(tax)

    async def answered(job_id):
        keys = []
        while questions := (await server.jobs.wait(job_id)).questions:
            keys += questions
            await server.jobs.answer(job_id, {key: {"ok": True} for key in questions})
        return keys

    failed = (await server.jobs.submit("asking")).job_id
    assert await answered(failed) == ["before", "after"]
    till.is_broken = False
    new = (await server.jobs.retry(failed, from_step=step)).job_id
    assert await answered(new) == asked_again
    assert await server.jobs.result(new) == 1
