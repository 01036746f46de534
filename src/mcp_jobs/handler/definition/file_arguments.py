"""Decides, for a job that does not exist yet, which files its caller may name.

Apps forward their callers' strings. So from code a local file is a `Path`, which no remote caller can send.
"""

import os
import stat
from collections.abc import Callable, Container, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp_jobs.handler.definition.input_file import FORMS, InputFile, as_sent, files_in, key_of
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.files import MOST_FILES, Source, is_data_uri, is_link, slot_in, tamed_name, too_many


class NamedFiles(NamedTuple):
    """The files in a call's arguments, which have not been looked at yet."""

    sources: Mapping[str, Source]
    paths: Container[str]
    """The local files that the app's own code gave."""


def with_files_as_json(value: Any, validate: Callable[[Any], Any], paths: set[str]) -> Any:
    """One argument, with a text in place of each `Path` that stands for a file. Those are added to `paths`.

    A `Path` in the place of another type allows nothing, as it may have been made from a caller's string.
    """
    try:
        local = [file for file in files_in(validate(value)) if file._path and not file._uri]
    except Exception:  # it is reported when all of the arguments are validated
        local = []
    known = {id(file._sent) for file in local}

    def replaced(item: Any) -> Any:
        if isinstance(item, InputFile):
            return as_sent(item)
        if isinstance(item, os.PathLike) and id(item) in known:
            paths.add(text := os.fsdecode(item))
            return text
        if type(item) is dict:
            return {key: replaced(member) for key, member in item.items()}
        return type(item)(map(replaced, item)) if type(item) in (list, tuple, set, frozenset) else item

    paths.update(str(file._path) for file in files_in(value) if file._path and not file._uri)
    return replaced(value)


def as_compared(value: Any) -> Any:
    """A child's argument, for comparing between the parent's attempts. A file's path differs, so it is left out."""
    if isinstance(value, InputFile):
        return value._uri or value.name
    if isinstance(value, Mapping):
        return {key: as_compared(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [*map(as_compared, value)]
    return Path(value).name if isinstance(value, os.PathLike) else value


def named_files(validated: object, paths: Container[str]) -> NamedFiles | None:
    sources = {key_of(file): file._source for file in files_in(validated) if file._path is None}
    return NamedFiles(sources, paths) if sources else None


def files_to_copy(named: NamedFiles, *, on_stdio: bool) -> dict[str, Source]:
    """All but those in `data:` URIs, which are stored with the arguments. Raises `JobError`."""
    (sources, paths), to_copy = named, {}
    if len(sources) > MOST_FILES:
        raise too_many()
    for key, source in sources.items():
        location = source["location"]
        if location in paths:
            path = Path(location)
        elif is_data_uri(location):
            continue
        elif is_link(location) or slot_in(location):
            to_copy[key] = source
            continue
        elif on_stdio:
            path = _path_in(location)
        else:  # in the same words whether or not there is such a file
            hint = f"Give {FORMS}. The app's own code gives a local file as a pathlib.Path."
            raise JobError("invalid_arguments", "This caller cannot name a file on the server's disk.", hint)
        found = _readable(path)
        name = source.get("name") or tamed_name(path.name) or "file"
        stamp = f"{found.st_size}@{found.st_mtime_ns};"
        to_copy[key] = source | Source(name=name, path=str(path.absolute()), inode=found.st_ino, stamp=stamp)
    return to_copy


def _path_in(location: str) -> Path:
    if location.lower().startswith(("file:///", "file://localhost/")):
        return Path(url2pathname(urlsplit(location).path))
    return Path(os.path.expanduser(location))  # noqa: PTH111 (which raises for an unknown user)


def _readable(path: Path) -> os.stat_result:
    try:
        found = path.stat()
        if stat.S_ISREG(found.st_mode):
            with path.open("rb"):
                return found
        cause = "it is a folder" if stat.S_ISDIR(found.st_mode) else "it is no ordinary file"
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or "that is not a path").lower()
    hint = f"Give the full path of a file, {FORMS}."
    raise JobError("invalid_arguments", f"The file {str(path)[:300]!r} cannot be read: {cause}.", hint)
