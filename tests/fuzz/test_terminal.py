"""Any output of a command gives a small screen of plain text, which is the same wherever the output was cut."""

import unicodedata

from mcp_jobs.processes.terminal import MOST_CHARACTERS, MOST_LINES, Terminal
from tests.fuzz.seeds import outcomes_of

TEXTS = [b"word", b" ", b"\t", "é🎁".encode(), b"\xff", b"\xc3", b"\xc2\x9b", b"x" * 3000, b"line\n" * 70, b"\n" * 210]
CONTROLS = [b"\n", b"\r", b"\r\n", b"\b", b"\0", b"\a", b"\x1b", b"\x1b[", b"\x1b]0;", b"\x1b\\", b"\x1b(B"]
CONTROLS += [b"\x1b7", b"\x1b8", b"\x1bM", b"\x1bc", b"\x1b]8;;https://example.com\x1b\\"]
NUMBERS = ["", "0", "1", "2", "3", "39", "500", "9" * 30, "2;3", ";", "?25", "1:2"]


def piece(dice):
    code = f"\x1b[{dice.choice(NUMBERS)}{dice.choice('ABCDEFGHJKfsum')}".encode()
    return dice.choice([code, dice.choice(TEXTS), dice.choice(CONTROLS)])


def screen_after(pieces):
    terminal = Terminal()
    for each in pieces:
        terminal.write(each)
        screen = terminal.text()
        assert len(screen) <= MOST_CHARACTERS and screen.count("\n") < MOST_LINES
    return screen


def check_output(dice):
    output = b"".join(piece(dice) for _ in range(dice.randint(1, 25)))
    cuts = sorted(dice.randint(0, len(output)) for _ in range(6))
    screen = screen_after([output])
    assert {letter for letter in screen if unicodedata.category(letter) in ("Cc", "Cs")} <= {"\n", "\t"}
    assert screen_after(output[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)) == screen
    assert screen_after([output + b"\a\a\x1b[2J\rCleared."]) == "Cleared."
    return bool(screen)


def test_any_output_gives_one_small_plain_screen():
    assert outcomes_of(check_output, 400)[True] > 200
