"""`job.write`: whatever befalls a run, clients end with the text of an undisturbed one."""

import asyncio
import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import SecretStr

from mcp_jobs import BlockingJob, Job, JobError, JobsClient, Snooze
from mcp_jobs.handler.output.text_order import TextStream
from mcp_jobs.handler.secrets import Redactor
from mcp_jobs.model.events import method_of
from mcp_jobs.testing import harness
from tests.model.test_tracker import in_javascript, in_python, notification
from tests.support.app import new_server
from tests.support.driving import events_of, of_type, payloads_of
from tests.support.waiting import until

WORDS = ["a ", "naïve ", "😀", "\n", '"q" ', "𝄞𝄞 "]


def in_both_trackers(streams):
    """Each stream's partial results."""
    cases = [
        [{"method": method_of(event.type), "params": event.to_wire() | {"jobId": "j"}} for event in events]
        for events in streams
    ]
    outcomes = [*map(in_python, cases)]
    assert in_javascript(cases) == outcomes
    return [job.get("partials", {}) for outcome in outcomes for job in outcome["jobs"].values()]


def random_program(chance, names, depth=0):
    """Writes, and steps with programs of their own. Steps that run together write to one text each."""
    program = []
    for _ in range(chance.randint(2, 4)):
        if depth < 2 and chance.random() < 0.45:
            program.append(("step", f"step-{next(names)}", random_program(chance, names, depth + 1)))
        elif depth == 0 and chance.random() < 0.3:
            steps = [(f"step-{next(names)}", [("write", key, chance.choice(WORDS))] * 3) for key in ("x", "y")]
            program.append(("together", None, steps))
        else:
            program.append(("write", chance.choice("xy"), "".join(chance.choices(WORDS, k=3))))
    return program


async def perform(job, program, before_write):
    for action, key, rest in program:
        if action == "write":
            await before_write()
            job.write(key, rest)
        elif action == "step":
            await job.step(key, perform, job, rest, before_write)
        else:
            await asyncio.gather(*(job.step(name, perform, job, inner, before_write) for name, inner in rest))


def undisturbed(program, texts):
    for action, key, rest in program:
        if action == "write":
            texts[key] = texts.get(key, "") + rest
        for inner in [rest] if action == "step" else [inner for _, inner in rest] if action == "together" else ():
            undisturbed(inner, texts)
    return texts


def steps_in(program):
    for action, key, rest in program:
        yield from [key, *steps_in(rest)] if action == "step" else dict(rest) if action == "together" else ()


@pytest.mark.parametrize("interval", [0, 0.1], ids=["each write sent", "writes merged"])
async def test_a_writer_that_is_killed_at_random_points_ends_with_the_undisturbed_text(monkeypatch, interval):
    monkeypatch.setattr("mcp_jobs.handler.output.texts.INTERVAL", interval)
    chance, server = random.Random(18), new_server()
    programs = [random_program(chance, itertools.count()) for _ in range(25)]

    @server.job(recover=100, retries=100)
    async def writes(number: int, job: Job) -> None:
        async def perhaps_stop():
            await asyncio.sleep(0)
            if job.attempt < 8 and chance.random() < 0.08:
                job.write("x", "a word that no other run writes")
                raise Snooze(0)

        await perform(job, programs[number], perhaps_stop)

    async with harness(server) as test:
        jobs = []
        for number, program in enumerate(programs):
            doomed = chance.sample(steps := [*steps_in(program)], min(len(steps), 3))
            jobs.append(await test.run("writes", {"number": number}, crash_in=doomed[:1], crash_after=doomed[1:]))
    assert sum(job.snapshot.attempt for job in jobs) > 3 * len(jobs)
    assert in_both_trackers([job.events for job in jobs]) == [undisturbed(program, {}) for program in programs]


@pytest.mark.slow
async def test_so_does_one_whose_process_is_killed(ledger, processes):
    chance = random.Random(18)
    server = processes(ledger, module="tests.handler.output.app", lease=1)
    async with JobsClient(server.url) as client:
        job_id = (await client.start("story", {"chapters": 8})).job_id
        for length in sorted(chance.sample(range(1, 1200), 3)):

            async def has_got_so_far(length=length):
                return len((await client.partials(job_id)).get("story", "")) >= length

            await until(has_got_so_far)
            server.kill()
            server.start()
        events = [event async for event in client.watch(job_id)]
        story = "".join(f"# {chapter}\n" + "".join(f"😀{word} " for word in range(40)) for chapter in range(8))
        assert in_both_trackers([events]) == [{"story": story}] == [await client.partials(job_id)]
    assert of_type(events, "job.retrying")


def test_both_trackers_count_code_points_and_start_afresh_on_what_is_no_text():
    steps = [
        notification("job.text", 1, key="t", offset=0, text="😀a😀b"),
        notification("job.text", 2, key="t", offset=3, text="!"),
        notification("job.partial", 3, key="n", data=1),
        notification("job.text", 4, key="n", offset=1, text="one"),
        notification("job.text", 5, key="t", offset=-1, text="no"),
    ]
    assert in_javascript([steps]) == [in_python(steps)]
    assert in_python(steps)["jobs"]["j"]["partials"] == {"t": "😀a😀!", "n": "one"}


async def test_writes_are_merged_and_come_while_the_handler_is_quiet(server):
    seen = asyncio.Event()

    @server.job()
    async def chatty(job: Job) -> None:
        for number in range(20_000):
            job.write("ab"[number % 2], "word ")
        await seen.wait()

    async with JobsClient(server) as client:
        job_id = (await client.start("chatty")).job_id

        async def has_all():
            return await client.partials(job_id) == dict.fromkeys("ab", "word " * 10_000)

        await until(has_all)
        seen.set()
        events = await events_of(server.jobs, job_id)
    assert len(of_type(events, "job.text")) <= 2 + 10 * (events[-1].timestamp - events[0].timestamp).total_seconds()


