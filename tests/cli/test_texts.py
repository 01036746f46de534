from mcp_jobs import Job
from tests.cli.shop import Commands
from tests.support.app import new_server


async def test_show_gives_the_end_of_a_text_as_text_and_its_json_the_whole(ledger):
    server, cli = new_server(ledger=ledger), Commands("--ledger", ledger)
    story = "Once upon a time\n" + "and then\n" * 200 + "\x1b[31m[bold]The end."

    @server.job()
    async def tell(job: Job) -> None:
        job.write("[b]story", story)

    async with server.jobs as jobs:
        job_id = (await jobs.wait((await jobs.submit("tell")).job_id)).job_id
    shown = (await cli("show", job_id)).stdout.partition("Text: [b]story")[2]
    assert "[bold]The end." in shown and "Once upon" not in shown and "\x1b[31m" not in shown
    assert (await cli.json("show", job_id))["texts"] == {"[b]story": story}


async def test_show_gives_one_row_to_the_fragments_of_a_text(ledger):
    server, cli = new_server(ledger=ledger), Commands("--ledger", ledger)

    @server.job()
    async def tell(job: Job) -> None:
        for word in ("Once ", "upon ", "a time"):
            job.write("story", word)
            await anext(e async for e in server.jobs.events(job.id) if e.type == "job.text" and e.text == word)

    async with server.jobs as jobs:
        job_id = (await jobs.wait((await jobs.submit("tell")).job_id)).job_id
    shown = (await cli("show", job_id)).stdout
    [row] = [line for line in shown.splitlines() if "job.text" in line]
    assert row.endswith('story from 0: "Once upon a time"') and "--json has all" not in shown
