import json
import os
import re
import signal
import socket
import sys
from contextlib import asynccontextmanager

import anyio
import httpx2
import openpyxl
import pytest
from playwright.async_api import expect
from typer.testing import CliRunner

from mcp_jobs.cli.main import app
from tests.server.widget.harness import Server, looks
from tests.support.accessibility import assert_accessible
from tests.support.waiting import until

pytestmark = pytest.mark.slow

DESCRIBE = {"method": "preview/describe", "params": {}}
AUDIT = """
from mcp_jobs import Job, JobServer

server = JobServer("audit", public_url="http://127.0.0.1:8000")


@server.job()
async def audit(job: Job):
    job.partial("callback", job.callback_url("size"))
    return await job.attach(b"x" * await job.receive("size", int), "audit.csv")
"""


@asynccontextmanager
async def preview_of(target, folder):
    """The server, with the `address` that it printed."""
    async with Server(folder, "-m", "mcp_jobs.cli", "preview", target, "--port", "{port}", "--no-open") as server:
        server.address = (await until(lambda: re.search(r"(http\S+) ", (folder / "server.log").read_text())))[1]
        yield server


@pytest.fixture(scope="module")
async def server(tmp_path_factory):
    async with preview_of("tests.server.widget.puppet:server", tmp_path_factory.mktemp("preview")) as server:
        yield server


async def check_looks(page, name):
    for theme, width in looks(wide=1280):
        await page.get_by_label("Dark").set_checked(theme == "dark")
        await page.set_viewport_size({"width": width, "height": 800})
        assert await page.evaluate("document.documentElement.scrollWidth") == width
        await assert_accessible(page)
        if folder := os.environ.get("WIDGET_SCREENSHOTS"):
            # A frame that is outside the window is not painted.
            await page.set_viewport_size({"width": width, "height": await page.evaluate("document.body.scrollHeight")})
            await page.screenshot(path=f"{folder}/{name}-{theme}-{width}.png", full_page=True)


async def test_a_job_is_started_from_the_form_and_shown_beside_its_events(browser, server):
    async with await browser.new_page() as page:
        await page.goto(server.address)
        view = page.frame_locator("iframe")
        tools = ["play", "draft", "make", "add", "no_docstring", "shout"]
        await expect(page.get_by_label("Tool").locator("option")).to_have_text(tools)
        await page.get_by_label("Script").fill("[oops")
        await page.get_by_role("button", name="Start job").click()
        await expect(page.get_by_role("alert")).to_contain_text("Script must be JSON")
        await page.get_by_label("Script").fill('[["progress", 40, "<b>Summing"], ["ask", "Where to?"]]')
        await page.get_by_role("button", name="Start job").click()
        await expect(page.locator(".events summary")).to_contain_text(["job.created", "<b>Summing", "input_required"])
        redraw = await page.get_by_role("button", name="Redraw").element_handle()
        # In one turn of the page, so that the theme changes before the new view has asked for it.
        await page.get_by_label("Dark").evaluate("(dark, redraw) => { redraw.click(); dark.click() }", redraw)
        await expect(view.locator("html")).to_have_css("color-scheme", "dark")
        await expect(view.get_by_role("heading", name="Where to?")).to_be_visible()
        await page.get_by_label("Dark").uncheck()
        await expect(view.locator("html")).to_have_css("color-scheme", "light")
        await view.get_by_role("button", name="Cancel").click()
        await expect(page.locator(".told")).to_contain_text("was canceled")
        await expect(page.locator(".events li").last).to_contain_text("job.canceled")
    assert not (server.folder / "jobs.db").exists(), "it must leave the ledger in MCP_JOBS_URL alone"


async def start(page, script):
    await page.get_by_label("Script").fill(json.dumps(script))
    await page.get_by_role("button", name="Start job").click()


async def downloaded(page, name):
    async with page.expect_download() as download:
        await page.frame_locator("iframe").get_by_role("button", name=f"Download {name}").click()
    assert (await download.value).suggested_filename == name
    return (await (await download.value).path()).read_bytes()


async def test_files_go_in_by_a_picker_and_come_out_as_downloads(browser, server, tmp_path):
    first, second = tmp_path / "a, b; é.txt", tmp_path / "second.txt"
    first.write_text("one ")
    second.write_text("two")
    async with await browser.new_page() as page:
        await page.goto(server.address)
        await start(page, [["attach", "large.bin", 11_000_000]])
        assert await downloaded(page, "large.bin") == b"x" * 11_000_000
        await page.get_by_label("Tool").select_option("shout")
        await page.get_by_label("Source").set_input_files(first)
        await page.get_by_label("More").set_input_files([second, first])
        await page.get_by_role("button", name="Start job").click()
        assert await downloaded(page, f"loud {first.name}") == b"ONE TWOONE "
        await check_looks(page, "preview-files")


