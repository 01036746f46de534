"""The value types of the standard library, and pydantic's URLs, as JSON data from which each is made again."""

import base64
import ipaddress
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath, PureWindowsPath
from time import struct_time
from typing import Any, NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import AnyHttpUrl, AnyUrl, HttpUrl


class Form(NamedTuple):
    name: str
    """This is stored, so it never changes."""
    to_data: Callable[[Any], Any]
    from_data: Callable[[Any], Any]


def _moment_to_data(moment: datetime | time) -> list[Any]:
    """A zone that `zoneinfo` cannot name, such as dateutil's, is kept as its offset, which is the same moment."""
    return [moment.isoformat(), moment.fold, moment.tzinfo.key if isinstance(moment.tzinfo, ZoneInfo) else None]


def _moment_from_data(cls: type[datetime | time]) -> Callable[[Any], Any]:
    def make(data: list[Any]) -> datetime | time:
        text, fold, zone = data
        moment = cls.fromisoformat(text)
        offset: tzinfo | None = ZoneInfo(zone) if zone else moment.tzinfo
        return moment.replace(fold=fold, tzinfo=offset)

    return make


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


_FROM_TEXT: tuple[type, ...] = (
    *(Decimal, Fraction, UUID, PurePosixPath, PureWindowsPath, AnyUrl, AnyHttpUrl, HttpUrl),
    *(ipaddress.IPv4Address, ipaddress.IPv4Interface, ipaddress.IPv4Network),
    *(ipaddress.IPv6Address, ipaddress.IPv6Interface, ipaddress.IPv6Network),
)

FORMS: dict[type, Form] = {
    **{cls: Form(cls.__name__, str, cls) for cls in _FROM_TEXT},
    type(Path()): Form("Path", str, Path),
    bytes: Form("bytes", _base64, base64.b64decode),
    bytearray: Form("bytearray", _base64, lambda text: bytearray(base64.b64decode(text))),
    complex: Form("complex", lambda number: [number.real, number.imag], lambda parts: complex(*parts)),
    range: Form("range", lambda span: [span.start, span.stop, span.step], lambda parts: range(*parts)),
    slice: Form("slice", lambda span: [span.start, span.stop, span.step], lambda parts: slice(*parts)),
    date: Form("date", date.isoformat, date.fromisoformat),
    datetime: Form("datetime", _moment_to_data, _moment_from_data(datetime)),
    time: Form("time", _moment_to_data, _moment_from_data(time)),
    timedelta: Form("timedelta", lambda span: span // timedelta.resolution, lambda count: count * timedelta.resolution),
    timezone: Form(
        "timezone", lambda zone: zone.utcoffset(None).total_seconds(), lambda ahead: timezone(timedelta(seconds=ahead))
    ),
    ZoneInfo: Form("ZoneInfo", str, ZoneInfo),
    struct_time: Form("struct_time", lambda parts: [*parts, parts.tm_zone, parts.tm_gmtoff], struct_time),
    re.Pattern: Form("Pattern", lambda regex: [regex.pattern, regex.flags], lambda parts: re.compile(*parts)),
}
FORMS_BY_NAME = {form.name: form for form in FORMS.values()}
