"""How one request or result differs between the protocol of 2026 and those with a handshake."""

from typing import NamedTuple, Self

from mcp import MCPError
from mcp.types import (
    CLIENT_CAPABILITIES_META_KEY,
    CLIENT_INFO_META_KEY,
    INVALID_PARAMS,
    LOG_LEVEL_META_KEY,
    PROTOCOL_VERSION_META_KEY,
    SERVER_INFO_META_KEY,
)
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS, LATEST_HANDSHAKE_VERSION, LATEST_MODERN_VERSION

from mcp_jobs.model.wire import Json
from mcp_jobs.server.callers.owners import RequestContext
from mcp_jobs.server.tasks.modern import TASKS_ID
from mcp_jobs.server.view_context import is_modern

RESOURCE_NOT_FOUND = -32002  # until 2026
ENVELOPE = (PROTOCOL_VERSION_META_KEY, CLIENT_CAPABILITIES_META_KEY, CLIENT_INFO_META_KEY, LOG_LEVEL_META_KEY)
CACHEABLE = ("tools/list", "prompts/list", "resources/list", "resources/templates/list", "resources/read")
UNNAMED = {"name": "mcp-jobs", "version": ""}


class Client(NamedTuple):
    """The host, as the wrapped server gets to know it. Tasks are ours to serve, so it has none."""

    is_modern: bool
    handshake_version: str
    capabilities: Json
    info: Json

    @classmethod
    def of(cls, ctx: RequestContext) -> Self:
        params = ctx.params or {}
        if is_modern(ctx):
            meta = params["_meta"]
            can, info = meta.get(CLIENT_CAPABILITIES_META_KEY), meta.get(CLIENT_INFO_META_KEY)
        else:
            can, info = params.get("capabilities"), params.get("clientInfo")
        version = params.get("protocolVersion")
        version = version if version in HANDSHAKE_PROTOCOL_VERSIONS else LATEST_HANDSHAKE_VERSION
        return cls(is_modern(ctx), str(version), without_tasks(as_object(can)), info or UNNAMED)

    def handshake(self) -> Json:
        return {"protocolVersion": self.handshake_version, "capabilities": self.capabilities, "clientInfo": self.info}

    def envelope(self) -> Json:
        return dict(zip(ENVELOPE, (LATEST_MODERN_VERSION, self.capabilities, self.info), strict=False))


def as_object(value: object) -> Json:
    """The wrapped server may send anything."""
    return value if isinstance(value, dict) else {}


def without(fields: Json, *names: str) -> Json:
    return {name: value for name, value in fields.items() if name not in names}


def without_meta(message: Json, *names: str) -> Json:
    meta = without(as_object(message.get("_meta")), *names)
    return without(message, "_meta") | ({"_meta": meta} if meta else {})


def with_meta(message: Json, meta: Json) -> Json:
    return message | {"_meta": as_object(message.get("_meta")) | meta}


def without_tasks(capabilities: Json) -> Json:
    extensions = without(as_object(capabilities.get("extensions")), TASKS_ID)
    return without(capabilities, "tasks", "extensions") | ({"extensions": extensions} if extensions else {})


def for_modern_host(method: str, result: Json, server_info: Json) -> Json:
    defaults: Json = {"resultType": "complete"}
    if method in CACHEABLE and result.get("resultType", "complete") == "complete":
        defaults |= {"ttlMs": 0, "cacheScope": "private"}
    return defaults | result | {"_meta": {SERVER_INFO_META_KEY: server_info} | as_object(result.get("_meta"))}


def for_legacy_host(result: Json) -> Json:
    """From a server of 2026, or from ourselves."""
    result = without_meta(without(result, "resultType", "ttlMs", "cacheScope"), SERVER_INFO_META_KEY)
    if not isinstance(result.get("structuredContent", {}), dict):
        result["structuredContent"] = {"result": result["structuredContent"]}
    return result


def modern_error(error: MCPError) -> MCPError:
    return MCPError(INVALID_PARAMS, error.message, error.data) if error.code == RESOURCE_NOT_FOUND else error
