"""A command's output, in the dashboard's panel."""

import pytest

from mcp_jobs import Job
from tests.cli.browsing import open_job
from tests.cli.shop import ended
from tests.cli.test_dashboard_outputs import saved, server  # noqa: F401
from tests.commands.app import python

OUTPUT = "\x1b[32mok\x1b[0m    <b>main.c</b>\nlinking 10%\rlinking 90%\n"


@pytest.mark.slow
@pytest.mark.parametrize("ledger", ["sqlite"], indirect=True)
async def test_a_commands_output_is_shown_as_in_a_terminal_and_its_log_is_offered(page, server):  # noqa: F811
    @server.job()
    async def make(job: Job) -> None:
        await job.run("build", python(f"print({OUTPUT!r}, end='')"))

    await open_job(page, await ended(server, "make"))
    terminal = page.locator("dialog .partials pre")
    assert await terminal.inner_text() == "ok    <b>main.c</b>\nlinking 90%"
    assert "monospace" in await terminal.evaluate("(text) => getComputedStyle(text).fontFamily")
    assert await saved(page, "build.log") == OUTPUT
