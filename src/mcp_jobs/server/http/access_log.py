"""Keeps the links of callbacks and files out of uvicorn's access log. Such a link is all that it takes to use it."""

import logging
import re

from mcp_jobs.model import callbacks, files
from mcp_jobs.model.secret_values import MASK

_LINK = re.compile(f"({callbacks.ROUTE.format(token='')}|{files.ROUTE}/).+")


def mask_links() -> None:
    """The filter is the logger's own, so it holds whoever starts uvicorn and however they set up its handlers."""
    logging.getLogger("uvicorn.access").addFilter(_mask)


def _mask(record: logging.LogRecord) -> bool:
    if isinstance(record.args, tuple):  # uvicorn's formatter reads the path from here
        record.args = tuple(_LINK.sub(rf"\1{MASK}", each) if isinstance(each, str) else each for each in record.args)
    return True
