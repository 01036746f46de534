"""A handler without steps is not run again unasked, unless its tool says that this is safe."""

import asyncio

from mcp.types import ToolAnnotations

from mcp_jobs import Job
from tests.server.adopting.app import build
from tests.server.adopting.test_context import both, connected
from tests.support.clients import data
from tests.support.waiting import until

RUNS_AGAIN = {
    "retries": {"retries": 1},
    "recover": {"recover": 1},
    "read_only": {"annotations": ToolAnnotations(read_only_hint=True)},
    "idempotent": {"annotations": ToolAnnotations(idempotent_hint=True)},
}
RUNS_ONCE = {"ported": {}, "not_idempotent": {"annotations": ToolAnnotations(idempotent_hint=False)}}


@both
async def test_what_runs_again_after_a_stop(framework, tmp_path):
    server, adopter, jobs = build(framework, ledger=tmp_path / "ledger.db", grace=0)
    runs, may_end = [], asyncio.Event()

    async def charge(name: str) -> str:
        runs.append(name)
        await may_end.wait()
        return "Charged."

    tools = RUNS_AGAIN | RUNS_ONCE | {"refused": {"recover": 0}}
    for name, options in tools.items():
        adopter.job(name, wait=0, **options)(charge)

    @adopter.job(wait=0)
    async def parent(name: str, job: Job) -> str:
        return await job.call("child", "ported", {"name": name})

    async with connected(server) as client:
        ids = {name: (await data(client, name, {"name": name}))["jobId"] for name in [*tools, "parent"]}
        await until(lambda: len(runs) == len(ids))
    may_end.set()
    async with connected(server) as client:
        ended = {name: await jobs.wait(job_id) for name, job_id in ids.items()}
        assert {name for name, job in ended.items() if job.status == "completed"} == {*RUNS_AGAIN, "parent"}
        for name in RUNS_ONCE:
            assert runs.count(name) == 1 and ended[name].error.code == "worker_lost"
            assert all(cure in ended[name].error.hint for cure in ("`Job`", "`recover`", "idempotent"))
        retried = await data(client, "job_retry", {"jobId": ids["ported"]})
        assert await jobs.result(retried["jobId"]) == "Charged."
        assert (await data(client, "job_retry", {"jobId": ids["refused"]}))["error"]["code"] == "forbidden"
