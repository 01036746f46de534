"""Run several servers on one ledger, under load and under faults, and check the promises. Exits 1 on a violation."""

import argparse
import asyncio
import dataclasses
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.chaos import checker, choice_checks, journal, output_checks, wait_checks
from tests.chaos.fleet import collect_less_garbage
from tests.chaos.run import Run

SHOWN = 5


def parse():
    parser = argparse.ArgumentParser("python -m tests.chaos", description=__doc__)
    add = parser.add_argument
    add("--back-end", choices=["sqlite", "postgres", "celery"], default="sqlite", help="celery runs on PostgreSQL")
    add("--jobs", type=int, default=5000, help="default: %(default)s")
    add("--faults", type=int, default=100, help="besides the one ousting of every run (default: %(default)s)")
    add("--seed", type=int, default=1, help="fixes the jobs and the faults, but not their timing (default: 1)")
    add("--only", nargs="+", metavar="FAULT", help="only these faults, such as freeze-server")
    add("--lease", type=float, default=2, help="in seconds; faults last in proportion (default: %(default)s)")
    add("--patience", type=float, default=60, help="give up after this many seconds of standstill (default: 60)")
    add("--unfenced", action="store_true", help="take fencing out of the servers, to see the checker complain")
    add("--keep", type=Path, metavar="FOLDER", help="a new folder for the logs, journals and report.json")
    options = parser.parse_args()
    if options.faults < 0 or options.jobs < max(options.faults, 1):
        parser.error("--jobs must be at least 1, and at least --faults, which cannot be negative")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already: give --keep a new folder")
    return options


def show(findings, counts):
    for name, finding in findings.items():
        print(f"{len(finding.violations):7,} {name:24} in {finding.examined:,} {finding.unit}")
        for violation in finding.violations[:SHOWN]:
            print(f"          {violation}")
    print()
    for name, tally in counts.items():
        print(f"{name}: {', '.join(f'{count:,} {what}' for what, count in sorted(tally.items())) or 'none'}")


def main():
    options = parse()
    folder = (options.keep or Path(tempfile.mkdtemp(prefix="mcp-jobs-chaos-"))).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    print(f"{options.back_end}: {options.jobs:,} jobs, {options.faults} faults, seed {options.seed}", flush=True)
    print(f"Logs and journals: {folder}", flush=True)
    collect_less_garbage()
    began = time.monotonic()
    done = asyncio.run(Run(options, folder).play())
    seen, deeds = journal.read(folder / "clients.jsonl"), journal.read(folder / "handlers.jsonl")
    findings, counts = checker.check(seen, deeds, wait_checks.CHECKS | output_checks.CHECKS | choice_checks.CHECKS)
    counts = done | counts
    show(findings, counts)
    report = {"findings": {name: dataclasses.asdict(finding) for name, finding in findings.items()}, **counts}
    (folder / "report.json").write_text(json.dumps(report, indent=1))
    failed = any(finding.violations for finding in findings.values())
    print(f"\n{'FAILED' if failed else 'Passed'} in {time.monotonic() - began:.0f} s.")
    if not failed and not options.keep:
        shutil.rmtree(folder)
    return failed


if __name__ == "__main__":
    sys.exit(main())
