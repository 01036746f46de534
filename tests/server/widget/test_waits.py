"""What the built-in widget shows of a job that waits."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import expect

from tests.server.widget.harness import PUPPET, Server, open_chat


@pytest.fixture(scope="module")
async def server(tmp_path_factory):
    async with Server(tmp_path_factory.mktemp("puppet"), *PUPPET, "{port}", 600) as server:
        yield server


@pytest.mark.slow
async def test_a_parents_children_are_a_count(chat, gate):
    children = [[["return", 1]]] * 2 + [[["gate", str(gate)], ["return", 2]]]
    await chat.start("play", script=[["progress", 10, "Reviewing files"], ["map", children]])

    await chat.shows("Reviewing files 2 of 3 done", "70%")
    await chat.check_looks("children")
    gate.touch()
    await chat.shows("Completed", "1, 1, 2")


@pytest.mark.slow
async def test_a_sleeper_says_when_it_wakes_in_the_devices_zone(browser, server):
    until = datetime.now(UTC) + timedelta(days=3, hours=2, minutes=30)
    async with open_chat(browser, server, timezone_id="Asia/Kolkata", locale="en-GB") as chat:
        await chat.start("play", script=[["progress", 40, "Trial period"], ["sleep", until.isoformat()]])

        local = until.astimezone(ZoneInfo("Asia/Kolkata"))
        await chat.shows("Paused · goes on", f"{local.day} {local:%b}", f"at {local:%H:%M}", "in 3 d 2 h")
        await expect(chat.view.locator("body")).not_to_contain_text(re.compile(r"\dT\d\d:\d\d"))
        await chat.check_looks("sleeping")
        await chat.button("Cancel").click()
        await chat.shows("Canceled")
        await expect(chat.view.locator("body")).not_to_contain_text("goes on")


@pytest.mark.slow
async def test_a_job_that_waits_for_a_message_says_so(chat):
    await chat.start("play", script=[["receive", "build"]])

    await chat.shows("Waiting ·", "'build'")
    await chat.check_looks("receiving")


@pytest.mark.slow
async def test_the_count_goes_on_while_a_child_asks(chat, gate):
    others = [["gate", str(gate)], ["return", 1]]
    await chat.start("play", script=[["map", [[["return", 1]], [["ask", "May I?"]], others, others, others]]])

    await chat.shows("May I?", "1 of 5 done", "20%")
    await chat.view.get_by_label("Address").fill("1 Main")
    gate.touch()
    await expect(chat.view.locator(".meter")).to_contain_text("4 of 5 done80%", timeout=15_000)  # within one long poll
    await expect(chat.view.get_by_label("Address")).to_have_value("1 Main")
    await chat.check_looks("child-asks")


@pytest.mark.slow
async def test_a_parent_whose_children_all_sleep_says_when_the_first_wakes(chat, gate):
    first, later = (datetime.now(UTC) + timedelta(days=days, minutes=30) for days in (1, 2))
    children = [[["sleep", later.isoformat()]], [["gate", str(gate)], ["sleep", first.isoformat()]]]
    await chat.start("play", script=[["map", children]])

    await chat.shows("Running", "0 of 2 done")
    gate.touch()
    await chat.shows("Paused · goes on", "in 1 d", "0 of 2 done")
    await chat.check_looks("children-asleep")
    told = (await chat.server.call("job_wait", {"jobId": chat.job_id, "seconds": 0}))["structuredContent"]
    assert f"It goes on at {first:%Y-%m-%dT%H:%M}" in told["note"] and "next" not in told


@pytest.mark.slow
async def test_a_map_that_moves_no_percentage_fills_the_bar_by_its_count(chat, gate):
    await chat.start("play", script=[["map", [[["return", 1]], [["gate", str(gate)]]], {}]])
    await chat.shows("1 of 2 done")
    await expect(chat.bar).to_have_attribute("aria-valuenow", "50")
    await expect(chat.view.locator("main")).not_to_contain_text("%")
    gate.touch()
