import asyncio
import datetime
import enum
import threading
import uuid
from collections.abc import Awaitable
from typing import Annotated, Self

import pytest
from pydantic import AfterValidator, BaseModel, Field, SecretStr

from mcp_jobs import BlockingJob, Job, JobError, Snooze
from tests.support.app import new_server
from tests.support.driving import refusal, result_of
from tests.support.waiting import until


class Order(BaseModel):
    day: datetime.date
    id: uuid.UUID = Field(default_factory=uuid.uuid4)


class Size(enum.Enum):
    SMALL = "small"


async def test_a_finished_step_is_not_repeated_and_every_run_gets_the_same_typed_value(server):
    calls, seen = [], []

    def load(year: int) -> "list[Order]":
        calls.append(year)
        return [Order(day=datetime.date(year, 1, 1))]

    @server.job()
    async def twice(job: Job) -> None:
        seen.append((await job.step("load", load, 2026), await job.step("pair", lambda: (1, 2)), job.step_key("load")))
        if job.attempt == 1:
            raise Snooze(0)
        assert job.steps["load"][0]["day"] == "2026-01-01" and job.step_key("pair") != job.step_key("load")

    await result_of(server, "twice")
    assert calls == [2026]
    assert seen[0] == seen[1] and isinstance(seen[0][0][0], Order) and seen[0][1] == (1, 2)
    await result_of(server, "twice")
    assert seen[2][2] != seen[0][2]


async def test_either_kind_of_handler_takes_either_kind_of_step(server):
    async def double(number: int) -> int:
        await asyncio.sleep(0)
        return 2 * number

    @server.job()
    def plain(job: BlockingJob) -> int:
        return job.step("a", double, 1) + job.step("b", abs, -5)

    @server.job()
    async def awaiting(job: Job) -> int:
        return sum(await asyncio.gather(job.step("a", lambda: double(1)), job.step("b", abs, -5)))

    assert await result_of(server, "plain") == await result_of(server, "awaiting") == 7


async def test_a_step_that_raised_frees_its_key_and_a_used_key_is_an_error(server):
    @server.job()
    async def repeats(job: Job) -> None:
        try:
            await job.step("a", int, "x")
        except ValueError:
            assert await job.step("a", int, "1") == 1
        await job.step("a", int, "2")

    error = await refusal(result_of(server, "repeats"))
    assert error.code == "duplicate_step" and "'a'" in error.message


async def test_a_step_value_that_is_not_json_is_named(server):
    @server.job()
    async def opaque(job: Job) -> None:
        await job.step("open", object)

    error = await refusal(result_of(server, "opaque"))
    assert error.code == "invalid_result" and "'open'" in error.message


async def test_every_run_gets_the_same_typed_arguments(ledger):
    seen = []

    async def typed(
        job: Job,
        order: Order,
        size: Size,
        text: Annotated[str, AfterValidator(lambda text: text + "!")],
        token: Annotated[uuid.UUID, Field(default_factory=uuid.uuid4)],
        json: int = 5,
    ) -> None:
        seen.append((order, size, text, token, json))
        if job.attempt == 1:
            await asyncio.Event().wait()

    first, second = new_server(ledger=ledger, grace=0), new_server(ledger=ledger)  # they share only the ledger
    for server in (first, second):
        server.job()(typed)
    async with first.jobs as jobs:
        job = await jobs.submit("typed", {"order": {"day": "2026-12-25"}, "size": "small", "text": "hi"})
        await until(lambda: seen)
    async with second.jobs as jobs:
        await jobs.result(job.job_id)
    assert seen[0] == seen[1]
    order, size, text, _, default = seen[0]
    assert (order.day, size, text, default) == (datetime.date(2026, 12, 25), Size.SMALL, "hi!", 5)


async def test_a_step_tried_again_while_its_first_thread_still_runs_is_stored_once(server):
    began, both = threading.Event(), threading.Barrier(2)

    def slow() -> int:
        began.set()
        return both.wait(20)

    @server.job()
    async def impatient(job: Job) -> bool:
        first = asyncio.create_task(job.step("slow", slow))
        await until(began.is_set)
        first.cancel()
        await asyncio.wait([first])
        return await job.step("slow", slow) == job.steps["slow"]

    assert await asyncio.wait_for(result_of(server, "impatient"), 30)


async def test_tasks_that_a_failed_handler_left_behind_begin_no_step(server):
    failed, tasks, done = asyncio.Event(), [], []

    @server.job()
    async def fan_out(job: Job) -> None:
        async def item(number):
            if not number:
                raise JobError("bad_item", "The first item is bad.")
            await failed.wait()
            await job.step(f"item-{number}", done.append, number)

        tasks.extend(asyncio.create_task(item(number)) for number in range(5))
        await asyncio.gather(*tasks)

    async with server.jobs:
        assert (await refusal(result_of(server, "fan_out"))).code == "bad_item"
        failed.set()
        await asyncio.gather(*tasks, return_exceptions=True)
    assert done == []


async def test_a_step_left_behind_by_gather_does_not_run_beside_the_next_attempt(server):
    running = []

    @server.job()
    async def fan_out(job: Job) -> list[int]:
        async def slow():
            running.append(job.attempt)
            try:
                await asyncio.Event().wait()
            finally:
                running.remove(job.attempt)

        async def rate_limited():
            raise Snooze(0)

        if job.attempt == 1:
            await asyncio.gather(job.step("slow", slow), job.step("limited", rate_limited))
        return running

    assert await result_of(server, "fan_out") == []


class Dated(Order):
    @classmethod
    async def load(cls) -> Self:
        return cls(day="2026-01-02")


class Loader:
    async def __call__(self) -> "Dated":
        return await Dated.load()


def load_later() -> Awaitable[Dated]:
    return Dated.load()


def load_many() -> list["Dated"]:
    return [Dated(day="2026-01-02")]


async def test_a_steps_return_type_is_found_however_it_is_written(server):
    @server.job()
    async def typed(job: Job) -> list[str]:
        values = [await job.step(str(place), fn) for place, fn in enumerate((Dated.load, Loader(), load_later))]
        return [type(value).__name__ for value in values + await job.step("many", load_many)]

    assert await result_of(server, "typed") == ["Dated"] * 4


@pytest.mark.parametrize("annotation", ["KnownOnlyToTheChecker", threading.Thread])
async def test_a_step_whose_value_could_not_be_stored_is_refused_before_it_acts(server, annotation):
    charged = []

    def charge() -> annotation:
        charged.append(True)

    @server.job()
    async def pay(job: Job) -> None:
        await job.step("charge", charge)

    error = await refusal(result_of(server, "pay"))
    assert (error.code, charged) == ("invalid_result", []) and "'charge'" in error.message


async def test_a_step_that_returns_a_secret_is_refused_rather_than_read_back_as_stars(server):
    @server.job()
    async def sign_in(job: Job) -> None:
        assert await job.step("stars", lambda: "*" * 20) == "*" * 20
        await job.step("token", lambda: {"token": SecretStr("hunter2")})

    assert "'token' returned a secret" in (await refusal(result_of(server, "sign_in"))).message
