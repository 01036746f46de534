"""Finds pydantic's secrets inside a value. Pydantic itself would write each one as stars."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from pydantic import BaseModel, Secret, SecretBytes, SecretStr, TypeAdapter

SECRET_TYPES = (SecretStr, SecretBytes, Secret)
MASK = "**********"

_SCALARS = (str, int, float, type(None))
_LISTS = (list, tuple, set, frozenset, deque)
_CONTAINERS = (*_LISTS, Mapping)
_ANY = TypeAdapter[Any](Any)


def secrets_in(value: object) -> Iterator[str]:
    """The text of each secret inside a validated value."""
    if isinstance(value, _SCALARS):  # nearly all values, and much quicker to tell than what follows
        return
    if isinstance(value, SECRET_TYPES):
        secret = value.get_secret_value()
        yield secret.decode(errors="replace") if isinstance(secret, bytes) else str(secret)
    elif isinstance(value, _CONTAINERS):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from secrets_in(item)
    elif isinstance(value, BaseModel):
        yield from secrets_in(vars(value))
    elif is_dataclass(value):
        yield from secrets_in([getattr(value, field.name, None) for field in fields(value)])


def revealed(value: Any) -> Any:
    """`value` as plain data, with the text of its secrets."""

    def reveal(item: Any) -> Any:
        if isinstance(item, SECRET_TYPES):
            return item.get_secret_value()
        if isinstance(item, dict):
            return {key: reveal(member) for key, member in item.items()}
        return [*map(reveal, item)] if isinstance(item, _LISTS) else item

    return reveal(_ANY.dump_python(value, by_alias=True))
