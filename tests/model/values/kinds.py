"""Types that use pydantic's features, with strategies for their values."""

import datetime
import enum
import math
import uuid
from collections import deque
from dataclasses import dataclass, field, fields, is_dataclass
from decimal import Decimal
from typing import Annotated, Generic, Literal, NamedTuple, TypeVar

from hypothesis import strategies as st
from pydantic import (
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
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
typed_values = st.sampled_from(KINDS).flatmap(lambda kind: st.tuples(st.just(kind[0]), kind[1]))


def exactly(value):
    """A form in which `==` also tells types and unset fields apart, and holds for NaN."""
    if isinstance(value, BaseModel):
        return type(value), exactly(vars(value)), value.model_extra, value.__pydantic_private__, value.model_fields_set
    if is_dataclass(value):
        return type(value), [exactly(getattr(value, each.name)) for each in fields(value)]
    if isinstance(value, dict):
        return {exactly(key): exactly(item) for key, item in value.items()}
    if isinstance(value, list | tuple | deque):
        return type(value), *map(exactly, value)
    return type(value), repr(value) if isinstance(value, float) else value


def nest(depth):
    return [nest(depth - 1)] if depth else 1
