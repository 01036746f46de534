"""Records the `mcp_jobs` that is importable. Wait two minutes before testing, as some jobs must be overdue."""

import argparse
import asyncio
import contextlib
import json
import shutil
import tempfile
from pathlib import Path

import mcp_jobs
from tests.released import RECORDS, dumps, in_flight, suspended
from tests.released.manual import manual_of, narrowed
from tests.released.surface import surface
from tests.support.needs import ROOT
from tests.support.services import Postgres


async def record(folder, scratch):
    promised = narrowed(await surface(), manual_of(ROOT))
    entries = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted(promised.items()))
    (folder / "surface.json").write_text("{\n" + ",\n".join(entries) + "\n}\n")
    with Postgres() as postgres:
        for store in (dumps.SqliteStore(scratch / "ledger.db"), dumps.PostgresStore(postgres)):
            keep(folder / store.back_end, *await in_flight.write(store))
        for store in (dumps.SqliteStore(scratch / "suspended.db"), dumps.PostgresStore(postgres)):
            keep(folder / f"suspended-{store.back_end}", *await suspended.write(store, scratch / store.back_end))


def keep(path, sql, facts):
    path.with_suffix(".sql").write_text(sql, encoding="utf-8")
    path.with_suffix(".json").write_text(json.dumps(facts, indent=2) + "\n")


parser = argparse.ArgumentParser(prog="python -m tests.released", description=__doc__)
parser.add_argument("name", help="names the new folder in tests/released/records")
target = RECORDS / parser.parse_args().name
if target.exists():
    parser.error(f"{target.name} is recorded already, and a record never changes")
with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(suspended.FOLDER):
    (draft := Path(scratch, "draft")).mkdir()
    asyncio.run(record(draft, Path(scratch)))
    shutil.copytree(draft, target)
print(f"Recorded {Path(mcp_jobs.__file__).parent} in {target}")
