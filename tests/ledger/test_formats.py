"""A ledger outlives the release that wrote it."""

import asyncio

import pytest

from mcp_jobs.ledger.migrations import schema
from mcp_jobs.model.errors import LedgerError
from tests.ledger.support import count, start
from tests.support.waiting import until


def release_with(monkeypatch, *statements):
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, statements))
    monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)


async def test_replicas_of_a_later_release_migrate_once_and_keep_the_jobs(connect, ledger, monkeypatch):
    row = await start(await connect(ledger))
    release_with(monkeypatch, "ALTER TABLE jobs ADD COLUMN later TEXT")
    first, *_ = await asyncio.gather(*(connect(ledger) for _ in range(4)))
    assert await count(first, "ledger_format") == schema.FORMAT
    assert (await first.job(row.id)).snapshot == row.snapshot


async def test_a_migration_that_fails_leaves_the_ledger_as_it_was(connect, ledger, monkeypatch):
    row = await start(await connect(ledger))
    with monkeypatch.context() as patch:
        release_with(patch, "DELETE FROM jobs", "NONSENSE")
        with pytest.raises(LedgerError):
            await connect(ledger)
    assert await (await connect(ledger)).job(row.id)


async def test_a_newer_format_is_refused_at_the_start_and_by_a_process_that_is_running(connect, ledger):
    old, new = await connect(ledger), await connect(ledger)
    await new.transact(lambda tx: tx.execute("INSERT INTO ledger_format VALUES ($1)", schema.FORMAT + 1))
    with pytest.raises(LedgerError, match=f"has format {schema.FORMAT + 1}") as refusal:
        await connect(ledger)
    assert "Upgrade" in refusal.value.hint

    async def is_refused():
        [outcome] = await asyncio.gather(start(old), return_exceptions=True)
        return getattr(outcome, "code", None) == "ledger_too_new"

    await until(is_refused)


async def test_looking_at_a_ledger_that_does_not_exist_creates_none(connect, ledger):
    for _ in range(2):
        with pytest.raises(LedgerError, match="There is no ledger at"):
            await connect(ledger, create=False)
