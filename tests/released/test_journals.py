"""The kinds of job that format 3 added go on as they began, in a ledger that a release wrote."""

import pytest

from mcp_jobs import JobError
from tests.conftest import BACK_ENDS
from tests.released import RECORDS, journals
from tests.released.dumps import PostgresStore, SqliteStore
from tests.released.journals import PRIORITIES, TOKEN, VALUES, on_stdio
from tests.released.suspended import YES
from tests.released.test_suspended import Recorded
from tests.support.waiting import until

RELEASES = sorted(path.parent.name for path in RECORDS.glob("*/journals-sqlite.sql"))


class RecordedJournals(Recorded):
    record = "journals"

    def build(self, ledger, files):
        return journals.build(ledger, files, self.effects)


@pytest.fixture(scope="module", params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="module", params=BACK_ENDS)
async def old(request, release, tmp_path_factory, anyio_backend):
    folder = tmp_path_factory.mktemp("released")
    is_sqlite = request.param == "sqlite"
    store = SqliteStore(folder / "ledger.db") if is_sqlite else PostgresStore(request.getfixturevalue("postgres"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(folder))  # where a PostgreSQL ledger's commands run
        async with RecordedJournals(release, store, folder / "files").running() as recorded:
            yield recorded


def test_the_first_release_of_format_3_is_on_record():
    assert "0.2.0" in RELEASES


async def test_caught_failures_are_raised_again(old):
    assert await old.result_after("falls_back", sure=YES) == [5, 111, "perhaps", "sent", True]
    assert old.steps_run("falls_back") == []


async def test_steps_end_in_the_same_order_and_the_canceled_one_stays_so(old):
    assert await old.result_after("races", sure=YES) == ["first", "second", True]
    assert old.steps_run("races") == []


async def test_a_timeout_that_ran_out_does_so_again_and_another_still_holds(old):
    await old.is_as_it_was("times_out")
    for key in ("early", "late"):
        await old.jobs.send(old.ids["times_out"], key, "came")
    assert await old.result("times_out") == ["timed out", "came"]


async def test_only_the_command_that_was_cut_short_runs_again(old):
    assert await old.result("builds") == [0, "built then", "build.log", "command_failed", "linted then", "tested now"]
    logs = {"build.log": b"built then\n", "lint.log": b"linted then\n", "test.log": b"tested now\n"}
    assert await old.files("builds") == logs


async def test_a_tool_stays_paused_and_then_runs_by_priority(old):
    names = [f"priority {priority}" for priority in sorted(PRIORITIES, reverse=True)]
    await old.result("builds")  # by now, a worker has looked for jobs
    for name in names:
        await old.is_as_it_was(name)
    await old.jobs.resume("queued")
    for name in names:
        await old.result(name)
    assert [effect for effect in old.effects if effect in names] == names


async def test_a_question_for_a_person_is_still_not_a_models_to_answer(old):
    with pytest.raises(JobError, match="forbidden"):
        await old.client.answer(old.ids["asks_a_person"], {"sure": YES})
    assert await old.result_after("asks_a_person", sure={"ok": False}) is False


async def test_undeclared_values_come_back_equal(old):
    assert await old.result_after("keeps_values", sure=YES) == repr(VALUES)


async def test_what_holds_a_secret_can_be_read(old):
    assert await old.result_after("sealed step", sure=YES) == await old.result("sealed result") == f"Bearer {TOKEN}"
    assert old.steps_run("sealed step") == []


@pytest.mark.slow
async def test_a_job_keeps_to_its_environment(release, tmp_path):
    (ledger := tmp_path / journals.LEDGER).parent.mkdir()
    job_id = RecordedJournals(release, SqliteStore(ledger), files := tmp_path / "files").ids["in staging"]

    async def wait(call, field):
        return (await call("job_wait", jobId=job_id, seconds=1)).get(field)

    async with on_stdio(ledger, files, "production") as production:
        await production("job_answer", jobId=job_id, answers={"sure": YES})
        assert "TARGET" in await until(lambda: wait(production, "note"))
        async with on_stdio(ledger, files, "staging") as staging:
            assert await until(lambda: wait(staging, "result")) == "staging"
