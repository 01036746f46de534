"""One server at a time: a relaunch takes over the background process of a host that has gone."""

import asyncio

import pytest

from tests.support.app import lines
from tests.support.processes import is_running
from tests.support.waiting import until
from tests.wrap.host import text_of
from tests.wrap.test_jobs import has_stopped, noted

pytestmark = pytest.mark.slow


async def server_of(host):
    return text_of(await host.call("act", script=[["pid"]]))[0]


@pytest.mark.parametrize(("era", "servers_era"), [("modern", "legacy"), ("modern", "modern")])
async def test_only_a_like_launch_takes_over_and_only_once_its_host_has_gone(
    hosts, puppet, notes, gate, tmp_path, era, servers_era
):
    def launch(**options):
        return hosts(era, puppet(servers_era), "--detach", **options)

    first = await launch()
    job_id, server = await first.start("act", ["gate", gate], ["progress", 4], ["fill", 1]), await server_of(first)
    assert await server_of(await launch()) != server
    await first.leave("kills the group")
    for unlike in ({"ACCOUNT": "globex"}, {"name": "another"}, {"capabilities": {}}):
        assert await server_of(await launch(**unlike)) != server
    handshakes = lines(notes).count("handshake")

    for _ in range(2):
        later = await launch(TERM_SESSION_ID="another window")
        assert later.greeting == first.greeting and await server_of(later) == server
        await later.call("act", script=[["stderr", "for the new host"]])
        await later.leave()
    assert lines(notes).count("handshake") == handshakes
    assert "for the new host" in (tmp_path / "log").read_text()

    last = await launch()
    calling = asyncio.create_task(last.call("act", {"progressToken": "p"}, script=[["gate", gate], ["progress", 9]]))
    await server_of(last)
    gate.touch()
    assert text_of(await calling) == [] and text_of(await last.end_of(job_id)) == ["x"]
    assert last.params_of("notifications/progress") == [{"progressToken": "p", "progress": 9, "total": 10}]
    await last.leave()
    assert not is_running(server) and not [*(tmp_path / "data" / "mcp-jobs" / "background").iterdir()]


async def test_a_held_call_outlives_its_host_and_the_next_launch_repeats_it_for_free(hosts, puppet, notes, gate):
    first, script = await hosts("legacy", puppet(), "--detach", name="codex-mcp-client"), [["gate", gate], ["fill", 1]]
    calling = asyncio.create_task(first.call("act", script=script))

    async def is_a_job():
        return (await first.call("job_list"))["structuredContent"]["jobs"]

    await until(is_a_job)
    await first.leave("quits as Claude Code")
    assert "error" in await calling
    second = await hosts("legacy", puppet(), "--detach", name="codex-mcp-client")
    calling = asyncio.create_task(second.call("act", script=script))
    await second.tools()
    gate.touch()
    assert text_of(await calling) == ["x"] and len(noted(notes, "call")) == 1


async def test_a_job_survives_a_host_that_kills_its_descendants(hosts, puppet, notes, gate):
    first = await hosts("legacy", puppet(), "--detach")
    job_id = await first.start("act", ["gate", gate])
    await first.leave("kills its descendants")
    gate.touch()
    await has_stopped(notes)
    assert (await (await hosts("legacy", puppet())).end_of(job_id))["status"] == "completed"
