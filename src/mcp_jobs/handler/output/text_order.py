"""Who wrote what in a text, so that every run puts the same text together.

What is written outside steps is written again by each run. What a step wrote is stored with it, in pieces, and a run
that skips the step puts those back. Steps that ran at once are skipped in another order, so their pieces wait until
something new is written, and then go in by their numbers.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from mcp_jobs.handler.secrets import Redactor
from mcp_jobs.model.journal import Piece

Chain = tuple[str, ...]
"""The keys of the steps that are under way where something is written, the outermost first."""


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
        same = len(part) if had == part else next((at for at, letter in enumerate(had) if letter != part[at]), len(had))
        self._agreed += same
        return part[same:]

    def _record(self, part: str) -> tuple[int, str]:
        offset = self._agreed
        if offset < self._recorded_length:
            self._recorded = ["".join(self._recorded)[:offset]]
        self._recorded.append(part)
        self._agreed = self._recorded_length = offset + len(part)
        return offset, part


@dataclass(eq=False, slots=True)
class Segment:
    key: str
    chain: Chain
    number: int
    offset: int
    repeats: int | None
    parts: list[str] = field(default_factory=list)


class OrderedText:
    def __init__(self, key: str, stream: TextStream, numbers: Iterator[int], by_step: dict[str, list[Segment]]) -> None:
        self.stream = stream
        self._key, self._numbers, self._by_step = key, numbers, by_step
        self._segments: list[Segment] = []
        self._length = 0
        self._stored: dict[int, Piece] = {}
        """By number, the pieces of finished steps that this run has not come to."""
        self._stored_at: dict[int, int] = {}
        self._due: list[tuple[Piece, Chain]] = []

    def expect(self, piece: Piece) -> None:
        self._stored[piece.number], self._stored_at[piece.offset] = piece, piece.number

    def skipped(self, number: int, chain: Chain) -> None:
        if piece := self._stored.pop(number, None):
            self._due.append((piece, chain))

    def write(self, text: str, chain: Chain) -> None:
        if self._due:
            self.catch_up()
        if self._segments and (last := self._segments[-1]).chain == chain and last.repeats is None:
            last.parts.append(text)
            self._length += len(text)
            self.stream.append(text)
            return
        # A handler may pass over finished steps by itself. Then this step begins where one of those did.
        while chain and (piece := self._stored.pop(self._stored_at.get(self._length, -1), None)):
            self._add(piece.text, (), piece.number)
        self._add(text, chain, None)

    def catch_up(self, *, with_all: bool = False) -> None:
        """Put back what skipped steps wrote. `with_all` includes those that the run never came to."""
        for number in [*self._stored] if with_all else ():
            self.skipped(number, ())
        due, self._due = self._due, []
        for piece, chain in sorted(due, key=lambda each: each[0].number):
            self._add(piece.text, chain, piece.number)

    def take_back(self, step: str | None = None) -> None:
        """What a step wrote before it raised, or else everything."""
        self.catch_up()
        for segment in self._segments:
            if step is None or step in segment.chain:
                segment.parts = []
        self._segments = [segment for segment in self._segments if segment.parts]
        text = "".join(part for segment in self._segments for part in segment.parts)
        self._length = len(text)
        self.stream.start_over(text)

    def _add(self, text: str, chain: Chain, repeats: int | None) -> None:
        segment = Segment(self._key, chain, next(self._numbers), self._length, repeats, [text])
        self._segments.append(segment)
        for step in chain:
            self._by_step.setdefault(step, []).append(segment)
        self._length += len(text)
        self.stream.append(text)
