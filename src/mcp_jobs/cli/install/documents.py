"""A settings file as data, together with the place of each value in its text.

A file is never written anew from its data. An edit replaces a few spans of the text, so comments, order, spacing and
line ends stay as they are, and the opposite edit gives back the old bytes.
"""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from pygments.lexers.data import JsonLexer  # type: ignore[import-untyped]
from pygments.token import Comment, Punctuation  # type: ignore[import-untyped]
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, InlineTable, Item
from tomlkit.parser import Parser

Keys = tuple[str | int, ...]

_NEXT_VALUE = re.compile(r"[\s,:]*")
_COMMA_AFTER = re.compile(r"\s*,\s*")


class LeftAlone(Exception):
    """Why a file or an entry is not changed, in a sentence for the user."""


class Span(NamedTuple):
    start: int
    end: int


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


class Document(ABC):
    data: dict[str, Any]

    def __init__(self, text: str) -> None:
        self.text = text

    @staticmethod
    def read(path: Path, content: bytes) -> "Document":
        kind, language = (TomlDocument, "TOML") if path.suffix.lower() == ".toml" else (JsonDocument, "JSON")
        if b"\0" in content:
            raise LeftAlone("It is not UTF-8 text. If it was saved as UTF-16, save it as UTF-8.")
        try:
            return kind(content.decode(errors="surrogateescape"))
        except (ValueError, TOMLKitError, RecursionError) as error:
            raise LeftAlone(f"It is not valid {language} ({error}). Correct that, and try again.") from None

    def edited(self, splices: Iterable[Splice]) -> bytes:
        parts, done = [], 0
        for start, end, text in sorted(splices):
            parts += [self.text[done:start], text]
            done = end
        return "".join([*parts, self.text[done:]]).encode(errors="surrogateescape")

    def source(self, keys: Keys) -> str:
        return self.text[slice(*self.span(keys))]

    def gap_before(self, place: int) -> str:
        """The line break and indentation before `place` if it begins a line, and otherwise a space."""
        line = self.text.rfind("\n", 0, place)
        if line < 0 or self.text[line:place].strip():
            return " "
        return self.text[line - (self.text[line - 1] == "\r") : place]

    @abstractmethod
    def span(self, keys: Keys) -> Span:
        """Of a string or an array."""

    @abstractmethod
    def add_args(self, entry: Keys, array: str) -> Splice:
        """Adds the key `args` after the entry's `command`."""

    @abstractmethod
    def remove_args(self, entry: Keys) -> Splice: ...

    def _without_member(self, start: int, end: int) -> Splice:
        """Takes a member out of a pair of braces, with one of its commas."""
        before = start
        while self.text[before - 1].isspace():
            before -= 1
        if self._is_comma(before - 1):
            return Splice(before - 1, end)
        after = _COMMA_AFTER.match(self.text, end)
        return Splice(start, after.end() if after else end)

    def _is_comma(self, place: int) -> bool:
        return self.text[place] == ","


class JsonDocument(Document):
    """JSON, which may have comments and trailing commas, as VS Code's and OpenCode's do."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._members: dict[int, dict[str | int, tuple[int, Span]]] = {}
        self._plain = re.sub("^\ufeff", " ", text)
        try:
            data = json.loads(self._plain)
        except ValueError:  # only now, as the lexer is slow and Claude Code's file may have megabytes
            self._plain = _as_plain_json(self._plain)
            data = json.loads(self._plain) if self._plain.strip() else {}
        if not isinstance(data, dict):
            raise ValueError("it holds no object")
        self.data = data

    def span(self, keys: Keys) -> Span:
        return self._member(keys)[1]

    def add_args(self, entry: Keys, array: str) -> Splice:
        key, value = self._member((*entry, "command"))
        return Splice(value.end, value.end, f',{self.gap_before(key)}"args": {array}')

    def remove_args(self, entry: Keys) -> Splice:
        key, value = self._member((*entry, "args"))
        return self._without_member(key, value.end)

    def _is_comma(self, place: int) -> bool:
        return self._plain[place] == ","  # and not the end of a comment

    def _member(self, keys: Keys) -> tuple[int, Span]:
        """Where its key starts, and the span of its value."""
        found = 0, Span(self._skip(0), len(self.text))
        for key in keys:
            if (start := found[1].start) not in self._members:
                self._members[start] = self._members_at(start)
            found = self._members[start][key]
        return found

    def _members_at(self, opening: int) -> dict[str | int, tuple[int, Span]]:
        members: dict[str | int, tuple[int, Span]] = {}
        decode, place = json.JSONDecoder().raw_decode, self._skip(opening + 1)
        while self._plain[place] not in "]}":
            key, after_key = decode(self._plain, place) if self._plain[opening] == "{" else (len(members), place)
            _, end = decode(self._plain, start := self._skip(after_key))
            members[key], place = (place, Span(start, end)), self._skip(end)
        return members

    def _skip(self, place: int) -> int:
        found = _NEXT_VALUE.match(self._plain, place)
        return found.end() if found else place


def _as_plain_json(text: str) -> str:
    """With spaces in place of comments and trailing commas, so that every value keeps its position."""
    letters, comma, last = list(text), None, ""
    for start, kind, token in JsonLexer().get_tokens_unprocessed(text):
        if kind in Comment:
            letters[start : start + len(token)] = re.sub(r"[^\r\n]", " ", token)
        elif kind in Punctuation:
            for place, mark in enumerate(token, start):
                if comma is not None and mark in "]}":
                    letters[comma] = " "
                comma, last = place if mark == "," and last not in ("[", "{") else None, mark
        elif token.strip():
            comma, last = None, token
    return "".join(letters)


class _PlacingParser(Parser):
    """Gives `[start, end, *items]` in place of each value. tomlkit has no public way to tell where a value stands."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.inline_tables: list[Span] = []

    def _parse_value(self) -> Item:
        start, value = self._idx, super()._parse_value()
        if isinstance(value, InlineTable):
            self.inline_tables.append(Span(start, self._idx))
            return value
        places = tomlkit.array()
        places.extend([start, self._idx, *(value if isinstance(value, Array) else ())])
        return places


class TomlDocument(Document):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._plain = re.sub("^\ufeff", " ", text)
        self.data = tomlkit.parse(self._plain).unwrap()
        self._parser = _PlacingParser(self._plain)
        self._places = self._parser.parse().unwrap()

    def span(self, keys: Keys) -> Span:
        found: Any = self._places
        for key in keys:
            found = found[key + 2 if isinstance(key, int) else key]
        return Span(*found[:2])

    def add_args(self, entry: Keys, array: str) -> Splice:
        start, end = self.span((*entry, "command"))
        if self._is_inline(start):
            return Splice(end, end, f", args = {array}")
        # The key may be dotted, as in `shop.command = …`, so the new line repeats the start of this one.
        key = "args".join(self._plain[self._plain.rfind("\n", 0, start) + 1 : start].rsplit("command", 1))
        line_end = end + len(re.split(r"\r?\n", self.text[end:], maxsplit=1)[0])
        return Splice(line_end, line_end, ("\r\n" if "\r\n" in self.text else "\n") + key + array)

    def remove_args(self, entry: Keys) -> Splice:
        start, end = self.span((*entry, "args"))
        if self._is_inline(start):
            return self._without_member(self.text.rfind("args", 0, start), end)
        line = max(self.text.rfind("\n", 0, start), 0)
        return Splice(line - self.text.endswith("\r", 0, line), end)

    def _is_inline(self, place: int) -> bool:
        return any(start < place < end for start, end in self._parser.inline_tables)
