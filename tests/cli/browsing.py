"""`mcp-jobs dashboard` as a process, and its page in Chromium."""

import os
import re
from contextlib import asynccontextmanager

from playwright.async_api import expect

from tests.server.widget.harness import looks
from tests.support import needs
from tests.support.accessibility import assert_accessible
from tests.support.forking import start_python
from tests.support.processes import environment
from tests.support.waiting import until

ZONE = "Asia/Kolkata"  # half an hour off, so that no time in UTC can pass for a local one


@asynccontextmanager
async def dashboard(ledger, folder):
    """The command's process, and the address that it printed."""
    log = folder / "dashboard.log"
    log.unlink(missing_ok=True)
    process = start_python(["-m", "mcp_jobs.cli", "dashboard"], env=environment(ledger, {}), cwd=needs.ROOT, log=log)
    try:
        yield process, (await until(lambda: log.exists() and re.search(r"(http\S+)\n", log.read_text())))[1]
    finally:
        process.kill()
        process.wait()


@asynccontextmanager
async def open_page(browser, url, **screen):
    screen = {"viewport": {"width": 1440, "height": 1000}, "timezone_id": ZONE, "locale": "en-GB"} | screen
    async with await browser.new_context(**screen) as context:
        page, errors = await context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        await page.goto(url)
        yield page
        assert errors == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def row_of(page, job_id):
    return page.locator(f"#jobs tr[data-key={job_id}]")


async def lists(page, *job_ids):
    await expect(page.locator("#jobs tbody code")).to_have_text(list(job_ids))


async def shows(part, *texts):
    for text in texts:
        await expect(part).to_contain_text(text)


async def open_job(page, job_id):
    await page.keyboard.press("Escape")
    await row_of(page, job_id).get_by_role("link").click()
    await expect(page.locator("dialog")).to_contain_text(job_id)
    return page.locator("dialog")


async def check_looks(page, name):
    """Narrow and dark, then wide and light: nothing overflows, and axe-core finds nothing serious.

    With WIDGET_SCREENSHOTS set to a folder, it tries each theme at each width, and saves what it saw.
    """
    is_panel = await page.locator("dialog").is_visible()
    for scheme, width in looks(wide=1440):
        await page.emulate_media(color_scheme=scheme)
        await page.set_viewport_size({"width": width, "height": 1000})
        assert await page.locator("dialog" if is_panel else "html").evaluate("e => e.scrollWidth <= e.clientWidth")
        await assert_accessible(page)
        if folder := os.environ.get("WIDGET_SCREENSHOTS"):
            await page.screenshot(path=f"{folder}/dashboard-{name}-{scheme}-{width}.png", full_page=not is_panel)
