"""Whether any job waits in vain, because no process could run it. A long queue or a pause is no such case."""

from collections import Counter

from mcp_jobs.ledger.holdups import NOTHING_CAN_RUN, SHORTEST_HOLDUP, Holdups
from mcp_jobs.ledger.operator import pausing, processes
from mcp_jobs.ledger.operator.ledgers import Ledgers
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.record.lanes import Lane
from mcp_jobs.model.wire import Json

# Jobs that any process would put in the queue: their time has come, or their worker has gone.
OVERDUE = """
    SELECT tool, count(*) FROM jobs
    WHERE server = $1 AND due_at IS NOT NULL AND lane IS NULL AND (due_at <= $2 OR worker IS NOT NULL) GROUP BY tool"""


async def health(ledgers: Ledgers) -> Json:
    """Each of its `problems` counts the `jobs` of one tool that have one `holdup`."""
    problems = [ledgers.named(each) for found in await ledgers.each(_problems) for each in found]
    pauses = [ledgers.named(each) for found in await ledgers.each(pausing.paused_tools) for each in found]
    return {"healthy": not problems, "problems": problems, "pauses": pauses}


async def _problems(operator: Operator) -> list[Json]:
    live = [process for process in await processes.running(operator) if not process["silent"]]
    problems = []
    for server in await operator.servers():
        kinds = {process["kind"] for process in live if process["server"] == server}
        for (tool, holdup), jobs in sorted((await _stuck_jobs(operator, server, kinds)).items()):
            problems.append({"server": server, "tool": tool, "holdup": holdup, "jobs": jobs})
    return problems


async def _stuck_jobs(operator: Operator, server: str, live_kinds: set[str]) -> Counter[tuple[str, str]]:
    """By tool and holdup."""
    database, now = operator.database, operator.database.now()
    holdups, stuck = Holdups(database, server, now), Counter[tuple[str, str]]()
    queues: dict[Lane, tuple[int, float]] = {}
    for name, count, since in await operator.reader(server).queues():
        lane = Lane.parse(name)._replace(owner="")  # no reason depends on the owner
        before, oldest = queues.get(lane, (0, now))
        queues[lane] = before + count, min(oldest, since)
    for lane, (count, since) in queues.items():
        reason = await holdups.of_lane(lane)
        # A Celery worker may report itself only once it has been sent a job.
        if reason == "engine" and "worker" not in live_kinds and now - since >= SHORTEST_HOLDUP:
            reason = "no_worker"
        if reason in ("no_process", *NOTHING_CAN_RUN):
            stuck[lane.tool, str(reason)] += count
    if not live_kinds:
        stuck.update({(tool, "no_process"): count for tool, count in await database.fetch(OVERDUE, server, now)})
    return stuck
