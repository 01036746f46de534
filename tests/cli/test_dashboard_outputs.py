"""What a job has made, in the dashboard's panel."""

import base64
import json
import re
import sys
from pathlib import Path

import pytest
from mcp.types import CallToolResult, EmbeddedResource, ImageContent, TextContent, TextResourceContents
from playwright.async_api import expect

from mcp_jobs import Job
from tests.cli.browsing import check_looks, link, open_job, shows
from tests.cli.shop import Commands, ended, shop

pytestmark = pytest.mark.slow

CSV = "name,gift\r\nZoë,tea\r\n"
SCRIPT = "<script>localStorage.ran = 'yes'</script>"
SVG = f'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40"><circle r="40" fill="teal"/>{SCRIPT}</svg>'


@pytest.fixture
async def server(ledger, tmp_path):
    server = shop(ledger, files=tmp_path / "store", public_url="https://jobs.example")
    async with server.jobs:
        yield server


async def saved(page, name):
    async with page.expect_download() as started:
        await link(page, name).click()
    download = await started.value
    assert download.suggested_filename == name.replace("<", "_").replace(">", "_")
    return Path(await download.path()).read_bytes().decode()


async def is_drawn(page, name):
    picture = page.get_by_role("img", name=name)
    await picture.scroll_into_view_if_needed()
    await expect(picture).to_have_js_property("naturalWidth", 90)


async def test_a_result_is_text_to_read_a_picture_or_a_download(page, server, ledger):
    @server.job()
    async def poem(lines: int) -> str:
        return 'Roses are "red"\n' * lines

    @server.job()
    async def totals():
        return {"2024": 12345678901234567890, "1": 2}

    @server.job()
    async def report() -> CallToolResult:
        table = TextResourceContents(uri="report://gifts.csv", mime_type="text/csv", text=CSV)
        picture = ImageContent(data=base64.b64encode(SVG.encode()).decode(), mime_type="image/svg+xml")
        return CallToolResult(content=[TextContent(text="Two\nlines"), picture, EmbeddedResource(resource=table)])

    short, long = [await ended(server, "poem", lines=lines) for lines in (2, 20_000)]
    numbers, blocks = await ended(server, "totals"), await ended(server, "report")
    texts = page.locator("dialog .parts pre")

    await open_job(page, short)
    assert await texts.inner_text() == 'Roses are "red"\nRoses are "red"'
    await shows(await open_job(page, long), "Only its start is shown.")
    assert await saved(page, "result.txt") == 'Roses are "red"\n' * 20_000
    await open_job(page, numbers)
    assert await texts.inner_text() == '{\n  "2024": 12345678901234567890,\n  "1": 2\n}'
    assert (await Commands("--ledger", ledger).json("show", numbers))["result"]["1"] == 2
    panel = await open_job(page, blocks)
    await expect(texts).to_have_text(["Two lines", "name,gift Zoë,tea"])
    await is_drawn(page, "result-2.svg")
    await expect(panel).not_to_contain_text(re.compile("mimeType|PHN2Zy"))
    assert (await saved(page, "gifts.csv"), await saved(page, "result-2.svg")) == (CSV, SVG)
    await check_looks(page, "result")


async def test_a_jobs_files_are_saved_and_never_run_as_a_page(page, server, tmp_path):
    @server.job()
    async def export(job: Job) -> None:
        for name, text in {"<i>#1 100%.csv": CSV, "chart.svg": SVG, "page.html": SCRIPT}.items():
            await job.attach(text.encode(), name=name)
        job.partial("page", SCRIPT * 1000)

    job_id = await ended(server, "export")

    await shows((await open_job(page, job_id)).locator(".files"), "<i>#1 100%.csv 21 bytes, text/csv")
    await is_drawn(page, "chart.svg")
    assert await saved(page, "<i>#1 100%.csv") == CSV
    await check_looks(page, "files")
    tab = await page.context.new_page()
    for name in ("chart.svg", "page.html"):
        address = await link(page, name).get_attribute("href")
        assert "sandbox" in (await page.request.get(address)).headers["content-security-policy"]
        assert (await page.request.get(address.partition("?")[0])).status == 403
        async with tab.expect_download():
            await tab.evaluate("address => { location.href = address }", address)
    await tab.goto(await link(page, "Open all of it").get_attribute("href"))
    assert await tab.locator("pre").inner_text() == SCRIPT * 1000
    await tab.close()
    assert await page.evaluate("localStorage.ran") is None

    (tmp_path / "store").rename(tmp_path / "on another machine")
    await expect(link(page, "chart.svg")).to_have_attribute("href", (await server.jobs.get(job_id)).files[1].uri)


async def test_partial_results_are_shown_while_the_job_runs_and_stay_when_it_fails(page, server):
    @server.job()
    async def survey(job: Job) -> None:
        for number in range(25):
            job.partial(f"region {number}", {"orders": number})
        job.write("story", "Once upon\na time")
        await job.receive("more", bool)
        job.write("story", ", the end.")
        raise ValueError("no more ink")

    job_id = (await server.jobs.submit("survey")).job_id

    panel = await open_job(page, job_id)
    await shows(panel.locator(".partials"), 'region 24 { "orders": 24 }', "Once upon a time")
    await server.jobs.send(job_id, "more", True)
    await shows(panel, "no more ink", "the last 24 of 26")
    await shows(panel.locator(".partials"), '"orders": 24', "Once upon a time, the end.")
    whole = await page.request.get(await link(page, "Open all of it").get_attribute("href"))
    expected = {f"region {number}": {"orders": number} for number in range(25)}
    assert json.loads(await whole.text()) == expected | {"story": "Once upon\na time, the end."}


async def test_a_commands_lines_look_as_in_a_terminal_and_its_log_is_offered(page, server, gate):
    program = f"""if True:
        import os, time
        print("\\x1b[32mok\\x1b[0m  " + "wide " * 60 + "\\n10%\\r99%", flush=True)
        while not os.path.exists({str(gate)!r}): time.sleep(0.02)"""

    @server.job()
    async def build(job: Job) -> None:
        await job.run("make", [sys.executable, "-c", program])

    lines = (await open_job(page, (await server.jobs.submit("build")).job_id)).locator(".terminal")

    await expect(lines).to_have_text(re.compile(r"^ok  (wide ?){60}\n99%$"))
    assert await lines.evaluate("lines => lines.scrollWidth > lines.clientWidth")
    await expect(link(page, "Save the whole log")).to_have_count(0)
    gate.touch()
    log = await page.request.get(await link(page, "Save the whole log").get_attribute("href"))
    assert "make.log" in log.headers["content-disposition"] and "99%" in await log.text()
    await check_looks(page, "command")
