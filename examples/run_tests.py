"""Run a project's tests, show their output as it comes, and survive a restart of the server.

Add `python examples/run_tests.py /path/to/project` to a host as a stdio server, and call `run_tests`. The project's
tests run with this Python, so it needs pytest.
"""

import sys
from pathlib import Path

from mcp.types import ResourceLink
from pydantic import BaseModel

from mcp_jobs import Job, JobError, JobServer

PROJECT = Path(sys.argv[1] if len(sys.argv) > 1 else ".").resolve()
PASSED, FAILED = 0, 1  # pytest's other statuses mean that it could not run the tests

server = JobServer(f"tests of {PROJECT.name}")


class Outcome(BaseModel):
    passed: bool
    last_lines: str
    log: ResourceLink | None


@server.job(exclusive="tests")
async def run_tests(job: Job, matching: str = "") -> Outcome:
    """Run the project's tests. `matching` chooses some by their names, as in "login and not slow"."""
    command = [sys.executable, "-m", "pytest", *([f"-k={matching}"] if matching else [])]
    ran = await job.run("pytest", command, cwd=PROJECT, timeout=1800, check=False)
    if ran.status not in (PASSED, FAILED):
        raise JobError("tests_not_run", f"pytest did not run the tests:\n{ran.tail}")
    job.summary = ran.tail.splitlines()[-1].strip("= ")
    return Outcome(passed=ran.status == PASSED, last_lines=ran.tail, log=ran.log)


if __name__ == "__main__":
    server.run()
