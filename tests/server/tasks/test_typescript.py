"""The official TypeScript clients: version 1 has the core tasks of 2025, and version 2 the extension."""

import json
import subprocess

from tests.support import needs
from tests.support.app import token_of


def test_the_official_client_completes_answers_and_cancels_a_task(replicas, era, user, gate):
    command = ["node", f"tasks-{era}.mjs", replicas[0].url, token_of(user), str(gate)]
    run = subprocess.run(command, cwd=needs.node_modules(), capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout) == {
        "completed": {"result": 3},
        "asked": ["Are you sure?"],
        "answered": {"result": True},
        "refused": "no_stock",
        "cancelled": "cancelled",
        "errors": [],
    }
