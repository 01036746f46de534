from tests.support.app import new_server
from tests.support.driving import runtime_of
from tests.support.waiting import snapshot_where, until


def server_with(ledger, *handlers, **options):
    server = new_server(ledger=ledger, **options)
    for handler in handlers:
        server.job()(handler)
    return server


async def started(jobs, tool, arguments=None, **options):
    return (await jobs.submit(tool, arguments, **options)).job_id


def suspended(jobs, job_id, reason):
    return snapshot_where(jobs, job_id, lambda job: job.waiting_for == reason)


async def children_of(server, job_id):
    """Their snapshots, in the order of creation."""
    found = await runtime_of(server).ledger.database.fetch(
        "SELECT id FROM jobs WHERE parent = $1 ORDER BY number", job_id
    )
    return [await server.jobs.get(child_id) for (child_id,) in found]


def children_where(server, job_id, condition):
    async def check():
        children = await children_of(server, job_id)
        return children if children and condition(children) else None

    return until(check)
