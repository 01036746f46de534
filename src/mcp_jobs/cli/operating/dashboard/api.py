"""What the dashboard's page reads again and again: the overview, the list and one job."""

from collections.abc import Sequence

from pydantic_core import from_json

from mcp_jobs.cli.operating import screen, wording
from mcp_jobs.cli.operating.dashboard import actions, outputs
from mcp_jobs.cli.operating.dashboard.queries import SPANS, Query
from mcp_jobs.ledger.operator import pausing, search, tree, waits
from mcp_jobs.ledger.operator.diagnosis import without_nones
from mcp_jobs.ledger.operator.ledgers import Found, Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.owners import name_and_issuer
from mcp_jobs.ledger.operator.stats import JointStats
from mcp_jobs.ledger.operator.story import deliveries, story
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.wire import Json

JOBS_PER_PAGE = 25
DELIVERIES_SHOWN = 20


class Api:
    """Each method takes the query, and the parts of its path."""

    def __init__(self, ledgers: Ledgers) -> None:
        self._ledgers = ledgers
        self._stats = JointStats(ledgers)

    async def overview(self, query: Query) -> Json:
        async def deliveries_in(operator: Operator) -> list[Json]:
            return await deliveries(operator, await operator.servers(), state=query.state, limit=DELIVERIES_SHOWN)

        await self._ledgers.look_again()
        seconds, periods = SPANS[query.nearest_span]
        stats = await self._stats.current()
        sent = [delivery for found in await self._ledgers.each(deliveries_in) for delivery in found]
        return stats | {
            "ledger": self._ledgers.place,
            "keys": await self._all_keys() if query.keys == "all" else stats["keys"],
            "pausable": await self._pausable_servers(),
            "span": query.nearest_span,
            "periodSeconds": seconds,
            "history": await self._stats.history(seconds, periods),
            "deliveries": sorted(sent, key=lambda delivery: delivery["createdAt"], reverse=True)[:DELIVERIES_SHOWN],
            "notices": [*screen.fault_lines(self._ledgers.faults), *wording.notices(stats)],
        }

    async def jobs(self, query: Query) -> Json:
        ledgers, filters = self._ledgers, await query.filters(self._ledgers)
        before = (await ledgers.find(query.before)).row if query.before else None
        rows = await search.newest(ledgers, filters, JOBS_PER_PAGE + 1, before)
        newer = before and await search.page_above(ledgers, filters, JOBS_PER_PAGE, before)
        kept = await ledgers.find_all(query.kept.split(",")[:JOBS_PER_PAGE])
        return without_nones(
            jobs=await self._listed(rows[:JOBS_PER_PAGE]),
            kept=await self._listed(kept),
            hasMore=len(rows) > JOBS_PER_PAGE,
            newer=newer and newer.id,
            severalServers=len(await ledgers.servers()) > 1,
        )

    async def job(self, query: Query, job_id: str) -> Json:
        operator, row = await self._ledgers.find(job_id)
        job = _worded(self._ledgers.named(await story(operator, row, abridged=True)))
        origin = await tree.origin_of_failure(operator, row)
        return {
            **job,
            **await actions.in_panel(operator, row, job),
            **await outputs.in_panel(operator, row),
            "events": [_worded_event(event) for event in job["events"]],
            "openQuestions": [_worded_question(question) for question in job["openQuestions"]],
            "answers": [_worded_answers(entry) for entry in job["answers"]],
            "tracebackTitle": wording.traceback_title(job),
            **without_nones(origin=origin and {"jobId": origin.id, "tool": origin.tool}),
        }

    async def _listed(self, found: Sequence[Found]) -> list[Json]:
        async def arguments_in(operator: Operator) -> dict[str, str]:
            return await tree.telling_arguments(operator, [row for its, row in found if its is operator])

        rows = {row.id: row for _, row in found}
        lines = {job_id: line for part in await self._ledgers.each(arguments_in) for job_id, line in part.items()}
        return [
            _worded(job) | {"arguments": lines.get(job["jobId"]), "actions": actions.in_list(rows[job["jobId"]], job)}
            for job in await self._ledgers.diagnosed(found)
        ]

    async def _pausable_servers(self) -> list[str]:
        async def in_one(operator: Operator) -> list[str]:
            return [server for server in await operator.servers() if not await pausing.is_wrapped(operator, server)]

        return [self._ledgers.known_name(server) for found in await self._ledgers.each(in_one) for server in found]

    async def _all_keys(self) -> list[Json]:
        async def keys_in(operator: Operator) -> list[Json]:
            return (await waits.held_keys(operator, await operator.servers(), most=None))[0]

        return [self._ledgers.named(key) for keys in await self._ledgers.each(keys_in) for key in keys]


def _worded(job: Json) -> Json:
    name, issuer = name_and_issuer(job.get("owner"))
    children = job.get("children")
    return job | without_nones(
        doing=wording.status_line(job),
        wakeWords=wording.wake_words(job),
        holdupText=wording.holdup_words(job),
        stalled=wording.is_stalled(job),
        ownerName=name,
        ownerIssuer=issuer,
        children=children and children | {"jobs": [_worded(child) for child in children["jobs"]]},
    )


def _worded_event(event: Json) -> Json:
    until = wording.pause_end(event)
    return without_nones(type=event["type"], timestamp=event["timestamp"], text=wording.event_line(event), until=until)


def _worded_question(question: Json) -> Json:
    return question | {"answeredBy": wording.who_answers(question)}


def _worded_answers(entry: Json) -> Json:
    """A line for each question of one `ask`, without what the ledger notes beside its answer."""
    lines, is_cut = [], entry["value"].endswith("…")
    answers = from_json(entry["value"].removesuffix("…"), allow_partial="trailing-strings")
    if not isinstance(answers, dict):  # the whole entry is encrypted, and says so
        return entry
    for key, answer in answers.items():
        instead = "encrypted, as it holds a secret" if "sealed" in answer else answer.get("refusal", "withdrawn")
        lines.append(f"{key}: {dumps(answer['value']) if 'value' in answer else instead}")
    return entry | {"value": "\n".join(lines) + ("…" if is_cut else "")}
