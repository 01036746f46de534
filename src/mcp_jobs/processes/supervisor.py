"""The process that runs one command, and outlives the server that started it.

It keeps the command's output and exit status in the command's folder. It kills the command's tree when the time is
up, or when the folder says that the command is no longer wanted. A signal simply kills the supervisor, which then
leaves no status. So a command that a shutdown cuts short runs again, and is not taken to have failed.
"""

import json
import os
import pkgutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from mcp_jobs.processes.command import GRACE, Command, Exit, Order, Watcher
from mcp_jobs.processes.output import Log, Masker
from mcp_jobs.processes.terminal import Terminal
from mcp_jobs.processes.tree import POLL, VARIABLE, ProcessTree, birth_of

TICK = 0.1
LOCK_TRIES = 100  # whoever asks whether a supervisor lives takes the lock for a moment
PIECE = 256 * 1024
PIPE_SIZE = 1024 * 1024
LAST_OUTPUT = 0.25  # seconds to wait for the output's end, which a process left in the background holds off
SHUTDOWN_NOTICE = 0.25  # seconds by which a shutdown's signal may reach the command before its supervisor
LEFTOVERS_INTERVAL = 20  # ticks
WATCH_INTERVAL = 3.0


class Recording:
    """Reads the program's output. After `close` it still does, so that a process in the background never blocks."""

    def __init__(self, command: Command, order: Order) -> None:
        self._masker, self._terminal = Masker(order["secrets"], order["mask"]), Terminal()
        self._log: Log | None = Log(command.log, order["log_limit"])
        self._pending = bytearray()
        self._lock = threading.Lock()
        self._has_news = False

    def read_all(self, descriptor: int) -> None:
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):  # with more room, the program need not wait for us on a busy machine
                fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, PIPE_SIZE)
        while output := os.read(descriptor, PIECE):
            with self._lock:
                self._pending += output
                if len(self._pending) >= PIECE:
                    self._flush()

    def new_tail(self) -> str | None:
        with self._lock:
            self._flush()
            has_news, self._has_news = self._has_news, False
            return self._terminal.text() if has_news else None

    def close(self) -> str:
        with self._lock:
            self._flush(is_last=True)
            if log := self._log:
                self._log = None
                log.close()
            return self._terminal.text()

    def _flush(self, *, is_last: bool = False) -> None:
        if self._log and (output := self._masker.feed(bytes(self._pending), is_last=is_last)):
            self._log.write(output)
            self._terminal.write(output)
            self._has_news = True
        self._pending.clear()


class Supervisor:
    def __init__(self, command: Command, order: Order) -> None:
        self._command, self._order = command, order
        self._tree = ProcessTree(command.tree_name)
        self._recording = Recording(command, order)
        self._has_exited = threading.Event()
        self._status = 0

    def run(self) -> None:
        command, order = self._command, self._order
        self._tree.lead()
        command.write("leader", None)
        try:
            process = subprocess.Popen(
                order["argv"],
                cwd=order["cwd"],
                env=order["env"] | {VARIABLE: command.tree_name},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,  # or a script's `kill 0` would hit the supervisor
            )
        except OSError as error:
            command.write("exit", Exit(errno=error.errno or 0))
            return
        try:
            command.write("leader", [process.pid, birth_of(process.pid)])
            self._follow(process)
            self._stay_with_leftovers()
        finally:
            self._tree.kill(GRACE)
        (command.folder / "leader").unlink()

    def _follow(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdout
        reader = threading.Thread(target=self._recording.read_all, args=[process.stdout.fileno()], daemon=True)
        reader.start()
        threading.Thread(target=self._reap, args=[process], daemon=True).start()
        ends_at = time.monotonic() + (self._order["timeout"] or float("inf"))
        timed_out, tail = False, None
        while not self._has_exited.wait(TICK):
            timed_out = time.monotonic() >= ends_at or self._job_is_out_of_time()
            if timed_out or not self._command.is_wanted:
                self._tree.kill(GRACE)
                break
            if (tail := self._recording.new_tail() or tail) is not None:
                with suppress(OSError):  # the disk is full, or Windows lets no file be replaced while it is read
                    self._command.write("tail", tail)
                    tail = None
        reader.join(LAST_OUTPUT)
        if self._status in (-signal.SIGTERM, 128 + signal.SIGTERM, -9) and self._command.is_wanted:
            time.sleep(SHUTDOWN_NOTICE)
        ending = Exit(status=self._status, tail=self._recording.close(), timed_out=timed_out)
        while self._command.is_wanted:
            with suppress(OSError):  # until the disk has room
                self._command.write("exit", ending)
                return
            time.sleep(TICK)

    def _reap(self, process: "subprocess.Popen[bytes]") -> None:
        if sys.platform == "win32":
            self._status = process.wait()
            self._has_exited.set()
        else:
            with suppress(ChildProcessError):
                while True:  # the tree's orphans too, which would stay as zombies
                    pid, status = os.wait()
                    if pid == process.pid and not self._has_exited.is_set():
                        self._status = os.waitstatus_to_exitcode(status)
                        self._has_exited.set()

    def _stay_with_leftovers(self) -> None:
        """What the program left in the background, such as a database for later steps, lives until the job ends."""
        while self._tree.others():
            for _ in range(LEFTOVERS_INTERVAL):
                if not self._command.is_wanted or self._job_is_out_of_time():
                    return
                time.sleep(TICK)

    def _job_is_out_of_time(self) -> bool:
        return time.time() >= (self._command.read("until") or float("inf"))


def watch_job(command: Command, watcher: Watcher, import_path: list[str]) -> None:
    """Ask the ledger about the job whenever no server has lately done so, which it notes on the job's folder."""
    while True:
        time.sleep(WATCH_INTERVAL)
        with suppress(Exception):  # such as an outage of the ledger, which is no reason to end the command
            if time.time() - command.folder.parent.stat().st_mtime > WATCH_INTERVAL:
                sys.path[:] = import_path
                if pkgutil.resolve_name(watcher["function"])(*watcher["arguments"]):
                    command.ask_to_end()


def main(folder: str) -> None:
    try:
        order, import_path = json.load(sys.stdin.buffer)
    except ValueError:  # the server died while it was writing
        return
    if sys.platform != "win32":
        if os.fork():  # some hosts kill all of their server's descendants, and an orphan is none
            os._exit(0)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGCHLD):  # the server may have had them ignored
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
    command = Command(Path(folder))
    for _ in range(LOCK_TRIES):
        if lock := command.try_lock():
            break
        time.sleep(POLL)
    if not (lock and command.is_wanted) or command.exit:
        return
    if (command.folder / "leader").exists():
        command.kill_leftovers()
    supervisor = Supervisor(command, order)
    with suppress(OSError):  # the server has died since
        os.write(sys.stdout.fileno(), b"\n")
    if watcher := order.get("watcher"):
        threading.Thread(target=watch_job, args=[command, watcher, import_path], daemon=True).start()
    with suppress(FileNotFoundError):  # the folder has been removed
        supervisor.run()
    os._exit(0)
