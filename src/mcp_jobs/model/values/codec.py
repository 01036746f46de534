"""Stores a value so that it reads back equal, or refuses it.

The stored form is the value's JSON. If that alone would not come back equal, a second line holds the repair, after
what it applies to: true for the JSON as the annotation reads it, false for nothing, or "sent" for the plain JSON of a
message, whose writer does not know the annotation.
"""

import functools
import json
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from mcp_jobs.model.secret_values import MASK, secrets_in
from mcp_jobs.model.values.declared import classes_in
from mcp_jobs.model.values.numbers import WITH_NUMBERS, with_numbers
from mcp_jobs.model.values.readable import read_back, warn_of_change
from mcp_jobs.model.values.repairs import NOTHING, MissingClass, Repair, Repairer, Unstorable, identical

DECLARE_IT = "Use JSON data, standard values, or models, dataclasses and enums from the top level of a module."

_STARS = MASK.encode()
_SENT = "sent"


class HoldsSecret(ValueError):
    """JSON would hold stars in its place."""


def json_of(stored: bytes) -> bytes:
    """A stored value for whoever does not know its type."""
    return stored.partition(b"\n")[0]


class Codec:
    def __init__(self, annotation: Any) -> None:
        self._adapter: TypeAdapter[Any] = TypeAdapter(annotation)
        self._declared = classes_in(annotation)

    def encode(self, given: object, room: float = float("inf")) -> bytes:
        """Raises `ValueError` if it is not of the type, or would not come back equal. `room` is for the repair."""
        try:
            value = self._adapter.validate_python(given)
        except ValidationError:  # a TypedDict is written with its names, not their aliases
            value = self._adapter.validate_python(given, by_name=True)
        text = self._json(value)
        try:
            base = self._adapter.validate_json(text)
        except Exception:  # a validator may raise anything at its serializer's output
            read_back(text)
            base = NOTHING
        if given is not value and not identical(given, value):
            _put_back_dropped(given, value)
        line = _line(base is not NOTHING, lambda: Repairer().describe(value, base, self._declared))
        if len(line) > room:
            raise Unstorable(f"its types take {len(line):,} bytes to store, which is more than the job has left")
        return text + line

    def decode(self, stored: bytes, what: str = "A stored value") -> Any:
        """Raises `ValueError` if the value does not fit the type, which a deploy may have changed."""
        text, _, line = stored.partition(b"\n")
        if not line:
            return self._adapter.validate_json(text)
        has_base, repair = json.loads(line)
        if has_base == _SENT:
            return self._received(text, repair)
        base = self._adapter.validate_json(text) if has_base else NOTHING
        try:
            return Repairer().apply(repair, base, self._declared)
        except (LookupError, ValueError) as error:
            if isinstance(error, MissingClass) or not self._declares_class():
                raise ValueError(str(error)) from None
            value = base if has_base else self._adapter.validate_json(text)
            warn_of_change(what, [""], f"It is read from its JSON alone, as {error}.")
            return value

    def _received(self, text: bytes, repair: Repair) -> Any:
        """A message is taken as it was sent if that fits the type, and else by its JSON, as into another model."""
        try:
            sent = Repairer().apply(repair, from_json(text), self._declared)
        except (LookupError, ValueError) as error:
            if not (self._declares_class() or (repair[0] == "record" and dict in self._declared)):
                raise ValueError(str(error)) from None
            return self._adapter.validate_json(text)
        try:
            return self._adapter.validate_python(sent)
        except ValidationError:
            return self._adapter.validate_json(with_numbers(sent, text).get(WITH_NUMBERS, text))

    def _declares_class(self) -> bool:
        """Whether the annotation gives JSON a shape of its own, with which a value can be read without its repair."""
        return any(cls.__module__ != "builtins" for cls in self._declared)

    def _json(self, value: Any) -> bytes:
        """The value's JSON, for readers who do not know its type. A part that has no JSON form shows as `<Type>`."""
        try:
            text = self._dumped(value)
        except (TypeError, ValueError) as error:
            if "object key" not in str(error) and "unhashable" not in str(error):
                raise
            text = to_json(_hint_at(value))  # it has keys that pydantic cannot write
        if _STARS in text and any(secrets_in(value)):
            raise HoldsSecret("it holds a secret")
        return text

    def _dumped(self, value: Any) -> bytes:
        options: dict[str, Any] = {"by_alias": True, "round_trip": True, "warnings": False}
        try:
            return self._adapter.dump_json(value, fallback=_hint_at, **options)
        except ValueError as error:
            if "utf-8" not in str(error).lower():
                raise
        data = self._adapter.dump_python(value, **options)
        return to_json(data, bytes_mode="base64", inf_nan_mode="null", fallback=_hint_at)


def encode_message(data: object) -> bytes:
    """For `Codec.decode` under any annotation. Raises `ValueError` as `Codec.encode` does."""
    text = codec_for(Any)._json(data)
    base = read_back(text)
    return text + _line(_SENT, lambda: Repairer(reader_declares=True).describe(data, base, frozenset()))


@functools.lru_cache(maxsize=256)
def codec_for(annotation: Any) -> Codec:
    return Codec(annotation)


def _line(applies_to: bool | str, describe: Callable[[], Repair]) -> bytes:
    try:
        repair = describe()
        return b"\n" + json.dumps([applies_to, repair], separators=(",", ":")).encode() if repair else b""
    except RecursionError:
        raise Unstorable("it is nested too deeply") from None


def _hint_at(value: object) -> str:
    return f"<{type(value).__name__}>"


def _put_back_dropped(given: Any, valid: Any) -> None:
    """Validation takes out the keys that a TypedDict lacks, and the handler may count on them."""
    if isinstance(given, dict) and isinstance(valid, dict):
        for key in given.keys() & valid.keys():
            _put_back_dropped(given[key], valid[key])
        if len(valid) < len(given):
            valid.update({key: item for key, item in given.items() if key not in valid})
    elif isinstance(given, list | tuple) and isinstance(valid, list | tuple):
        for pair in zip(given, valid, strict=False):
            _put_back_dropped(*pair)
