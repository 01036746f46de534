"""Files as plain data: their names and types, their places in the store, and the URIs that stand for those."""

import binascii
import mimetypes
import re
from typing import NamedTuple, NotRequired, TypedDict
from urllib.parse import quote, unquote, unquote_to_bytes

from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError, limit_exceeded
from mcp_jobs.model.wire import Json

MOST_FILES = 1_000  # of one job
FILES_SHOWN = 30  # in a snapshot, which is about 7 kB of a model's context
LONGEST_NAME = 255  # bytes, as on common file systems
LARGEST_READ = 10 * 1024 * 1024  # by resources/read, which holds the file in memory
UNKNOWN_TYPE = "application/octet-stream"

ROUTE = "/jobs/files"
# What a job's links begin with, if not with an HTTP address.
AS_PATHS, AS_RESOURCES = "file:", "job://files"

# Separators, control characters, surrogates, and the marks that reverse or break the text around them.
_NOT_IN_NAME = re.compile("[/\\\\\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_TOKEN = r"[\w!#$&^.+-]{1,127}"
_MIME_TYPE = re.compile(rf'{_TOKEN}/{_TOKEN}(; ?{_TOKEN}=({_TOKEN}|"[ !#-\[\]-~]{{0,127}}")){{0,4}}', re.ASCII)
_PLACE = re.compile(r"/(files_[0-9a-f]{32})/(file_[a-z2-7]{26})/[^/]+")
_PACKED = {"gzip": "application/gzip", "bzip2": "application/x-bzip2", "xz": "application/x-xz"}


_FROM_URL_SAFE = bytes.maketrans(b"-_", b"+/")


class FileSlot(NamedTuple):
    """Where a file is kept. `slot` is random, and so the secret of the file's link."""

    folder: str
    slot: str


class StoredFile(TypedDict):
    """A whole file in the store. One that replaces it under the same name has its place, and a new `version`."""

    folder: str
    slot: str
    version: str
    name: str
    mime_type: str
    size: int
    uri: NotRequired[str]  # only of an attached file


class Source(TypedDict, total=False):
    """Where a file that a caller gave is to be had."""

    location: str
    name: str
    mime_type: str
    # Only for a local file that the caller was allowed to name.
    path: str
    inode: int
    stamp: str  # its size and time: a call with a file that has changed since is another call


def folder_of(job_id: str) -> str:
    """The job's folder in the store. It is a digest, as links show it, and an anonymous job's id is a secret."""
    return f"files_{digest('files', job_id)}"


def as_shown(file: StoredFile) -> Json:
    """An attached file in a snapshot or an event."""
    return {"name": file["name"], "mimeType": file["mime_type"], "size": file["size"], "uri": file["uri"]}


def slot_of(file: StoredFile) -> FileSlot:
    return FileSlot(file["folder"], file["slot"])


def uri_of(file: StoredFile, base: str = AS_RESOURCES) -> str:
    return f"{base}/{file['folder']}/{file['slot']}/{quote(file['name'], safe='')}"


def slot_in(uri: str) -> FileSlot | None:
    """The place that a URI of any of our forms names. There may be no file in it."""
    found = None if uri.startswith("data:") else _PLACE.fullmatch("/" + "/".join(uri.rsplit("/", 3)[1:]))
    return FileSlot(*found.groups()) if found else None


def is_link(location: str) -> bool:
    return location[:8].lower().startswith(("https://", "http://"))


def name_in(location: str) -> str:
    """The name that a link or a path ends in, if any."""
    if is_link(location):
        location = unquote(re.split("[?#]", location)[0].partition("//")[2].partition("/")[2])
    return "" if location[:5].lower() == "data:" else tamed_name(location)


def is_name(name: object) -> bool:
    """Whether this is one path segment."""
    if not isinstance(name, str) or _NOT_IN_NAME.search(name):
        return False
    return bool(name.strip(". ")) and len(name.encode()) <= LONGEST_NAME


def tamed_name(name: str) -> str:
    """A name that is not ours to refuse, as one path segment with the same extension. Empty if nothing is left."""
    name = _NOT_IN_NAME.sub("_", re.split(r"[/\\]", name)[-1]).strip()
    if len(name.encode()) > LONGEST_NAME:
        extension = found[0] if (found := re.search(r"\.\w{1,10}$", name[-11:], re.ASCII)) else ""
        name = name.encode()[: LONGEST_NAME - len(extension)].decode(errors="ignore") + extension
    return name if is_name(name) else ""


def log_name(key: str) -> str:
    """The name of the file that gets the whole output of the command `key`."""
    return tamed_name(_NOT_IN_NAME.sub("_", key) + ".log")


def is_mime_type(text: object) -> bool:
    return isinstance(text, str) and bool(_MIME_TYPE.fullmatch(text))


def type_by_name(name: str) -> str:
    mime_type, packing = mimetypes.guess_type(f"/{name}")  # without the slash, "data:…" would be read as a URL
    return (_PACKED.get(packing) if packing else mime_type) or UNKNOWN_TYPE


def name_by_type(mime_type: str, stem: str = "file") -> str:
    extension = mimetypes.guess_extension(mime_type.partition(";")[0])
    return stem + extension if extension and mime_type != UNKNOWN_TYPE else stem


def no_file() -> JobError:
    return JobError("not_found", "There is no such file.", "Check the link. Files expire with their job.")


def too_large(limit: int) -> JobError:
    return limit_exceeded("files", limit, "The job's files are too large together", "Use fewer or smaller files.")


def too_many() -> JobError:
    return JobError("limit_exceeded", f"A job can have {MOST_FILES:,} files at most.", "Put them in one archive.")


class Inline(NamedTuple):
    data: bytes
    name: str
    mime_type: str


def is_data_uri(text: str) -> bool:
    return text[:5].lower() == "data:"


def read_data_uri(uri: str) -> Inline:
    """Raises `ValueError`, in words for the caller. The name and the type are as they were sent, or empty."""
    head, comma, body = uri[5:].partition(",")
    if not comma:
        raise ValueError("A data: URI needs a comma before its content, as in data:text/csv;base64,YSxi")
    mime_type, *parameters = (part.strip() for part in head.split(";"))
    named = {name.lower(): unquote(value) for name, _, value in (each.partition("=") for each in parameters)}
    data = unquote_to_bytes(body)
    if "base64" in named:
        digits = b"".join(data.split()).rstrip(b"=").translate(_FROM_URL_SAFE)
        try:
            data = binascii.a2b_base64(digits + b"=" * (-len(digits) % 4), strict_mode=True)
        except binascii.Error:
            raise ValueError("The content of the data: URI is not base64, or has been cut short") from None
    return Inline(data, named.get("name") or named.get("filename", ""), mime_type.lower())
