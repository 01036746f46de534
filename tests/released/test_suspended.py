"""Each kind of job that a release left in flight completes with the right result, and no finished step runs again.

These tests use only public names, so they hold whatever the ledger's format is today.
"""

import contextlib
import json

import httpx2
import pytest

from mcp_jobs import JobsClient
from tests.conftest import BACK_ENDS
from tests.released import RECORDS
from tests.released.dumps import PostgresStore, SqliteStore
from tests.released.in_flight import OWNER
from tests.released.suspended import FOLDER, YES, build, call_without_a_key
from tests.support.waiting import snapshot_where, until

RELEASES = sorted(path.parent.name for path in RECORDS.glob("*/suspended-sqlite.sql"))


class Recorded:
    """A release's ledger and files, put back as they were, and today's server for them."""

    record = "suspended"

    def __init__(self, release, store, files):
        record = RECORDS / release / f"{self.record}-{store.back_end}"
        store.load(record.with_suffix(".sql").read_text("utf-8"))
        self.facts = json.loads(record.with_suffix(".json").read_text())
        for name, data in self.facts["files"].items():
            (files / name).parent.mkdir(parents=True, exist_ok=True)
            (files / name).write_bytes(bytes.fromhex(data))
        self.ids, self.effects = self.facts["jobs"], []
        self.server = self.build(store.location, files)
        self.jobs = self.server.jobs

    def build(self, ledger, files):
        return build(ledger, files, self.effects, self.facts["cron"])

    @contextlib.asynccontextmanager
    async def running(self):
        transport = httpx2.ASGITransport(self.server.streamable_http_app())
        with contextlib.chdir(FOLDER):
            async with (
                self.server.session_manager.run(),
                httpx2.AsyncClient(transport=transport) as self.http,
                JobsClient(self.server) as self.client,
            ):
                yield self

    def steps_run(self, name):
        return [effect.partition(" ")[2] for effect in self.effects if effect.startswith(self.ids[name])]

    def parts_run(self, numbers):
        return sorted(number for number in numbers for effect in self.effects if effect.endswith(f" part {number}"))

    async def is_as_it_was(self, name):
        now, then = (await self.jobs.get(self.ids[name])).to_wire(), self.facts["snapshots"][name]
        fields = ("status", "attempt", "sequence", "createdAt", "waitingFor", "wakesAt", "files", "error")
        assert {key: now.get(key) for key in fields} == {key: then.get(key) for key in fields}
        assert now.get("questions", {}).keys() == then.get("questions", {}).keys()

    async def result(self, name):
        """Fails at once if the job asks again, where it would otherwise wait for ever."""
        job = await snapshot_where(self.jobs, self.ids[name], lambda job: job.ended or job.questions)
        assert not job.questions
        sequences = [event.sequence async for event in self.jobs.events(job.job_id)]
        assert sequences == [*range(1, job.sequence + 1)]
        return await self.jobs.result(job.job_id)

    async def result_after(self, name, **answers):
        await self.is_as_it_was(name)
        await self.jobs.answer(self.ids[name], answers)
        return await self.result(name)

    async def files(self, name):
        listed = (await self.jobs.get(self.ids[name])).files
        return {file.name: (await self.http.get(file.uri)).content for file in listed}


@pytest.fixture(scope="module", params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="module", params=BACK_ENDS)
async def old(request, release, tmp_path_factory, anyio_backend):
    """One server for all tests, each of which has jobs of its own."""
    folder = tmp_path_factory.mktemp("released")
    is_sqlite = request.param == "sqlite"
    store = SqliteStore(folder / "ledger.db") if is_sqlite else PostgresStore(request.getfixturevalue("postgres"))
    async with Recorded(release, store, folder / "files").running() as recorded:
        yield recorded


def test_the_last_release_is_on_record():
    assert "1b26412" in RELEASES


async def test_every_job_is_listed(old):
    assert {job.job_id for job in await old.jobs.list(owner=OWNER)} >= {*old.ids.values()}


async def test_jobs_whose_time_has_come_wake_and_the_others_sleep_on(old):
    assert await old.result("asleep briefly") == [1, "awake"]
    assert old.steps_run("asleep briefly") == ["after"]
    assert await old.result("put off briefly") == [1, "awake"]
    assert old.steps_run("put off briefly") == ["before", "after"]
    for name in ("asleep for long", "put off for long"):
        await old.is_as_it_was(name)
        await old.jobs.cancel(old.ids[name])
        assert (await old.jobs.wait(old.ids[name])).status == "canceled"
        assert old.steps_run(name) == []


async def test_a_tree_goes_on_from_the_children_that_ask(old):
    await old.is_as_it_was("tree")
    assert old.parts_run(range(1, 9)) == []  # the map's `concurrency` still holds the last two back
    keys = (await old.jobs.get(old.ids["tree"])).questions
    assert await old.result_after("tree", **dict.fromkeys(keys, YES)) == [1, 2, "broken", 4, 5, 6, 7, 8]
    assert old.parts_run(range(1, 9)) == [7, 8]


