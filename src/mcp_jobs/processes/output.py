"""A command's output on its way to the disk: first masked, then kept within a size."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

GAP = "\n[{:,} bytes of output are left out here, as the log has reached its limit.]\n"
NO_DISK = "\n[The rest of the output is left out, as it could not be written: {}.]\n"
ROOM_FOR_NOTE = 100
LONGEST_LINE = 4096  # the gap is widened to whole lines, unless they are longer

_COLOUR = re.compile(rb"\x1b\[[0-9;:]*m(?:\x1b\[K)?")
_MAY_GO_ON = re.compile(rb"(?:\x1b\[[0-9;:]*m)?(?:\x1b(?:\[[0-9;:]*)?)?\Z")
_REST_OF_CHARACTER = bytes(range(0x80, 0xC0))


class Masker:
    """Masks secrets in a stream. Where there are any, it also drops colours, with which `grep` would split one."""

    def __init__(self, spellings: list[str], mask: str) -> None:
        self._spellings = sorted((each.encode() for each in spellings), key=len, reverse=True)
        self._mask = mask.encode()
        self._held = self._held_code = b""

    def feed(self, output: bytes, *, is_last: bool = False) -> bytes:
        """What can be shown now. An end that may be the start of a secret is held back."""
        if not self._spellings:
            return output
        output, self._held_code = self._held_code + output, b""
        if not is_last and (code := _MAY_GO_ON.search(output, max(len(output) - 64, 0))):
            output, self._held_code = output[: code.start()], code[0]
        output = self._held + _COLOUR.sub(b"", output)
        end = len(output) if is_last else self._safe_length(output)
        output, self._held = output[:end], output[end:]
        for spelling in self._spellings:
            output = output.replace(spelling, self._mask)
        return output

    def _safe_length(self, output: bytes) -> int:
        end = len(output)
        for spelling in self._spellings:
            start = max(len(output) - len(spelling), -1)
            while (start := output.find(spelling[:1], start + 1, end)) >= 0:
                if spelling.startswith(output[start:]):
                    end = start
        while cut_through := [
            start
            for spelling in self._spellings
            if (start := output.find(spelling, max(end - len(spelling) + 1, 0), end + len(spelling) - 1)) >= 0
        ]:
            end = min(cut_through)
        return end


class Log:
    """A file of at most `limit` bytes. The second half goes round in a file of its own, and is added at the end."""

    def __init__(self, path: Path, limit: int) -> None:
        self._half = max((limit - ROOM_FOR_NOTE) // 2, 1)
        self._ring_path = path.with_suffix(".ring")
        self._start, self._ring = path.open("w+b", buffering=0), self._ring_path.open("w+b", buffering=0)
        self._size = 0
        self._fault: OSError | None = None

    def write(self, output: bytes) -> None:
        rest = memoryview(output)
        try:
            while rest and not self._fault:
                file, position = self._start if self._size < self._half else self._ring, self._size % self._half
                file.seek(position)
                written = file.write(rest[: self._half - position])
                self._size, rest = self._size + written, rest[written:]
        except OSError as error:
            self._fault = error

    def close(self) -> None:
        with self._start:
            with self._ring:
                try:
                    if not self._fault:
                        self._join()
                except OSError as error:
                    self._fault = error
            self._ring_path.unlink(missing_ok=True)
            if self._fault:
                with suppress(OSError):  # half of the start goes too, to make room for the note and the exit status
                    self._start.seek(self._start.truncate(min(self._size, self._half) // 2))
                    self._start.write(NO_DISK.format(self._fault.strerror).encode())

    def _join(self) -> None:
        start, ring, oldest = self._start, self._ring, 0
        if (lost := self._size - 2 * self._half) > 0:
            oldest, near = self._size % self._half, min(LONGEST_LINE, self._half // 2)
            start.seek(self._half - near)
            before = start.read(near)
            dropped = near - (before.rfind(b"\n") if b"\n" in before else len(before.rstrip(_REST_OF_CHARACTER)[:-1]))
            ring.seek(oldest)
            after = ring.read(near)
            ring.seek(0)
            after += ring.read(near - len(after))
            skipped = after.find(b"\n") + 1 or near - len(after.lstrip(_REST_OF_CHARACTER))
            start.seek(start.truncate(self._half - dropped))
            start.write(GAP.format(lost + dropped + skipped).encode())
            newest_end, oldest = oldest, oldest + skipped
            if oldest < self._half:
                ring.seek(oldest)
                shutil.copyfileobj(ring, start)
            ring.truncate(newest_end)
        ring.seek(max(oldest - self._half, 0))
        shutil.copyfileobj(ring, start)
