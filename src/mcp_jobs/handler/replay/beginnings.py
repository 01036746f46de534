"""Which calls must have begun before an entry is handed out again.

A race ends with the loser's cancel. If replay decided the race before the loser had come to its step, that step's entry
would never be asked for, and all later entries would wait for it.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterable

from mcp_jobs.model.journal import Entry


class Beginnings:
    def __init__(self, expected: Iterable[Entry]) -> None:
        self._begun: set[str] = set()
        self._latest: deque[str] = deque(maxlen=2)
        self._awaited: dict[int, list[str]] = defaultdict(list)  # by the position of the entry that waits for them
        outcomes = [entry for entry in expected if entry.ending != "canceled"]
        positions = [entry.position for entry in outcomes]
        for entry in outcomes:
            if entry.order and "began_before" in entry.order:
                self._awaited[positions[bisect_left(positions, entry.order["began_before"])]].append(entry.key)

    def note(self, key: str) -> None:
        self._begun.add(key)
        self._latest.append(key)

    def take_latest(self, other_than: str) -> str | None:
        """The call that began last since this was last asked. It may never get an entry of its own."""
        latest = next((key for key in reversed(self._latest) if key != other_than), None)
        self._latest.clear()
        return latest

    def allow(self, entry: Entry) -> bool:
        if entry.order and "after" in entry.order and entry.order["after"] not in self._begun:
            return False
        return self._begun.issuperset(self._awaited.get(entry.position, ()))
