"""What a person and a model are told when they look for a wrapped server's jobs."""

import json

from tests.cli.shop import Commands
from tests.support.waiting import until


async def test_a_silent_job_is_shown_as_it_is_and_its_cancel_promises_no_more_than_it_does(hosts, puppet, ledger, gate):
    host, cli = await hosts("legacy", puppet(), "--wait", 0.05, ledger=ledger), Commands("--ledger", ledger)
    replies = [await host.call("act", script=[["gate", gate]], table="orders") for _ in range(2)]
    first, second = (reply["structuredContent"]["jobId"] for reply in replies)
    said = replies[1]["content"][0]["text"]
    assert first != second and "This call started a second job." in said and first in said

    shown = (await cli("show", first)).stdout
    assert 'table="orders"' in shown and "masked" not in shown
    assert "No progress reported" in shown and "0%" not in shown and "Last report" not in shown

    assert "only asked to stop" in (await cli("cancel", first)).stderr
    assert "only asked to stop" not in (await cli("cancel", "--tool", "act")).stderr
    assert "only asked to stop" in (await cli("cancel", "--tool", "act", "--yes")).stderr
    assert "Canceled from the command line" in (await cli("show", first)).stdout


async def test_show_names_the_log_of_a_failure_and_watch_ends_with_the_result(hosts, puppet, gate, tmp_path):
    host, cli = await hosts("legacy", puppet(), "--detach"), Commands("--ledger", str(tmp_path / "ledger.db"))
    refusal = {"content": [{"type": "text", "text": "The disk is full."}], "isError": True}
    failing = await host.start("act", ["gate", gate], ["stderr", "its traceback"], ["return", refusal])
    working = await host.start("act", ["gate", gate], ["fill", 5])
    await host.leave()
    gate.touch()
    assert "xxxxx" in (await cli("watch", working)).stderr
    await cli("watch", failing, exits=1)
    shown, log = (await cli("show", failing)).stdout, tmp_path / "ledger.db.log"
    assert shown.partition("Timeline")[2].count("The disk is full.") == 2 and shown.split()[-1] == str(log)
    await until(lambda: log.exists() and "its traceback" in log.read_text())


async def test_the_model_learns_of_jobs_that_another_api_key_hides(hosts, puppet, gate):
    before = await hosts("legacy", puppet(), MCP_JOBS_URL="", API_KEY="old")
    job_id = await before.start("act", ["gate", gate])
    assert "note" not in (await before.call("job_list"))["structuredContent"]
    after = await hosts("legacy", puppet(), MCP_JOBS_URL="", API_KEY="new")
    reply = await after.call("job_list")
    assert reply["structuredContent"]["jobs"] == [] and job_id not in json.dumps(reply)
    assert "(API_KEY)" in reply["structuredContent"]["note"] and "There are no jobs." not in json.dumps(reply)


async def test_a_servers_name_in_place_of_its_command_points_to_install(hosts):
    host = await hosts("legacy", ["no-such-program"])
    assert "mcp-jobs install no-such-program" in host.greeting["error"]["message"]
