"""This program, started a second time as a background process."""

import os
import secrets
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from mcp_jobs.core.detach.assignment import Assignment
from mcp_jobs.core.detach.spawning import Orphan, open_log, rotate_log
from mcp_jobs.ledger.database import Database
from mcp_jobs.ledger.drivers.location import default_path, file_of


def _launch_folder() -> str | None:
    with suppress(OSError):  # it has been deleted
        return str(Path.cwd())
    return None


_LAUNCH_FOLDER = _launch_folder()  # now: the command line may name a file in it, and the program may go elsewhere


class BackgroundProcess:
    """Raises `OSError` if it cannot be started. To it, the host has gone once this is closed or this process dies."""

    def __init__(self, server: str, launches: list[str], database: Database, environment: str) -> None:
        beside = file_of(database) or default_path(server)
        with ExitStack() as stack:
            self._bell = None if sys.platform == "win32" else _pipe(stack)
            self.assignment = given = Assignment(
                server=server,
                launches=launches,
                environment=environment,
                beside=str(beside),
                lifeline=secrets.token_hex(8),
                bell=self._bell[0] if self._bell else None,
            )
            stack.callback(given.locks.remove, given.lifeline)
            stack.enter_context(given.locks.hold(given.lifeline))
            given.unready.touch(0o600)
            stack.callback(given.unready.unlink, missing_ok=True)
            rotate_log(given.log)
            with open_log(given.log) as log:
                self.process = Orphan(
                    _command_line(),
                    cwd=_LAUNCH_FOLDER,
                    env={**os.environ, **given.to_environment()},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=self._bell[:1] if self._bell else (),
                )
            self._while_open = stack.pop_all()

    @property
    def is_running(self) -> bool:
        return self.process.is_running

    @property
    def was_ready(self) -> bool:
        return not self.assignment.unready.exists()

    def ring(self) -> None:
        """Have it look at the ledger now."""
        if self._bell:
            with suppress(BlockingIOError):  # it has yet to hear the earlier rings
                os.write(self._bell[1], b".")

    def close(self) -> None:
        self._bell = None
        self._while_open.close()


def _pipe(stack: ExitStack) -> tuple[int, int]:
    """We keep both ends, so that a write never raises SIGPIPE."""
    for end in (ends := os.pipe()):
        stack.callback(os.close, end)
        os.set_blocking(end, False)
    return ends


def _command_line() -> list[str]:
    arguments = sys.orig_argv[1:]
    # Only Python knows where a script is that changed its folder before it imported us.
    if script := getattr(sys.modules["__main__"], "__file__", None):
        place = len(arguments) - len(sys.argv)
        if place >= 0 and arguments[place] == sys.argv[0] and Path(script).name == Path(sys.argv[0]).name:
            arguments[place] = script
    return [sys.executable, "-u", *arguments]
