"""A little room that a stopped station keeps for itself, so that it can start on a disk that has filled up.

SQLite cannot open the database for writing without room for its log. Starting gives that room back.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from station.store.sqlite import DATABASE_NAME

_NAME = "station.spare"
_BYTES = 256 * 1024


@contextmanager
def spare_room_freed(folder: Path) -> Iterator[None]:
    """Free the spare room, and afterwards take as much of it again as there is. The caller holds the lock."""
    path = folder / _NAME
    with suppress(OSError):
        path.unlink()
    try:
        yield
    finally:
        if (folder / DATABASE_NAME).exists():
            with suppress(OSError):
                path.write_bytes(os.urandom(_BYTES))  # A disk may compress zeros to nothing.
