"""A job in line is told apart from the job that holds it up."""

from mcp import Client

from tests.support.app import gated, new_server
from tests.support.clients import data
from tests.support.waiting import snapshot_where, until


async def test_a_job_behind_a_stuck_holder_names_that_job(ledger, cli, tmp_path, gate, monkeypatch):
    def server_in(folder):
        (tmp_path / folder).mkdir()
        monkeypatch.chdir(tmp_path / folder)
        server = new_server(ledger=ledger, grace=0)
        server.job(exclusive="one", wait=0)(gated)
        return server

    async def has_a_holdup():
        return (await cli.json("show", second)).get("holdup") == "other_folder"

    async with Client(server := server_in("there")) as client:
        holder = (await data(client, "gated", {"gate": str(gate)}))["jobId"]
        await snapshot_where(server.jobs, holder, lambda job: job.percentage == 50)
    async with Client(server_in("here")) as client:
        second = (await data(client, "gated", {"gate": str(gate)}))["jobId"]
        await until(has_a_holdup)
        shown = {job_id: " ".join((await cli("show", job_id)).stdout.split()) for job_id in (holder, second)}
    assert f"The key's holder, {holder}, is held up: no worker runs in its folder" in shown[second]
    assert "No worker runs in its folder" in shown[holder]
