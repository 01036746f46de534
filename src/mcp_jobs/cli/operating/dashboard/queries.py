"""What the page may say in a request: in its query, or in its JSON body."""

import math
import re
from typing import Any

from pydantic import BaseModel, Field, FiniteFloat

from mcp_jobs.ledger.operator import search
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.owners import in_quotes
from mcp_jobs.ledger.operator.retry import Redo
from mcp_jobs.ledger.reads import LAST_NUMBER
from mcp_jobs.model.states import Status

SPANS = {"10m": (10, 60), "1h": (60, 60), "24h": (1800, 48), "7d": (10800, 56)}  # a period's seconds, and how many
DEFAULT_SPAN = "1h"

_SPAN = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([smhdw])[a-z]*")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


class Query(BaseModel):
    status: Status | None = None
    tool: str | None = None
    owner: str | None = None
    server: str | None = None
    parent: str | None = None
    since: FiniteFloat | None = None
    until: FiniteFloat | None = None
    before: str | None = None
    kept: str = ""
    """The ids of the rows that the page holds still, with commas between."""
    state: str | None = None
    span: str = DEFAULT_SPAN
    keys: str = ""
    """With "all", the overview has every exclusive key."""
    most: int = Field(LAST_NUMBER - 1, gt=0, lt=LAST_NUMBER)
    """Bytes of a value."""
    keep_steps: bool | None = Field(None, alias="keepSteps")
    from_step: str | None = Field(None, alias="fromStep")
    job_ids: list[str] = Field([], alias="jobIds")
    dry_run: bool = Field(False, alias="dryRun")
    answers: dict[str, Any] = {}

    @property
    def nearest_span(self) -> str:
        """People edit the address by hand."""
        found = _SPAN.fullmatch(self.span.lower())
        if not (wanted := found and float(found[1]) * _SECONDS[found[2]]):
            return DEFAULT_SPAN
        return min(SPANS, key=lambda name: abs(math.log(math.prod(SPANS[name]) / wanted)))

    @property
    def redo(self) -> Redo:
        return Redo(self.keep_steps, self.from_step)

    async def filters(self, ledgers: Ledgers) -> search.Filters:
        tool = self.tool and in_quotes(self.tool)
        return search.Filters(
            statuses=[self.status] if self.status else [],
            server=self.server and ledgers.stored_name(self.server),
            tool=tool,
            tool_like=None if tool else self.tool and self.tool.strip('"'),
            owner_like=self.owner,
            parent=(await ledgers.find(self.parent)).row if self.parent else None,
            with_children=bool(self.status or self.tool),  # as in the counts, which link here
            since=self.since,
            until=self.until,
        )
