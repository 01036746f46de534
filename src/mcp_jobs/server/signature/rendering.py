"""A handler's value as the payloads that the ledger keeps.

- `result` is the value's JSON.
- `reply` is what else it takes to answer as a plain tool would.
- `outline` exists if the content blocks say more than that JSON: the JSON without binary data, for a model to read.
- `texts` exists for a long list, of which the SDK makes a text block for each item: only those texts.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple, Protocol, get_args

from mcp.server.mcpserver import Audio, Image
from mcp.server.mcpserver.utilities.func_metadata import FuncMetadata
from mcp.types import CallToolResult, ContentBlock
from pydantic import ValidationError
from pydantic_core import from_json, to_json

from mcp_jobs.model.errors import JobError, ToolFailed
from mcp_jobs.model.values.readable import (
    AROUND_RESULT,
    NO_SUCH_NUMBER,
    is_large,
    is_plainly_readable,
    may_be_non_finite,
    non_finite_in,
    read_back,
    warn_of_change,
)
from mcp_jobs.model.wire import Json

_OPERATOR = "This is a fault in the tool. Tell the server's operator."
_BLOCKS = (*get_args(ContentBlock), Image, Audio)
_TEXTS_AT_ONCE = 10_000
_SHORTEST_MEDIA = 32  # characters; a shorter text may stand in the data by chance


class Converter(Protocol):
    """A framework's rules for a tool's return value."""

    @property
    def wrap_output(self) -> bool: ...

    @property
    def output_schema(self) -> Json | None: ...

    def convert_result(self, value: Any, /) -> object: ...


class AsGiven(NamedTuple):
    """The rules for a value that is a `CallToolResult` already, and that no schema binds."""

    wrap_output: bool = False
    output_schema: Json | None = None

    def convert_result(self, value: Any, /) -> object:
        return value


def render(rules: Converter, value: Any, *, keeps_blocks: bool = False) -> dict[str, bytes]:
    """With `keeps_blocks`, a text that only repeats the structured data is also read back as a block of its own."""
    with _as_invalid_result():
        if isinstance(rules, FuncMetadata) and (payloads := _long_list(rules, value)):
            return payloads
        converted = rules.convert_result(value)
        if not isinstance(converted, CallToolResult):
            raise JobError("invalid_result", "A job cannot return InputRequiredResult.", "Use `job.ask` instead.")
        if not converted.is_error:
            return _payloads(rules, converted, value, keeps_blocks)
        message = "\n".join(getattr(block, "text", "") for block in converted.content) or "The tool failed."
        if converted.structured_content is None and all(block.type == "text" for block in converted.content):
            raise JobError("tool_error", message)
        payloads = _payloads(AsGiven(), converted, converted, keeps_blocks=True)
    raise ToolFailed("tool_error", message, payloads)


@contextmanager
def _as_invalid_result() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        where = ", ".join(".".join(map(str, problem["loc"])) or "value" for problem in error.errors()[:5])
        raise JobError(
            "invalid_result", f"The result does not match its declared type, at: {where}.", _OPERATOR
        ) from error
    except (ValueError, RecursionError) as error:
        raise JobError("invalid_result", f"The result is not JSON: {error}", _OPERATOR) from error


def _payloads(rules: Converter, converted: CallToolResult, value: Any, keeps_blocks: bool) -> dict[str, bytes]:
    reply = converted.model_dump(mode="json", by_alias=True, exclude_none=True, include={"content", "meta"})
    content, structured = reply["content"], converted.structured_content
    if converted.is_error:
        reply["isError"] = True
    has_blocks = any(block["type"] != "text" for block in content)
    if structured is not None:
        # Our output schema says "object", for the snapshot's sake. So other values are wrapped, as in the 2025 era.
        is_object = isinstance(structured, dict)
        structured = structured if is_object else {"result": structured}
        is_wrapped = (rules.wrap_output or not is_object) and [*structured] == ["result"]
        reply["structured"] = "wrapped" if is_wrapped else "bare"
        result = to_json(structured["result"] if is_wrapped else structured)
    elif has_blocks or isinstance(value, CallToolResult):
        result, reply["content"] = to_json(content), "result"
    else:
        result = _unstructured(value, [block["text"] for block in content])
    result = _readable(rules, result)
    if content == [{"type": "text", "text": result.decode()}]:
        reply["content"] = "json"
    payloads = {"result": result, "reply": to_json(reply)}
    if reply["content"] != "json" or "_meta" in reply:  # else it holds nothing of the handler's
        read_back(payloads["reply"], AROUND_RESULT)
    if reply["content"] == "result":
        payloads["outline"] = to_json([*map(without_binary, content)])
    elif has_blocks or keeps_blocks or (isinstance(value, CallToolResult) and not only_repeats(content, result)):
        payloads["outline"] = _without_media(result, content)
    return payloads


def only_repeats(content: Sequence[Json], result: bytes) -> bool:
    """Whether the texts among the blocks say the same as the result's JSON, as the frameworks' own texts do."""
    texts, value = [block["text"] for block in content if block["type"] == "text"], from_json(result)
    said = [_parsed(text) for text in texts]
    return bool(texts) and (texts in (value, [value]) or said in (value, [value], [{"result": value}]))


def _parsed(text: str) -> Any:
    try:
        return from_json(text)
    except ValueError:
        return text


def _without_media(result: bytes, content: Sequence[Json]) -> bytes:
    """Some tools repeat their blocks in their structured data."""
    for block in content:
        if len(data := block.get("data") or block.get("resource", {}).get("blob") or "") > _SHORTEST_MEDIA:
            result = result.replace(to_json(data), b'"(the data of a content block)"')
    return result


def _unstructured(value: Any, texts: list[str]) -> bytes:
    """The JSON of a value that its framework sends as text alone."""
    is_dumped = (
        len(texts) == 1 and texts[0].startswith(("{", "[")) and not isinstance(value, str | bytes | list | tuple)
    )
    if is_dumped:  # and dumping it again would find its iterators used up
        return texts[0].encode()
    try:
        return to_json(value, fallback=str)
    except ValueError as error:
        if len(texts) != 1 or "utf-8" not in str(error).lower():
            raise
        return to_json(texts[0])  # FastMCP sends such bytes as base64


def _readable(rules: Converter, result: bytes) -> bytes:
    """With null for NaN and infinity, as a plain tool's client gets them. Raises `ValueError` if none could read it."""
    data = read_back(result, AROUND_RESULT)
    if not (may_be_non_finite(result) and (paths := [*dict.fromkeys(non_finite_in(data))])):
        return result
    result = to_json(data, inf_nan_mode="null")
    if isinstance(rules, FuncMetadata) and rules.output_schema:
        import jsonschema  # slow to import, and few results need it

        data = read_back(result)
        if not jsonschema.Draft202012Validator(rules.output_schema).is_valid(
            {"result": data} if rules.wrap_output else data
        ):
            where = paths[0].removeprefix(".")[:200] or "value"
            raise ValueError(f"it has NaN or infinity at: {where}. That is sent as null, which its type must allow.")
    warn_of_change("A job's result", paths, NO_SUCH_NUMBER)
    return result


