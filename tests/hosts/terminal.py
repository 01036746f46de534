"""Runs a host as a person does: in a terminal, where it stays open after the model's turn has ended."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time

ROWS, COLUMNS = 50, 200
WHERE_IS_THE_CURSOR, AT_THE_TOP = b"\x1b[6n", b"\x1b[1;1R"


def chat_until(is_over, command, log, patience, env, cwd, **_):
    """Gives 0 once `is_over()`, or else the host's exit code. The host ends with the sandbox."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
    host = subprocess.Popen(
        ["setsid", "--ctty", *command],
        env=env | {"TERM": "xterm-256color"},
        cwd=cwd,
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
    )
    deadline = time.monotonic() + patience
    while not is_over():
        if host.poll() is not None:
            return host.returncode or 1
        if time.monotonic() > deadline:
            raise subprocess.TimeoutExpired(command, patience)
        if select.select([ours], [], [], 0.1)[0]:
            screen = os.read(ours, 65536)
            log.write(screen.decode(errors="replace"))
            os.write(ours, AT_THE_TOP * screen.count(WHERE_IS_THE_CURSOR))
    return 0
