"""The process that the host launched. It only carries bytes, so the host may kill it at no cost to a job."""

import os
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress

CHUNK = 256 * 1024
LAST_WORDS_WAIT = 0.05
FAREWELLS = (b"\0", b"\1")
"""The background process ends its output with one of these bytes, which is its exit status.

No line of JSON holds them. Closing the pipe would not do, since on Windows, Python's launcher holds it open too.
"""


def relay_to(background: "subprocess.Popen[bytes]", unsent: bytes) -> int:
    """Returns an exit status. `unsent` is what has already been read from the host."""
    to, output, errors = background.stdin, background.stdout, background.stderr
    assert to and output and errors
    copying = threading.Thread(target=_copy, args=[errors.fileno(), 2], daemon=True)
    copying.start()
    threading.Thread(target=background.wait, daemon=True).start()
    status = relay(lambda data: write_all(to.fileno(), data), to.close, lambda: os.read(output.fileno(), CHUNK), unsent)
    copying.join(LAST_WORDS_WAIT)
    return status


def relay(send: Callable[[bytes], None], end: Callable[[], None], receive: Callable[[], bytes], unsent: bytes) -> int:
    def pass_input() -> None:
        with suppress(OSError):
            data = unsent or os.read(0, CHUNK)
            while data:
                send(data)
                data = os.read(0, CHUNK)
        with suppress(OSError):
            end()

    threading.Thread(target=pass_input, daemon=True).start()
    with suppress(OSError, EOFError):
        while data := receive():
            if data[-1:] in FAREWELLS:
                write_all(1, data[:-1])
                return FAREWELLS.index(data[-1:])
            write_all(1, data)
    return 1


def write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def _copy(source: int, target: int) -> None:
    while data := os.read(source, CHUNK):
        with suppress(OSError):  # a host that has closed our stderr must not hold up the server
            write_all(target, data)
