"""What this process has just committed, so that it need not read back what it wrote.

What a caller sees of a completed job can never change, so its row and a small result are kept. The row of an
unfinished job is only a hint: another process may have changed it, and this one hears of that a moment later.
"""

from collections import OrderedDict
from collections.abc import Hashable
from typing import TypeVar

from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.record.row import JobRow

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

JOBS_KEPT = 512
LARGEST_PAYLOAD = 2048
RESULT_PAYLOADS = ("result", "reply")


class Recent:
    def __init__(self) -> None:
        self.completed: OrderedDict[str, JobRow] = OrderedDict()
        self.unfinished: OrderedDict[str, JobRow] = OrderedDict()
        self.results: OrderedDict[tuple[int, str], bytes] = OrderedDict()

    def remember(self, batch: Batch) -> None:
        for row in batch.changed.values():
            if not row.ended:
                _keep(self.unfinished, row.id, row, JOBS_KEPT)
                continue
            self.unfinished.pop(row.id, None)
            if row.status == "completed":  # the others may still owe a cleanup, which changes the row
                _keep(self.completed, row.id, row, JOBS_KEPT)
        for place, data in batch.payloads.items():
            if data and place[1] in RESULT_PAYLOADS and len(data) <= LARGEST_PAYLOAD:
                _keep(self.results, place, data, JOBS_KEPT * len(RESULT_PAYLOADS))


def _keep(recent: OrderedDict[K, V], key: K, value: V, most: int) -> None:
    recent[key] = value
    if len(recent) > most:
        recent.popitem(last=False)
