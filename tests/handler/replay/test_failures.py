"""A failure that the handler has built on comes again. One that ends the attempt is tried again."""

import asyncio
import json

import httpx2
import pytest

from mcp_jobs import Job, JobError, Snooze
from mcp_jobs.handler.replay import failures
from mcp_jobs.testing import harness

HOUR = 3600


class Declined(Exception):
    def __init__(self, *, cents):
        super().__init__(f"{cents} cents")
        self.cents = cents


class Flaky:
    """Raises once."""

    def __init__(self, error=ConnectionError):
        self.calls, self._error = 0, error

    async def __call__(self):
        self.calls += 1
        if self.calls == 1:
            raise self._error
        return "worked"


def again(error):
    return failures.from_stored("key", failures.to_stored(error))


@pytest.mark.parametrize(
    "error",
    [
        Declined(cents=5),
        KeyError(("a", 1)),
        FileNotFoundError(2, "No such file", "a.txt"),
        JobError("declined", "No.", "Try cash."),
        json.JSONDecodeError("Bad", "{", 1),
        UnicodeDecodeError("utf-8", b"\xff", 0, 1, "bad"),
        ExceptionGroup("Two", [ValueError(1), Declined(cents=2)]),
    ],
    ids=lambda error: type(error).__name__,
)
def test_an_exception_comes_back_as_it_was(error):
    rebuilt = again(error)
    assert (type(rebuilt), str(rebuilt), repr(rebuilt), vars(rebuilt)) == (
        type(error),
        str(error),
        repr(error),
        vars(error),
    )


def test_an_http_error_keeps_its_status_and_names_the_cure_for_the_rest():
    with pytest.raises(httpx2.HTTPStatusError) as raised:
        httpx2.Response(404, request=httpx2.Request("GET", "http://127.0.0.1/")).raise_for_status()
    response = again(raised.value).response
    assert response.status_code == 404
    with pytest.raises(AttributeError, match="inside the step"):
        response.json()


@pytest.mark.parametrize("name", [["os", "system"], ["builtins", "SystemExit"], ["not_loaded", "Error"]], ids=str)
def test_stored_bytes_name_only_an_exception_that_is_loaded(name):
    assert failures.from_stored("key", json.dumps({"class": name, "arguments": ['"x"']}).encode()).code == "step_failed"


async def test_a_caught_failure_is_raised_again_after_a_wake_and_in_a_retry(server):
    charge, mail, done = Flaky(Declined(cents=5)), Flaky(JobError("mail_down", "No mail.")), []

    @server.job()
    async def order(job: Job) -> None:
        try:
            done.append(await job.step("charge", charge))
        except Declined as error:
            await job.step("invoice", done.append, error.cents)
            await job.sleep("nap", HOUR)
            await job.step("mail", mail)

    async with harness(server) as h:
        failed = await h.run("order")
        assert failed.error.code == "mail_down" and (await h.retry(failed.snapshot.job_id)).status == "completed"
    assert (charge.calls, mail.calls, done) == (1, 2, [5])


async def test_a_failure_whose_class_cannot_be_had_comes_again_as_step_failed(server):
    class Local(Exception):
        pass

    @server.job()
    async def catches(job: Job) -> str:
        with pytest.raises((Local, JobError)) as raised:
            await job.step("a", Flaky(Local))
        await job.sleep("nap", HOUR)
        return raised.value.code

    async with harness(server) as h:
        assert (await h.run("catches")).result == "step_failed"


async def nothing_began(job, flaky):
    try:
        return await job.step("a", flaky)
    except ConnectionError:
        pass
    raise Snooze(0)


async def raised_on(job, flaky):
    try:
        return await job.step("a", flaky)
    finally:
        await job.step("release", int)


async def in_a_group(job, flaky):
    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(job.step("beside", asyncio.sleep, HOUR * (flaky.calls == 0)))
            task = group.create_task(job.step("a", flaky))
    finally:
        await job.step("release", int)
    return task.result()


async def as_a_snoozes_context(job, flaky):
    try:
        return await job.step("a", flaky)
    except ConnectionError:
        await job.step("note", int)
        raise Snooze(0)  # noqa: B904


async def called_again(job, flaky):
    with pytest.raises(ConnectionError):
        await job.step("a", flaky)
    return await job.step("a", flaky)


@pytest.mark.parametrize("body", [nothing_began, raised_on, in_a_group, as_a_snoozes_context, called_again])
async def test_a_failure_that_nothing_rests_on_is_tried_again(server, body):
    flaky = Flaky()

    @server.job(retries=1)
    async def tries(job: Job) -> str:
        return await body(job, flaky)

    async with harness(server) as h:
        assert (await h.run("tries")).result == "worked" and flaky.calls == 2


async def test_a_loop_with_back_offs_tries_once_for_each(server):
    tries = []

    async def fetch():
        tries.append(1)
        return 1 // (len(tries) // 3)

    @server.job()
    async def persists(job: Job) -> int:
        for turn in range(5):
            try:
                await job.step("fetch", fetch)
                return turn
            except ZeroDivisionError:
                await job.sleep(f"pause {turn}", HOUR)
        return -1

    async with harness(server) as h:
        assert (await h.run("persists")).result == 2 and len(tries) == 3


async def test_crash_everywhere_costs_no_recover_and_reaches_children(server):
    effects = []

    @server.job(recover=0)
    async def child(job: Job) -> None:
        await job.step("inner", effects.append, "inner")

    @server.job(recover=0)
    async def parent(job: Job) -> int:
        await job.step("a", effects.append, "a")
        await job.call("child", child)
        await job.step("b", effects.append, "b")
        return job.attempt

    async with harness(server) as h:
        assert (await h.run("parent", crash_everywhere=True)).result == 6
    assert effects == ["a", "a", "inner", "inner", "b", "b"]


@pytest.mark.parametrize(
    ("fault", "words"), [("arguments", "'charge' has other arguments"), ("path", "come to 'charge'")]
)
async def test_crash_everywhere_names_the_step_of_a_handler_that_goes_another_way(server, fault, words):
    @server.job()
    async def fickle(job: Job) -> None:
        if fault == "arguments" or job.attempt < 3:
            await job.step("charge", str, job.attempt if fault == "arguments" else 0)

    async with harness(server) as h:
        with pytest.raises(AssertionError, match=words):
            await h.run("fickle", crash_everywhere=True)


async def test_crashing_everywhere_names_a_step_whose_key_is_new_in_each_attempt(server, monkeypatch):
    monkeypatch.setattr("mcp_jobs.testing.crashes.MOST_NOT_REPEATED", 5)
    keys = iter("abcdefghijklmnopqrstuvwxyz")

    @server.job()
    async def forgetful(job: Job) -> None:
        await job.step(next(keys), str)

    async with harness(server) as h:
        with pytest.raises(AssertionError, match="a step with a new key, such as 'f'"):
            await h.run("forgetful", crash_everywhere=True)
