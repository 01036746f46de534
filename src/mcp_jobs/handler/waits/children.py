"""What passes between a parent and its children: their arguments on the way out, and their results on the way back."""

import asyncio
import pickle
from collections.abc import Iterable, Iterator, Mapping
from io import IOBase
from itertools import islice
from typing import Any

from pydantic import SecretStr, TypeAdapter, ValidationError
from pydantic_core import from_json, to_json, to_jsonable_python

from mcp_jobs.handler.definition.file_arguments import as_compared
from mcp_jobs.handler.definition.spec import Arguments, Signature, checked_count
from mcp_jobs.handler.limits import Limits, check_size
from mcp_jobs.handler.steps import codec_of_return
from mcp_jobs.handler.waits.requests import StartChildren
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError, limit_exceeded
from mcp_jobs.model.secret_values import secrets_in
from mcp_jobs.model.values.codec import DECLARE_IT, Codec, HoldsSecret, codec_for, json_of
from mcp_jobs.model.waits import EXACT, Tally

# Of a long map, so that neither the event loop nor the ledger is held up.
PREPARED_AT_ONCE = 200
STARTED_AT_ONCE = 500
BYTES_STARTED_AT_ONCE = 4 * 1024 * 1024

_ANY = TypeAdapter[Any](Any)
_HIDDEN = SecretStr("hidden")


class ChildTool:
    def __init__(self, name: str, signature: Signature | bytes) -> None:
        self.name = name
        self._signature: Signature = pickle.loads(signature) if isinstance(signature, bytes) else signature
        self._codec = _codec_of(self._signature)

    async def prepare(self, each: list[Any], limits: Limits) -> list[tuple[Arguments, int]]:
        """With their sizes. All are checked before any child starts."""
        prepared = []
        for place, arguments in enumerate(each):
            try:
                ready = self._prepared(arguments)
                size = len(to_json([ready.plain, ready.secret]))
                check_size(limits, "arguments", size, "The arguments", "Pass less, or a file.")
            except JobError as error:
                which = f"{self.name}, at index {place}" if len(each) > 1 else self.name
                raise JobError(error.code, f"For {which}: {error.message}", error.hint) from None
            prepared.append((ready, size))
            if len(prepared) % PREPARED_AT_ONCE == 0:
                await asyncio.sleep(0)
        return prepared

    def starts(
        self, wait: str, prepared: list[tuple[Arguments, int]], tally: Tally | None, fingerprint: str
    ) -> Iterator[StartChildren]:
        request, size = StartChildren(wait, self.name, 0, [], len(prepared), tally, fingerprint), 0
        for place, (arguments, more) in enumerate(prepared):
            if len(request.arguments) == STARTED_AT_ONCE or size > BYTES_STARTED_AT_ONCE:
                yield request
                request, size = StartChildren(wait, self.name, place, [], len(prepared), tally, fingerprint), 0
            request.arguments.append(arguments)
            size += more
        yield request

    def comparable(self, each: list[Any]) -> list[Any]:
        """With files as their sources, and secrets as their stars."""
        if not (self._signature.file_names or self._signature.secret_names):
            return each
        return [
            {name: self._comparable(name, value) for name, value in arguments.items()}
            for arguments in each
            if isinstance(arguments, Mapping)
        ]

    def _comparable(self, name: str, value: Any) -> Any:
        if name in self._signature.secret_names and not any(secrets_in(value)):  # it was given as plain text
            return _HIDDEN
        return as_compared(value) if name in self._signature.file_names else value

    def result(self, stored: bytes) -> Any:
        try:
            return self._codec.decode(stored, f"The result of {self.name}")
        except ValueError as error:
            match from_json(json_of(stored)):
                case [{"type": str()} as block]:  # a link or another block of content is stored as a list of one
                    return self.result(to_json(block))
            reason = "is not of its return type" if isinstance(error, ValidationError) else f"cannot be read: {error}"
            message = f"The stored result of {self.name} {reason}."
            raise JobError("invalid_result", message, "The tool has changed since. Start the job again.") from error

    def _prepared(self, arguments: object) -> Arguments:
        if not isinstance(arguments, Mapping):
            message = f"The arguments are a {type(arguments).__name__}."
            raise JobError("invalid_arguments", message, 'Name them, as in {"path": path}.')
        for name, value in arguments.items():
            if name not in self._signature.secret_names and any(secrets_in(value)):
                message = f"{name!r} was given a secret, and would store it in plain text."
                raise JobError("invalid_arguments", message, "Declare that parameter as a SecretStr.")
        return self._signature.prepare(dict(arguments))


