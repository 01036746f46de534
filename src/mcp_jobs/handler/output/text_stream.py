"""One text on its way to clients: masked, in parts that fit an event, and without what they have already."""

from collections import deque
from os.path import commonprefix

from mcp_jobs.handler.secrets import Redactor


class TextStream:
    """A run writes its text from the start. `recorded` is what earlier runs left, which stays as far as it agrees."""

    def __init__(self, recorded: str, longest_part: int) -> None:
        self._recorded, self._recorded_length = [recorded], len(recorded)
        self._longest_part = longest_part
        self._agreed = 0
        self._unmasked: list[str] = []
        self._unsent: deque[str] = deque()
        self.cuts_rest = False
        """Whether to take back what is recorded past this run's text, which the run is otherwise yet to write."""

    def append(self, text: str) -> None:
        self._unmasked.append(text)

    def start_over(self, text: str) -> None:
        self._agreed, self._unmasked, self._unsent, self.cuts_rest = 0, [text], deque(), True

    def next_part(self, redactor: Redactor, *, is_whole: bool = False) -> tuple[int, str] | None:
        """The offset and the text of the next event. None once clients have all that they may."""
        self._mask(redactor, is_whole)
        while self._unsent:
            if part := self._past_agreement(self._unsent.popleft()):
                return self._record(part)
        must_cut, self.cuts_rest = self.cuts_rest and self._agreed < self._recorded_length, False
        return self._record("") if must_cut else None

    def _mask(self, redactor: Redactor, is_whole: bool) -> None:
        text = "".join(self._unmasked)
        safe = len(text) if is_whole else redactor.safe_length(text)
        masked, self._unmasked = redactor.text(text[:safe]), [text[safe:]]
        self._unsent += (masked[at : at + self._longest_part] for at in range(0, len(masked), self._longest_part))

    def _past_agreement(self, part: str) -> str:
        if self._agreed == self._recorded_length:
            return part
        self._recorded = ["".join(self._recorded)]
        had = self._recorded[0][self._agreed : self._agreed + len(part)]
        same = len(part) if had == part else len(commonprefix([had, part]))  # noqa: RUF071
        self._agreed += same
        return part[same:]

    def _record(self, part: str) -> tuple[int, str]:
        offset = self._agreed
        if offset < self._recorded_length:
            self._recorded = ["".join(self._recorded)[:offset]]
        self._recorded.append(part)
        self._agreed = self._recorded_length = offset + len(part)
        return offset, part
