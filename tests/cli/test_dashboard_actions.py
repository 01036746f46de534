"""Retrying, redoing, answering and pausing in the dashboard, for one job and for many."""

import asyncio
from typing import Literal

import pytest
from playwright.async_api import expect
from pydantic import BaseModel, Field

from mcp_jobs import Job
from tests.cli.browsing import button, check_looks, open_job, row_of, shows
from tests.cli.shop import Commands, ended, release
from tests.support.app import add, lines, note

pytestmark = pytest.mark.slow


async def test_a_parent_whose_cleanup_has_run_gets_the_two_choices(page, server, gate):
    @server.job(cleanup=release)
    async def batch(job: Job) -> int:
        await job.map("sums", add, [{"a": 1, "b": 2}])
        return 1 // gate.exists()

    panel = await open_job(page, await ended(server, "batch"))

    await expect(panel.locator(".actions button")).to_have_text(["Retry from the start", "Retry, keeping the steps"])
    await button(page, "Retry from the start").click()
    await shows(panel, "A new job runs from the start.", "Done again: map:sums", "Kept: nothing.")
    await button(page, "Back").click()
    gate.touch()
    await button(page, "Retry, keeping the steps").click()
    await shows(panel, "completed", "map:sums (kept)")


async def test_a_redo_shows_what_it_repeats_and_repeats_only_that(page, server, tmp_path):
    effects, rates = tmp_path / "effects", iter([0, 5])

    @server.job()
    async def invoice(job: Job) -> int:
        await job.step("charge", note, str(effects), "charge")
        rate = await job.step("tax", lambda: next(rates))
        await job.step("letter", note, str(effects), "letter")
        return 100 // rate

    panel = await open_job(page, await ended(server, "invoice"))

    await button(page, "Redo from here: tax").click()
    await shows(panel, "Done again: tax, letter", "Kept: charge.")
    await expect(button(page, "Back")).to_be_focused()
    await check_looks(page, "redo")
    assert len(await server.jobs.list()) == 1
    await button(page, "Yes, retry it").click()
    await shows(panel.locator("header"), "completed")
    assert lines(effects) == ["charge", "letter", "letter"]
    await expect(panel.locator("button")).to_have_text(["✕"])


async def test_a_bad_answer_is_on_screen_and_is_asked_for_again_in_a_form(page, server):
    class Split(BaseModel):
        people: int = Field(ge=0)
        coin: Literal["EUR", "USD"] = "EUR"

    @server.job()
    async def split(job: Job, by: str = "user") -> str:
        answer = await job.ask("share", "Among how many?", Split, by=by)
        return f"{90 // answer.people} {answer.coin}"

    panel, people = await open_job(page, await ended(server, "split")), page.get_by_label("People")

    await people.fill("-1")
    await people.press("Enter")
    await expect(people).to_have_attribute("aria-invalid", "true")
    await check_looks(page, "form")
    await people.fill("0")
    for _ in range(2):  # the page redraws meanwhile
        await page.wait_for_event("response", lambda response: "/api/jobs/job_" in response.url)
    await expect(people).to_be_focused()
    await button(page, "Answer").click()
    await shows(panel, "ZeroDivisionError", "Retry keeps the finished steps and the answers.")
    await expect(panel.locator(".answers pre")).to_have_text('share: {"people":0,"coin":"EUR"}')
    await button(page, "Ask again: ask:share").click()
    await shows(panel, "Done again: ask:share")
    await button(page, "Yes, retry it").click()
    await people.fill("3")
    await page.get_by_label("Coin").select_option("USD")
    await button(page, "Answer").click()
    await shows(panel, "completed", "30 USD")

    await open_job(page, await ended(server, "split", by="app"))
    await button(page, "Decline").click()
    await shows(panel.locator(".failure"), "declined")


async def test_many_are_retried_or_canceled_after_a_look_at_what_would_happen(page, server, ledger, gate):
    cli, bar = Commands("--ledger", ledger), page.locator("#many")
    other = await ended(server, "refuse")
    failed = await asyncio.gather(*(ended(server, "order", gate=str(gate), effects="") for _ in range(30)))
    in_doubt = await ended(server, "order_undone", gate=str(gate))
    asking = [await ended(server, "confirm") for _ in range(3)]
    await server.jobs.retry(failed[0])

    for job_id in asking[:2]:
        await page.get_by_label(f"Select {job_id}").check()
    await expect(bar.locator("button")).to_contain_text(["Cancel…", "Select this page"])
    await expect(button(page, "Retry…")).to_have_count(0)
    await button(page, "Cancel…").click()
    await shows(bar, "2 jobs would be canceled: 2 of confirm.")
    assert await cli.ids("--status", "canceled") == []
    await button(page, "Cancel 2 jobs").click()
    await shows(bar, "2 jobs canceled")
    assert await cli.ids("--status", "waiting") == asking[2:]
    await button(page, "Done").click()

    gate.touch()
    await page.get_by_label("Tool", exact=True).fill("order")
    await expect(row_of(page, asking[0])).to_have_count(0)
    await page.get_by_label(f"Select {in_doubt}").check()
    await button(page, "Select all that match").click()
    await button(page, "Retry…").click()
    await shows(bar, "30 jobs would be retried: 30 of order.", "1 had been retried already.", "1 left out.", in_doubt)
    await check_looks(page, "many")
    gate.unlink()
    later = await ended(server, "order", gate=str(gate))
    await button(page, "Retry 30 jobs").click()
    await shows(bar, "30 jobs retried")
    listed = {job["jobId"]: job for job in await cli.json("list", "--limit", "99")}
    assert all("retriedAs" in listed[job_id] for job_id in failed)
    assert not any("retriedAs" in listed[job_id] for job_id in (other, in_doubt, later))


async def test_a_tool_is_paused_and_resumed(page, server):
    await ended(server, "add", a=1, b=2)

    await button(page, "Pause add").click()
    await shows(page.locator("#trouble"), "add is paused")
    job = await server.jobs.submit("add", {"a": 3, "b": 4})
    await shows(row_of(page, job.job_id), "pending", "Its tool is paused")
    await check_looks(page, "paused")
    await button(page, "Resume add").click()
    assert await server.jobs.result(job.job_id) == 7
    await expect(page.locator("#trouble")).to_be_empty()
