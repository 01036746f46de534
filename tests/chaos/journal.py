"""An account of a run: one JSON object a line."""

import json
import os
from pathlib import Path


class Journal:
    """Unbuffered, each line is one appending write: processes can share the file, and `kill -9` loses nothing."""

    def __init__(self, path, *, buffered=False):
        self.path = Path(path)
        self._file = self.path.open("ab", buffering=-1 if buffered else 0)

    def write(self, what, **fields):
        self._file.write(json.dumps({"what": what, **fields}).encode() + b"\n")

    def close(self):
        self._file.close()


def read_on(lines):
    """What has been added to an open journal since the last call."""
    while (line := lines.readline()).endswith(b"\n"):
        yield json.loads(line)
    lines.seek(-len(line), os.SEEK_CUR)


def read(path):
    with Path(path).open("rb") as lines:
        yield from read_on(lines)
