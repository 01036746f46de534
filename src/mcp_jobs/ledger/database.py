"""What the ledger needs of a database.

Statements are written once, in PostgreSQL's dialect. The SQLite driver translates the little that differs:
`$1`, `= ANY($1)`, `json_build_array` and row locks, which it does not need, as it has one writer at a time.
"""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from mcp_jobs.model.errors import LedgerError

T = TypeVar("T")
Row = Sequence[Any]
Fetch = Callable[..., Awaitable[Sequence[Row]]]
"""The `fetch` of a database or of a transaction."""


class Refused(LedgerError):
    """The database answered, and rolled the transaction back. It may well take one that holds something else."""


class NoRoom(Refused):
    """The transaction did not fit on the disk."""


class Transaction(Protocol):
    """A write transaction. Await nothing else inside one: SQLite runs it on a thread with no event loop."""

    now: float
    """The database's clock at the start of the transaction, in Unix seconds."""

    is_news: bool
    """False if no other process need hear of what it writes."""

    async def fetch(self, sql: str, *parameters: Any) -> Sequence[Row]: ...

    async def execute(self, sql: str, *parameters: Any) -> None: ...

    async def execute_many(self, sql: str, rows: Iterable[Row]) -> None: ...

    async def new_job_numbers(self, count: int) -> Sequence[int]:
        """Rising numbers that no job has had. Call it at most once before inserting them."""

    async def try_lock(self, name: str) -> bool:
        """Keep other transactions that ask for `name` out until this one ends. Never waits."""

    async def lock(self, name: str) -> None:
        """As `try_lock`, but waits for whoever has it."""


Work = Callable[[Transaction], Awaitable[T]]


@dataclass(slots=True)
class OneStatement(Generic[T]):
    """Work that needs no BEGIN and COMMIT: one statement, which waits for no lock, is no news, and may be repeated."""

    work: Work[T]

    def __call__(self, tx: Transaction) -> Awaitable[T]:
        return self.work(tx)


class Database(Protocol):
    """A driver. Its errors are all `LedgerError`s, and it recovers by itself once a fault is gone."""

    name: str
    """Where the ledger is, without any password."""

    runs_statements_alone: bool
    """Whether the driver takes a `OneStatement`."""

    dozing_poll: float | None
    """Seconds between two looks at a quiet ledger, for a driver that polls. None keeps its usual pace."""
    eager: bool
    """Set while someone waits for a change, so that a driver that polls does so more often."""

    async def open(self, on_foreign_commit: Callable[[], None], *, create: bool) -> None:
        """Connect and migrate. The callback is called, on any thread, when another process may have written."""

    async def close(self) -> None:
        """Finish the queued transactions, then disconnect."""

    def now(self) -> float:
        """An estimate of the database's clock."""

    async def fetch(self, sql: str, *parameters: Any) -> Sequence[Row]:
        """Read what is committed, with one statement."""

    async def fetch_page(self, sql: str, *parameters: Any) -> Sequence[Row]:
        """As `fetch`, but the rows stop once their last column, `body`, has added up to `BYTES_PER_READ`."""

    def transact(self, work: Work[T], done: Callable[[T | None, Exception | None], None]) -> None:
        """Queue `work`, from any thread. It runs off the event loop, so a blocked loop loses no lease.

        Transactions run one at a time, in order, and `done` returns before the next begins.
        `work` may be run again from the start after a conflict.
        """
