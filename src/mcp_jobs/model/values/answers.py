"""An answer that the app gives as Python objects, on its way to the handler that asked."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import AliasChoices, BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_json

from mcp_jobs.model.values.exact import keep, restored
from mcp_jobs.model.values.readable import non_finite_in, read_back
from mcp_jobs.model.wire import Json

Model = TypeVar("Model", bound=BaseModel)


class SentAnswer(dict[str, Any]):
    """An answer's fields, as its form names them. No JSON can pose as one, so no caller can skip the validators."""

    repair = ""


def as_sent(key: str, answer: object) -> object:
    """The answer as JSON data. Raises `ValueError` if it has none."""
    if not isinstance(answer, BaseModel):
        for path in non_finite_in(dict(answer) if isinstance(answer, Mapping) else None):
            raise ValueError(f"the answer to {key!r} has NaN or infinity at {path[1:]}. Give it as a model.")
        return read_back(to_json(answer, inf_nan_mode="null"), around=2)
    model = type(answer)
    dumped = answer.model_dump(mode="json", by_alias=False, warnings=False, round_trip=True)
    fields = answer.model_dump(mode="json", by_alias=True, warnings=False) | {
        _in_form(name, field): dumped[name] if name in dumped else getattr(answer, name)
        for name, field in model.model_fields.items()
    }
    sent = SentAnswer(read_back(to_json(fields, inf_nan_mode="null"), around=2))
    sent.repair = keep(answer, dict(sent), model, lambda value: _validated(model, value))
    return sent


def as_model(key: str, value: Json, repair: str | None, model: type[Model]) -> Model:
    """Raises `ValidationError`."""
    return _validated(model, restored(repair, value, model, f"The answer to {key!r}") if repair else value)


def _in_form(name: str, field: FieldInfo) -> str:
    alias = field.validation_alias
    choices = alias.choices if isinstance(alias, AliasChoices) else [alias]
    return next((choice for choice in choices if isinstance(choice, str)), name)


def _validated(model: type[Model], value: object) -> Model:
    return value if isinstance(value, model) else model.model_validate_json(to_json(value))
