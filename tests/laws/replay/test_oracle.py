"""Each of the oracle's checks can fail, and none blames the library for what it may forget."""

import pytest

from tests.laws.replay import oracle
from tests.laws.replay.branching import Race, walk
from tests.laws.replay.driver import driving
from tests.laws.replay.generator import as_python, program_of
from tests.laws.replay.programs import Place, is_fair
from tests.laws.replay.shrinking import shrink
from tests.laws.replay.survey import describe, survey

COMPLETED = {"type": "job.completed"}
LEFT, RIGHT = ({"what": "chose", "key": "race", "value": side} for side in ("left", "right"))
CANCELLED, RAN = ({"what": what, "key": "loser"} for what in ("cancelled", "ran"))
CAUGHT = {"what": "chose", "key": "loser", "value": "raised"}
BEGAN = {"what": "began", "key": "next", "is_main": True}
FINISHED = {"what": "got", "key": "next", "value": {"made by": 1}}
CRASH, ENDING = {"what": "crashing", "key": "crash"}, {"what": "ending", "key": "failure"}


def kinds(*attempts, events=(COMPLETED,)):
    notes = [note | {"attempt": number} for number, notes in enumerate(attempts, 1) for note in notes]
    return [violation.kind for violation in oracle.judge(notes, [events])]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([LEFT, BEGAN, FINISHED, CRASH], [LEFT, BEGAN, FINISHED], []),
        ([LEFT, BEGAN, FINISHED, CRASH], [RIGHT], [oracle.CHOSE_OTHERWISE]),
        ([LEFT, BEGAN], [RIGHT], [oracle.CHOSE_OTHERWISE]),
        ([LEFT, BEGAN, CRASH], [RIGHT], []),
        ([BEGAN, LEFT, FINISHED], [RIGHT], []),
        ([LEFT, ENDING, BEGAN, FINISHED], [RIGHT], []),
        ([BEGAN, FINISHED, CRASH], [FINISHED | {"value": "other"}], [oracle.OTHER_VALUE]),
        ([BEGAN, FINISHED, CRASH], [RAN | {"key": "next"}], [oracle.EFFECT_REPEATED]),
        ([RAN, CRASH], [RAN], []),
        ([CANCELLED, BEGAN, FINISHED], [RAN], [oracle.CANCELLED_RAN]),
        ([CANCELLED, CRASH], [RAN], []),
        ([CAUGHT, BEGAN, FINISHED], [RAN], [oracle.FAILED_RAN]),
        ([CAUGHT, ENDING], [RAN], []),
        ([LEFT], [{"what": "skipped", "value": "Skipped an entry."}], [oracle.SKIPPED]),
        ([LEFT], [{"what": "broke", "value": "KeyError()"}], [oracle.BROKE]),
        ([LEFT], [{"what": "logged", "value": "<a>"}], [oracle.REPORT_LOST]),
    ],
)
def test_two_attempts(first, second, expected):
    assert kinds(first, second) == expected


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ({"type": "system.log", "message": "<a>"}, [oracle.SAID_TWICE]),
        ({"type": "job.progress", "message": "<a>"}, [oracle.SAID_TWICE]),
        ({"type": "job.partial", "data": "<a>"}, [oracle.SAID_TWICE]),
        ({"type": "job.text", "key": "text", "offset": 3, "text": "<a>"}, [oracle.SAID_TWICE]),
        ({"type": "job.text", "key": "text", "offset": 0, "text": "<a>"}, []),
    ],
)
def test_an_event_that_comes_twice(event, expected):
    assert kinds([LEFT], events=[event, COMPLETED]) == []
    assert kinds([LEFT], events=[event, event, COMPLETED]) == expected


def test_a_job_must_complete():
    assert kinds([LEFT], events=[{"type": "job.suspended"}]) == [oracle.UNFINISHED]


@pytest.mark.parametrize("has_threads", [False, True])
def test_programs_are_seeded_and_fair_and_print_as_python(has_threads):
    for seed in range(100):
        program = program_of(seed, has_threads=has_threads)
        assert program == program_of(seed, has_threads=has_threads)
        assert is_fair(program, Place(has_threads=has_threads))
        compile(as_python(program, has_threads=has_threads), "handler", "exec")


async def test_shrinking_keeps_only_what_the_failure_needs():
    violation = oracle.Violation("has a race", "")

    class FindsRaces:
        kind, has_threads = "async", False

        async def violations(self, program):
            return [violation for operation, _ in walk(program) if isinstance(operation, Race)]

    driver = FindsRaces()
    programs = [program for seed in range(30) if await driver.violations(program := program_of(seed))]
    small, _ = await shrink(driver, max(programs, key=lambda program: len(repr(program))), violation, seconds=60)
    assert await driver.violations(small)
    assert len([*walk(small)]) <= 4  # the race, its two branches, and perhaps a catch that they need


@pytest.mark.slow
async def test_handlers_with_one_way_to_go_raise_no_alarm(tmp_path):
    async with driving(tmp_path / "ledger.db", tmp_path, "async") as driver:
        failures = await survey(driver, range(40), features=())
        assert not failures, await describe(driver, failures, seconds=5)
    assert driver.attempts > 2 * 40
