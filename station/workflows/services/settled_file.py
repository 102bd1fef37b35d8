"""Reading a file that another program is writing, without taking half of it for the whole."""

import time
from collections.abc import Callable
from pathlib import Path

from station.errors import InputError
from station.formats.files import read_file

SETTLE_SECONDS = 0.4
DOUBTFUL_SECONDS = 15.0
"""The wait for a version that looks cut short, in case its writer has stalled."""

_LINE_ENDS = (b"\n", b"\r", b"\n\0")


class SettledFile:
    """A file whose versions count only once they have stopped changing.

    It compares bytes and not times, since a file that Windows holds open may keep its old time.
    """

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self.path = path
        self.data: bytes | None = None
        """The latest version that settled."""
        self._clock = clock
        self._seen: bytes | None = None
        self._seen_at = 0.0

    def look(self) -> bool:
        """Read the file, and return whether it has settled, as `data`. Raises `InputError`."""
        if self.path.exists() and not (self.path.is_file() or self.path.is_dir()):
            raise InputError(f"{self.path}: this is a device or a pipe, not a file")
        now = read_file(self.path)
        if now != self._seen:
            self._seen, self._seen_at = now, self._clock()
        if now == self.data:
            return True
        if self._clock() - self._seen_at < (DOUBTFUL_SECONDS if self._looks_cut(now) else SETTLE_SECONDS):
            return False
        self.data = now
        return True

    def _looks_cut(self, now: bytes) -> bool:
        """Return whether the file has shrunk, or stops in the middle of a line as it did not before."""
        before = self.data or b""
        return len(now) < len(before) or (before.endswith(_LINE_ENDS) and not now.endswith(_LINE_ENDS))
