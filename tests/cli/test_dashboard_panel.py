"""One job, in the dashboard's panel."""

import json
import re
import signal
from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import expect
from pydantic import BaseModel

from mcp_jobs import Job, Snooze
from tests.cli.browsing import ZONE, button, check_looks, link, open_job, row_of, shows
from tests.cli.shop import Commands, ended
from tests.support.app import Confirmation
from tests.support.waiting import snapshot_where

pytestmark = pytest.mark.slow


async def top_of(part):
    return (await part.bounding_box())["y"]


async def test_a_failure_shows_its_exception_first_and_all_its_arguments_near_it(page, server):
    @server.job()
    async def parse(text: str, number: int) -> None:
        raise ValueError("line 7 has no date")

    long, huge = [await ended(server, "parse", text="é" * size, number=1234567890123456789) for size in (900, 200_000)]

    panel = await open_job(page, long)
    await expect(panel.locator(".failure")).to_have_text("internal_errorValueError: line 7 has no date")
    arguments = panel.locator("section", has_text="Arguments")
    await shows(arguments, "é" * 900, "1234567890123456789")
    assert await top_of(arguments) < await top_of(panel.get_by_role("heading", name="Timeline"))
    await check_looks(page, "failed")
    await open_job(page, huge)
    whole = await page.request.get(await link(page, "Open all of it").get_attribute("href"))
    assert whole.headers["content-type"].startswith("text/plain")
    assert json.loads(await whole.text()) == {"text": "é" * 200_000, "number": 1234567890123456789}


async def test_a_traceback_says_that_it_is_an_earlier_attempts(page, server, ledger):
    @server.job(retries=1)
    async def flaky(job: Job) -> str:
        if job.attempt == 1:
            raise ConnectionError("the carrier is down")
        return "shipped"

    job_id = await ended(server, "flaky")

    panel = await open_job(page, job_id)
    await shows(panel.locator("section", has_text="Traceback of an earlier attempt"), "the carrier is down")
    await check_looks(page, "completed")
    assert "Traceback of an earlier attempt" in (await Commands("--ledger", ledger)("show", job_id)).stdout


async def test_a_time_to_run_again_is_local(page, server, ledger):
    @server.job()
    async def nap() -> None:
        raise Snooze(3600, "The build is queued.")

    job_id = (await server.jobs.submit("nap")).job_id
    await snapshot_where(server.jobs, job_id, lambda job: job.message)
    wakes_at = datetime.fromisoformat((await Commands("--ledger", ledger).json("show", job_id))["wakesAt"])

    await shows(row_of(page, job_id), "The build is queued.", f"{wakes_at.astimezone(ZoneInfo(ZONE)):%H:%M:%S}, in ")
    await expect(row_of(page, job_id)).not_to_contain_text("0%")
    panel = await open_job(page, job_id)
    await shows(panel, "runs again at")
    await expect(page.locator("body")).not_to_contain_text(re.compile(r"\dT\d\d:\d\d"))
    shown = (await Commands("--ledger", ledger)("show", job_id)).stdout
    assert f"{wakes_at.astimezone():%H:%M:%S})" in shown and not re.search(r"\dT\d\d:\d\d", shown)


async def test_each_question_shows_its_fields_who_may_answer_and_when_it_lapses(page, server, ledger):
    class Parcel(BaseModel):
        size: Literal["small", "large"]
        note: str = ""

    @server.job()
    async def ship(job: Job) -> None:
        questions = {"parcel": ("Which parcel?", Parcel), "sure": ("Ship it?", Confirmation)}
        await job.ask_all(questions | {"pay": ("Pay now?", Confirmation)}, timeout=timedelta(hours=5.2))

    job_id, by_app = await ended(server, "ship"), await ended(server, "confirm", by="app")

    await shows(row_of(page, job_id), "Asks 3 questions")
    questions = (await open_job(page, job_id)).locator(".questions > li")
    await expect(questions).to_contain_text(["Which parcel?", "Ship it?", "Pay now?"])
    await shows(questions.first, "Size", "smalllarge", "Note (optional)", "The caller or the app may", "in 5.2 h")
    await check_looks(page, "questions")
    await shows(await open_job(page, by_app), "Only the app may answer.")
    shown = (await Commands("--ledger", ledger)("show", job_id)).stdout
    facts = 'size (string, required) Choose one of "small", "large".', "note (string)", "The caller or the app may"
    assert all(fact in shown for fact in (*facts, "It lapses at", "pay: Pay now?"))


async def test_on_a_phone_a_count_brings_its_list_into_view_and_the_panel_can_always_be_closed(page, server):
    job_id = await ended(server, "many_steps", count=30)
    await page.set_viewport_size({"width": 320, "height": 600})

    await link(page, "completed 1").click()
    await expect(row_of(page, job_id)).to_be_in_viewport()
    panel = await open_job(page, job_id)
    await panel.get_by_role("heading", name="Timeline").scroll_into_view_if_needed()
    assert await panel.evaluate("dialog => dialog.scrollTop") > 1000
    await expect(button(page, "Close")).to_be_in_viewport(ratio=1)


async def test_the_panel_stays_through_a_drag_a_double_click_and_a_lost_connection(page, server, gate):
    job_id = await ended(server, "order", gate=str(gate))
    panel = page.locator("dialog")

    await row_of(page, job_id).get_by_role("link").dblclick(delay=50)
    await shows(panel, "the carrier is down")
    box = await panel.locator("pre").first.bounding_box()
    await page.mouse.move(box["x"] + 200, box["y"] + box["height"] - 20)
    await page.mouse.down()
    await page.mouse.move(100, box["y"] + 20, steps=3)
    await page.mouse.up()
    assert await panel.evaluate("dialog => dialog.open")
    await page.mouse.click(100, 300)
    await expect(panel).to_be_hidden()

    await open_job(page, job_id)
    page.dashboard.send_signal(signal.SIGINT)
    await shows(panel, "out of date", "the carrier is down")
    await expect(button(page, "Retry")).to_be_visible()
    await check_looks(page, "offline")
