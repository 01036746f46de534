"""Output schemas. Some clients validate errors too, so each one admits `{error}`.

They stay shallow, as hosts put them in the model's context.
"""

from functools import cache

from mcp_jobs.model.snapshot import Snapshot
from mcp_jobs.model.wire import Json

OBJECT: Json = {"type": "object"}
INTEGER: Json = {"type": "integer"}
STRING: Json = {"type": "string"}


def record(required: Json, **optional: Json) -> Json:
    return {"type": "object", "properties": required | optional, "required": [*required]}


def or_error(*arms: Json) -> Json:
    # The root must say "object", or the SDK wraps the schema for 2025-era clients, but not the value.
    return {
        "type": "object",
        "anyOf": [*arms, record({"error": record({"code": STRING, "message": STRING}, hint=STRING)})],
    }


@cache
def snapshot_schema() -> Json:
    schema = Snapshot.model_json_schema(mode="serialization")
    fields = {
        name: {"type": field.get("type", "object"), **({"enum": field["enum"]} if "enum" in field else {})}
        for name, field in schema["properties"].items()
    }
    fields |= {"files": {"type": "array", "items": OBJECT}, "note": STRING, "partials": OBJECT, "next": OBJECT}
    for name in ("done", "total", "unreadSteering"):  # they are rare, and every listed field costs the model's context
        del fields[name]
    return {"type": "object", "properties": fields, "required": schema["required"]}


def without_true(schema: Json) -> Json:
    """The same schema without `additionalProperties: true`, on which Gemini's SDK raises."""

    def plain(value: object) -> object:
        if isinstance(value, list):
            return [*map(plain, value)]
        return without_true(value) if isinstance(value, dict) else value

    return {name: plain(value) for name, value in schema.items() if (name, value) != ("additionalProperties", True)}


def job_output_schema(result: Json) -> Json:
    """A job tool answers with its result, a snapshot or an error."""
    arm = {name: value for name, value in result.items() if name != "$defs"}
    arms = [arm] if arm.get("type") == "object" else [arm, record({"result": arm})]  # a `RootModel` of a list, say
    return or_error(*arms, snapshot_schema()) | ({"$defs": result["$defs"]} if "$defs" in result else {})