async def test_a_reload_keeps_the_job_its_arguments_the_theme_and_the_width(browser, server, gate):
    script = [["progress", 40, "Summing"], ["gate", str(gate)], ["return", 1234567890123456789]]
    async with await browser.new_page() as page:
        await page.goto(server.address)
        view = page.frame_locator("iframe")
        await start(page, script)
        await expect(view.locator("body")).to_contain_text("40%")
        await page.get_by_label("Dark").check()
        await page.get_by_label("320 px").check()
        await page.reload()
        await expect(view.locator("body")).to_contain_text("40%")
        gate.touch()
        await expect(page.locator(".told")).to_contain_text("has completed")
        await page.reload()
        await expect(view.locator(".result")).to_have_text("1234567890123456789")
        await expect(page.locator(".told")).to_have_count(1)
        await expect(page.locator(".events li").last).to_contain_text("job.completed")
        await expect(page.get_by_label("Script")).to_have_value(json.dumps(script))
        await expect(view.locator("html")).to_have_css("color-scheme", "dark")
        await expect(page.locator("iframe")).to_have_css("width", "320px")
        await check_looks(page, "preview")
        await page.goto(f"{server.address}&job=job_of_an_earlier_preview")
        await expect(page.locator(".stage")).to_contain_text("That job went with the preview that ran it.")


async def test_more_tabs_than_a_browser_has_connections_all_work_as_none_holds_a_poll_open(browser, server, gate):
    waits = []

    def note(request):
        if request.method == "POST" and request.post_data_json["params"].get("name") == "job_events":
            waits.append(request.post_data_json["params"]["arguments"]["seconds"])

    async with await browser.new_context() as context:
        context.on("request", note)
        for tab in range(4):
            page = await context.new_page()
            await page.goto(server.address)
            await start(page, [["progress", tab + 1, "Summing"], ["gate", str(gate)]])
            await expect(page.frame_locator("iframe").locator("body")).to_contain_text(f"{tab + 1}%")
        await page.frame_locator("iframe").get_by_role("button", name="Cancel").click()
        await expect(page.locator(".told")).to_contain_text("was canceled")
    gate.touch()
    assert set(waits) == {0}


async def test_it_rides_out_a_cut_network(browser, server, gate):
    async with await browser.new_page() as page:
        await page.goto(server.address)
        view = page.frame_locator("iframe")
        await start(page, [["progress", 40, "Summing"], ["gate", str(gate)]])
        await expect(view.locator("body")).to_contain_text("40%")
        await page.context.set_offline(True)
        await expect(view.locator(".state")).to_have_text("Reconnecting…")
        await view.get_by_role("button", name="Cancel").click()
        await expect(view.get_by_role("alert")).to_contain_text("Cancel failed")
        await expect(page.locator(".events .problem")).to_contain_text("cannot be reached")
        await page.context.set_offline(False)
        await expect(view.locator(".state")).to_have_text("Running")
        await expect(view.get_by_role("alert")).to_have_count(0)
        gate.touch()
        await expect(page.locator(".events li").last).to_contain_text("job.completed")
        await expect(page.locator(".events .problem")).to_have_count(0)


async def test_a_wrong_argument_is_explained_at_its_field_and_a_long_integer_arrives(browser, server):
    async with await browser.new_page() as page:
        await page.goto(server.address)
        await page.get_by_label("Tool").select_option("no_docstring")
        for code, words in (("ab", "Enter 3 capital letters."), ("XXX", "no such airport")):
            await page.get_by_label("Code").fill(code)
            await page.get_by_role("button", name="Start job").click()
            await expect(page.locator(".field").get_by_role("alert")).to_have_text(words)
        await expect(page.get_by_label("Deck").locator("option")).to_have_text(["Choose…", "LOWER", "UPPER"])
        await check_looks(page, "preview-wrong")
        await page.get_by_label("Tool").select_option("add")
        await page.get_by_label("a", exact=True).fill("1234567890123456789")
        await page.get_by_role("button", name="Start job").click()
        await expect(page.frame_locator("iframe").locator(".result")).to_have_text("1234567890123456791")


async def test_it_answers_only_its_own_page_and_only_with_the_token(server):
    other, token = f"other.example:{server.port}", server.address.partition("?")[2]
    own = {"origin": server.url}
    async with httpx2.AsyncClient(base_url=server.url, trust_env=False, timeout=30) as http:
        assert (await http.post(f"/rpc?{token}", json=DESCRIBE, headers=own)).json()["name"] == "puppet"
        assert (await http.post(f"/rpc?{token}", content="{", headers=own)).status_code == 400
        assert (await http.get(f"/?{token}", headers={"host": other})).status_code == 403
        rebound = {"host": other, "origin": f"http://{other}"}
        for headers in ({"origin": "null"}, {"origin": "https://other.example"}, rebound):
            assert (await http.post(f"/rpc?{token}", json=DESCRIBE, headers=headers)).status_code == 403
        for wrong in ("", "token=", "token=é", token[:-1]):
            assert "with its token" in (await http.get(f"/?{wrong}")).text
            for headers in ({}, own):
                assert (await http.post(f"/rpc?{wrong}", json=DESCRIBE, headers=headers)).status_code == 403


