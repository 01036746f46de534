"""Finding a job in the dashboard's list."""

import asyncio
import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import expect

from mcp_jobs.ledger.operator.operator import Operator
from tests.cli.browsing import ZONE, button, check_looks, link, lists, open_job, row_of, shows
from tests.cli.shop import Commands, ended, shop

pytestmark = pytest.mark.slow

DANA = "https://login.example.com/#dana.white"


async def sums(server, count, start=0):
    """Their ids, newest first."""
    jobs = [await server.jobs.submit("add", {"a": start + n, "b": 0}) for n in range(count)]
    await asyncio.gather(*(server.jobs.wait(job.job_id) for job in jobs))
    return [job.job_id for job in reversed(jobs)]


async def test_a_colleagues_job_is_found_by_part_of_a_name(page, server, ledger, gate):
    alice, bob, dana, zoe, nobody = [
        await ended(server, "refuse", owner=owner) for owner in ("alice", "Bob Smith", DANA, "Zoë 100%", None)
    ]
    once, twice = [await ended(server, tool, gate=str(gate)) for tool in ("order", "order_twice")]
    owner, tool = page.get_by_label("Owner", exact=True), page.get_by_label("Tool", exact=True)

    for text, found in {
        "Alice": [alice],
        "Bob": [bob],
        "dana.white": [dana],
        "(anonymous)": [nobody],
        "White Dana": [dana],
        "ZOE": [zoe],
        DANA: [dana],
        "example": [],
        '"dana.white"': [dana],
        '"dana"': [],
        f'"{DANA}"': [dana],
        '"(anonymous)"': [nobody],
        "“Bob Smith”": [bob],
    }.items():
        await owner.fill(text)
        await lists(page, *found)
    await owner.clear()
    for text, found in {"ORD": [twice, once], '"order"': [once], "order tw": [twice], "%": []}.items():
        await tool.fill(text)
        await lists(page, *found)
    await link(page, "Clear filters").click()
    name = row_of(page, dana).locator(".owner div")
    await expect(name).to_have_text("dana.white")
    assert await name.evaluate("name => name.scrollWidth <= name.clientWidth")
    await check_looks(page, "owners")

    await owner.press_sequentially("alice")
    await link(page, "failed 7").click()
    await expect(page).to_have_url(re.compile("#owner=alice&status=failed$"))
    await page.reload()
    await expect(owner).to_have_value("alice")
    await lists(page, alice)
    await link(page, "List all failed jobs").click()
    await expect(page.locator("#jobs tbody tr")).to_have_count(7)

    cli = Commands("--ledger", ledger)
    missed = await cli("list", "--owner", "Dana")
    assert missed.stdout == "" and DANA in missed.stderr
    assert re.search(rf"{dana} +refuse +failed +dana\.white ", (await cli("list")).stdout)


async def test_a_job_is_found_by_its_local_time(page, server, ledger):
    two = (datetime.now(ZoneInfo(ZONE)) - timedelta(days=1)).replace(hour=14, minute=0, second=30)
    today, long, at_two, earlier = await sums(server, 4)
    async with Operator.open(ledger, None) as operator:
        for job_id, start, end in ((long, -120, 30), (at_two, 0, 0), (earlier, -60, -59)):
            created, finished = (two + timedelta(minutes=minutes) for minutes in (start, end))
            snapshot = (await operator.find(job_id)).snapshot["createdAt"], created.astimezone(UTC).isoformat()
            sql = "UPDATE jobs SET created_at = $2, ended_at = $3, snapshot = replace(snapshot, $4, $5) WHERE id = $1"
            values = job_id, created.timestamp(), finished.timestamp(), *snapshot
            await operator.transact(lambda tx, sql=sql, values=values: tx.execute(sql, *values))

    await shows(row_of(page, at_two).locator("time"), "14:00:30")
    await page.get_by_label("To", exact=True).fill(f"{two:%Y-%m-%d}T14:00")
    await lists(page, long, at_two, earlier)
    await page.get_by_label("From").fill(f"{two:%Y-%m-%d}T13:55")
    await lists(page, long, at_two)
    await page.get_by_label("From").fill(f"{two:%Y-%m-%d}T15:00")
    await shows(page.locator("#list"), "“To” is before “From”")
    await link(page, "Clear filters").click()
    await lists(page, today, long, at_two, earlier)
    await page.get_by_label("From").press_sequentially("28")
    await page.get_by_label("Owner", exact=True).click()
    await shows(page.locator("#list"), "Give both a day and a time.")


