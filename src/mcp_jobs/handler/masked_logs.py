"""Masks a job's secrets in all that is logged on its behalf, by any logger. An HTTP client logs each URL, for one."""

import functools
import logging
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from mcp_jobs.handler.secrets import Redactor

current_redactor: ContextVar[Redactor | None] = ContextVar("current_redactor", default=None)
"""Inside a handler, what knows its job's secrets."""


def learn_secrets(secrets: Iterable[str]) -> None:
    """Mask these from now on, in all that the current job reports and logs."""
    if (known := [*secrets]) and (redactor := current_redactor.get()):
        redactor.learn(known)
        _mask_logs()


@functools.cache
def _mask_logs() -> None:
    """A filter would not do, as it sees only one logger's or handler's records."""
    make_record = logging.getLogRecordFactory()

    def make_masked_record(*args: Any, **keywords: Any) -> logging.LogRecord:
        record = make_record(*args, **keywords)
        if (redactor := current_redactor.get()) and redactor.secrets:
            _mask(record, redactor)
        return record

    logging.setLogRecordFactory(make_masked_record)


def _mask(record: logging.LogRecord, redactor: Redactor) -> None:
    """A record with no secret stays as it is, since some formatters read its arguments."""
    with suppress(Exception):  # logging itself reports a message that cannot be formatted
        if (masked := redactor.text(message := record.getMessage())) != message:
            record.msg, record.args = masked, ()
    if record.exc_info:
        trace = logging.Formatter().formatException(record.exc_info)
        if (masked := redactor.text(trace)) != trace:
            record.exc_info, record.exc_text = None, masked
