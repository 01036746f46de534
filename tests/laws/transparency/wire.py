"""JSON in which no number is rounded, for both sides of a run."""

import json
from decimal import Decimal


class Literal(str):
    """A piece of JSON that is written as it stands."""


def parse(line):
    text = line.decode(errors="replace") if isinstance(line, bytes) else line
    return json.loads(
        text, parse_float=Decimal, parse_int=lambda digits: (int if len(digits) < 99 else Decimal)(digits)
    )


def write(value):
    if isinstance(value, Literal | Decimal):
        return str(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(name)}: {write(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(write, value)) + "]"
    is_whole = isinstance(value, str) and not any("\ud800" <= letter <= "\udfff" for letter in value)
    return json.dumps(value, ensure_ascii=not is_whole)


def line_of(**message):
    return write({"jsonrpc": "2.0", **message}).encode() + b"\n"


def same(one, other):
    """Python's own comparison takes true for 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[name], other[name]) for name in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return one == other and isinstance(one, bool) == isinstance(other, bool)
