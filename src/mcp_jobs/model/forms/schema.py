"""A pydantic model's schema as a form, and the notes that a view needs to draw it.

A form stays a JSON Schema of the answer, which is what programs read. Keywords of our own add to it:

- `nullable`, on a field: None is a value of its own, and not the same as leaving the field out.
- `enumNames`, on a choice: the names of an enum's members, where their values are not text.
- `x-local`, on a date and time: it has no time zone.
- `x-form`, on the whole: `rules`, `values` and `problems`, each by field. After a refusal it also has `question`, the
  message without the reasons. A problem of no one field has the name "".
"""

from datetime import datetime, timedelta

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from mcp_jobs.model.forms.words import has_unseen_rule, rule_of
from mcp_jobs.model.wire import Json

NOTES = "x-form"
LARGEST_EXACT = 2**53 - 1  # JavaScript, in which hosts are written, rounds an integer past this

_NULL = {"type": "null"}


class _FormSchema(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return True  # also for an enum, whose own name would not tell two such fields apart

    def enum_schema(self, schema: core_schema.EnumSchema) -> Json:
        field = super().enum_schema(schema)
        if field.get("type") == "string":
            return field
        values = dict(zip(schema["members"], field["enum"], strict=True))  # an alias is its member, and counts once
        return field | {"enum": [*values.values()], "enumNames": [member.name for member in values]}

    def datetime_schema(self, schema: core_schema.DatetimeSchema) -> Json:
        return super().datetime_schema(schema) | ({"x-local": True} if schema.get("tz_constraint") == "naive" else {})


def form_of(model: type[BaseModel]) -> Json:
    return flattened(model.model_json_schema(schema_generator=_FormSchema))


def with_member_names(schema: Json, model: type[BaseModel]) -> Json:
    """A tool's input schema, with the names of its enums' members, which only its `model` knows."""
    known = model.model_json_schema(schema_generator=_FormSchema).get("$defs", {})
    named = {name: definition for name, definition in known.items() if "enumNames" in definition}
    return schema | {"$defs": schema.get("$defs", {}) | named}


def flattened(schema: Json) -> Json:
    """An object's schema as a form: its fields have no references and no null alternatives."""
    fields, required = {}, []
    for name, given in schema.get("properties", {}).items():
        field = fields[name] = _inlined(given, schema.get("$defs", {}))
        is_required = name in schema.get("required", [])
        if _NULL in given.get("anyOf", []) and (is_required or "default" in field):
            field["nullable"] = True
        elif is_required:
            required.append(name)
        if field.get("format") == "date-time" and _is_local(field.get("default")):
            field["x-local"] = True
    form = {"type": "object", "properties": fields, "required": required}
    flat = {name: field for name, field in fields.items() if is_flat(field)}
    rules = {name: rule_of(field) for name, field in flat.items() if has_unseen_rule(field)}
    defaults = {name: field["default"] for name, field in flat.items() if "default" in field}
    respelt = {name: text for name, value in defaults.items() if (text := as_typed(value, fields[name])) != value}
    return with_notes(form, rules=rules, values=respelt)


def is_flat(field: Json) -> bool:
    return field.get("type") in ("string", "number", "integer", "boolean") or "enum" in field.get("items", {})


def with_notes(form: Json, **notes: object) -> Json:
    notes = {name: note for name, note in (form.get(NOTES, {}) | notes).items() if note}
    return {keyword: value for keyword, value in form.items() if keyword != NOTES} | ({NOTES: notes} if notes else {})


def filled_in(form: Json, values: Json) -> Json:
    fields = form["properties"]
    kept = {name: as_typed(value, fields[name]) for name, value in values.items() if name in fields}
    return with_notes(form, values=form.get(NOTES, {}).get("values", {}) | kept)


def as_typed(value: object, field: Json) -> object:
    """A value as a person would type it, where that is not its JSON or would not survive a host."""
    if isinstance(value, int) and abs(value) > LARGEST_EXACT:
        return str(value)
    if field.get("format") == "duration" and isinstance(value, str) and value.startswith("P"):
        try:
            return str(TypeAdapter(timedelta).validate_python(value)).removesuffix(", 0:00:00")
        except ValueError:
            return value
    return value


def _inlined(field: Json, definitions: Json) -> Json:
    field = {name: value for name, value in field.items() if value is not None}
    arms = [arm for arm in field.get("anyOf", []) if arm != _NULL]
    if len(arms) == 1:
        del field["anyOf"]
        field = arms[0] | field
    if "$ref" in field:
        name = field.pop("$ref").rpartition("/")[2]
        field = {keyword: value for keyword, value in definitions.get(name, {}).items() if keyword != "title"} | field
        definitions = {other: target for other, target in definitions.items() if other != name}  # a type may recur
    if "const" in field:
        field["enum"] = [field.pop("const")]
    return field | {"items": _inlined(field["items"], definitions)} if isinstance(field.get("items"), dict) else field


def _is_local(moment: object) -> bool:
    try:
        return isinstance(moment, str) and datetime.fromisoformat(moment).tzinfo is None
    except ValueError:
        return False
