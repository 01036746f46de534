"""Short chaos runs. `make chaos` makes the long one."""

import json
import subprocess
import sys

import pytest

from tests.chaos import choice_checks, output_checks, wait_checks
from tests.support import needs
from tests.support.services import Postgres, Redis

SERVER_FAULTS = {"kill-server", "freeze-server", "stop-server", "refuse-webhooks"}
APP_FAULTS = {"quit-app", "kill-background"}
DATABASE_FAULTS = {"restart-database", "crash-database"}
CELERY_FAULTS = {"kill-worker", "freeze-worker", "stop-worker", "flush-broker", "crash-broker"}
CHANNELS = {"poll", "push", "webhook", "sse", "jobs/watch", "job_events", "JobsClient", "final replay"}
CHECKS = wait_checks.CHECKS | output_checks.CHECKS | choice_checks.CHECKS
JOBS = 240
SLOW = pytest.mark.slow


def chaos(folder, *options):
    command = [sys.executable, "-m", "tests.chaos", "--keep", folder, *options]
    run = subprocess.run([*map(str, command)], cwd=needs.ROOT, capture_output=True, text=True, check=False)
    print(run.stdout, run.stderr)
    return run.returncode, json.loads((folder / "report.json").read_text())


@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    ("back_end", "services", "faults"),
    [
        pytest.param("sqlite", [], SERVER_FAULTS | APP_FAULTS, id="sqlite"),
        pytest.param("postgres", [Postgres], SERVER_FAULTS | APP_FAULTS | DATABASE_FAULTS, id="postgres", marks=SLOW),
        pytest.param(
            "celery", [Postgres, Redis], SERVER_FAULTS | DATABASE_FAULTS | CELERY_FAULTS, id="celery", marks=SLOW
        ),
    ],
)
def test_no_fault_breaks_a_promise(tmp_path, back_end, services, faults):
    for service in services:
        service().__exit__()  # skips the test if its program is missing
    status, report = chaos(tmp_path / "run", "--back-end", back_end, "--jobs", JOBS, "--faults", max(len(faults), 9))

    assert {name: found["violations"] for name, found in report["findings"].items() if found["violations"]} == {}
    assert status == 0
    assert all(found["examined"] >= (2 if name in CHECKS else JOBS) for name, found in report["findings"].items())
    assert report["faults"].keys() == faults | {"oust"}
    assert {channel for channel, count in report["deliveries"].items() if count} == CHANNELS
    assert report["runs again"]["worker_lost"] > 0
    assert report["clients"]["hang-ups"] > 0


@pytest.mark.slow
@pytest.mark.timeout(300)
def test_without_fencing_the_checker_complains(tmp_path):
    status, report = chaos(tmp_path / "run", "--jobs", 1, "--faults", 0, "--unfenced")

    assert status == 1
    [violation] = report["findings"]["finished steps repeated"]["violations"]
    assert violation.endswith("step 0 was stored by attempt 1, ran in attempts [1, 2] and had the values [1, 2]")
