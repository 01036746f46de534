import asyncio
import re
import signal
import socket

import httpx2
import pytest
from playwright.async_api import expect

from tests.cli.browsing import button, check_looks, dashboard, open_job
from tests.cli.shop import ESCAPES, MARKUP, SPELLED, Commands, ended, shop, stock
from tests.server.events.receiver import Receiver
from tests.server.events.wire import ADA, serving


async def find_understand_and_retry(page, server, gate):
    await ended(server, "add", a=1, b=2)
    job_id = await ended(server, "order", gate=str(gate))
    await expect(page.locator("#jobs tbody tr")).to_have_count(2)
    await expect(page.locator("#plots")).to_contain_text("1 completed1 failed")
    await expect(page.locator("#plots rect[data-status=failed]")).to_have_count(1)
    await page.get_by_role("link", name="failed 1").click()
    await expect(page.locator("#jobs tbody tr")).to_have_count(1)
    panel = await open_job(page, job_id)
    for text in ("ConnectionError: the carrier is down", "info: calling the carrier", "60% Shipping", "reserve"):
        await expect(panel).to_contain_text(text)
    gate.touch()
    await button(page, "Retry").click()
    await expect(panel.locator("header")).to_contain_text("completed")
    await page.reload()
    await expect(panel).to_contain_text("reserve (kept)")
    await panel.get_by_role("link", name=job_id).click()
    await expect(panel).to_contain_text("Retried as")
    await button(page, "Close").click()
    await page.get_by_role("link", name="Clear filters").click()


async def watch_and_cancel(page, server, gate):
    job = await server.jobs.submit("gated", {"gate": str(gate)})
    await expect(page.locator("#side")).to_contain_text("1 job: gated")
    panel = await open_job(page, job.job_id)
    await button(page, "Cancel job").click()
    assert not (await server.jobs.get(job.job_id)).cancel_requested
    await button(page, "Yes, cancel it").click()
    await expect(panel.locator("header")).to_contain_text("canceled")
    assert (await server.jobs.get(job.job_id)).status == "canceled"
    await page.keyboard.press("Escape")
    await expect(page).not_to_have_url(re.compile("job="))


async def read_users_text(page, site, receiver):
    async def refuse(received):
        return 500

    receiver.respond = refuse
    await site.ada.subscribe("job.failed", f"{receiver.url}?key=private")
    job_id = await ended(site.server, "echo", owner=ADA, text=MARKUP + ESCAPES + "x" * 300)
    await expect(page.locator("#deliveries li")).to_contain_text("retrying")
    await expect(page.locator("#jobs")).to_contain_text(MARKUP)
    panel = await open_job(page, job_id)
    for part in (".failure", ".steps", "pre >> nth=0", ".timeline >> nth=1"):
        await expect(panel.locator(part)).to_contain_text(MARKUP)
    await expect(panel.locator(".failure")).to_contain_text(SPELLED)
    await expect(panel).to_contain_text(receiver.url)
    assert await page.locator("img[src=x]").count() == 0
    assert "private" not in await page.content()


@pytest.mark.slow
async def test_an_operator_at_the_dashboard(browser, ledger, tmp_path):
    async with serving(ledger) as site, Receiver() as receiver, dashboard(ledger, tmp_path) as (process, url):
        server, page, errors, requested = stock(site.server), await browser.new_page(), [], set()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requested.add(httpx2.URL(request.url).netloc))
        await page.goto(url)
        await expect(page.locator("#jobs")).to_contain_text("No jobs yet")
        await check_looks(page, "empty")

        await find_understand_and_retry(page, server, tmp_path / "carrier")
        await watch_and_cancel(page, server, tmp_path / "never")
        await read_users_text(page, site, receiver)
        await check_looks(page, "markup-panel")
        await page.keyboard.press("Escape")
        await check_looks(page, "markup")

        process.send_signal(signal.SIGINT)
        await expect(page.locator("#trouble")).to_contain_text("out of date")
        await asyncio.to_thread(process.wait, 30)
        assert errors == [] and requested == {httpx2.URL(url).netloc}
        await page.close()


async def test_the_dashboard_answers_only_its_own_page_with_its_token(tmp_path):
    ledger = str(tmp_path / "ledger.db")
    server = shop(ledger)
    async with server.jobs:
        job_id = await ended(server, "confirm")
    cli = Commands("--ledger", ledger)

    async with dashboard(ledger, tmp_path) as (_, url):
        origin, token = re.fullmatch(r"(http://127\.0\.0\.1:\d+)/\?token=([\w-]{32})", url).groups()
        async with httpx2.AsyncClient(base_url=origin, trust_env=False, timeout=30) as http:
            reads = ["/", "/api/overview", "/api/jobs", f"/api/jobs/{job_id}", f"/api/jobs/{job_id}/values/arguments"]
            reads += [f"/api/jobs/{job_id}/{part}" for part in ("result", "partials")]
            writes = [f"/api/jobs/{job_id}/cancel", f"/api/jobs/{job_id}/retry", "/api/many/retry", "/api/many/cancel"]
            refused = [
                {},
                {"params": {"token": token[:-1]}},
                {"params": {"token": "é"}},
                {"params": {"token": token}, "headers": {"origin": "http://elsewhere.example"}},
                {"params": {"token": token}, "headers": {"origin": "http://127.0.0.1:1"}},
                {"params": {"token": token}, "headers": {"origin": "null"}},
                {"params": {"token": token}, "headers": {"host": "localhost.elsewhere.example"}},
            ]
            for path in reads + writes:
                for options in refused:
                    assert (await http.request("GET" if path in reads else "POST", path, **options)).status_code == 403
            http.params = {"token": token}
            assert [(await http.get(path)).status_code for path in reads + writes] == [200] * 7 + [405] * 4
            assert await cli.ids("--status", "waiting") == [job_id]
            assert (await http.get("/api/jobs", params={"token": token, "status": "lost"})).status_code == 400
            assert [(await http.post(path)).status_code for path in (writes[1], *writes)] == [409] + [200] * 4
            assert (await http.post("/api/many/retry", content="not JSON")).status_code == 400

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in (await cli("dashboard", "--port", str(taken.getsockname()[1]), exits=2)).stderr
