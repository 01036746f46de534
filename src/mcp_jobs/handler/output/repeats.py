"""Keeps an attempt from reporting what an earlier one has reported.

A report is known by what it says and by the step that it is made in. That is stored as its event's subject. A handler
may say the same thing many times, so each earlier report stands for one repeat only.
"""

from collections import Counter
from typing import Any

from mcp_jobs.model.encoding import digest
from mcp_jobs.model.journal import EarlierReports
from mcp_jobs.model.wire import Json

CHANGE = "change "
"""Begins the subject of a line which says that an attempt went another way than the one before."""


class Repeats:
    """Each `of_…` method returns the subject under which to record a report, or None for a repeat."""

    def __init__(self, earlier: EarlierReports | None) -> None:
        partials, lines, progress = earlier or ([], [], [])
        self._unrepeated = Counter([*partials, *lines])
        self._progress = Counter(progress)
        self.has_progress = bool(progress)
        self._values = {_without_step(subject) for subject in partials}
        self._latest = {subject.partition(" ")[0]: subject for subject in partials}
        """By the digest of its key, the subject of each partial result as clients have it."""
        self._said: dict[str, tuple[Any, str]] = {}
        """By key, this attempt's latest value and its subject, if that was a repeat."""
        self._repeated: set[str] = set()
        self._steps = {""}

    def take_progress(self, stage: str, message: str | None, step: str | None) -> bool:
        """Whether an earlier attempt recorded these words in this step."""
        return _take(self._progress, (stage, message, step_mark(step)))

    def of_line(self, event_type: str, fields: Json, step: str | None) -> str | None:
        subject = digest(event_type, *fields.values()) + step_mark(step)
        return None if _take(self._unrepeated, subject) else subject

    def of_change(self, message: str) -> str | None:
        subject = CHANGE + digest(message)
        self._unrepeated[subject] += 1
        return subject if self._unrepeated[subject] == 1 else None

    def of_partial(self, key: str, value: Any, step: str | None, is_behind: bool) -> str | None:
        key_digest = digest(key)
        content = f"{key_digest} {digest(value)}"
        subject, is_behind = content + step_mark(step), is_behind and step is None
        self._steps.add(step_mark(step))
        is_unchanged = _without_step(self._said.pop(key, (None, ""))[1]) == content
        if (
            (is_unchanged and not is_behind)
            or _take(self._unrepeated, subject)
            or (is_behind and content in self._values)
        ):
            self._said[key] = value, subject
            self._repeated.add(content)
            return None
        if _without_step(self._latest.get(key_digest, "")) == content:
            return None
        self._latest[key_digest] = subject
        return subject

    def forget_partial(self, key: str) -> None:
        if self._latest.pop(key_digest := digest(key), None):
            self._said.pop(key, None)
            self._unrepeated = Counter(
                {each: n for each, n in self._unrepeated.items() if not each.startswith(key_digest)}
            )
            self._values = {each for each in self._values if not each.startswith(key_digest)}

    def last_words(self) -> dict[str, tuple[Any, str]]:
        """The partial results that were dropped as repeats, but must be recorded now that the attempt ends.

        An earlier attempt went on to a newer value, which clients would otherwise keep.
        """
        words = {}
        for key, (value, subject) in self._said.items():
            latest = self._latest[subject.partition(" ")[0]]
            content = _without_step(latest)
            if content not in self._repeated and latest.removeprefix(content) in self._steps:
                words[key] = value, subject
        return words


def _take(counts: Counter[Any], report: object) -> bool:
    if counts.get(report, 0) <= 0:
        return False
    counts[report] -= 1
    return True


def step_mark(step: str | None) -> str:
    return "" if step is None else f" {digest(step)[:12]}"


def _without_step(subject: str) -> str:
    return " ".join(subject.split(" ")[:2])
