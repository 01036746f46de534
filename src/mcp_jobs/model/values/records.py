"""Takes a model or a dataclass apart, and puts one together, without its validators and serializers."""

import dataclasses
from types import SimpleNamespace
from typing import Any

from pydantic import BaseModel

_EXTRA = "__pydantic_extra__"


def parts_of(record: Any) -> dict[str, Any]:
    """Its fields, with the extra and private ones. Empty for what is no record."""
    if isinstance(record, BaseModel):
        fields = {name: value for name, value in vars(record).items() if name in type(record).model_fields}
        extra = {} if record.model_extra is None else {_EXTRA: record.model_extra}
        return fields | (getattr(record, "__pydantic_private__", None) or {}) | extra
    if type(record) is SimpleNamespace:
        return dict(vars(record))
    if not dataclasses.is_dataclass(record):
        return {}
    names = [field.name for field in dataclasses.fields(record)] + [*getattr(record, "__dict__", ())]
    return {name: getattr(record, name) for name in names if hasattr(record, name)}


def unset_in(record: Any) -> list[str]:
    """The fields that `model_dump(exclude_unset=True)` leaves out."""
    return sorted(type(record).model_fields.keys() - record.model_fields_set) if isinstance(record, BaseModel) else []


def assembled(cls: type, parts: dict[str, Any], unset: list[str]) -> Any:
    """A part that is missing gets its default. Raises `LookupError` if it has none."""
    if cls is SimpleNamespace:
        return SimpleNamespace(**parts)
    record: Any = object.__new__(cls)
    if issubclass(cls, BaseModel):
        for name, value in _model_state(cls, parts, unset).items():
            object.__setattr__(record, name, value)
        return record
    state = _dataclass_state(cls, parts)
    fields = {field.name for field in dataclasses.fields(record)}
    for name, value in state.items():
        if name in fields:
            object.__setattr__(record, name, value)
        elif hasattr(record, "__dict__"):  # a stored name that is no field must not reach a property's setter
            vars(record)[name] = value
    return record


def _model_state(cls: type[BaseModel], parts: dict[str, Any], unset: list[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, field in cls.model_fields.items():
        if name not in parts and field.is_required():
            raise LookupError(f"{cls.__name__}.{name} has no value")
        fields[name] = (
            parts[name] if name in parts else field.get_default(call_default_factory=True, validated_data=fields)
        )
    extra = parts.get(_EXTRA)
    state: dict[str, Any] = {
        "__dict__": fields,
        "__pydantic_fields_set__": {*(fields.keys() & parts.keys() - {*unset}), *(extra or ())},
    }
    private = {name: parts[name] for name in cls.__private_attributes__ if name in parts}
    if cls.__private_attributes__:
        state["__pydantic_private__"] = private
    elif not cls.__pydantic_root_model__:
        state["__pydantic_private__"] = None
    return state if cls.__pydantic_root_model__ else state | {_EXTRA: extra}


def _dataclass_state(cls: type, parts: dict[str, Any]) -> dict[str, Any]:
    state = dict(parts)
    for field in dataclasses.fields(cls):
        if field.name in state:
            continue
        if field.default_factory is not dataclasses.MISSING:
            state[field.name] = field.default_factory()
        elif field.default is not dataclasses.MISSING:
            state[field.name] = field.default
        elif field.init:
            raise LookupError(f"{cls.__name__}.{field.name} has no value")
    return state