def _long_list(rules: FuncMetadata, value: Any) -> dict[str, bytes] | None:
    """As the SDK converts it, but with no model for each item, which would take a hundred times the item's size."""
    if not (isinstance(value, list | tuple) and is_large(value)) or (rules.output_schema and not rules.wrap_output):
        return None
    if not (kinds := {*map(type, _flattened(value))}) or any(issubclass(kind, _BLOCKS) for kind in kinds):
        return None
    reply = {"content": "texts"}
    if rules.output_schema:
        reply["structured"] = "wrapped"
        valid = rules.output_model.model_validate({"result": value}, by_alias=True, by_name=True)
        result = to_json(valid.model_dump(mode="json", by_alias=True)["result"])
    else:
        result = to_json(value, fallback=str)
    texts = (item if isinstance(item, str) else to_json(item, fallback=str).decode() for item in _flattened(value))
    batches = iter(lambda: to_json([*islice(texts, _TEXTS_AT_ONCE)])[1:-1], b"")
    result = result if is_plainly_readable(result) else _readable(rules, result)
    return {"result": result, "reply": to_json(reply), "texts": b"[%b]" % b",".join(batches)}


def _flattened(items: Sequence[Any]) -> Iterator[Any]:
    for item in items:
        if isinstance(item, list | tuple):
            yield from _flattened(item)
        elif item is not None:
            yield item


def without_binary(block: Json) -> Json:
    kept = {name: value for name, value in block.items() if name not in ("data", "blob")}
    return kept | {"resource": without_binary(block["resource"])} if isinstance(block.get("resource"), dict) else kept
