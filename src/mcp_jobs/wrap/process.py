"""One run of the wrapped server's process. It has ended when that process exits, whoever still holds its pipes."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from mcp_jobs.wrap.host import errand
from mcp_jobs.wrap.streams import ErrorStream, LineReader, Writer, on_loop

LAST_WORDS_WAIT, LONGEST_LAST_WORDS = 0.1, 20  # seconds of silence, and how many such waits at most
EXIT_WAIT = 2.0  # after the end of its input, and again after SIGTERM
NOISE_SHOWN, LONGEST_NOISE = 3, 200  # lines, characters


class ServerProcess:
    def __init__(self, command: Sequence[str], take: Callable[[bytes], None], errors: ErrorStream) -> None:
        loop = asyncio.get_running_loop()
        self.ended: asyncio.Future[str] = loop.create_future()
        """Resolves to the reason, in words, once all that it wrote has been read."""
        self._program, self._errors = command[0], errors
        self._noise: list[str] = []
        self._input: Writer | None = None
        self._exited: asyncio.Future[None] = loop.create_future()
        try:
            self._process = process = _start(command)
        except OSError as error:
            reason = f"`{self._program}` could not be started ({error.strerror or error}).{_cure_for(*command)}"
            self.ended.set_result(reason)
            return
        assert process.stdin and process.stdout
        self._input = Writer(process.stdin.fileno(), process.stdin.close)
        self._output = LineReader(process.stdout.fileno(), lambda line: None if self.ended.done() else take(line))
        self._output.ended.add_done_callback(lambda _: self._process.stdout and self._process.stdout.close())
        threading.Thread(target=self._wait_for_exit, args=[loop], daemon=True).start()
        errand(self._see_out())

    def write(self, line: bytes) -> None:
        if self._input:
            self._input.write(line)

    def note_noise(self, line: bytes) -> None:
        text = line[: 4 * LONGEST_NOISE].decode(errors="replace").strip()[:LONGEST_NOISE]
        if text and len(self._noise) < NOISE_SHOWN:
            self._noise.append(text)
            print(f"mcp-jobs wrap: Passed over a line on stdout that is not MCP: {text!r}", file=sys.stderr)

    def explained(self, what: str) -> str:
        noise = f" It printed something that is not MCP: {self._noise[0]!r}." if self._noise else ""
        tail = self._errors.take_tail()
        return f"`{self._program}` {what}.{noise}" + (f" Its last output on stderr:\n{tail}" if tail else "")

    async def stop(self) -> None:
        await self._stop_process()
        await asyncio.shield(self.ended)

    async def _stop_process(self) -> None:
        """As the protocol asks of a host: end its input, then ask it to go, then kill it."""
        if self._input:
            self._input.close()
            for is_last in (False, True):
                await asyncio.wait([self._exited], timeout=EXIT_WAIT)
                if not self._exited.done():
                    _kill_tree(self._process.pid, by_force=is_last)

    def _wait_for_exit(self, loop: asyncio.AbstractEventLoop) -> None:
        self._process.wait()
        on_loop(loop, self._exited.set_result, None)

    async def _see_out(self) -> None:
        await asyncio.wait([self._exited, self._output.ended], return_when=asyncio.FIRST_COMPLETED)
        await self._stop_process()  # one that has closed its output can answer nothing more
        for _ in range(LONGEST_LAST_WORDS):
            read = self._output.bytes_read
            await asyncio.sleep(LAST_WORDS_WAIT)
            if self._output.ended.done() or read == self._output.bytes_read:
                break
        self._output.end_line()
        self.ended.set_result(self.explained("has exited"))


if sys.platform == "win32":

    def _start(command: Sequence[str]) -> "subprocess.Popen[bytes]":
        program, pipe = shutil.which(command[0]) or command[0], subprocess.PIPE  # `npx` is `npx.cmd`
        flags = subprocess.CREATE_NO_WINDOW
        return subprocess.Popen([program, *command[1:]], stdin=pipe, stdout=pipe, stderr=2, creationflags=flags)

    def _kill_tree(pid: int, *, by_force: bool) -> None:
        with suppress(OSError):
            if by_force:
                os.kill(pid, signal.SIGTERM)
            else:
                kill = ["taskkill", "/F", "/T", "/PID", str(pid)]
                subprocess.run(kill, capture_output=True, check=False, creationflags=subprocess.CREATE_NO_WINDOW)

else:

    def _start(command: Sequence[str]) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)

    def _kill_tree(pid: int, *, by_force: bool) -> None:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL if by_force else signal.SIGTERM)


def _cure_for(program: str, *arguments: str) -> str:
    if shutil.which(program):
        return ""
    if os.path.exists(program):  # noqa: PTH110 (which raises for a long name)
        return " It is not a program. Before a script, put what runs it, such as `python` or `node`."
    if " " in program:
        return " Give the program and each of its arguments as a word of its own."
    cure = " Give its full path: a host's PATH is often shorter than a shell's."
    if not arguments and "/" not in program and os.sep not in program:
        cure += f" If it is the name of a server in your settings, run `mcp-jobs install {program}`."
    return cure
