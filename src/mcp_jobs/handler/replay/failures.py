"""An exception that the handler caught, as the journal stores it and as a later attempt raises it again.

The exception is rebuilt without running its class's own code, and its class is never imported.
"""

import json
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from mcp_jobs.model.errors import JobError
from mcp_jobs.model.values.classes import global_name, loaded_as
from mcp_jobs.model.values.codec import codec_for
from mcp_jobs.model.wire import Json

LONGEST_TEXT = 2000
LARGEST_PART = 64 * 1024  # bytes of an argument or an attribute


class StandIn(SimpleNamespace):
    """The numbers and texts of an attribute that could not be stored, such as an HTTP error's response."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"{name!r} was not stored with this exception, which a step raised in an earlier attempt. "
            "Catch the exception inside the step, and return what you need of it."
        )


def to_stored(error: BaseException) -> bytes:
    return json.dumps(_described(error)).encode()


def from_stored(key: str, stored: bytes) -> BaseException:
    described = json.loads(stored)
    try:
        return _rebuilt(described)
    except (AttributeError, LookupError, TypeError, ValueError):
        message = f"The step {key[:80]!r} raised {described['class'][1]} in an earlier attempt."
        return JobError("step_failed", message, "Define that exception's class at the top level of a module.")


def _described(error: BaseException) -> Json:
    described: Json = {"class": global_name(type(error)).split(":", 1)}
    if isinstance(error, BaseExceptionGroup):
        return described | {"message": error.message, "members": [*map(_described, error.exceptions)]}
    arguments = _built_in_base(type(error)).__reduce__(error)[1]  # an OSError's `args` lack its file's name
    attributes = {name: part for name, value in vars(error).items() if (part := _stored_value(value) or _fields(value))}
    parts = [_stored_value(each) or _stored_value(str(each)[:LONGEST_TEXT]) for each in arguments]
    return described | {"arguments": parts, "attributes": attributes}


def _stored_value(value: object) -> str | None:
    with suppress(TypeError, ValueError):
        if len(stored := codec_for(Any).encode(value)) <= LARGEST_PART:
            return stored.decode()
    return None


def _fields(value: object) -> Json | None:
    fields = getattr(value, "__dict__", {}).items()
    plain = {name: each for name, each in fields if name[0] != "_" and isinstance(each, str | int | float | None)}
    return plain if plain and len(json.dumps(plain)) <= LARGEST_PART else None


def _rebuilt(described: Json) -> BaseException:
    if not issubclass(cls := loaded_as(*described["class"]), Exception):
        raise TypeError(cls)
    if "members" in described:
        arguments = [described["message"], [*map(_rebuilt, described["members"])]]
    else:
        arguments = [*map(_value_of, described["arguments"])]
    base = _built_in_base(cls)
    error: BaseException = base.__new__(cls, *arguments)
    base.__init__(error, *arguments)
    vars(error).update((name, _value_of(part)) for name, part in described.get("attributes", {}).items())
    return error


def _value_of(part: str | Json | None) -> Any:
    return codec_for(Any).decode(part.encode()) if isinstance(part, str) else part and StandIn(**part)


def _built_in_base(cls: type[BaseException]) -> Any:
    return next(base for base in cls.__mro__ if base.__module__ == "builtins" and issubclass(base, BaseException))