async def test_a_callback_and_a_large_file_lead_to_the_preview_whatever_the_servers_public_url(browser, tmp_path):
    (tmp_path / "audit.py").write_text(AUDIT)
    async with preview_of(tmp_path / "audit.py", tmp_path) as server, await browser.new_page() as page:
        await page.goto(server.address)
        view = page.frame_locator("iframe")
        await page.get_by_role("button", name="Start job").click()
        url = await view.get_by_text("/jobs/callbacks/").inner_text()
        url = url.split()[-1]
        assert url.startswith(server.url)
        async with httpx2.AsyncClient(trust_env=False, timeout=30) as http:
            assert (await http.post(url, json=11_000_000)).status_code == 202
        await expect(view.locator(".state")).to_have_text("Completed")
        assert await downloaded(page, "audit.csv") == b"x" * 11_000_000


async def test_a_file_that_is_too_large_says_so_at_its_picker(browser, server):
    async with await browser.new_page() as page:
        await page.goto(f"{server.address}&tool=shout")
        for size in (3_500_000, 3_100_000):
            await page.get_by_label("Source").set_input_files({"name": "a", "mimeType": "a/b", "buffer": b"x" * size})
            await page.get_by_role("button", name="Start job").click()
            if size > 3_100_000:
                await expect(page.locator(".field").get_by_role("alert")).to_contain_text("too large for the preview")
                await expect(page.get_by_role("alert")).to_contain_text("about 3.1 MB")
                await check_looks(page, "preview-too-large")
        await expect(page.frame_locator("iframe").locator(".files")).to_contain_text("loud a 3.1 MB")


async def test_a_jobs_page_is_saved_and_never_run(browser, server):
    content = b"<script>localStorage.ran = 1</script>"
    async with await browser.new_page() as page:
        await page.goto(f"{server.address}&tool=shout")
        await page.get_by_label("Source").set_input_files({"name": "a.html", "mimeType": "a/b", "buffer": content})
        await page.get_by_role("button", name="Start job").click()
        assert await downloaded(page, "loud a.html") == content.upper()
        event = json.loads(await page.locator(".events pre", has_text="job.file").text_content())
        assert event["mimeType"] == "text/html" and event["uri"].startswith(server.url)
        async with page.expect_download():
            await page.evaluate("uri => { location = uri }", event["uri"])
        assert page.url.startswith(server.address)


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(app, ["preview", "app:server", "--port", str(taken.getsockname()[1])])
    assert result.exit_code == 2
    assert "cannot be used" in result.output


async def test_demo_web_opens_giftgenius_with_the_file_filled_in_and_stops_cleanly(browser, tmp_path, monkeypatch):
    (tmp_path / "staff.csv").write_text("Name;Interests\nInês;coffee\n", "utf-8")
    (temporary := tmp_path / "temporary").mkdir()
    opened = tmp_path / "opened"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo %s > {opened}'")
    monkeypatch.setenv("TMPDIR", str(temporary))
    command = [sys.executable, "-m", "mcp_jobs.cli", "demo", tmp_path / "staff.csv", "--budget", "20", "--web"]
    async with await anyio.open_process(command) as process, await browser.new_page() as page:
        try:
            url = await until(lambda: opened.exists() and opened.read_text().strip())
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{32}", url)
            await page.goto(url)
            await expect(page.get_by_label("Budget")).to_have_value("20")
            await page.get_by_role("button", name="Start job").click()
            view = page.frame_locator("iframe")
            await expect(view.get_by_role("heading", name="Inês")).to_be_visible()
            async with page.expect_download() as download:
                await view.get_by_role("button", name="Download CSV").click()
            assert "Inês" in (await (await download.value).path()).read_text("utf-8")

            picker = page.get_by_label("File (optional)", exact=True)
            await picker.set_input_files({"name": "a.xlsx", "mimeType": "text/csv", "buffer": b"PK\x03\x04 cut short"})
            await page.get_by_role("button", name="Start job").click()
            await expect(picker).to_have_attribute("aria-invalid", "true")
            await check_looks(page, "demo-web")
            book = openpyxl.Workbook()
            for row in (["Name", "Interests"], ["Søren", "tea"]):
                book.active.append(row)
            book.save(tmp_path / "staff.xlsx")
            await picker.set_input_files(tmp_path / "staff.xlsx")
            await page.get_by_label("Budget").fill("20,00")
            await page.get_by_role("button", name="Start job").click()
            await expect(view.get_by_role("heading", name="Søren")).to_be_visible()
            await expect(page.get_by_role("textbox", name="Csv")).to_have_value(re.compile("Søren"))
            await expect(page.get_by_label("Budget")).to_have_value("20")
        finally:
            process.send_signal(signal.SIGINT)
        assert await process.wait() == 0
        assert b"Traceback" not in b"".join([chunk async for chunk in process.stderr])
    assert list(temporary.iterdir()) == []
