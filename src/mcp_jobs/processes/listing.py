"""The processes of this machine, from /proc on Linux and from `ps` on other Unix systems."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

HAS_PROC = sys.platform == "linux"


class Process(NamedTuple):
    pid: int
    parent: int
    session: int
    is_marked: bool


def living_processes(mark: str) -> list[Process]:
    """`mark` is the entry to look for in each environment, as `NAME=value`. A zombie does not live."""
    return [*(_from_proc if HAS_PROC else _from_ps)(mark.encode())]


def birth_of(pid: int) -> str:
    """When a process started, which tells it from a later one with the same id. Empty if there is none."""
    with suppress(OSError):
        return _stat_of(pid)[19].decode() if HAS_PROC else _ps("-o", "lstart=", "-p", str(pid))[1].decode().strip()
    return ""


def _stat_of(pid: int) -> list[bytes]:
    """The fields that follow the program's name, which may have spaces in it."""
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].split()


def _from_proc(mark: bytes) -> Iterator[Process]:
    for pid in map(int, filter(str.isdecimal, os.listdir("/proc"))):  # noqa: PTH208
        environment = b""
        with suppress(OSError):  # it is another user's
            environment = Path(f"/proc/{pid}/environ").read_bytes()
        with suppress(OSError, IndexError):  # it has gone
            fields = _stat_of(pid)
            if fields[0] not in b"ZX" or int(fields[17]) > 1:  # a zombie's other threads may still run
                yield Process(pid, int(fields[1]), int(fields[3]), mark in environment.split(b"\0"))


def _from_ps(mark: bytes) -> Iterator[Process]:
    with_environments = "-axEww" if sys.platform == "darwin" else "axeww"
    own_pid, listing = _ps(with_environments, "-o", "pid=", "-o", "ppid=", "-o", "stat=", "-o", "command=")
    for line in listing.splitlines():
        with suppress(OSError, ValueError):  # it has gone, or the line is the rest of a command line
            pid, parent, state, *words = line.split()
            if int(pid) != own_pid and not state.startswith(b"Z"):
                yield Process(int(pid), int(parent), os.getsid(int(pid)), mark in words)


def _ps(*arguments: str) -> tuple[int, bytes]:
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["/bin/ps", *arguments], env={"LC_ALL": "C"}, **streams) as ps:  # type: ignore[call-overload]
        return ps.pid, ps.communicate()[0]
