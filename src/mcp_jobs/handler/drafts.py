"""Keeps a later attempt from putting a draft back in place of the final file.

A handler may attach a file outside any step, and then replace it in a step. A later attempt skips that step, so it must
skip the first attachment too.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping

from mcp_jobs.model.journal import Entry


class Drafts:
    def __init__(self, finished: Mapping[str, Entry], reached: Container[str]) -> None:
        """`reached` has the keys of the steps that this run has come to."""
        self._reached = reached
        self._counts: Counter[str] = Counter()
        self._by_step: dict[str, dict[str, int]] = {}
        self._replaced: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        for step in list(finished.values()):
            for name, count in step.traces.get("drafts", {}).items() if step.traces else ():
                self._replaced[name].append((step.key, count))

    def note(self, name: str, step: str | None) -> bool:
        """Count an attachment. Returns whether a finished step, which this attempt has yet to reach, replaced it."""
        if step is not None:
            if self._counts[name]:
                self._by_step.setdefault(step, {})[name] = self._counts[name]
            return False
        self._counts[name] += 1
        return any(self._counts[name] <= count and key not in self._reached for key, count in self._replaced[name])

    def replaced_by(self, step: str) -> dict[str, int]:
        """By a file's name, how many drafts the step has replaced. It is stored with the step's value."""
        return self._by_step.pop(step, {})
