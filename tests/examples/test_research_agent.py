import pytest

from mcp_jobs import JobServer
from tests.examples.remote import connected

APPROVAL = "research/tool:publish:1/approval"


@pytest.mark.slow
async def test_killed_while_it_searches_it_goes_on_is_steered_and_publishes_once_allowed(example, ledger):
    server = example("research_agent.py", as_it_is=True)
    async with connected(server) as client:
        job_id = (await client.start("research", {"question": "Why?"})).job_id
        async for event in client.watch(job_id):
            if event.type == "job.progress":
                break
    server.kill()
    server.start()
    async with connected(server) as client:
        async for event in client.watch(job_id):
            if event.type == "job.input_required":
                break
        assert (await client.get(job_id)).questions[APPROVAL].by == "user"
        await client.steer(job_id, "Be brief.")
        async with JobServer("research-agent", ledger=ledger, concurrency=0).jobs as jobs:
            await jobs.answer(job_id, {APPROVAL: {"approved": True}})
        report = await client.result(job_id)
        text = (await client.partials(job_id))["research"]
    assert report.startswith("Published: Made-up findings in the papers") and report.endswith("As asked: Be brief.")
    assert text == f"I will search the papers and the news.\n\nBoth agree, so I will publish a report.\n\n{report}"
