"""The template of `exclusive="repo:{repo}"`, which makes a job's key from its arguments."""

from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass
from inspect import Parameter, isroutine
from string import Formatter
from typing import Any

from pydantic import BaseModel, RootModel
from pydantic_core import to_jsonable_python

from mcp_jobs.model.callers import Caller
from mcp_jobs.model.encoding import digest, dumps
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.secret_values import secrets_in

OWNER = "owner"
LONGEST_KEY = 200


class KeyTemplate:
    """A field is a parameter's name, with a path into it such as `{build.repo}`, or `{owner}`."""

    def __init__(self, template: str, parameters: Mapping[str, Parameter], secret: Collection[str]) -> None:
        example = 'such as "repo:{repo}"'
        if not (isinstance(template, str) and template and template.isprintable()):
            raise ValueError(f"`exclusive` is the text of a key, {example}; got {template!r}.")
        try:
            parsed = list(Formatter().parse(template))
        except ValueError as error:
            raise ValueError(f"`exclusive` must be a template, {example}. In {template!r}: {error}.") from None
        self._parts = [(text, None if field is None else field.split(".")) for text, field, _, _ in parsed]
        for _, field, form, conversion in parsed:
            if field is None:
                continue
            name, *path = field.split(".")
            if form or conversion or not all(part.isidentifier() and part[0] != "_" for part in path):
                raise ValueError(f"`exclusive` takes plain fields, {example} or {{build.repo}}; got {template!r}.")
            if name not in parameters and field != OWNER:
                known = ", ".join(dict.fromkeys([*parameters, OWNER]))
                raise ValueError(f"`exclusive` names {field!r}, which is no parameter of the job. Use: {known}.")
            if name in parameters and not _may_have(parameters[name].annotation, path):
                raise ValueError(f"`exclusive` names {field!r}, but the type of `{name}` has no such field.")
            if field in secret:
                raise ValueError(f"`exclusive` names the secret {field!r}, and a key is stored in plain text.")

    def key_for(self, keywords: Mapping[str, Any], owner: Caller) -> str:
        values = {OWNER: owner.name or owner.key, **keywords}
        key = "".join(text + (_text_at(values, path) if path else "") for text, path in self._parts)
        return key if len(key) <= LONGEST_KEY else f"{key[:LONGEST_KEY]}…{digest(key)}"


def _may_have(annotation: Any, path: list[str]) -> bool:
    """Whether a value of this type may have the attributes in `path`. Only for a model can the answer be no."""
    if not (path and isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return True
    if field := annotation.model_fields.get(path[0]):
        return _may_have(field.annotation, path[1:])
    return hasattr(annotation, path[0]) or annotation.model_config.get("extra") == "allow"


def _text_at(value: Any, path: list[str]) -> str:
    field = ".".join(path)
    try:
        for name in path:
            value = value[name] if isinstance(value, Mapping) else getattr(value, name)
            if isroutine(value):  # such as a text's `title`
                raise AttributeError(name)
    except (KeyError, AttributeError):
        message = f"The arguments have no {field}, which the job needs to take its turn."
        raise JobError("invalid_arguments", message, "Add it, and call the tool again.") from None
    if any(secrets_in(value)):
        message = f"The job's `exclusive` key would hold the secret {field}."
        raise JobError("internal_error", message, "This is a fault in the tool. Tell the server's operator.")
    data = to_jsonable_python(_in_order(value), serialize_unknown=True, bytes_mode="base64")
    return data if isinstance(data, str) else dumps(data)


def _in_order(value: Any) -> Any:
    """Equal values must give one text, though the order of a set differs between processes."""
    if isinstance(value, RootModel):
        return _in_order(value.root)
    if isinstance(value, BaseModel):
        return _in_order(dict(value))
    if is_dataclass(value):
        return _in_order({field.name: getattr(value, field.name) for field in fields(value)})
    if isinstance(value, Mapping):
        return {key: _in_order(value[key]) for key in sorted(value, key=str)}
    if isinstance(value, set | frozenset):
        return sorted(map(_in_order, value), key=repr)
    return [*map(_in_order, value)] if isinstance(value, list | tuple) else value
