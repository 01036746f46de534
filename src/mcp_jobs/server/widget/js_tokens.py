"""Splits JavaScript into tokens: enough to tell its statements from look-alikes in strings and comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<space>[\s\ufeff]+|//[^\n\u2028\u2029]*|/\*.*?\*/|\A\#![^\n]*)
    | (?P<string>"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')
    | (?P<word>(?:[\w$\#\\]|[^\x00-\x7f\s])+)
    | (?P<sign>\.\.\.|=>|={1,3}|\+\+|--|[^"'])""",
    re.VERBOSE | re.DOTALL,
)
_TEMPLATE_PIECE = re.compile(r"(?P<template>.(?:[^`\\$]|\\.|\$(?!\{))*+(?:`|\$\{))", re.DOTALL)
_PATTERN = re.compile(r"(?P<pattern>/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/\w*)")
_OPENERS = {")": "(", "]": "[", "}": "{"}
_BEFORE_A_VALUE = {"await", "case", "const", "default", "delete", "do", "else", "extends", "in", "instanceof", "new"}
_BEFORE_A_VALUE |= {"of", "return", "throw", "typeof", "void", "yield"}
_BEFORE_A_CONDITION = {"for", "if", "while"}


class Token(NamedTuple):
    kind: str
    """A word, a sign, a string, a pattern, or a piece of a template, which ends at "${" or at the closing quote."""
    text: str
    start: int
    end: int
    depth: int
    """How many brackets stand open around it."""
    is_first_in_line: bool
    is_property: bool
    ends_a_value: bool


class Unreadable(ValueError):
    def __init__(self, position: int) -> None:
        self.position = position


def tokens_of(source: str) -> Iterator[Token]:
    """Without comments. A slash divides if it follows a value, and else begins a regular expression."""
    brackets: list[tuple[str, bool]] = []  # each open one, and whether it holds a statement's condition
    position, is_first, last = 0, True, Token("sign", ";", 0, 0, 0, True, False, False)
    while position < len(source):
        character, found = source[position], None
        if character == "`" or (character == "}" and brackets and brackets[-1][0] == "${"):
            found = _TEMPLATE_PIECE.match(source, position)
        elif character == "/" and not last.ends_a_value and source[position + 1 : position + 2] not in "/*":
            found = _PATTERN.match(source, position)
        else:
            found = _TOKEN.match(source, position)
        if not (found and (kind := found.lastgroup)):
            raise Unreadable(position)
        text, start, position = found[0], position, found.end()
        if kind == "space":
            is_first = is_first or "\n" in text
            continue
        is_property, was_condition = last.text == ".", False
        if character in _OPENERS:
            opener, was_condition = brackets.pop() if brackets else ("", False)
            if opener != ("${" if kind == "template" else _OPENERS[character]):
                raise Unreadable(start)
        if kind == "sign":
            ends_a_value = text in (")", "]", "++", "--") and not was_condition
        elif kind == "word":
            ends_a_value = is_property or text not in _BEFORE_A_VALUE
        else:
            ends_a_value = not text.endswith("${")
        token = Token(kind, text, start, position, len(brackets), is_first, is_property, ends_a_value)
        if text in _OPENERS.values():
            brackets.append((text, text == "(" and last.text in _BEFORE_A_CONDITION and not last.is_property))
        elif kind == "template" and not ends_a_value:
            brackets.append(("${", False))
        yield (last := token)
        is_first = False
    if brackets:
        raise Unreadable(last.start)


def without_comments(source: str) -> str:
    """Nor indentation. Line breaks between tokens stay, since they may end statements."""
    pieces, end = [], 0
    for token in tokens_of(source):
        pieces += ["\n" if token.is_first_in_line else " " * (token.start > end), token.text]
        end = token.end
    return "".join(pieces)
