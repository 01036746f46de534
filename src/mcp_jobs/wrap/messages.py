"""JSON-RPC messages, read and written so that no value changes on the way."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mcp_jobs.model.basics import Json

SPEC = "io.modelcontextprotocol/"
TASKS_ID, EVENTS_ID = f"{SPEC}tasks", f"{SPEC}events"
SUBSCRIPTION_ID = f"{SPEC}subscriptionId"
CANCELLED = "notifications/cancelled"
METHOD_NOT_FOUND, INTERNAL_ERROR = -32601, -32603

MOST_FALSE_STARTS = 50  # in one line of stray output, so that searching it stays linear
LONGEST_INTEGER = 4000  # digits; Python refuses to convert many more


class Number:
    """A number as it was written, where Python's own would round it or refuse it."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text

    def __float__(self) -> float:
        return float(self.text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Number) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)


_DECODER = json.JSONDecoder(
    parse_float=lambda text: value if repr(value := float(text)) == text else Number(text),
    parse_int=lambda text: int(text) if len(text) < LONGEST_INTEGER and text != "-0" else Number(text),
)
_MARK = os.urandom(16).hex()
_ENCODER = json.JSONEncoder(separators=(",", ":"), default=lambda number: f"{_MARK}{number.text}")
_MARKED = re.compile(f'"{_MARK}([^"]*)"')
_OBJECT_START = re.compile(r'\{\s*"')
_ID = r'"id"\s*:\s*"?([^\s",{}]+)"?\s*'
_ANSWER_START = re.compile(rf'\{{\s*(?:"jsonrpc"\s*:\s*"2.0"\s*,\s*)?{_ID},\s*"(?:result|error)"')
_ANSWER_END = re.compile(rf"{_ID}\}}\s*$")


def loads(data: bytes) -> Any:
    """Raises `ValueError` or `RecursionError`."""
    return _DECODER.decode(data.decode(errors="replace"))


def dumps(value: Any) -> bytes:
    text = _ENCODER.encode(value)
    return (_MARKED.sub(r"\1", text) if _MARK in text else text).encode()


def canonical(value: Any) -> str:
    """Equal for equal JSON, whatever the order of its keys. Python's own `==` takes true for 1."""
    return json.dumps(value, sort_keys=True, default=lambda number: [_MARK, number.text])


def as_object(value: object) -> Json:
    """Either side may send anything."""
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def at(value: object, *path: str) -> Any:
    """What stands at `path` in nested objects, or None."""
    for name in path:
        value = as_object(value).get(name)
    return value


def put(value: object, path: tuple[str, ...], new: object) -> Json:
    """A copy of nested objects, with `new` at `path`."""
    return as_object(value) | {path[0]: put(at(value, path[0]), path[1:], new) if path[1:] else new}


def without(fields: object, *names: str) -> Json:
    return {name: value for name, value in as_object(fields).items() if name not in names}


class Message(NamedTuple):
    data: Json
    line: bytes
    """What is sent on: the bytes that came, unless something had to change."""

    @classmethod
    def of(cls, /, **fields: Any) -> "Message":
        data = {"jsonrpc": "2.0", **fields}
        return cls(data, dumps(data) + b"\n")

    @classmethod
    def error(cls, code: int, words: str) -> "Message":
        return cls.of(id=None, error={"code": code, "message": words})

    @property
    def id(self) -> Any:
        return self.data.get("id")

    @property
    def key(self) -> str:
        """The id as a key. Some servers answer the number 7 as "7"."""
        return str(self.id)

    @property
    def method(self) -> str:
        """Empty for an answer."""
        return str(self.data.get("method") or "")

    @property
    def is_request(self) -> bool:
        return bool(self.method) and self.id is not None

    @property
    def params(self) -> Json:
        return as_object(self.data.get("params"))

    @property
    def result(self) -> Json:
        return as_object(self.data.get("result"))

    def having(self, *path: str, value: object) -> "Message":
        return Message.of(**put(self.data, path, value))

    def under(self, request_id: object) -> "Message":
        return self if self.key == str(request_id) else self.having("id", value=request_id)


def read_message(line: bytes) -> Message | None:
    """None unless the line is one JSON object."""
    try:
        data = loads(line)
    except (ValueError, RecursionError):
        return None
    return Message(data, line if line.endswith(b"\n") else line + b"\n") if isinstance(data, dict) else None


def is_batch(line: bytes) -> bool:
    try:
        return line.lstrip()[:1] == b"[" and at(loads(line)[0], "jsonrpc") == "2.0"
    except (ValueError, RecursionError, IndexError):
        return False


def messages_among(line: bytes) -> Iterator[Message]:
    """The messages in a line that also holds stray output, such as a progress bar that ended in no newline."""
    text, position, false_starts = line.decode(errors="replace"), 0, 0
    while false_starts < MOST_FALSE_STARTS and (start := _OBJECT_START.search(text, position)):
        try:
            data, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position, false_starts = start.end(), false_starts + 1
        else:
            if data.get("jsonrpc") == "2.0":
                yield Message(data, text[start.start() : position].encode() + b"\n")


def key_in_garbled(line: bytes) -> str | None:
    """The key of the request that an unreadable line was meant to answer."""
    head, tail = line[:200].decode(errors="replace"), line[-200:].decode(errors="replace")
    if found := _ANSWER_START.search(head):
        return found[1]
    found = _ANSWER_END.search(tail) if re.search(r'"(result|error)"\s*:', head) else None
    return found[1] if found else None