def _codec_of(signature: Signature) -> Codec:
    try:
        return codec_of_return("result", signature.fn)
    except JobError:  # such as an image, which is stored as content blocks
        return codec_for(Any)


def for_parent(signature: Signature, value: object, rendered: dict[str, bytes], room: int) -> dict[str, bytes]:
    """The payloads that a child stores so that its parent gets exactly the value that it returned.

    The result that is rendered for clients may not do: bytes, for one, have become base64 there.
    """
    if value is None or type(value) in (str, int, bool):
        return {}
    try:
        stored = _codec_of(signature).encode(value, room)
    except HoldsSecret:
        message = "The child job returned a secret, which cannot be stored."
        raise JobError("invalid_result", message, "Fetch the secret in the job that uses it.") from None
    except ValueError as error:
        if "outline" in rendered or isinstance(error, ValidationError):  # the parent gets the framework's content
            return {}
        raise JobError("invalid_result", f"The child job's result cannot be stored: {error}.", DECLARE_IT) from None
    return {} if stored == rendered["result"] else {EXACT: stored}


def drained(value: Any) -> Any:
    """With lists in place of generators, as arguments are read more than once."""
    if type(value) is dict:
        return {key: drained(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(drained, value))
    return [*map(drained, value)] if isinstance(value, Iterator) and not isinstance(value, IOBase) else value


def arguments_of_each(key: str, arguments: Iterable[Mapping[str, Any]], limits: Limits) -> list[Mapping[str, Any]]:
    if isinstance(arguments, Mapping | str):
        raise TypeError(f'Give the map {key!r} a list with arguments for each child, as in [{{"path": "a"}}, …].')
    each = [*map(drained, islice(arguments, limits.children + 1))]
    if len(each) > limits.children:
        raise limit_exceeded("children", limits.children, f"The map {key!r} is too long", "Give each child more to do.")
    return each


def tally_of(total: int, concurrency: int | None, errors: str, percentage: float, progress_to: float | None) -> Tally:
    if errors not in ("raise", "collect"):
        raise ValueError(f'`errors` is "raise" or "collect"; got {errors!r}.')
    tally = Tally(total=total, done=0, told=0, stops_at_failure=errors == "raise")
    if concurrency is not None and checked_count("concurrency", concurrency, 1) < total:
        tally["concurrency"], tally["active"] = concurrency, 0
    if progress_to is not None:
        if not 0 <= progress_to <= 100:
            raise ValueError(f"`progress_to` is a percentage, from 0 to 100; got {progress_to!r}.")
        tally["percentages"] = [percentage, max(percentage, progress_to)]
    return tally


def fingerprint_of(tool: str, each: list[Any]) -> str:
    """The same in every process."""
    data = _in_order(_ANY.dump_python(each, warnings=False))
    return digest(tool, to_jsonable_python(data, bytes_mode="base64", serialize_unknown=True))


def _in_order(data: Any) -> Any:
    if isinstance(data, str | int | float):
        return data
    if isinstance(data, Mapping):
        return {str(key): _in_order(value) for key, value in data.items()}
    if isinstance(data, set | frozenset):
        return sorted(map(_in_order, data), key=repr)
    return [*map(_in_order, data)] if isinstance(data, list | tuple) else data
