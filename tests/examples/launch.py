"""Runs the example named by $TEST_OPTIONS as a script, with a short lease so that no test waits 15 s for a takeover."""

import functools
import os
import runpy
import sys

import mcp_jobs
from tests.support.app import options_from_environment
from tests.support.needs import ROOT

if __name__ == "__main__":
    options = options_from_environment()
    os.environ.update(options["environment"], PORT=sys.argv[-1])
    mcp_jobs.JobServer = functools.partial(mcp_jobs.JobServer, lease=0.6)
    sys.path.insert(0, str(ROOT / "examples"))
    runpy.run_path(str(ROOT / "examples" / options["example"]), run_name="__main__")
