"""How values become text that both databases store alike. JSON escapes the NULs that PostgreSQL refuses."""

import json
from functools import lru_cache
from typing import Any

from pydantic_core import to_json

from mcp_jobs.model.basics import digest as digest

EVERYONE_KEY = "*"
"""The owner of the feed that every named owner reads beside their own."""


def dumps(value: Any) -> str:
    return to_json(value).decode()


def retry_key(job_id: str) -> str:
    """The idempotency key of a job's retry, so that the job has only one."""
    return digest("retry", job_id)


@lru_cache(maxsize=1024)
def owner_key(name: str | None, client_id: str = "") -> str:
    """An owner as stored: `"name"`, or `["client id"]` for the anonymous callers of one OAuth client."""
    return json.dumps([client_id] if name is None else name)


def is_anonymous(key: str) -> bool:
    return key.startswith("[")


@lru_cache(maxsize=1024)
def owner_name(key: str) -> str | None:
    return None if is_anonymous(key) else str(json.loads(key))
