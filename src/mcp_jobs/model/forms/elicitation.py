"""A form as MCP's `requestedSchema`, and the reply as the form's values.

MCP allows few keywords, four formats, and choices of text only. A client rejects a form that has more, or drops what
it does not know. So other choices are offered as text, and other rules are told in the field's description.
"""

import math

from pydantic_core import to_json

from mcp_jobs.model.forms.schema import NOTES, as_typed
from mcp_jobs.model.forms.words import rule_of
from mcp_jobs.model.wire import Json

_FORMATS = ("email", "uri", "date", "date-time")
_UNSAYABLE = ("pattern", "multipleOf", "exclusiveMinimum", "exclusiveMaximum", "x-local")
_KEYWORDS = {
    "string": ("minLength", "maxLength", "enumNames", "oneOf"),
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
    "array": ("minItems", "maxItems"),
}
_TYPES = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,), "array": (list,)}


def requested_schema(form: Json) -> Json:
    notes = form.get(NOTES, {})
    values, problems = notes.get("values", {}), notes.get("problems", {})
    fields = {
        name: _requested(field, values.get(name, field.get("default")), problems.get(name))
        for name, field in form["properties"].items()
    }
    return {"type": "object", "properties": fields, "required": form.get("required", [])}


def values_in(content: Json, form: Json) -> Json:
    """The form's values in a client's reply. A text that matches no choice is kept, so that the check refuses it."""
    values: Json = {}
    for name, given in content.items():
        field = form["properties"].get(name, {})
        choices = _choices(field.get("items", field))
        if given == "" and (choices or field.get("format", "binary") != "binary") and "" not in choices:
            values[name] = None  # a box that was left empty
        else:
            values[name] = _chosen(given, choices)
    return values


def _chosen(given: object, choices: Json) -> object:
    if isinstance(given, list):
        return [_chosen(item, choices) for item in given]
    return choices.get(given, given) if isinstance(given, str) else given


def _choices(field: Json) -> Json:
    """The field's choices, by the text that stands for each."""
    values = field.get("enum", [])
    plain = {value if isinstance(value, str) else to_json(value).decode(): value for value in values}
    return plain if len(plain) == len(values) else {to_json(value).decode(): value for value in values}  # 1 and "1"


def _requested(field: Json, preset: object, problem: str | None) -> Json:
    is_list = "items" in field
    choices = {} if field.get("type") == "boolean" else _choices(field.get("items", field))
    kind = "array" if is_list else "string" if choices else field["type"]
    sent: Json = {"type": kind} | {name: field[name] for name in ("title", *_KEYWORDS.get(kind, ())) if name in field}
    rule = None
    if choices or is_list:
        sent |= {"items": _items(choices, field["items"].get("enumNames"))} if is_list else {"enum": [*choices]}
        preset = _texts_of(preset, choices)
    else:
        sent |= _bounds(field)
        if field.get("format") in _FORMATS and not field.get("x-local"):
            sent["format"] = field["format"]
        is_unsaid = field.get("format", "binary") not in (sent.get("format"), "binary")
        if is_unsaid or any(keyword in field for keyword in (*_UNSAYABLE, "enum")):
            rule = rule_of(field)
        preset = as_typed(preset, field)
    if description := " ".join(dict.fromkeys(filter(None, (problem, field.get("description"), rule)))):
        sent["description"] = description
    if type(preset) in _TYPES[kind] and not (isinstance(preset, float) and not math.isfinite(preset)):
        sent["default"] = preset
    return sent


def _items(choices: Json, names: list[str] | None) -> Json:
    """A list's choices have no `enumNames` in MCP."""
    if names:
        return {"anyOf": [{"const": text, "title": name} for text, name in zip(choices, names, strict=True)]}
    return {"type": "string", "enum": [*choices]}


def _texts_of(preset: object, choices: Json) -> object:
    if isinstance(preset, list):
        return [text for item in preset if (text := _texts_of(item, choices)) is not None]
    return next((text for text, value in choices.items() if value == preset), None)


def _bounds(field: Json) -> Json:
    """The field's exclusive bounds as the nearest inclusive ones, since MCP has no others."""
    is_whole, bounds = field["type"] == "integer", {}
    if (above := field.get("exclusiveMinimum")) is not None:
        bounds["minimum"] = math.floor(above) + 1 if is_whole else above
    if (below := field.get("exclusiveMaximum")) is not None:
        bounds["maximum"] = math.ceil(below) - 1 if is_whole else below
    return bounds
