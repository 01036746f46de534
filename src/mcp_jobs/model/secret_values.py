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
_CONTAINERS = (dict, *_LISTS, Mapping)
_ANY = TypeAdapter[Any](Any)


def found_in(value: object, kinds: type | tuple[type, ...]) -> Iterator[Any]:
    """Each instance of `kinds` inside a validated value, however deep it lies. Texts and numbers are passed over."""
    if isinstance(value, _SCALARS):  # nearly all values, and much quicker to tell than what follows
        return
    if isinstance(value, kinds):
        yield value
    elif isinstance(value, _CONTAINERS):
        for item in value if isinstance(value, _LISTS) else value.values():
            if not isinstance(item, _SCALARS):
                yield from found_in(item, kinds)
    elif isinstance(value, BaseModel):
        yield from found_in(vars(value), kinds)
    elif is_dataclass(value):
        yield from found_in([getattr(value, field.name, None) for field in fields(value)], kinds)


def secrets_in(value: object) -> Iterator[str]:
    """The text of each secret inside a validated value."""
    for found in found_in(value, SECRET_TYPES):
        secret = found.get_secret_value()
        yield secret.decode(errors="replace") if isinstance(secret, bytes) else str(secret)


def texts_in(data: object) -> Iterator[str]:
    """Each text in JSON data. In a secret argument that has not been validated, any of them may be the secret."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from texts_in(item)


def revealed(value: Any) -> Any:
    """`value` as plain data, with the text of its secrets."""

    def reveal(item: Any) -> Any:
        if isinstance(item, SECRET_TYPES):
            return item.get_secret_value()
        if isinstance(item, dict):
            return {key: reveal(member) for key, member in item.items()}
        return [*map(reveal, item)] if isinstance(item, _LISTS) else item

    return reveal(_ANY.dump_python(value, by_alias=True))
