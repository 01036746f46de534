"""What jobs wait for, beside their children: answers, exclusive keys and schedules."""

from mcp_jobs.ledger.operator.diagnosis import without_nones
from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.record.row import COLUMNS, JobRow
from mcp_jobs.ledger.schedules import schedules_of
from mcp_jobs.model.wire import Json, rfc3339

KEYS_SHOWN = 20

# `server || ''` keeps the planner on the small indexes of lines.
HELD_KEYS = "SELECT holds, number FROM jobs WHERE holds IS NOT NULL AND holds > '' AND server || '' = ANY($1)"
LINE_LENGTHS = "SELECT awaits, count(*) FROM jobs WHERE awaits = ANY($1) GROUP BY awaits"
HOLDERS = f"SELECT {COLUMNS} FROM jobs WHERE holds = ANY($1)"


def open_questions(row: JobRow) -> list[Json]:
    return [
        without_nones(
            key=key,
            message=asked["message"],
            schema=asked["schema"],
            by=asked["by"],
            expiresAt=rfc3339(asked["expires_at"]),
            jobId=asked.get("job"),
        )
        for key, asked in row.state.get("questions", {}).items()
    ]


async def held_keys(operator: Operator, servers: list[str], most: int | None = KEYS_SHOWN) -> tuple[list[Json], int]:
    """Those with the longest lines and then the oldest holders, and how many there are in all."""
    fetch = operator.database.fetch
    lengths = {line: 0 for line, _ in sorted(await fetch(HELD_KEYS, servers), key=lambda held: held[1])}
    if not lengths:
        return [], 0
    for line, length in await fetch(LINE_LENGTHS, list(lengths)):
        lengths[line] = length
    longest = sorted(lengths, key=lambda line: -lengths[line])[:most]
    holders = {row.holds: row for row in map(JobRow.from_stored, await fetch(HOLDERS, longest))}
    keys = [
        {
            "key": row.state["exclusive"],
            "server": row.server,
            "holder": row.id,
            "tool": row.tool,
            "inLine": lengths[line],
        }
        for line in longest
        if (row := holders.get(line))
    ]
    return keys, len(lengths)


async def schedules(operator: Operator, servers: list[str]) -> list[Json]:
    """Those that the code still has. One that is `skipping` starts no job until its last one has ended."""
    found: list[Json] = []
    for server in servers:
        for tool, cron, zone, next_at, last_job, keeper in await schedules_of(operator.database, server):
            if keeper is None:
                continue
            found.append({"server": server, "tool": tool, "cron": cron, "tz": zone, "nextAt": rfc3339(next_at)})
            if last_job and (last := await operator.reader(server).job(last_job)):  # unless it has expired
                found[-1] |= {"lastJob": last_job, "lastStatus": last.status, "skipping": not last.ended}
    return found
