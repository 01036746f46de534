"""What a release left suspended goes on, and the links that it gave out still lead somewhere."""

import json
from types import SimpleNamespace

import httpx2
import pytest

from mcp_jobs import JobsClient
from tests.released import RECORDS
from tests.released.suspended import FOLDER, LONG, build
from tests.released.test_ledgers import new_store  # noqa: F401
from tests.support.driving import skip_ahead
from tests.support.waiting import snapshot_where, until

RELEASES = sorted(path.parent.name for path in RECORDS.glob("*/suspended-sqlite.sql"))


@pytest.fixture(params=RELEASES)
async def old(request, new_store, tmp_path, monkeypatch):  # noqa: F811
    store, effects = new_store(), []
    record = RECORDS / request.param / f"suspended-{store.back_end}"
    store.load(record.with_suffix(".sql").read_text("utf-8"))
    facts = json.loads(record.with_suffix(".json").read_text())
    for name, data in facts["files"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(bytes.fromhex(data))
    monkeypatch.chdir(FOLDER)
    server = build(store.location, tmp_path, effects)
    return SimpleNamespace(server=server, ids=facts["jobs"], link=facts["link"], effects=effects, store=store)


def test_format_2_is_on_record():
    assert "format-2" in RELEASES


async def test_callbacks_keys_sleeps_files_and_schedules_go_on(old):
    server, jobs, ids = old.server, old.server.jobs, old.ids
    transport = httpx2.ASGITransport(server.streamable_http_app())
    async with server.session_manager.run(), httpx2.AsyncClient(transport=transport) as http:
        assert (await http.get(old.link)).content == b"\0\xff"
        ledger = jobs._core.runtime.ledger
        [url] = [data for data in (await ledger.payloads(await ledger.job(ids["holder"]))).values() if b"https" in data]
        assert (await jobs.get(ids["in line"])).status == "pending"
        assert (await http.post(json.loads(url.splitlines()[1]), json=2)).status_code == 202
        assert await jobs.result(ids["holder"]) == [2, 1, True]
        await snapshot_where(jobs, ids["in line"], lambda job: job.waiting_for == "message")

        skip_ahead(server, LONG)
        await jobs._core.runtime.scheduler.tick()
        assert await jobs.result(ids["sleeper"]) == "kept"
        texts = [(event.offset, event.text) async for event in jobs.events(ids["sleeper"]) if event.type == "job.text"]
        assert texts == [(0, "Grüße, "), (7, "world")]
        await until(lambda: old.effects)
    assert set(old.effects) == {"yearly"}


async def test_a_tree_goes_on_and_a_retry_keeps_its_completed_children(old):
    async with JobsClient(old.server) as client:
        [key] = (await client.get(old.ids["parent"])).questions
        await client.answer(old.ids["parent"], {key: {"ok": True}})
        assert await client.result(old.ids["parent"]) == [0, 1, 2]
        assert await client.result((await client.retry(old.ids["failed parent"])).job_id) == [0, 1, 2]
    assert [effect for effect in old.effects if effect != "yearly"] == ["part 1", "part 2"] * 2
