"""Records the `mcp_jobs` that is importable. It takes about two minutes, as some jobs must be overdue when tested."""

import argparse
import asyncio
import contextlib
import json
import logging
import os
import shutil
import tempfile
import time
from pathlib import Path

import mcp_jobs
from tests.released import RECORDS, dumps, in_flight, journals, suspended
from tests.released.manual import manual_of, narrowed
from tests.released.surface import surface
from tests.support.bare_host import data_folder
from tests.support.needs import ROOT
from tests.support.services import Postgres


async def record(folder, scratch):
    with Postgres() as postgres:
        for store in (dumps.SqliteStore(scratch / "suspended.db"), dumps.PostgresStore(postgres)):
            overdue_at = time.monotonic() + 2 * suspended.SOON
            keep(folder / f"suspended-{store.back_end}", *await suspended.write(store, scratch / store.back_end))
        for store in (dumps.SqliteStore(scratch / "ledger.db"), dumps.PostgresStore(postgres)):
            keep(folder / store.back_end, *await in_flight.write(store))
        for store in (dumps.SqliteStore(scratch / journals.LEDGER), dumps.PostgresStore(postgres)):
            name = f"journals-{store.back_end}"
            keep(folder / name, *await journals.write(store, scratch / name))
    promised = narrowed(await surface(), manual_of(ROOT))
    entries = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted(promised.items()))
    (folder / "surface.json").write_text("{\n" + ",\n".join(entries) + "\n}\n")
    print("Waiting until the recorded jobs are overdue.", flush=True)
    await asyncio.sleep(overdue_at - time.monotonic())


def keep(path, sql, facts):
    path.with_suffix(".sql").write_text(sql, encoding="utf-8")
    path.with_suffix(".json").write_text(json.dumps(facts, indent=2) + "\n")


parser = argparse.ArgumentParser(prog="python -m tests.released", description=__doc__)
parser.add_argument("name", help="names the new folder in tests/released/records")
parser.add_argument("--replace", action="store_true", help="record it again, which is only for a coming release")
arguments = parser.parse_args()
target = RECORDS / arguments.name
if target.exists() and not arguments.replace:
    parser.error(f"{target.name} is recorded already, and the record of a release never changes")
logging.disable(logging.WARNING)
with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(suspended.FOLDER):
    os.environ.update(data_folder(scratch))
    (draft := Path(scratch, "draft")).mkdir()
    asyncio.run(record(draft, Path(scratch)))
    shutil.copytree(draft, target, dirs_exist_ok=True)
print(f"Recorded {Path(mcp_jobs.__file__).parent} in {target}")
