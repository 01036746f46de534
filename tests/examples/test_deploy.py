import httpx2
import pytest

from mcp_jobs import JobError
from tests.examples.remote import connected, death_of, restart, signed_in
from tests.support.waiting import snapshot_where, until

CANARY = {"v1": 90, "v2": 10}


async def decide(server, job, verdict, name="grace"):
    async with httpx2.AsyncClient(headers=signed_in(name)) as http:
        return (await http.post(f"http://127.0.0.1:{server.port}/deploys/{job.job_id}/{verdict}")).status_code


async def deploy_killed_at(request, server, remote, after_effect):
    with remote.lock:  # holds the first request up until we have the job's id
        remote.kill_at(request, after_effect=after_effect)
        async with connected(server, signed_in("ada")) as client:
            job = await client.start("deploy", {"version": "v2"})
    await restart(server)
    return job


@pytest.mark.slow
@pytest.mark.parametrize("verdict", ["approve", "refuse", "cancel"])
async def test_killed_before_and_after_the_verdict_it_promotes_or_rolls_back(example, remote, dice, verdict):
    server = example("deploy.py")
    job = await deploy_killed_at(dice.randrange(2), server, remote, after_effect=dice.random() < 0.5)
    async with connected(server, signed_in("ada")) as client:
        await snapshot_where(client, job.job_id, lambda job: job.status == "waiting")
        assert remote.traffic == CANARY
        requests_so_far = len(remote.seen)
        with remote.lock:
            remote.kill_at(0, after_effect=dice.random() < 0.5)  # in the promotion, or in the rollback
            if verdict == "cancel":
                await client.cancel(job.job_id)
            else:
                assert await decide(server, job, verdict) == 200
    await restart(server)

    async with connected(server, signed_in("ada")) as client:
        if verdict == "approve":
            assert await client.result(job.job_id) == "v2 is live, approved by grace."
        else:
            with pytest.raises(JobError, match="canceled" if verdict == "cancel" else "declined"):
                await client.result(job.job_id)
    await until(lambda: len(remote.seen) == requests_so_far + 2)  # the request that was cut short, and its repeat
    assert remote.traffic == ({"v2": 100} if verdict == "approve" else {"v1": 100})


async def test_a_change_that_was_cut_short_is_rolled_back_too(example, remote, monkeypatch):
    server = example("deploy.py")
    with remote.lock:
        remote.kill_at(1, after_effect=True)
        async with connected(server, signed_in("ada")) as client:
            job = await client.start("deploy", {"version": "v2"})
    await death_of(server)
    assert remote.traffic == CANARY
    answer = remote.answer  # a repeat that is held up below must not land after the rollback
    monkeypatch.setattr(remote, "answer", lambda *request: (503, {}) if CANARY in request else answer(*request))
    with remote.lock:  # so that the step cannot finish this time either
        await restart(server)
        async with connected(server, signed_in("ada")) as client:
            await client.cancel(job.job_id)
            await snapshot_where(client, job.job_id, lambda job: job.status == "canceled")
    await until(lambda: remote.traffic == {"v1": 100})


async def test_as_it_is_only_a_release_manager_can_approve(example):
    server = example("deploy.py", as_it_is=True)
    async with connected(server, signed_in("ada")) as client:
        job = await client.start("deploy", {"version": "v2"})
        await snapshot_where(client, job.job_id, lambda job: job.status == "waiting")
        with pytest.raises(JobError, match="forbidden"):
            await client.answer(job.job_id, {"promote": {"approver": "grace"}})
        assert await decide(server, job, "approve", "ada") == 403
        assert await decide(server, job, "maybe") == 404
        assert (await client.get(job.job_id)).status == "waiting"
        assert await decide(server, job, "approve") == 200
        assert await client.result(job.job_id) == "v2 is live, approved by grace."
