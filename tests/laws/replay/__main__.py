"""Generates handlers, interrupts them, and checks that each attempt sees what the earlier ones saw."""

import argparse
import asyncio
import sys
import tempfile
import time
from contextlib import ExitStack

from tests.laws.replay.driver import AT_ONCE, driving
from tests.laws.replay.generator import FEATURES
from tests.laws.replay.survey import describe, survey


async def run(options, ledger, folder):
    async with driving(ledger, folder, options.kind) as driver:
        seeds = range(options.seed, options.seed + options.handlers)
        failures = await survey(driver, seeds, FEATURES - {*options.without})
        print(
            f"{len(failures)} of {len(seeds)} handlers broke the law, in {driver.attempts} attempts"
            f" and {time.process_time():.0f} s of this process's CPU time.",
            flush=True,
        )
        if failures:
            print(f"\n{await describe(driver, failures, options.shrink)}")
        return bool(failures)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.laws.replay", description=__doc__)
    parser.add_argument("--handlers", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0, help="of the first handler; the others take the next numbers")
    parser.add_argument("--back-end", choices=["sqlite", "postgres"], default="sqlite")
    parser.add_argument("--kind", choices=[*AT_ONCE], default="async")
    parser.add_argument("--without", nargs="+", choices=sorted(FEATURES), default=[], help="what handlers leave out")
    parser.add_argument("--shrink", type=float, default=20, metavar="SECONDS", help="for each kind of failure")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="replay-", ignore_cleanup_errors=True))
        ledger = f"{folder}/ledger.db"
        if options.back_end == "postgres":
            from tests.support.services import Postgres  # not on Windows

            ledger = stack.enter_context(Postgres()).new_ledger()
        return asyncio.run(run(options, ledger, folder))


if __name__ == "__main__":
    sys.exit(main())
