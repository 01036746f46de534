"""One command's folder, through which any process of this machine can start, follow and end it.

| File | Says |
| --- | --- |
| `lock` | The supervisor lives, for as long as it holds this |
| `leader` | The program's process, for whoever must kill it after the supervisor's death |
| `until` | The time at which the job's own limits run out |
| `tail`, `log` | The last lines, and the whole output. Both are masked |
| `exit` | How the program ended. It is written last |
| `ended` | The command is no longer wanted |

The command line, the environment and the secrets reach the supervisor through a pipe, and are never on disk.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NotRequired, TypedDict

from mcp_jobs.processes.launching import python_calling
from mcp_jobs.processes.tree import LONGEST_KILL, POLL, VARIABLE, ProcessTree, birth_of

GRACE = 1.0  # seconds between SIGTERM and SIGKILL


class Watcher(TypedDict):
    """A function, as `module:name`, that says whether the command's job is over. It is asked while no server runs."""

    function: str
    arguments: list[str]


class Order(TypedDict):
    """What a supervisor is to run."""

    argv: list[str]
    cwd: str
    env: dict[str, str]
    timeout: float | None
    secrets: list[str]
    mask: str
    log_limit: NotRequired[int]
    watcher: NotRequired[Watcher]


class Exit(TypedDict, total=False):
    """It has either `status` and `tail`, or `errno` for a program that could not be started."""

    status: int
    tail: str
    timed_out: bool
    errno: int


if sys.platform == "win32":
    import msvcrt

    def _lock(file: BinaryIO) -> None:
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

    def _start_apart(argv: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        try:
            return subprocess.Popen(argv, creationflags=flags | subprocess.CREATE_BREAKAWAY_FROM_JOB, **options)
        except PermissionError:  # the host keeps its servers' processes in a job object
            return subprocess.Popen(argv, creationflags=flags, **options)

else:
    import fcntl

    def _lock(file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _start_apart(argv: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(argv, start_new_session=True, **options)


class Command:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.log = folder / "log"
        self.tree_name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:32]

    def read(self, name: str) -> Any:
        """None if there is no such file, or a power cut has left it empty."""
        with suppress(OSError, ValueError):
            return json.loads((self.folder / name).read_bytes())
        return None

    def write(self, name: str, value: object) -> None:
        draft = self.folder / f"{name}.{os.getpid()}"
        draft.write_text(json.dumps(value))
        draft.replace(self.folder / name)

    @property
    def exit(self) -> Exit | None:
        found: Exit | None = self.read("exit")
        return found

    @property
    def is_wanted(self) -> bool:
        return (self.folder / "lock").exists() and not (self.folder / "ended").exists()

    def try_lock(self) -> BinaryIO | None:
        """The lock lasts until the file is closed. Raises `FileNotFoundError` if the folder is gone."""
        file = (self.folder / "lock").open("rb")
        try:
            _lock(file)
        except OSError:
            file.close()
            return None
        return file

    @property
    def is_supervised(self) -> bool:
        with suppress(FileNotFoundError, PermissionError):  # Windows raises the second for a file that is being removed
            if (lock := self.try_lock()) is None:
                return True
            lock.close()
        return False

    def start_or_take_up(self, order: Order, until: float | None) -> None:
        """Start the command, unless it runs or has an exit. Of two supervisors, the lock lets only one start it."""
        if not self.is_wanted:
            self.end()
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "lock").touch()
        with suppress(PermissionError):  # on Windows, while the supervisor reads it
            self.write("until", until)
        if self.is_supervised or self.exit:
            return
        argv = python_calling("mcp_jobs.processes.supervisor", "main", str(self.folder))
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = _start_apart(argv, cwd=self.folder.anchor, env={**os.environ, VARIABLE: self.tree_name}, **streams)
        assert process.stdin and process.stdout
        with suppress(OSError), process.stdin:  # it has died, and its output says why
            process.stdin.write(json.dumps([order, [*map(os.path.abspath, sys.path)]]).encode())
        with process.stdout:
            if (complaint := process.stdout.readline()).strip():  # an empty line means that it holds the lock
                complaint += process.stdout.read()
        if sys.platform == "win32":
            process.returncode = 0  # or `Popen` would warn that it still runs
        else:
            process.wait()  # the supervisor is a fork of it
        if complaint.strip():
            raise OSError(f"Its supervisor failed: {complaint.decode(errors='replace').strip().splitlines()[-1]}")

    def kill_leftovers(self) -> None:
        """Kill the tree without the help of its supervisor, which may have been killed or frozen."""
        pid, birth = self.read("leader") or (0, "")
        ProcessTree(self.tree_name, pid if birth and birth_of(pid) == birth else None).kill()

    def ask_to_end(self) -> None:
        with suppress(OSError):
            (self.folder / "ended").touch()

    def end(self) -> None:
        """Kill the command's whole tree, and forget the command."""
        if not self.folder.exists():
            return
        self.ask_to_end()
        give_up_at = time.monotonic() + GRACE + LONGEST_KILL
        while self.is_supervised and time.monotonic() < give_up_at:
            time.sleep(POLL)
        if self.is_supervised or (self.folder / "leader").exists():
            self.kill_leftovers()
        shutil.rmtree(self.folder, ignore_errors=True)


def end_all(folder: Path) -> None:
    """End the commands in `folder`, all at once, and remove it."""
    with suppress(FileNotFoundError):
        commands = [Command(path) for path in folder.iterdir() if path.is_dir()]
        for command in commands:
            command.ask_to_end()
        for command in commands:
            command.end()
    shutil.rmtree(folder, ignore_errors=True)
