import pytest

from tests.examples.remote import connected, restart


@pytest.mark.slow
async def test_killed_as_it_starts_a_build_it_builds_each_commit_once_and_in_turn(example, remote):
    server = example("build.py")
    with remote.lock:  # holds the first request up until all jobs exist
        remote.kill_at(0, after_effect=True)
        async with connected(server) as client:
            jobs = [await client.start("build", {"repo": "app", "commit": commit}) for commit in "abc"]
    await restart(server)

    async with connected(server) as client:
        assert [await client.result(job.job_id) for job in jobs] == [f"{commit} has passed." for commit in "abc"]
        stories = [{event.type: event.timestamp async for event in client.watch(job.job_id)} for job in jobs]

    assert [order["commit"] for order in remote.builds.values()] == [*"abc"]
    assert stories[0]["job.completed"] <= stories[1]["job.started"] < stories[1]["job.completed"]
    assert stories[1]["job.completed"] <= stories[2]["job.started"]
