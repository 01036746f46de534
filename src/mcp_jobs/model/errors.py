"""The errors that handlers raise and callers see."""

from datetime import timedelta

from mcp_jobs.model.waits import LONGEST_SLEEP
from mcp_jobs.model.wire import Json

Duration = float | timedelta


def to_seconds(duration: Duration) -> float:
    return duration.total_seconds() if isinstance(duration, timedelta) else float(duration)


class JobError(Exception):
    """A failure in words that the caller may read. If a handler raises it, the job fails without a retry.

        raise JobError("no_stock", "The blue mug is sold out.", "Offer the user another colour.")

    The library raises it too, when it refuses a request or when a job whose result you wait for has failed.
    """

    _child: str | None = None  # the id of the child job whose failure this is, if `call` or `map` raised it

    def __init__(self, code: str, message: str, hint: str | None = None) -> None:
        super().__init__(code, message, hint)
        self.code = str(code)
        """A short name for programs to test, such as "not_found"."""
        self.message = str(message)
        """What went wrong, in a sentence for the user or the model."""
        self.hint = None if hint is None else str(hint)
        """What the caller can do about it, or None."""

    def __str__(self) -> str:
        return f"{self.code}: {in_words(self)}"

    def to_wire(self) -> Json:
        """Return the `code`, the `message` and any `hint` as JSON data, as a snapshot's `error` has them."""
        return {"code": self.code, "message": self.message, **({"hint": self.hint} if self.hint else {})}


class ToolFailed(JobError):
    """A tool's result that is marked as an error. `payloads` keep all of it, as they would for a completed job."""

    def __init__(self, code: str, message: str, payloads: dict[str, bytes]) -> None:
        super().__init__(code, message)
        self.payloads = payloads


class JobCanceled(BaseException):
    """Raised in a `def` handler, by its next `progress` or `step`, once the attempt must stop.

    It is a `BaseException`, so `except Exception` lets it by. If you catch it to tidy up, raise it again.
    """


class Snooze(BaseException):
    """Raise it in a handler to free the worker, and to run the handler again later. It spends none of `retries`.

        if not await parcel_has_arrived():
            raise Snooze(600, "Not delivered yet.")

    `seconds` may also be a `timedelta`. Finished steps are kept.
    """

    def __init__(self, seconds: Duration, message: str = "") -> None:
        super().__init__(seconds, message)
        self.seconds = to_seconds(seconds)
        """How long the job pauses."""
        self.message = str(message)
        """Why the job pauses, which its owner sees meanwhile."""
        if not self.seconds < LONGEST_SLEEP:  # also NaN
            raise ValueError(f"Snooze needs a finite number of seconds, under 30 years; got {seconds!r}.")


class ProcessLost(BaseException):
    """The process to which a handler had given its work has died. The job may run again `recover` times."""

    def __init__(self, recover: int) -> None:
        self.recover = recover


def in_words(error: JobError) -> str:
    """The message and the hint, for where there is room for one text only."""
    return f"{error.message} {error.hint or ''}".strip()


def not_found(job_id: str) -> JobError:
    """The one answer for a job that never existed, has expired, or is someone else's."""
    return JobError(
        "not_found",
        f"There is no job {job_id[:80]!r}.",
        "Check the id, or find the job with job_list. Finished jobs expire; if this one has, start it again.",
    )


def limit_exceeded(limit: str, allowed: int, what: str, hint: str) -> JobError:
    return JobError("limit_exceeded", f"{what}: the `{limit}` limit is {allowed:,}.", hint)


class LedgerError(JobError):
    """The ledger cannot be read or written. Nothing is lost: a write that failed did not happen."""

    def __init__(self, message: str, hint: str, code: str = "ledger_unavailable") -> None:
        super().__init__(code, message, hint)


class ServerStopping(JobError):
    """Ends a wait in `server.jobs`. A handler that lets it go is handed back, like any other at a graceful stop."""
