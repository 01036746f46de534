"""Types that use pydantic's features, with strategies for their values."""

import collections
import datetime
import enum
import math
import re
import time
import uuid
from collections import deque
from dataclasses import dataclass, field, fields, is_dataclass
from decimal import Decimal
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from hypothesis import strategies as st
from pydantic import (
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    HttpUrl,
    Json,
    PrivateAttr,
    RootModel,
    computed_field,
    field_serializer,
    field_validator,
)
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

T = TypeVar("T")


class Page(BaseModel):
    next_page: str | None = Field(None, validation_alias="nextPage")


class Crossed(BaseModel):
    left: int = Field(validation_alias=AliasPath("pair", 0), serialization_alias="right")
    right: int = Field(serialization_alias="left")


class Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="allow", frozen=True)
    first_name: str = "Ann"


class Hidden(BaseModel):
    needed: int = Field(exclude=True)
    spare: datetime.date | None = Field(None, exclude=True)
    _seen: int = PrivateAttr(0)


class Area(BaseModel):
    model_config = ConfigDict(extra="forbid")
    side: int

    @computed_field
    def area(self) -> int:
        return self.side**2


class Animal(BaseModel):
    name: str


class Dog(Animal):
    tricks: tuple[str, ...] = ()


class Twin(BaseModel):
    name: str


class Price(BaseModel):
    amount: Decimal
    cents: int

    @field_serializer("amount")
    def rounded(self, amount):
        return f"{amount:.0f}"

    @field_validator("cents")
    @classmethod
    def from_euros(cls, euros):
        return euros * 100


class Embedded(BaseModel):
    data: Json[list[int]]


class Box(BaseModel, Generic[T]):
    item: T


class Color(enum.StrEnum):
    RED = "red"


class Access(enum.Flag):
    READ = 1
    WRITE = 2


@dataclass(frozen=True, slots=True)
class Cell:
    row: int


class Loose(BaseModel):
    anything: Any


class Point(NamedTuple):
    x: float
    tag: bytes


class Row(TypedDict):
    pet: Animal
    when: str | datetime.date


@dataclass
class Counter:
    start: int
    count: int = field(init=False, default=0)


def _with(value, name, part):
    setattr(value, name, part)
    return value


texts, numbers = st.text(max_size=4), st.integers()
animals = st.builds(Animal, name=texts) | st.builds(Dog, name=texts, tricks=st.tuples(texts))
hidden = st.builds(Hidden, needed=numbers, spare=st.none() | st.dates())

SIMPLE = [
    (float, st.floats() | st.sampled_from([math.nan, math.inf, -math.inf])),
    (float | None, st.sampled_from([math.nan, None, -0.0])),
    (int, numbers | st.just(10**4000)),
    (bytes, st.binary(max_size=4)),
    (str | bytes, texts | st.binary(max_size=4)),
    (str | datetime.datetime | uuid.UUID, texts | st.datetimes() | st.uuids()),
    (str | Color, st.sampled_from(["red", Color.RED])),
    (float | Decimal | str, st.decimals(allow_nan=False, allow_infinity=False)),
    (list[int] | tuple[int, ...] | set[int], st.tuples(numbers) | st.sets(numbers, max_size=3)),
    (dict[int | str, int], st.dictionaries(st.sampled_from([1, "1", 2]), numbers)),
    (dict[tuple[int, int], int], st.dictionaries(st.tuples(numbers, numbers), numbers, max_size=2)),
    (deque[float], st.builds(deque, st.lists(st.floats(), max_size=2))),
    (Literal[1, "a"], st.sampled_from([1, "a"])),
    (Page, st.builds(Page, nextPage=texts) | st.just(Page())),
    (Crossed, st.builds(Crossed, pair=st.tuples(numbers), right=numbers)),
    (Camel, st.builds(Camel, firstName=texts, other=numbers) | st.just(Camel())),
    (Hidden, hidden | st.builds(_with, hidden, st.just("_seen"), numbers)),
    (Area, st.builds(Area, side=numbers)),
    (Animal, animals),
    (Animal | Twin, st.builds(Twin, name=texts)),
    (Price, st.builds(Price, amount=st.decimals(0, 9, places=2), cents=numbers)),
    (Embedded, st.just(Embedded(data="[1]"))),
    (Box[Animal], st.builds(Box[Animal], item=animals)),
    (RootModel[list[Animal]], st.builds(RootModel[list[Animal]], st.lists(animals, max_size=2))),
    (Point, st.builds(Point, st.floats(), st.binary(max_size=2))),
    (Row, st.fixed_dictionaries({"pet": animals, "when": st.dates()})),
    (Counter, st.builds(_with, st.builds(Counter, numbers), st.just("count"), numbers)),
]


