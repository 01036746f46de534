"""A chat whose model has ended its turn must hear of the job's end at once, and only once."""

import json
import subprocess
from contextlib import contextmanager
from datetime import datetime

from tests.hosts.model import DONE
from tests.hosts.own_settings import MCP_JOBS

LONGEST_DELAY = 2  # seconds


@contextmanager
def noting_the_end(host_name, command, setting, **process):
    """Adds a line to the conversation's record, with the time at which the ledger says that the job ended."""
    yield command
    listed = subprocess.run([MCP_JOBS, "list", "--json"], **process, capture_output=True, check=True, timeout=120)
    for job in json.loads(listed.stdout):
        print(json.dumps({"ended_at": datetime.fromisoformat(job["updatedAt"]).timestamp()}))


def delay_in(lines):
    """Seconds from the job's end to the model's next turn, if the record has both."""
    ends = [line["ended_at"] for line in lines if "ended_at" in line]
    return next((turn["at"] - end for end in ends for turn in _turns(lines) if turn["at"] > end), None)


def not_woken(lines):
    (end,) = [line["ended_at"] for line in lines if "ended_at" in line]
    if not isinstance([turn for turn in _turns(lines) if turn["at"] < end][-1]["did"], str):
        return "the model had not ended its turn when the job ended"
    if (delay := delay_in(lines)) > LONGEST_DELAY:
        return f"the model heard of the end after {delay:.1f} s"
    answers = sum(turn["at"] > end and isinstance(turn["did"], str) for turn in _turns(lines))
    return None if answers == 1 else f"the job's end started {answers} turns"


def promised_a_wake(lines):
    return "the model was told to end its turn" if any("End your turn" in (x.get("saw") or "") for x in lines) else None


def _turns(lines):
    """Without a host's own errands."""
    return [line for line in lines if isinstance(line.get("did"), list) or DONE in line.get("did", "")]
