"""`python -m tests.released.running_release LEDGER` is a busy server, run with a release's own code.

It starts jobs until the ledger refuses one. At a line on stdin it tries its other writes, and then stops gracefully.
"""

import asyncio
import sys

from mcp_jobs import JobError
from tests.released.in_flight import OWNER, Paid, build


class Printed:
    def append(self, effect):
        print("ran", effect, flush=True)


async def outcome(write):
    try:
        return await write
    except JobError as error:
        return error.code


async def main():
    server = build(sys.argv[1], Printed(), stalls=True, lease=1, concurrency=1000)
    async with server.jobs as jobs:
        while (started := await outcome(jobs.submit("three_steps", owner=OWNER))) != "ledger_too_new":
            if not isinstance(started, str):  # while the migration holds its locks, a write may fail for now
                print("accepted", job_id := started.job_id, flush=True)
            await asyncio.sleep(0.1)
        print("refused", flush=True)
        await asyncio.to_thread(sys.stdin.readline)
        writes = [jobs.submit("refuse", owner=OWNER), jobs.cancel(job_id), jobs.publish(Paid(order=1), to=OWNER)]
        codes = [await outcome(write) for write in writes]
        print("tried", *(code if isinstance(code, str) else "written" for code in codes), flush=True)


asyncio.run(main())
