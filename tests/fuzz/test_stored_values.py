"""A value of the kinds that the manual lists comes back equal, however they are nested."""

import datetime
import enum
import ipaddress
import math
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from typing import Any, NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict
from pydantic_core import from_json

from mcp_jobs.model.values.codec import codec_for, encode_message, json_of
from tests.fuzz.seeds import outcomes_of
from tests.model.values.kinds import exactly


class Level(enum.IntEnum):
    LOW = 1


class Word(enum.StrEnum):
    ONE = "1"


class Corner(enum.Enum):
    ORIGIN = (0, 0)
    RAW = b"\xff"


class Access(enum.Flag):
    READ = 1
    WRITE = 2


class Pair(NamedTuple):
    left: Any
    right: Any = None


@dataclass(frozen=True, slots=True)
class Box:
    content: Any


class Open(BaseModel):
    model_config = ConfigDict(extra="allow")
    content: Any = None


BERLIN, ODD_ZONE = ZoneInfo("Europe/Berlin"), datetime.timezone(-datetime.timedelta(hours=3, seconds=1))
# Many of these are equal to each other, or have the same JSON.
LEAVES = [
    *(None, True, False, 0, 1, 2**63, -(10**40), 1.0, -0.0, 1e308, math.inf, complex(0, -math.inf), range(1, 9, 2)),
    *("", "1", "true", "null", "None", "1,1", "\n", "\0", "é🎁", "**********", b"", b"1", b"\xff\n"),
    *(Decimal(1), Decimal("1.10"), Decimal("-0E+3"), Decimal("Infinity"), Fraction(1), Fraction(1, 3), UUID(int=1)),
    *(Path("1"), Path(), PureWindowsPath("C:/a"), ipaddress.ip_address("::1"), ipaddress.ip_network("10.0.0.0/8")),
    *(datetime.date.min, datetime.datetime.max, datetime.timedelta.min, datetime.timedelta.resolution, BERLIN),
    *(datetime.datetime(2026, 10, 25, 2, 30, fold=1, tzinfo=BERLIN), datetime.datetime(1, 1, 1, tzinfo=ODD_ZONE)),
    *(datetime.time(1, tzinfo=ODD_ZONE), datetime.time(1, tzinfo=BERLIN), datetime.UTC),
    *(Level.LOW, Word.ONE, *Corner, Access(0), Access(3)),
]


def key_of(dice, depth):
    if not depth or dice.random() < 0.7:
        return dice.choice(LEAVES)
    items = [key_of(dice, depth - 1) for _ in range(dice.randint(1, 2))]
    return dice.choice([tuple(items), frozenset(items), Pair(*items), Box(items[0])])


def value_of(dice, depth):
    if not depth or dice.random() < 0.2:
        return dice.choice([key_of(dice, 1)] * 9 + [math.nan, Decimal("NaN"), bytearray(b"\xff")])
    items = [value_of(dice, depth - 1) for _ in range(dice.randint(0, 3))]
    keyed, first = {key_of(dice, 2): item for item in items}, items[0] if items else None
    named = dict(zip(["content", "_more", "é"], items, strict=False))
    return dice.choice(
        [
            *(items, tuple(items), deque(items, dice.choice([None, 3])), {*keyed}, Counter([*keyed])),
            *(keyed, OrderedDict(keyed), defaultdict(list, keyed), named),
            *(SimpleNamespace(**named), Open(**named), Pair(first), Box(first)),
        ]
    )


def check_value(dice):
    value = value_of(dice, 3)
    declared = type(value) if type(value) in (list, tuple, dict, set, OrderedDict, Open, Box, Pair) else Any
    for annotation in (Any, declared):
        stored = codec_for(annotation).encode(value)
        from_json(json_of(stored))
        assert exactly(codec_for(annotation).decode(stored)) == exactly(value)
    assert exactly(codec_for(Any).decode(encode_message(value))) == exactly(value)
    return b"\n" in stored


def test_nested_values_come_back_equal_declared_or_not():
    outcomes = outcomes_of(check_value, 600)
    assert outcomes[True] > 300 and outcomes[False] > 10
