import pytest

from mcp_jobs import JobError
from tests.examples.remote import connected, death_of, restart
from tests.support.waiting import until

TOKEN = "made-up-5f2c9e71"
HEADERS = {"X-Research-Token": TOKEN}


async def test_killed_while_it_submits_and_while_it_polls_it_submits_one_study(example, remote, dice, tmp_path):
    server = example("research.py")
    remote.research_seconds = 1000
    with remote.lock:  # holds the first request up until we have the job's id
        remote.kill_at(0, after_effect=True)
        async with connected(server, HEADERS) as client:
            job = await client.start("research", {"question": "Why?"})
    await death_of(server)
    remote.kill_at(dice.randrange(1, 4), after_effect=True)
    server.start(wait=False)  # this life can be over before anyone sees it listen
    await restart(server)
    remote.research_seconds = 1

    async with connected(server) as client:
        report = await client.result(job.job_id)
        events = [event.to_wire() async for event in client.watch(job.job_id)]

    [study] = remote.studies.values()
    assert report == f"Made-up findings of study {study}."
    assert [seen.method for seen in remote.seen].count("POST") == 2  # the one that was cut short, and its repeat
    assert [event.get("code") for event in events].count("worker_lost") == 2
    assert TOKEN not in str(events)
    assert [file.name for file in tmp_path.iterdir() if TOKEN.encode() in file.read_bytes()] == []


@pytest.mark.slow
async def test_as_it_is_it_snoozes_until_the_report_is_ready_and_explains_a_bad_token(example):
    server = example("research.py", as_it_is=True)
    async with connected(server) as client:
        with pytest.raises(JobError, match="no_token"):
            await client.start("research", {"question": "Why?"})
    async with connected(server, {"X-Research-Token": "expired"}) as client:
        with pytest.raises(JobError, match="token_refused"):
            await client.result((await client.start("research", {"question": "Why?"})).job_id)
    async with connected(server, HEADERS) as client:
        job = await client.start("research", {"question": "Why?"})
        assert (await client.result(job.job_id)).startswith("Made-up findings")
        assert {event.code async for event in client.watch(job.job_id) if event.type == "job.retrying"} == {"snoozed"}


@pytest.mark.slow
async def test_its_draft_streams_and_it_is_steered(example, remote):
    remote.research_seconds = 1000
    async with connected(example("research.py"), HEADERS) as client:
        job_id = (await client.start("research", {"question": "Why?"})).job_id
        await client.steer(job_id, "Only Europe.")
        await until(lambda: remote.notes)
        remote.research_seconds = 4
        report = await client.result(job_id)
        texts = [event.text async for event in client.watch(job_id) if event.type == "job.text"]
    assert report.endswith("As asked: Only Europe.") and "".join(texts) == report
