"""A handler's side of files. The bytes are moved by its worker, which it sends these requests."""

import asyncio
import hashlib
import os
from collections.abc import Awaitable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from mcp.types import ResourceLink

from mcp_jobs.handler.attempt import AttemptState
from mcp_jobs.handler.definition.input_file import InputFile, as_sent, files_in, key_of, source_of
from mcp_jobs.handler.secrets import Redactor
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.files import (
    LONGEST_NAME,
    UNKNOWN_TYPE,
    Source,
    is_mime_type,
    is_name,
    name_by_type,
    tamed_name,
    type_by_name,
)
from mcp_jobs.model.wire import Json

__all__ = ["ResourceLink"]  # the one name of MCP's that a handler needs

Content = bytes | bytearray | memoryview | str | os.PathLike[str]
Link = ResourceLink | InputFile | str | Json


@dataclass(frozen=True, repr=False)
class Attach:
    content: Path | bytes
    name: str
    mime_type: str
    is_outdated: bool = False
    """The file that the job has under this name is newer."""


@dataclass(frozen=True, repr=False)
class OpenFile:
    source: Source
    key: str | None = None
    """Of the argument, if it is one."""


@dataclass(frozen=True)
class FinishCopying:
    """Returns once the children with these keys have their inputs."""

    keys: list[str | None]


FileRequest = Attach | OpenFile | FinishCopying


class Lent(NamedTuple):
    """The answer to `OpenFile`."""

    path: Path
    name: str
    mime_type: str
    uri: str

    def into(self, file: InputFile) -> InputFile:
        file._path, file.name, file.mime_type, file._uri = self
        return file


async def attach(attempt: AttemptState, source: Content, name: str | None, mime_type: str | None) -> ResourceLink:
    if attempt.input.is_cleanup:
        raise _invalid("A cleanup cannot attach a file, as its job has ended.", "Attach it in the handler.")
    with attempt.working():
        request = _attachment(source, name, mime_type, attempt.redactor)
        shown = await _answer_to(attempt, replace(request, is_outdated=attempt.steps.note_attachment(request.name)))
        await attempt.between_outcomes()
    return ResourceLink.model_validate({"type": "resource_link", **shown})


async def open_link(attempt: AttemptState, link: Link) -> InputFile:
    try:
        source = source_of(as_sent(link) if isinstance(link, InputFile) else getattr(link, "uri", link))
    except ValueError:
        raise _invalid(f"`job.open` was given a {type(link).__name__}.", "Give what `job.attach` returned.") from None
    with attempt.working():
        lent: Lent = await _answer_to(attempt, OpenFile(source))
        await attempt.between_outcomes()
    return lent.into(InputFile(lent.path))


async def open_arguments(attempt: AttemptState, keywords: Json) -> None:
    """Bring each file among the arguments to this machine. One that a default or a validator made is there already."""
    for file in files_in(keywords):
        if file._path is None:
            lent: Lent = await _answer_to(attempt, OpenFile(file._source, key_of(file)))
            lent.into(file)


def _answer_to(attempt: AttemptState, request: Attach | OpenFile) -> Awaitable[Any]:
    return asyncio.wrap_future(attempt.request(request))


def _attachment(source: Content, name: str | None, mime_type: str | None, redactor: Redactor) -> Attach:
    if name is not None and not is_name(name):
        rule = f"A name is one path segment of up to {LONGEST_NAME} bytes, with no control character."
        raise _invalid(f"A file cannot be called {name!r:.300}.", rule)
    if mime_type is not None and not is_mime_type(mime_type):
        raise _invalid(f"{mime_type!r:.300} is not a media type.", 'Give one such as "text/csv", or leave it out.')
    if isinstance(source, InputFile) and name is None:
        name, mime_type = source.name, mime_type or source.mime_type
    content: Path | bytes
    if isinstance(source, bytes | bytearray | memoryview):
        content = bytes(source)
        # By its content, so that one without a name replaces no other.
        name = name or name_by_type(mime_type or UNKNOWN_TYPE, f"file-{hashlib.sha256(content).hexdigest()[:12]}")
    elif isinstance(source, str | os.PathLike) and os.path.isfile(source):  # noqa: PTH113 (which raises for a long text)
        content = Path(source).absolute()
        name = name or content.name
    else:
        hint = "Give the path of a file that exists, or bytes. For a text, give `text.encode()`."
        raise _invalid(f"`job.attach` was given a {type(source).__name__} that names no file.", hint)
    name = tamed_name(redactor.text(name)) or "file"
    return Attach(content, name, mime_type or type_by_name(name))


def _invalid(message: str, hint: str) -> JobError:
    return JobError("invalid_file", message, hint)
