"""`wrap` reads any line without raising, and changes no value in a message to which it gives another id."""

import asyncio
import json
from decimal import Decimal

from mcp_jobs.wrap.messages import is_batch, key_in_garbled, messages_among, read_message
from mcp_jobs.wrap.streams import LineReader
from tests.fuzz.seeds import outcomes_of
from tests.fuzz.texts import damaged

NUMBERS = ["0", "-0", "-0.0", "1.0", "1.10", "1E2", "1e400", "5e-324", "0.1000000000000000000001", "9" * 5000]
TEXTS = ['""', '"é🎁"', r'"\ud800"', r'"\u0000"', r'"{\"id\": 7}"', '"\u2028"', r'"\\"']
NAMES = ["result", "error", "params", "method", "_meta", "cls", "self", "data", "", "é"]
PIECES = [*'{}[]:,"', '{"', '"id"', "null", "NaN", "\ufeff", "[" * 2000, '{"a":' * 2000, "\x1b[0m"]
NOISE = ["", "50%|███ ", "\ufeff", "\x1b[2K\r", "{'a': 1} ", '{"level": "info"} ', '{"cut": ', "[1, 2] ", '" ']


def members(dice, depth):
    return [f'"{name}":{dice.choice(["", " "])}{value(dice, depth)}' for name in dice.sample(NAMES, dice.randint(0, 3))]


def value(dice, depth):
    if depth and dice.random() < 0.3:
        return "{" + ",".join(members(dice, depth - 1)) + "}"
    if depth and dice.random() < 0.3:
        return "[" + ", ".join(value(dice, depth - 1) for _ in range(dice.randint(0, 3))) + "]"
    return dice.choice([*NUMBERS, *TEXTS, "null", "true"])


def message(dice):
    fields = ['"jsonrpc":"2.0"', f'"id": {dice.choice([*NUMBERS, *TEXTS])}', *members(dice, 3)]
    return "{" + ",".join(dice.sample(fields, len(fields))) + "}"


def exact(line):
    """Its data, with each number's sign and all its digits."""

    def number(text):
        return Decimal(text).as_tuple()

    return json.loads(line, parse_int=number, parse_float=number, parse_constant=str)


def check_new_id(dice):
    text = message(dice)
    read = read_message(text.encode())
    assert read.line == f"{text}\n".encode()
    there = read.under("ours")
    assert there.line.count(b"\n") == 1 and exact(there.line) == exact(text) | {"id": "ours"}
    assert exact(read_message(there.line).under(read.id).line) == exact(text)


def check_damage(dice):
    line = damaged(dice, dice.choice(["{}", "[{}]"]).format(message(dice)), PIECES).encode(errors="surrogatepass")
    whole = read_message(line)
    assert not (whole and is_batch(line))
    assert isinstance(key_in_garbled(line), str | None)
    for found in [whole] if whole else messages_among(line):
        assert json.loads(found.under("ours").line, parse_int=str)["id"] == "ours"
    return bool(whole)


def check_noise(dice):
    text, before = message(dice), dice.choice(NOISE)
    found = [each.line for each in messages_among(f"{before}{text}{dice.choice(NOISE)}\n".encode())]
    assert found == [f"{text}\n".encode()]


def test_a_message_keeps_every_value_under_another_id():
    outcomes_of(check_new_id, 500)


def test_a_damaged_line_is_read_or_passed_over():
    outcomes = outcomes_of(check_damage, 1000)
    assert outcomes[True] > 40 and outcomes[False] > 100


def test_a_message_is_found_among_stray_output():
    outcomes_of(check_noise, 500)


def test_lines_are_the_same_wherever_a_stream_is_cut():
    async def lines_of(pieces):
        lines, rest = [], iter(pieces[1:])
        await LineReader(lambda: next(rest, b""), lines.append, pieces[0]).ended
        return lines

    def check(dice):
        pieces = [bytes(dice.choices(b"\n\r\0a\xc3\xa9", k=dice.randint(1, 6))) for _ in range(dice.randint(1, 9))]
        lines = runner.run(lines_of(pieces))
        assert b"".join(lines) == b"".join(pieces)
        assert all(line.endswith(b"\n") for line in lines[:-1]) and not any(b"\n" in line[:-1] for line in lines)

    with asyncio.Runner() as runner:
        outcomes_of(check, 100)
