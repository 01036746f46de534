"""The options by which `list`, `retry` and `cancel` select jobs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Annotated

import typer

from mcp_jobs.cli.operating import screen
from mcp_jobs.cli.operating.invocation import check_encoding
from mcp_jobs.cli.operating.wording import quoted
from mcp_jobs.ledger.operator import search
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.owners import owners_like
from mcp_jobs.model.encoding import owner_name
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.states import STATUSES

_AGE = re.compile(r"(\d+(?:\.\d+)?) ?(s|m|min|h|d|w)")
_SECONDS = {"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "w": 7 * 86400}

Status = StrEnum("Status", STATUSES)  # type: ignore[misc]

Statuses = Annotated[
    list[Status] | None,
    typer.Option("--status", metavar="STATUS", case_sensitive=False, help=f"{', '.join(STATUSES)}. Repeatable."),
]
Tool = Annotated[str | None, typer.Option("--tool", metavar="NAME", help="Only this tool's jobs.")]
Owner = Annotated[str | None, typer.Option("--owner", metavar="NAME", help="Only this owner's jobs.")]
Code = Annotated[str | None, typer.Option("--code", metavar="CODE", help="Only jobs that failed with this error code.")]
Since = Annotated[
    str | None,
    typer.Option(
        "--since", metavar="WHEN", help="Only jobs that were active since then: 30m, 2h, 1d, or 2027-01-31T14:00."
    ),
]
Parent = Annotated[str | None, typer.Option("--parent", metavar="ID", help="Only this job's children.")]
Children = Annotated[bool, typer.Option("--children", help="Children too.")]


@dataclass(frozen=True)
class Given:
    """The filters as they were typed. It is true if there is any."""

    statuses: list[Status] | None
    tool: str | None
    owner: str | None
    code: str | None
    since: str | None
    parent: str | None
    children: bool

    def __bool__(self) -> bool:
        return bool(self.statuses) or any(text is not None for text in self._texts.values())

    @property
    def _texts(self) -> dict[str, str | None]:
        return {"tool": self.tool, "owner": self.owner, "code": self.code, "since": self.since, "parent": self.parent}

    async def to_filters(self, ledgers: Ledgers, default_statuses: Sequence[str] = ()) -> search.Filters:
        """A command that changes jobs gives `default_statuses`.

        It refuses an empty filter, as a script's unset variable would otherwise select everyone's jobs.
        """
        if default_statuses and (empty := [name for name, text in self._texts.items() if text == ""]):
            raise JobError("invalid_arguments", f"--{empty[0]} is empty.", "Give it a value, or leave it out.")
        for name, text in self._texts.items():
            check_encoding(f"--{name}", text)
        return search.Filters(
            [status.value for status in self.statuses or ()] or default_statuses,
            tool=self.tool,
            owner=self.owner,
            code=self.code,
            since=_moment(self.since, ledgers.now()) if self.since else None,
            parent=(await ledgers.find(self.parent)).row if self.parent else None,
            with_children=self.children,
        )


def _moment(text: str, now: float) -> float:
    """An age, or a date and time. One without a zone is local, as are the times that the commands print."""
    if age := _AGE.fullmatch(text.strip().lower()):
        return now - float(age[1]) * _SECONDS[age[2]]
    try:
        return datetime.fromisoformat(text.strip()).timestamp()
    except (ValueError, OverflowError, OSError):
        hint = "Give an age such as 30m, 2h or 1d, or a time such as 2027-01-31T14:00."
        raise JobError("invalid_arguments", f"--since cannot be {text[:80]!r}.", hint) from None


async def suggest_owners(ledgers: Ledgers, typed: str) -> None:
    """`--owner` stays exact, as it may decide whose jobs are canceled."""

    async def alike(operator: Operator) -> list[str]:
        return [key for server in await operator.servers() for key in await owners_like(operator, server, typed)]

    keys = [key for keys in await ledgers.each(alike) for key in keys]
    if names := sorted({name for name in map(owner_name, keys) if name and name != typed})[:10]:
        screen.note(f"Owners with a name like that: {quoted(names)}.")
