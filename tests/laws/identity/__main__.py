"""Sends seeded sequences of calls to job tools, and checks each against the same tools as plain ones."""

import argparse
import asyncio
import sys
import tempfile
from contextlib import ExitStack

from tests.laws.identity.driver import RULES, describe, driving


async def run(options, folder, ledger):
    async with driving(folder, options.framework, options.without, ledger) as driver:
        failures = await driver.survey(
            range(options.seed, options.seed + options.sequences), stop_at_first=bool(options.without)
        )
    print(
        f"{len(failures)} of {driver.sequences} sequences broke the law."
        f" They made {driver.calls} calls, of which {driver.joined} said that they had joined a job."
        f" {driver.repeated} were run again, as the machine was too busy."
    )
    for violation in dict.fromkeys(violation for *_, violation in failures):
        print(f"\n{describe(next(failure for failure in failures if failure[-1] == violation))}")
    return bool(failures)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.laws.identity", description=__doc__)
    parser.add_argument("--sequences", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0, help="of the first sequence; the others take the next numbers")
    parser.add_argument("--back-end", choices=["sqlite", "postgres"], default="sqlite")
    parser.add_argument("--framework", choices=["sdk", "fastmcp"], default="sdk")
    parser.add_argument("--without", choices=RULES, help="take a rule out of the library, to see the check fail")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="identity-", ignore_cleanup_errors=True))
        ledger = None
        if options.back_end == "postgres":
            from tests.support.services import Postgres  # not on Windows

            ledger = stack.enter_context(Postgres()).new_ledger()
        return asyncio.run(run(options, folder, ledger))


if __name__ == "__main__":
    sys.exit(main())