async def test_a_pasted_id_opens_its_job_whatever_surrounds_it(page, server):
    job_id = await ended(server, "refuse")
    field, panel = page.get_by_label("Open a job by id"), page.locator("dialog")

    for text in (f"`{job_id}`", f"{job_id}.", f"jobId: {job_id}", f"job://{job_id}/result", f'"job_id": "{job_id}"'):
        await field.fill(text)
        await field.press("Enter")
        await shows(panel, "Nothing is in stock.")
        await button(page, "Close").click()
    await field.fill(".")
    await field.press("Enter")
    await shows(page.locator("#list"), "That holds no job id.")
    await field.fill(job_id[:-1])
    await field.press("Enter")
    await shows(panel, f"There is no job '{job_id[:-1]}'")
    await expect(field).to_have_value(job_id[:-1])
    await page.evaluate("location.hash = 'job=.'")
    await shows(panel, "That holds no job id.")


@pytest.mark.parametrize("aim", ["hover", "focus"])
async def test_rows_keep_their_places_while_one_is_aimed_at(page, server, gate, aim):
    aimed = (await server.jobs.submit("gated", {"gate": str(gate)})).job_id
    [other] = await sums(server, 1)
    await lists(page, other, aimed)
    await getattr(row_of(page, aimed).get_by_role("link"), aim)()
    place = await row_of(page, aimed).bounding_box()

    newer = await sums(server, 26, start=1)
    gate.touch()
    await shows(page.locator("#held"), "25 more jobs")
    await shows(row_of(page, aimed), "completed")
    assert await row_of(page, aimed).bounding_box() == place
    if aim == "hover":
        await page.mouse.down()
        await page.mouse.up()
    else:
        await page.keyboard.press("Enter")
    await shows(page.locator("dialog"), aimed)
    await page.keyboard.press("Escape")
    await lists(page, *newer[:25])


async def test_paging_goes_both_ways_and_keeps_its_place(page, server):
    jobs = await sums(server, 80)
    await lists(page, *jobs[:25])

    for start in (25, 50):
        await link(page, "Older").click()
        await lists(page, *jobs[start : start + 25])
        await expect(row_of(page, jobs[start])).to_be_in_viewport()
    await row_of(page, jobs[70]).scroll_into_view_if_needed()
    top = await page.evaluate("scrollY")
    await page.reload()
    await page.wait_for_function("top => scrollY === top", arg=top)
    await open_job(page, jobs[70])
    await page.keyboard.press("Escape")
    assert await page.evaluate("scrollY") == top
    await page.get_by_label("Open a job by id").fill(jobs[0])
    await button(page, "Open").click()
    await button(page, "Close").click()
    await lists(page, *jobs[50:75])
    for start in (25, 0):
        await link(page, "Newer").click()
        await lists(page, *jobs[start : start + 25])
    await expect(link(page, "Newer")).to_have_count(0)
    await page.go_back()
    await lists(page, *jobs[25:50])


async def test_on_a_shared_ledger_a_tool_leads_to_its_own_servers_jobs(page, server, ledger, gate):
    billing = shop(ledger, name="billing")
    async with billing.jobs:
        ours = await ended(server, "order", gate=str(gate))
        theirs, twice = [await ended(billing, tool, gate=str(gate)) for tool in ("order", "order_twice")]
        await lists(page, twice, theirs, ours)
        await expect(page.locator("#jobs td.server")).to_have_text(["billing", "billing", "test"])
        await check_looks(page, "shared")
        await link(page, "billing/order").click()
        await lists(page, theirs)
        await page.get_by_label("Server").select_option("test")
        await lists(page, ours)


async def test_a_span_that_was_typed_into_the_address_gives_the_nearest(page):
    for typed, nearest in {"2h": "1h", "3d": "7d", "5min": "10m", "12H": "24h", "soon": "1h", "1w": "7d"}.items():
        await page.evaluate("span => { location.hash = `span=${span}` }", typed)
        await expect(page.locator("#plots [aria-current]")).to_have_text(nearest)
    await shows(page.locator("#pulse"), "Live")
