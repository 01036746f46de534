"""Makes the pictures in docs/images from real runs in Chromium: `python -m scripts.screenshots`."""

import tempfile
from pathlib import Path

import anyio

from mcp_jobs.giftgenius.sample import sample_employees
from scripts.busy_ledger import busy_ledger
from tests.cli.browsing import dashboard, open_page, shows
from tests.server.widget.harness import PUPPET, Server, chromium, open_chat
from tests.support.needs import ROOT

IMAGES = ROOT / "docs" / "images"


async def photograph(browser, arguments, name, until_shown, tool, **tool_arguments):
    with tempfile.TemporaryDirectory() as folder:
        async with Server(Path(folder), *arguments) as server, open_chat(browser, server, scale=2) as chat:
            await chat.start(tool, **tool_arguments)
            await chat.shows(until_shown)
            await chat.resize(720)
            await chat.page.add_style_tag(content="iframe { outline: 1px solid #d5d8de; outline-offset: -1px }")
            await chat.page.locator("iframe").screenshot(path=IMAGES / name)


async def photograph_dashboard(browser):
    with tempfile.TemporaryDirectory(prefix="reports-") as folder:
        ledger = f"{folder}/jobs.db"
        async with busy_ledger(ledger), dashboard(ledger, Path(folder)) as (_, url), open_page(browser, url) as page:
            await shows(page.locator("#side"), "5 of 8 slots in use", "Schedules")
            await page.set_viewport_size({"width": 1440, "height": 1300})
            await page.screenshot(path=IMAGES / "dashboard.png")


async def main():
    report = [
        ["progress", 10, "Loading orders"],
        ["progress", 30, "Checking invoices"],
        ["partial", "North", {"orders": 1204, "late": 31}],
        ["partial", "South", {"orders": 860, "late": 4}],
        ["partial", "East", {"orders": 977, "late": 12}],
        ["progress", 64, "Summing regions", {"message": "3 of 5", "eta": 25}],
        ["gate", "a file that never appears"],
    ]
    puppet = [*PUPPET, "{port}", 600]
    gifts = ["-m", "mcp_jobs.giftgenius", "--port", "{port}"]
    async with chromium() as browser:
        await photograph(browser, puppet, "widget.png", "64%", "play", script=report)
        tool = "start_bulk_gift_analysis"
        await photograph(browser, gifts, "giftgenius.png", "Total cost", tool, csv=sample_employees(2000))
        await photograph_dashboard(browser)


if __name__ == "__main__":
    anyio.run(main)
