"""Lets a new launch take over the background process of a host that has gone, and with it the running server.

A background process with a slow call leaves a note of its address in the user's data folder. The note's name is a
digest of all that must be the same, so a launch that finds none loses no time. Both ends prove that they know the key
in the note.

The new launch sends its settings, and then the host's first request. The answer is `YES`, `NO`, or what the server had
answered to a probe for its era, in which case the host's next request decides.
"""

import json
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from mcp_jobs.model.basics import digest
from mcp_jobs.model.environment import telling_variables
from mcp_jobs.wrap.relay import CHUNK, relay, write_all
from mcp_jobs.wrap.settings import Settings

YES, NO = b"yes", b"no"
OUTPUT, ERRORS = b"o", b"e"  # the first byte of all that a background process sends after its yes
LONGEST_DECISION = 6.0  # a process whose last job has just ended says no once its server has stopped
LONGEST_SOCKET_FOLDER = 60  # characters; a socket's whole path may have about 100

Connection = Any  # of `multiprocessing.connection`, whose class differs by platform


def _folder() -> Path:
    return platformdirs.user_data_path("mcp-jobs", appauthor=False) / "background"


def _identity(settings: Settings) -> str:
    """Raises `OSError` in a folder that has been deleted."""
    ledger = settings.ledger or os.environ.get("MCP_JOBS_URL")
    return digest([*settings.command], settings.name, ledger, str(Path.cwd()), telling_variables(os.environ))


class Knocking:
    """The new launch's side."""

    def __init__(self, settings: Settings) -> None:
        self.unsent = b""
        """What the host has sent and nobody has answered."""
        self._settings = settings

    def take_over(self) -> int | None:
        """Relay until the host leaves, and return an exit status. None if there is nothing to take over."""
        notes = []
        with suppress(OSError):
            notes = sorted(_folder().glob(f"{_identity(self._settings)}.*"))
        for note in notes:
            with suppress(OSError, EOFError):
                if self._first_line() and (connection := _connect(note)):
                    if self._is_let_in(connection):
                        return self._relay(connection)
                    connection.close()
        return None

    def _first_line(self) -> bytes:
        while b"\n" not in self.unsent and (data := os.read(0, CHUNK)):
            self.unsent += data
        return self.unsent[: self.unsent.find(b"\n") + 1]

    def _is_let_in(self, connection: Connection) -> bool:
        connection.send_bytes(json.dumps(self._settings).encode())
        while line := self._first_line():
            connection.send_bytes(line)
            if (answer := connection.recv_bytes() if connection.poll(LONGEST_DECISION) else NO) in (YES, NO):
                return bool(answer == YES)
            write_all(1, answer)
            self.unsent = self.unsent[len(line) :]
        return False

    def _relay(self, connection: Connection) -> int:
        def receive() -> bytes:
            while (data := connection.recv_bytes())[:1] == ERRORS:
                with suppress(OSError):
                    write_all(2, data[1:])
            return bytes(data[1:])

        return relay(connection.send_bytes, lambda: connection.send_bytes(b""), receive, self.unsent)


def _connect(note: Path) -> Connection | None:
    """In a thread, since the exchange of keys would wait for ever on a process that is frozen."""
    from multiprocessing import AuthenticationError, connection

    connected = []

    def connect() -> None:
        with suppress(OSError, EOFError, ValueError, AuthenticationError):
            address, key = json.loads(note.read_bytes())
            try:
                connected.append(connection.Client(address, authkey=key.encode()))
            except (ConnectionRefusedError, FileNotFoundError):  # its process was killed
                note.unlink()

    (connecting := threading.Thread(target=connect, daemon=True)).start()
    connecting.join(LONGEST_DECISION)
    return connected[0] if connected else None


class Door:
    """The background process's side. Raises `OSError`. `decide` is called in a thread, and answers each request."""

    def __init__(self, settings: Settings, decide: Callable[["Guest", bytes], bytes]) -> None:
        from multiprocessing.connection import Listener

        name, key = f"mcp-jobs-{os.urandom(8).hex()}", os.urandom(32).hex()
        self._decide, self._note = decide, _folder() / f"{_identity(settings)}.{name}"
        _folder().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _folder().mkdir(mode=0o700, exist_ok=True)
        self._listener = Listener(address := _address(name), backlog=8, authkey=key.encode())
        self._note.touch(0o600)
        self._note.write_text(json.dumps([address, key]))
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        with suppress(OSError):
            self._note.unlink()
        with suppress(OSError):
            self._listener.close()

    def _accept(self) -> None:
        from multiprocessing import AuthenticationError

        while self._note.exists():
            with suppress(OSError, EOFError, AuthenticationError):
                threading.Thread(target=self._hear_out, args=[self._listener.accept()], daemon=True).start()

    def _hear_out(self, connection: Connection) -> None:
        with suppress(OSError, EOFError, RuntimeError):  # the launch or our own loop has ended
            guest = Guest(connection, Settings(*json.loads(connection.recv_bytes())))
            while (answer := self._decide(guest, connection.recv_bytes())) != YES:
                connection.send_bytes(answer)


class Guest:
    """A launch at the door. Whoever lets it in calls `welcome`, before anything else is sent."""

    def __init__(self, connection: Connection, settings: Settings) -> None:
        self.settings, self._connection = settings, connection
        self._sending = threading.Lock()

    def welcome(self) -> None:
        with suppress(OSError):  # then its input ends at once
            self._connection.send_bytes(YES)

    def receive(self) -> bytes:
        return bytes(self._connection.recv_bytes())

    def send(self, kind: bytes, data: bytes) -> None:
        with self._sending:
            self._connection.send_bytes(kind + data)


def _address(name: str) -> str:
    if sys.platform == "win32":
        return rf"\\.\pipe\{name}"
    import tempfile

    folder = tempfile.gettempdir()
    return str(Path(folder if len(folder) <= LONGEST_SOCKET_FOLDER else "/tmp", name))