async def test_a_re_run_that_writes_the_same_records_nothing_again():
    server = new_server()

    @server.job()
    def report(job: BlockingJob) -> None:
        job.write("text", "Title\n")
        job.step("body", job.write, "text", "Body\n")
        job.sleep("pause", 60)
        job.write("text", "End")

    async with harness(server) as test:
        job = await test.run("report")
    assert (
        "".join(event.text for event in of_type(job.events, "job.text")) == job.partials["text"] == "Title\nBody\nEnd"
    )


async def written_by(handler, **options):
    server = new_server(**options)
    server.job("writes")(handler)
    async with harness(server) as test:
        return await test.run("writes")


async def test_steps_that_ran_at_once_keep_their_order_in_one_text():
    async def handler(job: Job) -> None:
        turns = [asyncio.Event() for _ in range(4)]

        async def speak(*places):
            for place in places:
                await turns[place].wait()
                job.write("text", str(place))
                turns[(place + 1) % 4].set()

        turns[0].set()
        await asyncio.gather(job.step("odd", speak, 1, 3), job.step("even", speak, 0, 2))
        await job.sleep("pause", 60)
        job.write("text", ".")

    assert (await written_by(handler)).partials == {"text": "0123."}


async def test_a_step_that_is_tried_again_writes_afresh_and_one_that_fails_the_job_leaves_its_text():
    async def handler(job: Job) -> None:
        async def answer(words):
            job.write("text", words)
            raise JobError("overloaded", "The model is overloaded.")

        job.write("text", "> ")
        with pytest.raises(JobError):
            await job.step("answer", answer, "A first and longer try")
        await job.step("answer", answer, "Second")

    job = await written_by(handler)
    assert (job.status, job.partials) == ("failed", {"text": "> Second"})


async def test_steps_that_the_handler_passes_over_keep_their_text():
    async def handler(job: Job) -> None:
        for number in range(len(job.steps), 3):
            await job.step(str(number), job.write, "text", str(number))
            raise Snooze(0)

    assert (await written_by(handler)).partials == {"text": "012"}


async def test_a_write_appends_to_a_partial_result_and_that_replaces_a_text():
    async def handler(job: Job) -> None:
        job.partial("greeting", "Hello ")
        job.write("greeting", "world")
        job.write("status", "Thinking")
        job.partial("status", "Done")
        job.partial("count", 1)
        job.write("count", "one")
        job.partial("count", 1)
        await job.sleep("pause", 60)

    assert (await written_by(handler)).partials == {"greeting": "Hello world", "status": "Done", "count": 1}


async def test_a_long_write_comes_in_events_that_fit_and_too_much_is_refused():
    async def handler(job: Job) -> None:
        job.write("text", "\0" * 3000)
        job.write("text", "x" * 3000)

    job = await written_by(handler, limits={"event": 1000, "result": 5000})
    assert max(len(event.model_dump_json()) for event in job.events) <= 1000
    assert (job.partials, job.error.code) == ({"text": "\0" * 3000}, "limit_exceeded")


async def test_a_string_that_replaces_a_text_is_held_to_the_same_limit():
    async def handler(job: Job) -> None:
        job.write("text", "a")
        for letter in "bc":
            job.partial("text", letter * 3000)
        job.partial("text", "x" * 6000)

    job = await written_by(handler, limits={"result": 5000})
    assert (job.partials, job.error.code) == ({"text": "c" * 3000}, "limit_exceeded")


async def test_a_secret_is_masked_across_writes_and_in_what_a_step_stores(ledger, monkeypatch):
    monkeypatch.setattr("mcp_jobs.handler.output.texts.INTERVAL", 0)
    server = new_server(ledger=ledger, secret_key="a key of quite some length")

    @server.job()
    async def leaky(token: SecretStr, job: Job) -> None:
        def spell():
            for letter in f"<{token.get_secret_value()}>":
                job.write("text", letter)

        spell()
        await job.step("again", spell)
        job.write("text", "hunt")

    async with server.jobs as jobs:
        job_id = (await jobs.submit("leaky", {"token": "hunter2"})).job_id
        texts = of_type(await events_of(jobs, job_id), "job.text")
        assert b"hunter2" not in b"".join((await payloads_of(server, job_id)).values())
    assert "".join(event.text for event in texts) == "<**********>" * 2 + "hunt"


@given(st.lists(st.text("ab", min_size=2, max_size=5), min_size=1, max_size=2), st.lists(st.text("abc", max_size=4)))
def test_a_text_is_masked_as_if_it_came_whole(secrets, writes):
    redactor, stream, sent = Redactor(secrets), TextStream("", 1000), ""
    for text, is_whole in [*((text, False) for text in writes), ("", True)]:
        stream.append(text)
        sent += (stream.next_part(redactor, is_whole=is_whole) or (0, ""))[1]
    assert sent == redactor.text("".join(writes))


def isolated_writer(job: BlockingJob) -> list[str]:
    job.step("first", job.write, "text", "one ")
    said = job.messages("look")
    job.sleep("pause", 60)
    job.write("text", "two")
    return said


@pytest.mark.slow
async def test_an_isolated_job_writes_and_is_steered():
    server = new_server()
    server.job(isolated=True, steerable=True)(isolated_writer)
    async with harness(server) as test:
        await test.steer(job_id := await test.start("isolated_writer"), "Be brief.")
        job = await test.finish(job_id)
    assert (job.partials, job.result) == ({"text": "one two"}, ["Be brief."])
