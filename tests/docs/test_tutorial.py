"""Follows the tutorial as its reader would. Only the port differs, and the slow query where its length is no matter."""

import asyncio
import json
import os
import re
import signal
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx2
import pytest
from mcp import Client, StdioServerParameters

from tests.support import needs
from tests.support.forking import start_python
from tests.support.processes import free_port
from tests.support.waiting import until

PAGE = (needs.ROOT / "docs/tutorial.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^## (.*)\n((?:(?!^## ).*\n)*)", PAGE, re.MULTILINE))
FAN_OUT = "Fan out, wait for a callback, return a file"


class Reader:
    def __init__(self, folder):
        self.folder, self.port, self.processes = folder, free_port(), []
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.env = os.environ | {"PATH": path, "XDG_DATA_HOME": str(folder / "data"), "PYTHONUNBUFFERED": "1"}

    def blocks(self, section, language):
        return re.findall(rf"```{language}\n(.*?)```", SECTIONS[section].replace("8000", str(self.port)), re.DOTALL)

    def type_up_to(self, last, query_seconds=0):
        """Saves each file and makes each change, from the first section to `last`."""
        files = {}
        for section in list(SECTIONS)[: list(SECTIONS).index(last) + 1]:
            names = re.findall(r"[Ss]ave this[\w ]* as `(\w+\.py)`", SECTIONS[section])
            files |= zip(names, self.blocks(section, "python"), strict=True)
            for hunk in (hunk for diff in self.blocks(section, "diff") for hunk in diff.split("\n\n")):
                old, new = ("".join(f"{x[1:]}\n" for x in hunk.splitlines() if x[0] != other) for other in "+-")
                [name] = [name for name, code in files.items() if code.count(old) == 1]
                files[name] = files[name].replace(old, new)
        for name, code in files.items():
            (self.folder / name).write_text(code.replace("sleep(1)", f"sleep({query_seconds})"))

    async def serve(self, file):
        """Returns the server's log."""
        log = self.folder / f"server-{len(self.processes)}.log"
        self.processes.append(server := start_python([file], env=self.env, cwd=self.folder, log=log))
        await until(lambda: "running on" in log.read_text() or server.poll() is not None)
        assert server.poll() is None, log.read_text()
        return log

    async def begin(self, command, **env):
        pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
        shell = await asyncio.create_subprocess_shell(f"exec {command}", cwd=self.folder, env=self.env | env, **pipes)
        self.processes.append(shell)
        return shell

    async def run(self, command, typed="", **env):
        return await output_of(await self.begin(command, **env), typed)


async def output_of(shell, typed=""):
    output, _ = await asyncio.wait_for(shell.communicate(typed.encode()), 120)
    assert shell.returncode == 0, output
    return output.decode()


@pytest.fixture
async def reader(tmp_path):
    yield (reader := Reader(tmp_path))
    for process in reader.processes:
        with suppress(ProcessLookupError):
            process.kill()


@pytest.mark.slow
async def test_the_slow_tool_becomes_a_job(reader):
    reader.type_up_to("A slow tool")
    await reader.serve("sales.py")
    async with Client(f"http://127.0.0.1:{reader.port}/mcp") as client:
        assert (await client.call_tool("report", {"months": 12})).structured_content == {"result": 7800}
    reader.processes[0].kill()
    reader.processes[0].wait()

    reader.type_up_to("A job")
    await reader.serve("sales.py")
    assert (await reader.run(*reader.blocks("A job", "sh"))).endswith("Result: 7800\n")


async def test_the_job_outlives_kill_9(reader):
    reader.type_up_to("`kill -9`", query_seconds=0.5)
    log = await reader.serve("sales.py")
    call = await reader.begin(*reader.blocks("A job", "sh"))
    await until(lambda: "Counting month 3" in log.read_text())
    os.kill(int(re.search(r"Started server process \[(\d+)\]", log.read_text())[1]), signal.SIGKILL)
    reader.processes[0].wait()

    reader.type_up_to("`kill -9`")
    second_log = await reader.serve("sales.py")
    output = await output_of(call)
    assert "job.retrying" in output and output.endswith("Result: 7800\n")
    assert "Counting month 2\n" not in second_log.read_text() and "Counting month 12" in second_log.read_text()
    assert "completed" in await reader.run(*reader.blocks("`kill -9`", "sh"))


@pytest.mark.slow
async def test_the_question_is_answered_and_the_test_passes(reader):
    reader.type_up_to("A test")
    log = await reader.serve("sales.py")
    assert (await reader.run(*reader.blocks("A job", "sh"), typed="10\n")).endswith("Result: 8580\n")
    assert log.read_text().count("Counting month") == 12
    assert "1 passed" in await reader.run(*reader.blocks("A test", "sh"))


async def test_the_audit_fans_out_takes_its_callback_and_gives_a_file(reader):
    needs.program("curl")
    reader.type_up_to(FAN_OUT)
    await reader.serve("audit.py")
    start, post = reader.blocks(FAN_OUT, "sh")
    call = await reader.begin(start)
    while not (line := await asyncio.wait_for(call.stdout.readline(), 60)).startswith(b"job.partial"):
        assert line
    await reader.run(post, URL=line.decode().split()[1])
    link = re.search(r"^job\.file (\S+)", await output_of(call), re.MULTILINE)[1]
    async with httpx2.AsyncClient(trust_env=False) as http:
        assert (await http.get(link)).text == "1,100\n2,200\n3,300\n"


@pytest.mark.slow
async def test_a_stdio_host_gets_the_audit_while_the_http_server_takes_the_callback(reader):
    needs.program("curl")
    reader.type_up_to(FAN_OUT)
    await reader.serve("audit.py")
    [settings] = reader.blocks("In a real host", "json")
    arguments = json.loads(settings.replace("/path/to", str(reader.folder)))["mcpServers"]["audit"]["args"]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=reader.env)) as host:
        job = (await host.call_tool("audit", {"months": 3})).structured_content

        async def wait():
            return (await host.call_tool("job_wait", {"jobId": job["jobId"], "seconds": 1})).structured_content

        async def callback():
            return (await wait()).get("partials", {}).get("callback")

        async def files():
            return (await wait()).get("files")

        await reader.run(reader.blocks(FAN_OUT, "sh")[1], URL=await until(callback))
        [file] = await until(files)
    assert Path(url2pathname(urlsplit(file["uri"]).path)).read_text() == "1,100\n2,200\n3,300\n"
