"""How much a caller or a handler may ask of the ledger."""

from dataclasses import asdict, dataclass

from mcp_jobs.model.errors import limit_exceeded

KIB, MIB = 1024, 1024 * 1024


@dataclass(frozen=True, kw_only=True)
class Limits:
    """How much callers and handlers may ask of a server: `JobServer("name", limits=Limits(children=50_000))`.

    Sizes are in bytes. A request that is past a limit raises `JobError` with the code `limit_exceeded`, and the message
    names the limit.
    """

    arguments: int = 4 * MIB
    """The size of one call's arguments as JSON (4 MiB). A larger call is refused."""
    result: int = 64 * MIB
    """The size of a job's result, and also of all its steps' values together (64 MiB). Past it, the job fails."""
    inline: int = 20_000
    """The most of a result in one tool answer (20,000). A larger one comes in pages, as hosts cut long answers."""
    event: int = 256 * KIB
    """The size of one partial result, question, answer, message or published event (256 KiB)."""
    events_per_job: int = 100_000
    """The events of one job (100,000). Near it, reports are merged and then dropped, but the job does not fail."""
    unfinished_per_owner: int = 1_000
    """The unfinished jobs of one owner (1,000). Past it an MCP call is refused, but not `server.jobs.submit`."""
    subscriptions_per_owner: int = 100
    """The subscriptions to events that one owner may have (100)."""
    running_per_owner: int | None = None
    """One owner's handlers that run at once, over all workers (no limit). The owner's other jobs wait."""
    children: int = 10_000
    """The children in one job's whole tree (10,000)."""
    depth: int = 10
    """The generations of children below a job (10)."""
    files: int = 2048 * MIB
    """The size of all of one job's files together, both given and attached (2 GiB)."""

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if (not isinstance(value, int) or value < 1) and (name, value) != ("running_per_owner", None):
                raise ValueError(f"Limits.{name} must be a positive whole number, not {value!r}.")


def check_size(limits: Limits, name: str, size: int, what: str, hint: str) -> None:
    if size > (allowed := getattr(limits, name)):
        raise limit_exceeded(name, allowed, f"{what} would take {size:,} bytes", hint)
