"""NaN and infinity in a job's result. An MCP client gets null for them, and Python code gets them as they were."""

from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from mcp_jobs.model.values.readable import may_be_non_finite

WITH_NUMBERS = "numbers"
"""The payload of a result that has such a number: its JSON, with `NaN` and `Infinity` in place of those nulls."""

_ANY = TypeAdapter[Any](Any)


def with_numbers(value: object, rendered: bytes) -> dict[str, bytes]:
    """The payload, if `rendered` has lost a number of `value`."""
    if b"null" not in rendered or isinstance(value, str):
        return {}
    with suppress(ValueError, TypeError):  # only the framework knows a form for it, as for an image
        given = _ANY.dump_python(value, by_alias=True, warnings=False)
        if may_be_non_finite(to_json(given, fallback=str, bytes_mode="base64")):
            kept = to_json(_filled(from_json(rendered), given))
            return {WITH_NUMBERS: kept} if may_be_non_finite(kept) else {}
    return {}


def _filled(data: Any, given: Any) -> Any:
    if data is None:
        return given if isinstance(given, float) else None
    if isinstance(data, dict) and isinstance(given, dict):
        # Keys that were not text have changed, but have kept their order.
        items = given.values() if len(given) == len(data) else [None] * len(data)
        return {key: _filled(data[key], given.get(key, item)) for key, item in zip(data, items, strict=True)}
    if isinstance(data, list) and isinstance(given, list | tuple | set | frozenset) and len(given) == len(data):
        return [*map(_filled, data, given)]
    return data
