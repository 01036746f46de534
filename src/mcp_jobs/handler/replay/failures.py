"""An exception that the handler caught, as the journal stores it and as a later attempt raises it again.

The exception is rebuilt without running its class's own code, and its class is never imported.
"""

import json
from contextlib import suppress
from types import MemberDescriptorType, SimpleNamespace
from typing import Any

from pydantic_core import InitErrorDetails, PydanticCustomError, PydanticKnownError, ValidationError

from mcp_jobs.model.errors import JobError
from mcp_jobs.model.values.classes import global_name, loaded_as
from mcp_jobs.model.values.codec import codec_for
from mcp_jobs.model.wire import Json

LONGEST_TEXT = 2000
LARGEST_PART = 64 * 1024  # bytes of an argument or an attribute
DEEPEST = 3  # exceptions within exceptions, which may hold each other
CANNOT_REBUILD = AttributeError, LookupError, TypeError, ValueError

Part = str | Json | list[Any]
"""An argument or an attribute: a stored value, the fields of a `StandIn`, `["text", …]` or `["exception", …]`."""


class StandIn(SimpleNamespace):
    """The numbers and texts of an attribute that could not be stored, such as an HTTP error's response."""

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"{name!r} was not stored with this exception, which a step raised in an earlier attempt. "
            "Catch the exception inside the step, and return what you need of it."
        )


def to_stored(error: BaseException) -> bytes:
    return json.dumps(_described(error, DEEPEST)).encode()


def from_stored(key: str, stored: bytes) -> BaseException:
    described = json.loads(stored)
    try:
        return _rebuilt(described)
    except CANNOT_REBUILD:
        message = f"The step {key[:80]!r} raised {described['class'][1]} in an earlier attempt."
        return JobError("step_failed", message, "Define that exception's class at the top level of a module.")


def _described(error: BaseException, depth: int) -> Json:
    described: Json = {"class": global_name(type(error)).split(":", 1)}
    if isinstance(error, BaseExceptionGroup):
        return described | {"message": error.message, "members": [_described(each, depth) for each in error.exceptions]}
    if isinstance(error, ValidationError):
        return described | _described_validation(error, depth)
    arguments = _built_in_base(type(error)).__reduce__(error)[1]  # an OSError's `args` lack its file's name
    held = {name: getattr(error, name, None) for name in _slots_of(type(error))}
    held = {name: value for name, value in held.items() if value is not None} | vars(error)
    attributes = {name: _part(value, depth) or _fields(value) for name, value in held.items()}
    return described | {
        "arguments": [_part(each, depth) or _text(each) for each in arguments],
        "attributes": {name: part for name, part in attributes.items() if part is not None},
    }


def _rebuilt(described: Json) -> BaseException:
    if not issubclass(cls := loaded_as(*described["class"]), Exception):
        raise TypeError(cls)
    if cls is ValidationError:
        return _rebuilt_validation(described)
    if "members" in described:
        arguments = [described["message"], [*map(_rebuilt, described["members"])]]
    else:
        arguments = [*map(_value_of, described["arguments"])]
    base, slots = _built_in_base(cls), _slots_of(cls)
    error: BaseException = base.__new__(cls, *arguments)
    base.__init__(error, *arguments)
    for name, part in described.get("attributes", {}).items():
        if name in slots:
            slots[name].__set__(error, _value_of(part))
        else:
            vars(error)[name] = _value_of(part)
    return error


def _described_validation(error: ValidationError, depth: int) -> Json:
    """pydantic keeps this exception's content outside Python, so it has neither arguments nor attributes."""
    room = LARGEST_PART // max(error.error_count(), 1)  # each problem may hold the whole input
    problems = [
        {
            **problem,
            "input": _part(problem["input"], depth, room) or _text(problem["input"]),
            "ctx": {name: _part(value, depth) or _text(value) for name, value in problem.get("ctx", {}).items()},
        }
        for problem in error.errors(include_url=False)
    ]
    return {"title": error.title, "problems": problems, "hides_input": "input_type=" not in str(error)}


def _rebuilt_validation(described: Json) -> ValidationError:
    def details(problem: Json) -> InitErrorDetails:
        context = {name: _value_of(part) for name, part in problem["ctx"].items()}
        found = InitErrorDetails(type=problem["type"], loc=tuple(problem["loc"]), input=_value_of(problem["input"]))
        with suppress(KeyError, TypeError):  # its type is not one of pydantic's own
            if PydanticKnownError(problem["type"], context or None).message() == problem["msg"]:
                return found | {"ctx": context} if context else found
        return found | {"type": PydanticCustomError(problem["type"], problem["msg"], context or None)}

    problems = [*map(details, described["problems"])]
    return ValidationError.from_exception_data(described["title"], problems, hide_input=described["hides_input"])


def _part(value: object, depth: int, room: int = LARGEST_PART) -> Part | None:
    """None if the value cannot be stored whole."""
    if isinstance(value, Exception):
        return ["exception", _described(value, depth - 1), _text(value)] if depth else None
    with suppress(TypeError, ValueError):
        return stored.decode() if len(stored := codec_for(Any).encode(value)) <= room else None
    return (
        _text(value) if isinstance(value, str) and len(value) <= LONGEST_TEXT else None
    )  # such as a name not in UTF-8


def _text(value: object) -> Part:
    try:
        return ["text", str(value)[:LONGEST_TEXT]]
    except Exception:  # the value's own `__str__` may raise anything
        return ["text", f"<{type(value).__name__}>"]


def _fields(value: object) -> Part | None:
    with suppress(TypeError, ValueError):
        public = {name: each for name, each in vars(value).items() if isinstance(name, str) and name[:1] != "_"}
        plain = {name: each for name, each in public.items() if isinstance(each, str | int | float | None)}
        return plain if len(json.dumps(plain)) <= LARGEST_PART else None
    return None


def _value_of(part: Part) -> Any:
    match part:
        case str():
            return codec_for(Any).decode(part.encode())
        case dict():
            return StandIn(**part)
        case ["exception", described, text]:
            with suppress(*CANNOT_REBUILD):
                return _rebuilt(described)
            return _value_of(text)
    return part[1]


def _slots_of(cls: type[BaseException]) -> dict[str, MemberDescriptorType]:
    """The attributes that `vars` does not show, such as an ImportError's `name`."""
    members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
    slots = {name: member for name, member in members.items() if isinstance(member, MemberDescriptorType)}
    slots.pop("__suppress_context__")
    if issubclass(cls, AttributeError):
        slots.pop("obj", None)  # the object that lacked the attribute, which may be anything of the app's
    return slots


def _built_in_base(cls: type[BaseException]) -> Any:
    return next(base for base in cls.__mro__ if base.__module__ == "builtins" and issubclass(base, BaseException))
