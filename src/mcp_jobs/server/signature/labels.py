"""A job's arguments as one short line, by which a model tells two jobs of one tool apart.

Secret and resolved arguments never get here. But people also pass secrets as plain strings, so whatever is named
like one is left out too.
"""

import re

from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.values.exact import REPAIR
from mcp_jobs.model.wire import Json

LONGEST_LABEL = 200  # bytes, so that a page of `job_list` suits every host
LONGEST_QUERY_VALUE = 16  # a longer one may be a signature
_WIDTHS = (120, 80, 60, 40, 24, 12)

_SECRET_NAME = re.compile(
    r"pass(word|wd|phrase|code)|secret|credential|cookie|authorization|signature|bearer"
    r"|(token|key)(?![a-z])|(?<![a-z])(keys|auth|pass|pwd|pin|otp|sig|dsn|jwt)(?![a-z])"
)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_URL_LOGIN = re.compile(r"(?<=://)[^/\s]*@")
_SETTING = re.compile(r"([?&#]?)(?<![\w-])([\w-]+)=([^&\s]*)")


def label_of(arguments: Json) -> str:
    """Long values give way first, so that a short one after them still shows."""
    values = {name: dumps(value) for name, value in without_secrets(arguments).items() if not name.startswith(REPAIR)}
    for width in _WIDTHS:
        line = ", ".join(f"{name}={clipped(value, width)}" for name, value in values.items())
        if len(line.encode()) <= LONGEST_LABEL:
            break
    return clipped(line, LONGEST_LABEL)


def clipped(text: str, width: int) -> str:
    """Within `width` bytes. The middle goes, as paths, URLs and counts differ at their ends."""
    data, half = text.encode(), (width - len("…".encode())) // 2
    return text if len(data) <= width else "…".join(end.decode(errors="ignore") for end in (data[:half], data[-half:]))


def _is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(_CAMEL_HUMP.sub("_", name).lower()))


def without_secrets(fields: Json) -> Json:
    return {name: _safe(value) for name, value in fields.items() if not _is_secret(name)}


def _safe(value: object) -> object:
    if isinstance(value, dict):
        return without_secrets(value)
    if isinstance(value, list):  # no line has room for more than its ends
        return [*map(_safe, value if len(value) <= LONGEST_LABEL else value[: _WIDTHS[0]] + value[-_WIDTHS[0] :])]
    if isinstance(value, str):
        text = _URL_LOGIN.sub("", value) if "://" in value else value
        return _SETTING.sub(_safe_setting, text) if "=" in text else text
    return value


def _safe_setting(setting: re.Match[str]) -> str:
    in_url, name, value = setting.groups()
    return f"{in_url}{name}=" if _is_secret(name) or (in_url and len(value) > LONGEST_QUERY_VALUE) else setting[0]