def nested(annotation, values):
    """The type alone, and inside others."""
    return [
        (annotation, values),
        (list[annotation], st.lists(values, max_size=2)),
        (dict[str, annotation], st.dictionaries(texts, values, max_size=2)),
        (Annotated[tuple[annotation, float], "a note"], st.tuples(values, st.floats())),
    ]


KINDS = [kind for simple in SIMPLE for kind in nested(*simple)]
declared_values = st.sampled_from(KINDS).flatmap(lambda kind: st.tuples(st.just(kind[0]), kind[1]))

zones = st.sampled_from(
    [None, datetime.UTC, datetime.timezone(datetime.timedelta(minutes=-90)), ZoneInfo("Europe/Oslo")]
)
keys = st.one_of(
    *(st.none(), st.booleans(), numbers, texts, st.binary(max_size=2), st.floats(allow_nan=False), st.uuids()),
    *(st.dates(), st.decimals(allow_nan=False), st.tuples(numbers, texts), st.frozensets(numbers, max_size=2)),
    *(st.sampled_from([Color.RED, Access.READ | Access.WRITE, Access(0)]), st.builds(Cell, numbers)),
)
standard = st.one_of(
    *(st.floats(), st.complex_numbers(), st.fractions(), st.timedeltas(), st.ip_addresses()),
    *(st.datetimes(timezones=zones), st.times(timezones=zones), st.builds(range, numbers, numbers)),
    st.sampled_from(
        [
            *(Path("a/b"), PureWindowsPath("C:/a"), bytearray(b"\xff"), re.compile("a+", re.IGNORECASE)),
            *(time.gmtime(0), slice(1, None), ZoneInfo("Europe/Oslo"), HttpUrl("https://example.com/a")),
        ]
    ),
)


def _holders(inner):
    lists, mappings = st.lists(inner, max_size=2), st.dictionaries(keys, inner, max_size=2)
    return st.one_of(
        *(lists, lists.map(tuple), st.builds(deque, lists, st.sampled_from([None, 5])), st.sets(keys, max_size=2)),
        *(mappings, mappings.map(collections.OrderedDict), st.builds(collections.defaultdict, st.just(list), mappings)),
        *(st.lists(keys, max_size=2).map(collections.Counter), st.builds(SimpleNamespace, part=inner)),
        st.builds(Loose, anything=inner),
    )


models = st.sampled_from([values for annotation, values in SIMPLE if not str(annotation).count("RootModel")])
undeclared = st.recursive(keys | standard | models.flatmap(lambda values: values), _holders, max_leaves=4)
typed_values = declared_values | st.tuples(st.just(Any), undeclared)


def exactly(value):
    """A form in which `==` also tells types and unset fields apart, and holds for NaN."""
    if isinstance(value, BaseModel):
        return (
            type(value),
            *map(exactly, (vars(value), value.model_extra, value.__pydantic_private__)),
            value.model_fields_set,
        )
    if is_dataclass(value):
        return type(value), *(exactly(getattr(value, each.name)) for each in fields(value))
    if isinstance(value, SimpleNamespace):
        return type(value), exactly(vars(value))
    if isinstance(value, dict):
        factory = getattr(value, "default_factory", None)
        return type(value), factory, {exactly(key): exactly(item) for key, item in value.items()}
    if isinstance(value, list | tuple | deque):
        return type(value), getattr(value, "maxlen", None), *map(exactly, value)
    if isinstance(value, set | frozenset):
        return type(value), frozenset(map(exactly, value))
    if isinstance(value, datetime.datetime | datetime.time):
        return type(value), value.isoformat(), value.fold, getattr(value.tzinfo, "key", None)
    return type(value), repr(value) if isinstance(value, float | complex | Decimal) else value


def nest(depth):
    return [nest(depth - 1)] if depth else 1
