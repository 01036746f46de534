"""A wrapped server's job, as the dashboard shows it."""

import re
import time

import pytest
from playwright.async_api import expect

from tests.cli.browsing import button, dashboard, open_job, open_page, shows
from tests.server.widget.harness import chromium

pytestmark = pytest.mark.slow

WAIT = 1.5


async def test_a_wrapped_job_has_its_true_duration_and_the_servers_error(hosts, puppet, ledger, gate, tmp_path):
    host = await hosts("legacy", puppet(), "--wait", WAIT, ledger=ledger)
    refusal = {"content": [{"type": "text", "text": "The disk is full."}], "isError": True}
    began = time.time()
    job_id = (await host.call("act", script=[["gate", gate], ["return", refusal]]))["structuredContent"]["jobId"]
    gate.touch()
    await host.end_of(job_id)
    took = time.time() - began

    async with chromium() as browser, dashboard(ledger, tmp_path) as (_, url), open_page(browser, url) as page:
        panel = await open_job(page, job_id)
        await shows(panel.locator(".failure"), "The disk is full.")
        assert WAIT <= float(re.search(r"after ([\d.]+) s", await panel.inner_text())[1]) <= took + 0.5
        await expect(panel).not_to_contain_text(re.compile("Traceback|mcp_jobs"))
        await shows(panel.locator(".actions"), "Its caller must start it again.")
        await button(page, "Close").click()
        await shows(page.locator(".tools"), "act")
        await expect(page.locator("button[data-action=pause], #jobs input")).to_have_count(0)
