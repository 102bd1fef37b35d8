"""One writer to a data folder. The operating system frees the lock when its process dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from station.errors import StorageError
from station.store.sqlite import plain_errors


class DataInUseError(StorageError):
    """Another station holds the data folder."""


def in_use(folder: Path) -> bool:
    """Say whether a station holds the folder. Raises `StorageError` if it is not one that could be held."""
    try:
        with sole_use(folder):
            return False
    except DataInUseError:
        return True


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and hold it. Raises `DataInUseError` if another station does."""
    lock = filelock.FileLock(folder / "station.lock", timeout=0, thread_local=False)
    with plain_errors(folder):
        if folder.is_file():
            raise StorageError(f"{folder}: this is a file. Name the folder that holds the station's data.")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise DataInUseError(
                f"{folder}: another station is using this data. Do this in its console, or stop it first."
            ) from None
    try:
        yield
    finally:
        lock.release()
