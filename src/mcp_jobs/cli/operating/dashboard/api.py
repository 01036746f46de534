"""What the dashboard's page asks for."""

from typing import Literal

from pydantic import BaseModel, Field, FiniteFloat

from mcp_jobs.cli.operating import screen, wording
from mcp_jobs.ledger.operator import retry as operator_retry
from mcp_jobs.ledger.operator import search
from mcp_jobs.ledger.operator.diagnosis import summary, without_nones
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.owners import name_and_issuer
from mcp_jobs.ledger.operator.stats import JointStats
from mcp_jobs.ledger.operator.story import deliveries, story
from mcp_jobs.ledger.operator.tree import origin_of_failure
from mcp_jobs.ledger.reads import LAST_NUMBER
from mcp_jobs.model.errors import JobError, in_words
from mcp_jobs.model.states import Status
from mcp_jobs.model.wire import Json

JOBS_PER_PAGE = 25
DELIVERIES_SHOWN = 20
SPANS = {"10m": (10, 60), "1h": (60, 60), "24h": (1800, 48), "7d": (10800, 56)}  # a period's seconds, and how many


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
    span: Literal["10m", "1h", "24h", "7d"] = "1h"
    keep_steps: bool | None = Field(None, alias="keepSteps")
    most: int = Field(LAST_NUMBER - 1, gt=0, lt=LAST_NUMBER)
    """Bytes of a value."""


class Api:
    """Each method takes the query, and the parts of its path."""

    def __init__(self, ledgers: Ledgers) -> None:
        self._ledgers = ledgers
        self._stats = JointStats(ledgers)

    async def overview(self, query: Query) -> Json:
        async def deliveries_in(operator: Operator) -> list[Json]:
            return await deliveries(operator, await operator.servers(), state=query.state, limit=DELIVERIES_SHOWN)

        await self._ledgers.look_again()
        seconds, periods = SPANS[query.span]
        stats = await self._stats.current()
        sent = [delivery for found in await self._ledgers.each(deliveries_in) for delivery in found]
        return stats | {
            "ledger": self._ledgers.place,
            "periodSeconds": seconds,
            "history": await self._stats.history(seconds, periods),
            "deliveries": sorted(sent, key=lambda delivery: delivery["createdAt"], reverse=True)[:DELIVERIES_SHOWN],
            "notices": [*screen.fault_lines(self._ledgers.faults), *wording.notices(stats)],
        }

    async def jobs(self, query: Query) -> Json:
        ledgers, filters = self._ledgers, await self._filters(query)
        before = (await ledgers.find(query.before)).row if query.before else None
        rows = await search.newest(ledgers, filters, JOBS_PER_PAGE + 1, before)
        newer = before and await search.page_above(ledgers, filters, JOBS_PER_PAGE, before)
        kept = await ledgers.find_all(query.kept.split(",")[:JOBS_PER_PAGE])
        return without_nones(
            jobs=[_worded(job) for job in await ledgers.diagnosed(rows[:JOBS_PER_PAGE])],
            kept=[_worded(job) for job in await ledgers.diagnosed(kept)],
            hasMore=len(rows) > JOBS_PER_PAGE,
            newer=newer and newer.id,
            severalServers=len(await ledgers.servers()) > 1,
        )

    async def job(self, query: Query, job_id: str) -> Json:
        operator, row = await self._ledgers.find(job_id)
        job = _worded(self._ledgers.named(await story(operator, row, abridged=True)))
        refusal = operator_retry.refusal(row)
        return job | without_nones(
            events=[_worded_event(event) for event in job["events"]],
            openQuestions=[_worded_question(question) for question in job["openQuestions"]],
            tracebackTitle=wording.traceback_title(job),
            failedChild=origin_of_failure(job),
            noRetry=refusal and in_words(refusal),
        )

    async def value(self, query: Query, job_id: str, name: str) -> str:
        """As stored: no parser comes between the digits and the operator."""
        operator, row = await self._ledgers.find(job_id)
        if name not in ("arguments", "result"):
            raise JobError("not_found", "A job's values are its arguments and its result.")
        data = await operator.reader(row.server).payload(row, name, 0, query.most + 1)
        return data[: query.most].decode(errors="ignore") + ("…" if len(data) > query.most else "")

    async def cancel(self, query: Query, job_id: str) -> Json:
        operator, _ = await self._ledgers.find(job_id)
        return self._ledgers.named(summary(await operator.cancel(job_id)))

    async def retry(self, query: Query, job_id: str) -> Json:
        operator, _ = await self._ledgers.find(job_id)
        return self._ledgers.named(summary((await operator_retry.retry(operator, job_id, query.keep_steps)).job))

    async def _filters(self, query: Query) -> search.Filters:
        (tool, tool_like), (owner, owner_like) = _whole_or_part(query.tool), _whole_or_part(query.owner)
        return search.Filters(
            statuses=[query.status] if query.status else [],
            server=query.server and self._ledgers.stored_name(query.server),
            tool=tool,
            tool_like=tool_like,
            owner=owner,
            owner_like=owner_like,
            parent=(await self._ledgers.find(query.parent)).row if query.parent else None,
            with_children=bool(query.status or query.tool),  # as in the counts, which link here
            since=query.since,
            until=query.until,
        )


def _whole_or_part(text: str | None) -> tuple[str | None, str | None]:
    """Quotation marks ask for the whole name."""
    if text and len(text) > 2 and text[0] == text[-1] == '"':
        return text[1:-1], None
    return None, text and text.strip('"')


def _worded(job: Json) -> Json:
    name, issuer = name_and_issuer(job.get("owner"))
    children = job.get("children")
    return job | without_nones(
        doing=wording.status_line(job),
        wakeWords=wording.wake_words(job),
        holdupText=wording.HOLDUPS.get(job.get("holdup", "")),
        stalled=wording.is_stalled(job),
        ownerName=name,
        ownerIssuer=issuer,
        children=children and children | {"jobs": [_worded(child) for child in children["jobs"]]},
    )


def _worded_event(event: Json) -> Json:
    until = wording.pause_end(event)
    return without_nones(type=event["type"], timestamp=event["timestamp"], text=wording.event_line(event), until=until)


def _worded_question(question: Json) -> Json:
    return question | {"fields": wording.field_lines(question), "answeredBy": wording.who_answers(question)}
