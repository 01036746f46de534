import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_jobs.processes.output import Log, Masker
from mcp_jobs.processes.terminal import MOST_CHARACTERS, Terminal

SCREENS = {
    "a\r\nb\r\n": "a\nb",
    "\x1b[1;32mok\x1b[0m \x1b(Bé✓\x07": "ok é✓",
    "100 of 200\r3": "300 of 200",
    "100 of 200\r\x1b[K3": "3",
    "long line\x1b[2K\x1b[1Gshort": "short",
    "spin |\b/\b-": "spin -",
    "top\na 1%\nb 1%\n\x1b[2Aa 9%\nb 7%\n": "top\na 9%\nb 7%",
    "top\na\nb\n\x1b[2F\x1b[Jdone": "top\ndone",
    "old\n\x1b[2J\x1b[Hnew": "new",
    "\x1b]0;title\x07\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\\x1b[?25l": "link",
    "a\x1b7 wait\x1b8 done\tx": "a done\tx",
    "a\x1b[999999999999B\x1b[9Ab": "ab",
}


@pytest.mark.parametrize(("output", "screen"), SCREENS.items(), ids=SCREENS.values())
def test_the_terminal_shows_the_same_wherever_the_output_is_cut(output, screen):
    for cut in range(len(data := output.encode())):
        terminal = Terminal()
        terminal.write(data[:cut])
        terminal.text()
        terminal.write(data[cut:])
        assert terminal.text() == screen


def test_a_flood_of_redraws_keeps_the_lines_above_and_a_long_line_keeps_its_end():
    terminal = Terminal()
    terminal.write(b"Downloading\n")
    terminal.text()
    terminal.write(b"".join(b"\r\x1b[32m%d" % n for n in range(100_000)))
    assert terminal.text() == "Downloading\n99999"
    terminal.write(b"\n" + b"x" * 1_000_000 + b"end")
    assert terminal.text() == "x" * (MOST_CHARACTERS - 3) + "end"


@given(st.lists(st.lists(st.sampled_from([*"\x1b[]019;?ABCDGHJKmsu78M\r\n\b\x07\0\x9bé"])).map("".join)))
def test_no_output_leaves_a_control_character(pieces):
    terminal = Terminal()
    for piece in pieces:
        terminal.write(piece.encode())
        assert terminal.text().replace("\n", "").isprintable()


@given(st.lists(st.sampled_from(["a", "b", "c", "\n", "aab", "\x1b[1m", "\x1b[m\x1b[K"])), st.integers(1, 9))
def test_masking_a_stream_equals_masking_the_whole(parts, size):
    data, masker = "".join(parts).encode(), Masker(["aab", "c\nca"], "*")
    masked = b"".join(masker.feed(data[start : start + size]) for start in range(0, len(data), size))
    plain = "".join(part for part in parts if part[0] != "\x1b")
    assert (masked + masker.feed(b"", is_last=True)).decode() == plain.replace("c\nca", "*").replace("aab", "*")


@given(st.integers(0, 400), st.integers(1, 500), st.sampled_from(["\n", "é"]))
def test_a_log_is_whole_or_says_exactly_what_it_lost(tmp_path_factory, count, size, ending):
    path, data = tmp_path_factory.getbasetemp() / "log", "".join(f"{n}{ending}" for n in range(count)).encode()
    log = Log(path, 500)
    for start in range(0, len(data), size):
        log.write(data[start : start + size])
    log.close()
    start, *rest = re.split(r"\n\[([\d,]+) bytes of output are left out.*\]\n", path.read_bytes().decode())
    assert path.stat().st_size <= 500 and bool(rest) == (len(data) > 400)
    lost, end = rest or ("0", "")
    assert data.startswith(start.encode()) and data[len(start.encode()) + int(lost.replace(",", "")) :] == end.encode()
