"""What everything on the wire has in common: camelCase names, no nulls, RFC 3339 times and random ids."""

import secrets
from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, ConfigDict, PlainSerializer, WithJsonSchema
from pydantic.alias_generators import to_camel

from mcp_jobs.model.basics import EXTENSION_ID as EXTENSION_ID
from mcp_jobs.model.basics import JOB_ID as JOB_ID
from mcp_jobs.model.basics import META_IDEMPOTENCY_KEY as META_IDEMPOTENCY_KEY
from mcp_jobs.model.basics import META_JOB_ID as META_JOB_ID
from mcp_jobs.model.basics import META_JOINED as META_JOINED
from mcp_jobs.model.basics import META_KIND as META_KIND
from mcp_jobs.model.basics import META_WAIT as META_WAIT
from mcp_jobs.model.basics import Json as Json

ONLY_LABEL = "(masked)"  # the one stored argument of a job whose real ones stay in memory: its line

_ID_LENGTH = 26
_TO_BASE32 = b"abcdefghijklmnopqrstuvwxyz234567" * 8


@lru_cache(maxsize=8)  # all events of a commit have the same time
def rfc3339(moment: float | datetime) -> str:
    """A Unix time or a datetime in UTC, to the millisecond."""
    utc = moment.astimezone(UTC) if isinstance(moment, datetime) else datetime.fromtimestamp(moment, UTC)
    return utc.isoformat(timespec="milliseconds").replace("+00:00", "Z")


Timestamp = Annotated[
    AwareDatetime,
    PlainSerializer(rfc3339, when_used="json"),
    WithJsonSchema({"type": "string", "format": "date-time"}),
]


def new_ids(prefix: str, count: int) -> list[str]:
    """Unguessable ids: 130 random bits each, since an anonymous caller's job id is their only secret."""
    letters = secrets.token_bytes(_ID_LENGTH * count).translate(_TO_BASE32).decode()
    return [f"{prefix}_{letters[start : start + _ID_LENGTH]}" for start in range(0, len(letters), _ID_LENGTH)]


def new_id(prefix: str) -> str:
    return new_ids(prefix, 1)[0]


def _without_nulls(schema: Json) -> None:
    for field in schema.get("properties", {}).values():
        field.pop("title", None)
        if field.get("default", ...) is None:
            del field["default"]
            arms = [arm for arm in field.pop("anyOf", []) if arm != {"type": "null"}]
            field.update(arms[0] if len(arms) == 1 else {"anyOf": arms})


class WireModel(BaseModel):
    """An immutable value with snake_case names in Python and camelCase ones on the wire."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        frozen=True,
        defer_build=True,
        json_schema_extra=_without_nulls,
    )

    def to_wire(self) -> Json:
        """Return this as JSON data with camelCase names. A field that has no value is left out."""
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)
