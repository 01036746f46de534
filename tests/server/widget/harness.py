"""A chat in real Chromium, whose host passes the view's calls to a real server process."""

import json
import os
import socket
import subprocess
from contextlib import asynccontextmanager
from functools import cache

from mcp import Client
from playwright.async_api import async_playwright, expect

from tests.support import needs
from tests.support.accessibility import assert_accessible
from tests.support.forking import start_python
from tests.support.processes import free_port
from tests.support.waiting import until

expect.set_options(timeout=30_000)

PUPPET = ["-m", "tests.server.widget.puppet"]
ROWS = [{"region": f"Region {n}", "orders": 40 * n, "totalCost": n * 1250.5, "tags": ["a", "b"]} for n in range(1, 15)]
MARKUP = "<img src=x onerror=alert(1)></script><b id=injected>"
CAPABILITIES = {
    "serverTools": {},
    "serverResources": {},
    "message": {"text": {}},
    "updateModelContext": {"text": {}},
    "downloadFile": {},
    "viewState": {"maxBytes": 4096},
}


def looks(wide):
    others = [("light", 320), ("dark", wide)] if os.environ.get("WIDGET_SCREENSHOTS") else []
    return [("dark", 320), *others, ("light", wide)]


def wire(model):
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


@cache
def host_script():
    command = [needs.node_modules() / "node_modules/.bin/esbuild", "widget-host.mjs", "--bundle", "--minify"]
    return subprocess.check_output(command, cwd=needs.JS, text=True)


@asynccontextmanager
async def chromium():
    # One process for a page and its frame is quicker, and lets a screenshot's scale reach the frame.
    options = {"executable_path": needs.program("chromium"), "args": ["--disable-site-isolation-trials"]}
    async with async_playwright() as playwright, await playwright.chromium.launch(**options) as browser:
        yield browser


class Server:
    """`python ARGUMENTS` with `{port}` filled in. It keeps its port and ledger over a restart."""

    def __init__(self, folder, *arguments):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = folder
        self.arguments = [str(argument).replace("{port}", str(self.port)) for argument in arguments]

    async def __aenter__(self):
        environment = os.environ | {"MCP_JOBS_URL": str(self.folder / "jobs.db"), "BROWSER": "true"}
        self.process = start_python(self.arguments, cwd=needs.ROOT, env=environment, log=self.folder / "server.log")
        try:
            await until(self._listens)
        except BaseException:
            self.process.kill()
            raise
        return self

    async def __aexit__(self, *_):
        self.process.terminate()
        await until(lambda: self.process.poll() is not None)

    def _listens(self):
        assert self.process.poll() is None, (self.folder / "server.log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def client(self):
        return Client(f"{self.url}/mcp", mode="2026-07-28")

    async def call(self, name, arguments=None, _meta=None):
        async with self.client() as client:
            return wire(await client.call_tool(name, arguments or {}, meta=_meta))

    async def read(self, uri):
        async with self.client() as client:
            return wire(await client.read_resource(uri))

    async def tool(self, name):
        async with self.client() as client:
            return next(wire(tool) for tool in (await client.list_tools()).tools if tool.name == name)


class Chat:
    def __init__(self, page, server):
        self.page, self.server = page, server
        self.view = page.frame_locator("iframe")
        self.bar = self.view.get_by_role("progressbar")
        self.capabilities = dict(CAPABILITIES)
        self.calls = []
        self.is_offline = False
        self.tamper = lambda name, answer: answer

    async def start(self, name, **arguments):
        """Calls the tool as a model would, and draws its view."""
        await self.call(name, **arguments)
        await self.draw()

    async def call(self, name, **arguments):
        self.tool, self.arguments = await self.server.tool(name), arguments
        self.html = (await self.server.read(self.tool["_meta"]["ui"]["resourceUri"]))["contents"][0]["text"]
        self.answer = await self.server.call(name, arguments)
        assert "mcp-jobs/jobId" in self.answer["_meta"], self.answer
        self.job_id = self.answer["_meta"]["mcp-jobs/jobId"]

    async def draw(self):
        """Draws the view from the call's first answer, as a host also does when a chat is reopened."""
        context = {"theme": "light", "toolInfo": {"tool": self.tool}}
        call = {"html": self.html, "args": self.arguments, "answer": self.answer}
        drawing = json.dumps(call | {"capabilities": self.capabilities, "context": context})
        await self.page.evaluate("drawing => draw(JSON.parse(drawing))", drawing)

    async def redraw(self):
        """Once the host has all that the view has sent it."""
        await self.page.evaluate("bridge.request({method: 'ping'})")
        await self.draw()

    async def shows(self, *texts):
        for text in texts:
            await expect(self.view.locator("body")).to_contain_text(text, use_inner_text=True)

    def button(self, name):
        return self.view.get_by_role("button", name=name, exact=True)

    async def received(self, kind, count):
        """The host's `messages`, `contexts` or `downloads`, of which there must be `count`."""
        await self.page.wait_for_function(f"chat.{kind}.length >= {count}")
        await self.page.evaluate("bridge.request({method: 'ping'})")  # so that nothing is still on its way
        received = await self.page.evaluate(f"chat.{kind}")
        assert len(received) == count
        return received

    def called(self, name):
        return [call for call in self.calls if call["name"] == name]

    async def pass_time(self, seconds):
        """Moves the page's clock on, and lets any call that this causes reach the host."""
        await self.page.clock.fast_forward(seconds * 1000)
        await self.page.evaluate("bridge.request({method: 'ping'})")

    async def set_theme(self, theme):
        await self.page.evaluate("theme => bridge.sendHostContextChange({theme})", theme)
        await expect(self.view.locator("html")).to_have_css("color-scheme", theme)

    async def resize(self, width):
        """Returns when the host has given the view the height that it asks for at this width."""
        await self.page.set_viewport_size({"width": width, "height": 1600})
        fits = "(width) => innerWidth === width && Math.abs(innerHeight - document.documentElement.offsetHeight) <= 1"
        await self.page.frames[-1].wait_for_function(fits, arg=width)

    async def check_looks(self, name):
        """Narrow and dark, then wide and light: nothing overflows, and axe-core finds nothing serious.

        With WIDGET_SCREENSHOTS set to a folder, it tries each theme at each width, and saves what it saw.
        """
        frame = self.page.frames[-1]
        for theme, width in looks(wide=720):
            await self.set_theme(theme)
            await self.resize(width)
            assert await frame.evaluate("document.documentElement.scrollWidth") == width
            await assert_accessible(frame)
            if folder := os.environ.get("WIDGET_SCREENSHOTS"):
                await self.page.locator("iframe").screenshot(path=f"{folder}/{name}-{theme}-{width}.png")

    async def _call_tool(self, params):
        self.calls.append(params)
        if self.is_offline:
            raise ConnectionError("Failed to fetch")
        answer = await self.server.call(params["name"], params.get("arguments"), params.get("_meta"))
        return json.dumps(self.tamper(params["name"], answer))  # as text, so that the page parses it as a host does


@asynccontextmanager
async def open_chat(browser, server, scale=1, **device):
    script = host_script()
    screen = {"viewport": {"width": 720, "height": 1600}, "device_scale_factor": scale, "reduced_motion": "reduce"}
    async with await browser.new_context(**screen, **device) as context:
        page = await context.new_page()
        chat, errors = Chat(page, server), []
        page.on("pageerror", lambda error: errors.append(error))
        await page.expose_function("callTool", chat._call_tool)
        await page.expose_function("readResource", lambda params: server.read(params["uri"]))
        await page.add_script_tag(content=script)
        yield chat
        assert errors == []
