"""What must be stored beside a call's JSON, so that each run gets the values that were given."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic_core import from_json, to_json, to_jsonable_python

from mcp_jobs.model.errors import JobError
from mcp_jobs.model.secret_values import revealed
from mcp_jobs.model.values.codec import DECLARE_IT
from mcp_jobs.model.values.declared import keys_of
from mcp_jobs.model.values.exact import REPAIR, keep, restored
from mcp_jobs.model.values.readable import read_back
from mcp_jobs.model.values.repairs import MissingClass, identical
from mcp_jobs.model.wire import Json

_NESTING = (dict, list)
_EMPTY_FACTORIES = (list, dict, set, tuple, frozenset)


class Parameter(NamedTuple):
    annotation: Any
    validate: Callable[[Any], Any]
    is_secret: bool


def to_stored(tool: str, given: Json, parameters: Mapping[str, Parameter]) -> Json:
    """The arguments as JSON data, with a repair for each that JSON alone would change."""
    stored: Json = {}
    for name, value in given.items():
        annotation, validate, is_secret = parameters[name]
        try:
            text, is_binary = _json_of(revealed(value) if is_secret else value)
            stored[name] = data = read_back(text, around=1)
        except (TypeError, ValueError) as error:
            raise _not_json(name, error) from None
        if identical(value, data):
            continue
        try:
            repair = keep(value, from_json(text), annotation, validate, secrets=is_secret)
        except ValueError as error:
            message = f"The argument {name!r} of {tool} cannot be stored: {error}."
            raise JobError("invalid_arguments", message, DECLARE_IT) from None
        if is_binary and not repair:
            raise _not_json(name, "it holds bytes that are not UTF-8, which its parameter does not take")
        if repair:
            stored[REPAIR + name] = repair
    return stored


def from_stored(stored: Json, parameters: Mapping[str, Parameter]) -> Json:
    """The arguments, ready for validation."""
    arguments = {name: data for name, data in stored.items() if name in parameters}
    for name, data in arguments.items():
        if repair := stored.get(REPAIR + name):
            try:
                arguments[name] = restored(repair, data, parameters[name].annotation, f"The argument {name!r}")
            except MissingClass as error:
                raise JobError("invalid_arguments", f"The argument {name!r} cannot be read: {error}.") from None
    return arguments


def _json_of(value: Any) -> tuple[bytes, bool]:
    """With whether base64 stands in for its bytes."""
    try:
        return to_json(value), False
    except ValueError as error:
        if "utf-8" not in str(error).lower():
            raise
        return to_json(revealed(value), bytes_mode="base64"), True


def _not_json(name: str, reason: object) -> JobError:
    hint = "Send valid text, nested less than 200 deep."
    return JobError("invalid_arguments", f"The argument {name!r} is not JSON: {reason}", hint)


def pin_generated_defaults(sent: Any, validated: Any) -> None:
    """Add to `sent` what default factories made, such as an id or the time, so that every run gets the same."""
    if not isinstance(sent, _NESTING):  # nearly all values, and much quicker to tell than what follows
        return
    if isinstance(validated, BaseModel) and isinstance(sent, dict):
        for name, field in type(validated).model_fields.items():
            keys, value = keys_of(name, field), getattr(validated, name)
            if name in validated.model_fields_set:
                pin_generated_defaults(next((sent[key] for key in (*keys, name) if key in sent), None), value)
            # An empty default is the same each time, and once sent it would have to pass the field's constraints.
            elif field.default_factory and field.default_factory not in _EMPTY_FACTORIES:
                with suppress(ValueError):  # one without a JSON form, such as a lock, is made anew by each run
                    sent.setdefault(keys[0], to_jsonable_python(revealed(value)))
    elif isinstance(validated, dict) and isinstance(sent, dict):
        for pair in zip(sent.values(), validated.values(), strict=False):
            pin_generated_defaults(*pair)
    elif isinstance(validated, list | tuple) and isinstance(sent, list):
        for pair in zip(sent, validated, strict=False):
            pin_generated_defaults(*pair)
