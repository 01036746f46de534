"""The last lines of a program's output, as a terminal would show them: without colour codes, and after its redraws."""

import codecs
import re

MOST_LINES = 40
MOST_CHARACTERS = 4000
LINES_KEPT = 200  # a redraw may go further up than what is shown
LARGEST_BACKLOG = 64 * 1024  # bytes; what came before these has scrolled away

_TOKEN = re.compile(
    r"(?P<text>[^\x00-\x08\x0a-\x1f\x7f-\x9f]+)"
    r"|\x1b\[(?P<numbers>[0-?]*)[ -/]*(?P<action>[@-~])"
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # a window's title, or a link
    r"|\x1b[ -/]*[0-~]"
    r"|.",
    re.DOTALL,
)
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b\n]*\x1b?|[ -/]*)\Z")
_LINE_START = re.compile(rb"[\r\n]")


class Terminal:
    """It is as wide as its longest line. Output is drawn only when it is looked at, so a flood costs little."""

    def __init__(self) -> None:
        self._backlog = b""
        self._has_skipped = False
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""
        self._lines = [""]
        self._row = self._column = 0
        self._saved = 0, 0

    def write(self, output: bytes) -> None:
        self._has_skipped |= len(self._backlog) + len(output) > LARGEST_BACKLOG
        self._backlog = (self._backlog + output[-LARGEST_BACKLOG:])[-LARGEST_BACKLOG:]

    def text(self) -> str:
        self._catch_up()
        lines = "\n".join(line.rstrip() for line in self._lines).rstrip().split("\n")[-MOST_LINES:]
        return last_of("\n".join(lines), MOST_CHARACTERS).lstrip("\n")

    def _catch_up(self) -> None:
        backlog, self._backlog = self._backlog, b""
        if self._has_skipped:  # the backlog may begin inside a character or a code
            self._has_skipped, self._unfinished = False, ""
            self._decoder.reset()
            if start := _LINE_START.search(backlog, 0, LARGEST_BACKLOG - MOST_CHARACTERS):
                backlog = backlog[start.start() :]
            if backlog.count(b"\n") > 1:
                self._lines, self._row, self._column = [""], 0, 0
        text, self._unfinished = self._unfinished + self._decoder.decode(backlog), ""
        if cut := _UNFINISHED.search(text, max(len(text) - LARGEST_BACKLOG, 0)):
            text, self._unfinished = text[: cut.start()], cut[0]
        for token in _TOKEN.finditer(text):
            if token["text"]:
                self._draw(token["text"])
            elif token["action"]:
                self._act(token["action"], token["numbers"])
            else:
                self._control(token[0])

    def _draw(self, text: str) -> None:
        line, end = self._lines[self._row], self._column + len(text)
        line = line[: self._column].ljust(self._column) + text + line[end:]
        excess = max(len(line) - MOST_CHARACTERS, 0)
        self._lines[self._row], self._column = line[excess:], max(end - excess, 0)

    def _control(self, code: str) -> None:
        match code:
            case "\n" | "\v" | "\f":
                self._move(self._row + 1, 0)
            case "\r":
                self._column = 0
            case "\b":
                self._move(self._row, self._column - 1)
            case "\x1bM":
                self._move(self._row - 1, self._column)
            case "\x1b7":
                self._saved = self._row, self._column
            case "\x1b8":
                self._move(*self._saved)
            case "\x1bc":
                self._act("J", "2")

    def _act(self, action: str, numbers: str) -> None:
        first, second, *_ = (int(each[:6]) if each.isdecimal() else 0 for each in f"{numbers};".split(";"))
        count, row, column = max(first, 1), self._row, self._column
        match action:
            case "A" | "F":
                self._move(row - count, column if action == "A" else 0)
            case "B" | "E":
                self._move(min(row + count, len(self._lines) - 1), column if action == "B" else 0)
            case "C" | "D":
                self._move(row, column + (count if action == "C" else -count))
            case "G":
                self._move(row, count - 1)
            case "H" | "f":
                self._move(max(len(self._lines) - MOST_LINES, 0) + min(count, MOST_LINES) - 1, second - 1)
            case "K":
                line = self._lines[row]
                self._lines[row] = {0: line[:column], 1: " " * (column + 1) + line[column + 1 :]}.get(first, "")
            case "J" if first == 0:
                self._lines[row:] = [self._lines[row][:column]]
            case "J":
                self._lines, self._row = [""], 0
            case "s" | "u" if not numbers:
                self._control("\x1b7" if action == "s" else "\x1b8")

    def _move(self, row: int, column: int) -> None:
        self._row, self._column = max(row, 0), min(max(column, 0), MOST_CHARACTERS)
        self._lines += [""] * (self._row + 1 - len(self._lines))
        if len(self._lines) > LINES_KEPT:
            del self._lines[0]
            self._row, self._saved = self._row - 1, (self._saved[0] - 1, self._saved[1])


def last_of(text: str, most: int) -> str:
    """At most that many characters from the end, in whole lines if one fits."""
    if len(text) <= most:
        return text
    end = text[len(text) - most - 1 :]
    return end.partition("\n")[2] or end[1:]
