"""`InputFile`: the parameter that takes a file, and what its argument may be.

The argument is stored as it was sent. Whether it may name a local file is decided once, when the job is created.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from pydantic_core import PydanticCustomError, core_schema

from mcp_jobs.model.encoding import digest
from mcp_jobs.model.files import Source, is_data_uri, is_mime_type, name_in, read_data_uri, tamed_name, type_by_name
from mcp_jobs.model.secret_values import found_in
from mcp_jobs.model.wire import Json

FORMS = "a public https:// link, a data: URI, or an upload with its `download_url`"


class InputFile:
    """A file that a job was given. Declare a parameter of this type, and read the file through its `path`.

        @server.job()
        async def count_lines(file: InputFile) -> int:
            return len(file.path.read_text().splitlines())

    A caller may send an https:// link, a data: URI or an upload, and on a local server also a path. To give a file to
    `server.jobs.submit` or straight to a handler, write `InputFile("notes.txt")`.
    """

    def __init__(self, path: str | os.PathLike[str], name: str | None = None, mime_type: str | None = None) -> None:
        self._path: Path | None = Path(path)
        self.name: str = name or Path(path).name
        """The file's name. It is one path segment, whatever the caller sent."""
        self.mime_type: str = mime_type or type_by_name(self.name)
        """The type that the caller or the link's host gave, or else the name's. The content is not checked."""
        self._uri: str | None = None  # once it is in the store
        self._sent: Any = path
        self._source = Source()

    @property
    def path(self) -> Path:
        """Where the file is on this machine. A copy that was fetched for the job is removed when the attempt ends."""
        if self._path is None:
            raise RuntimeError(
                f"{self.name!r} is not on this machine. A validator sees only its name and type. "
                "Of a file that a step returned, get the path with `job.open(file)`."
            )
        return self._path

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InputFile) and as_sent(self) == as_sent(other)

    def __hash__(self) -> int:
        return hash(InputFile)  # all else changes when the file is brought to this machine

    def __repr__(self) -> str:
        return f"InputFile(name={self.name!r}, mime_type={self.mime_type!r})"

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls._validate,
            serialization=core_schema.plain_serializer_function_ser_schema(as_sent),
            ref="mcp_jobs.InputFile",
        )

    @classmethod
    def __get_pydantic_json_schema__(cls, *_: object) -> Json:
        # ChatGPT looks here for exactly these four strings, and only the first two required. They bind only an object.
        return {
            "type": ["object", "string"],
            "description": "A file: an https:// link, a data: URI, an upload, or on a local server its path.",
            "properties": {name: {"type": "string"} for name in ("download_url", "file_id", "mime_type", "file_name")},
            "required": ["download_url", "file_id"],
        }

    @classmethod
    def _validate(cls, sent: object) -> Self:
        if isinstance(sent, cls):
            return sent
        if isinstance(sent, os.PathLike):
            return cls(sent)
        source = source_of(sent)
        file = cls("", source.get("name") or name_in(source["location"]) or "file", source.get("mime_type"))
        file._path, file._sent, file._source = None, sent, source
        return file


def files_in(value: object) -> Iterator[InputFile]:
    return found_in(value, InputFile)


def key_of(file: InputFile) -> str:
    """The key under which the ledger lists this argument among the job's files."""
    return digest(file._sent)


def as_sent(file: InputFile) -> str | Json:
    """An argument that gives this file again."""
    if file._uri or file._path is None:
        return file._uri or file._sent
    return {"download_url": str(file._path), "file_id": "", "file_name": file.name, "mime_type": file.mime_type}


def source_of(sent: Any) -> Source:
    """Where the file is to be had. `sent` is a text, one of ChatGPT's uploads, or one of MCP's links."""
    given = sent if isinstance(sent, dict) else {"uri": sent}
    location = given.get("download_url") or given.get("uri")
    if not isinstance(location, str) or not location.strip():
        raise PydanticCustomError("file", f"A file is {FORMS}")
    name, mime_type = given.get("file_name") or given.get("name"), given.get("mime_type") or given.get("mimeType")
    if is_data_uri(location):
        try:
            inline = read_data_uri(location)
        except ValueError as error:
            raise PydanticCustomError("file", str(error)) from None
        name, mime_type = name or inline.name, mime_type or inline.mime_type
    source = Source(location=location)
    if isinstance(name, str) and (name := tamed_name(name)):
        source["name"] = name
    if is_mime_type(mime_type):
        source["mime_type"] = str(mime_type)
    return source
