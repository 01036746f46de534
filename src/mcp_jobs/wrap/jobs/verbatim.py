"""Keeps the server's reply as it came, beside the forms in which every job's result is stored.

Those forms hold only what the SDK, the dashboard and the widget can read. So half an emoji is replaced there, and a
block of an unknown type is a text. On the way to the host, the server's own values are put back.
"""

import json
import math
from contextlib import suppress
from typing import Any

from mcp.types import CallToolResult, ContentBlock
from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from mcp_jobs.core.api.job_api import JobApi
from mcp_jobs.model.basics import META_JOB_ID, META_KIND, Json
from mcp_jobs.model.callers import EVERYONE
from mcp_jobs.model.errors import JobError, ToolFailed
from mcp_jobs.model.values.readable import AROUND_EVENT, read_back
from mcp_jobs.server.signature import rendering
from mcp_jobs.server.tools.results import text_in, with_text
from mcp_jobs.wrap.messages import SPEC, Message, Number, as_list, as_object, at, dumps, put, read_message

PAYLOAD = "verbatim"
# A key in the `_meta` of a stored block that may differ from the server's own. Its value is that block's index.
PLACE = "mcp-jobs/block"
RELATED_TASK = f"{SPEC}related-task"
LONGEST_MESSAGE = 10_000  # characters of a failure's text in its event; the stored reply has all of it

_BLOCK = TypeAdapter[ContentBlock](ContentBlock)


def readable(value: Any) -> Any:
    """The nearest data that all of our code can take. Raises `ValueError` or `RecursionError` if it is too deep."""

    def nearest(number: Number) -> float | str:
        return float(number) if math.isfinite(float(number)) else number.text

    text = json.dumps(value, ensure_ascii=False, default=nearest)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return from_json(to_json(read_back(text.encode(), AROUND_EVENT), inf_nan_mode="null"))


def payloads_of(reply: Message, *, wraps_result: bool) -> dict[str, bytes]:
    """Raises `ToolFailed`, which has them too, for a tool's error or a JSON-RPC error."""
    is_result = isinstance(reply.data.get("result"), dict) and isinstance(reply.result.get("content", []), list)
    theirs = reply.result.get("content", []) if is_result else [_as_text(reply.data.get("error", reply.data))]
    blocks = [_readable_block(block) for block in theirs]
    structured, meta = (_readable_or_none(reply.result.get(name)) for name in ("structuredContent", "_meta"))
    result = CallToolResult.model_validate(
        {"content": blocks, "structuredContent": structured, "_meta": as_object(meta) or None}
    )
    payloads = rendering.render(rendering.AsGiven(wraps_result), result, keeps_blocks=True) | {PAYLOAD: reply.line}
    stored = from_json(payloads["reply"])
    if (marked := [*map(_marked, blocks, theirs, range(len(blocks)))]) != blocks:
        stored["content"] = marked
    if is_result and reply.result.get("isError") is not True:
        return payloads | {"reply": to_json(stored)}
    payloads["reply"] = to_json(stored | {"isError": True})
    said = at(reply.data, "error", "message")
    if not is_result and not isinstance(said, str):
        raise ToolFailed("invalid_result", "The server's answer is not a tool's result.", payloads)
    text = "\n".join(block["text"] for block in blocks if "text" in block) if is_result else readable(said)
    raise ToolFailed("tool_error", text[:LONGEST_MESSAGE] or "The tool failed.", payloads)


def _readable_or_none(value: Any) -> Any:
    with suppress(ValueError, RecursionError):
        return readable(value)
    return None


def _readable_block(block: Any) -> Json:
    with suppress(ValueError, RecursionError):
        valid = _BLOCK.validate_python(readable(block), by_name=False)
        return valid.model_dump(mode="json", by_alias=True, exclude_none=True)
    return _as_text(rendering.without_binary(block) if isinstance(block, dict) else block)


def _as_text(value: Any) -> Json:
    return {"type": "text", "text": dumps(value).decode()}


def _marked(block: Json, theirs: Any, place: int) -> Json:
    """Mark a block so that the server's own is put back. The SDK may change any but the plainest as it sends it."""
    is_safe = block == theirs and block.keys() <= {"type", "text", "data", "mimeType"}
    return block if is_safe else put(block, ("_meta", PLACE), place)


async def restored(api: JobApi, message: Message, request: Message | None) -> Message:
    """A message of the job server's, with the wrapped server's own values. `request` is what it answers."""
    if request and request.method == "tools/call":
        return await _in_tool_reply(api, message)
    if request and request.method == "tasks/result" and (own := await _reply_of(api, request.params.get("taskId"))):
        related = {"taskId": request.params["taskId"]}
        return (own.having("result", "_meta", RELATED_TASK, value=related) if own.result else own).under(message.id)
    place = "params" if message.method else "result"
    task = as_object(message.data.get(place))
    if "ttlMs" in task and "result" in task and (own := await _reply_of(api, task.get("taskId"))):
        task = {name: value for name, value in task.items() if name != "result"}
        if "error" in own.data:
            return message.having(place, value=task | {"status": "failed", "error": own.data["error"]})
        return message.having(place, value=task | {"result": {"resultType": "complete"} | own.result})
    return message


async def _in_tool_reply(api: JobApi, message: Message) -> Message:
    result = message.result
    data, blocks = as_object(result.get("structuredContent")), as_list(result.get("content"))
    is_plain = at(result, "_meta", META_KIND) == "result"
    if not (is_plain or "result" in data or any(at(block, "_meta", PLACE) is not None for block in blocks)):
        return message
    if (own := await _reply_of(api, at(result, "_meta", META_JOB_ID) or data.get("jobId"))) is None:
        return message
    result = result | {"content": [_own_block(block, as_list(own.result.get("content"))) for block in blocks]}
    if (structured := own.result.get("structuredContent")) is not None:
        if is_plain:
            result["structuredContent"] = structured
        elif "result" in data:
            is_unwrapped = _readable_or_none(structured) != data["result"] and "result" in as_object(structured)
            result = put(result, ("structuredContent", "result"), structured["result"] if is_unwrapped else structured)
    return message.having("result", value=result)


def _own_block(block: Json, theirs: list[Any]) -> Any:
    """A text that is too long for one page comes in pieces, each with the fields of the whole."""
    if not isinstance(place := at(block, "_meta", PLACE), int) or place not in range(len(theirs)):
        return block
    own = theirs[place]
    if text_in(block) == text_in(_readable_block(own)):
        return own
    return with_text(own, text_in(block)) if block["type"] == at(own, "type") else block


async def _reply_of(api: JobApi, job_id: object) -> Message | None:
    with suppress(JobError):
        job = await api.find(str(job_id), EVERYONE)
        if job.ended and PAYLOAD in job.result_sizes:
            return read_message(await api.result_payload(job, PAYLOAD))
    return None