async def test_a_callback_arrives_and_earlier_messages_are_kept(old):
    await old.is_as_it_was("called back")
    assert (await old.http.post(old.facts["callback"], json=2)).status_code == 202
    assert await old.result("called back") == [1, 2, 3, True]
    assert old.steps_run("called back") == []


async def test_an_exclusive_key_passes_down_its_line(old):
    old.ids["new"] = (await old.jobs.submit("take_turn", {"repo": "app"}, owner=OWNER)).job_id
    line = ["holder", "first in line", "second in line", "new"]
    for name in line[:-1]:
        await old.is_as_it_was(name)
    for number, name in reversed([*enumerate(line)]):
        await old.jobs.send(old.ids[name], "go", number)
    assert [await old.result(name) for name in line] == [0, 1, 2, 3]
    expected = [f"{old.ids[name]} {key}" for name in line for key in ("begin", "end")]
    assert [effect for effect in old.effects if effect in expected] == expected[1:]


async def test_text_is_neither_lost_nor_doubled(old):
    await old.result("author")
    expected = {"story": "Grüße 😀 one between two three end", "aside": "apart"}
    assert await old.client.partials(old.ids["author"]) == expected
    assert old.steps_run("author") == ["third"]


@pytest.mark.parametrize(("name", "given"), [("given data", "from data"), ("given a path", "from a path")])
async def test_given_and_attached_files_are_kept(old, name, given):
    attached = {"kept.bin": b"\0\xff", "report.txt": b"final", "outside.txt": b"at each attempt"}
    assert await old.files(name) == attached
    assert await old.result_after(name, sure=YES) == [given, "00ff"]
    assert await old.files(name) == attached | {"last.txt": b"last"}
    assert old.steps_run(name) == ["last"]


async def test_steering_is_read_once_and_in_order(old):
    await old.is_as_it_was("steered")
    await old.client.steer(old.ids["steered"], "new")
    await old.jobs.answer(old.ids["steered"], {"second": YES})
    assert await old.result("steered") == [["read"], ["unread", "also unread", "new"]]


@pytest.mark.parametrize(
    ("name", "number", "parts_left"), [("failed", 10, [12, 13]), ("early", 20, [22, 23]), ("late", 30, [])]
)
async def test_a_retry_keeps_steps_text_files_answers_and_children(old, name, number, parts_left):
    """The release had not retried "failed". Its retry of "early" had only begun, and that of "late" was nearly done."""
    await old.is_as_it_was(name)
    retry, numbers = f"retry of {name}", range(number, number + 4)
    job_id = (await old.client.retry(old.ids[name])).job_id
    assert old.ids.setdefault(retry, job_id) == job_id
    assert await old.result(retry) == [True, True, *numbers]
    assert (old.steps_run(retry), old.parts_run(numbers)) == (["last"], parts_left)
    assert await old.client.partials(job_id) == {"story": "kept new"}
    [plan] = (await old.jobs.get(job_id)).files
    assert (plan.name, plan.size) == ("plan.txt", 4)


async def test_answers_are_kept_and_an_open_question_can_be_answered(old):
    assert await old.result_after("interview", third={"ok": False}) == [False, True, False]


async def test_a_wait_that_failed_fails_again(old):
    await old.is_as_it_was("carries on")
    await old.jobs.send(old.ids["carries on"], "never", 1)
    await old.jobs.answer(old.ids["carries on"], {"sure": YES})
    assert await old.result("carries on") == ["unanswered", "unanswered", "broken", "declined"]
    assert (old.steps_run("carries on"), old.parts_run([9])) == ([], [])


async def test_a_race_has_the_same_winner(old):
    await old.is_as_it_was("race")
    await old.jobs.send(old.ids["race"], "loser", "lost")
    await old.jobs.answer(old.ids["race"], {"sure": YES})
    assert await old.result("race") == "won"


async def test_a_value_that_json_cannot_hold_comes_back_equal(old):
    assert await old.result_after("repaired", sure=YES) == ["Dog(name='Rex', tricks=3)", "nan", "ff0a"]
    assert old.steps_run("repaired") == []


async def test_a_cleanup_goes_on_after_its_finished_step(old):
    assert await until(lambda: old.steps_run("owes a cleanup")) == ["undo the rest of the change"]
    await old.is_as_it_was("owes a cleanup")


async def test_a_repeated_call_joins_its_job(old):
    assert await call_without_a_key(old.server, "joinable", {"text": "é"}) == old.ids["joinable"]
    await old.jobs.answer(old.ids["joinable"], {"sure": YES})
    assert await old.result("joinable") == "éé"


async def test_a_schedule_makes_up_for_the_time_that_it_missed(old):
    """A schedule that had been forgotten would first run a year after the recording."""
    [effect] = await until(lambda: [effect for effect in old.effects if effect.endswith(" scheduled")])
    assert (await old.jobs.wait(effect.split()[0])).status == "completed"
