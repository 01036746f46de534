"""The names and the digest that need only the standard library. `mcp-jobs wrap` starts with no more than these."""

import hashlib
import json
import re
from typing import Any

Json = dict[str, Any]

EXTENSION_ID = "mcp-jobs/jobs"
META_JOB_ID = "mcp-jobs/jobId"
META_KIND = "mcp-jobs/kind"
META_JOINED = "mcp-jobs/joined"
META_WAIT = "mcp-jobs/wait"
META_IDEMPOTENCY_KEY = "mcp-jobs/idempotencyKey"

JOB_ID = re.compile(r"job_[a-z2-7]{26,64}")

PARALLEL_WITHIN = 1.0
"""Seconds. An identical call that comes sooner was sent in parallel. A later one may be a host's retry."""

_SORTING = json.JSONEncoder(sort_keys=True)


def digest(*parts: Any) -> str:
    """A short, fixed-size stand-in for JSON data, whatever the order of its keys."""
    return hashlib.sha256(_SORTING.encode(parts).encode()).hexdigest()[:32]
