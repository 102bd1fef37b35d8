"""The one bounded read, and the one atomic write."""

import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeVar

from station.errors import InputError
from station.limits import MAX_FILE_BYTES

DRAFTS = ".station-*.tmp*"
"""Matches what `replacing` leaves behind if its process is killed."""

FILES_CAN_BE_HELD = os.name == "nt"
"""Windows refuses a file that Excel or a virus scanner has open, as if it were protected."""
HELD_OPEN = "another program, such as Excel, has it open, or it is protected. Close it and try again"

_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)

T = TypeVar("T")


def patiently(step: Callable[[], T]) -> T:
    """Take a step on a file, trying for a second or two if another program may be holding it."""
    for pause in _PAUSES if FILES_CAN_BE_HELD else ():
        with suppress(PermissionError):
            return step()
        time.sleep(pause)
    return step()


def move_file(source: Path, target: Path) -> Path:
    """Rename a file, over any that is there. Raises `OSError`."""
    return patiently(lambda: source.replace(target))


def may_be_held(error: Exception) -> bool:
    return FILES_CAN_BE_HELD and isinstance(error, PermissionError)


def check_size(data: bytes, limit: int = MAX_FILE_BYTES) -> None:
    """Raise `InputError` if there is more data than the station accepts."""
    if len(data) > limit:
        raise InputError(f"the file is larger than the limit of {limit // 2**20} MB")


def read_bounded(file: IO[bytes], name: object, limit: int = MAX_FILE_BYTES) -> bytes:
    """Read an open file. Raises `InputError`, without reading the rest, if it is too large."""
    data = file.read(limit + 1)
    try:
        check_size(data, limit)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return data


def read_file(path: Path | str, limit: int = MAX_FILE_BYTES) -> bytes:
    """Return a file's bytes. Raises `InputError` if it is absent, a folder, unreadable or too large."""
    path = Path(path)
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder, not a file")
        with patiently(lambda: path.open("rb")) as file:
            return read_bounded(file, path, limit)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file") from None
    except (OSError, ValueError) as error:  # A zero byte in a path is a ValueError.
        raise InputError(f"{path}: cannot be read: {_cause(error)}") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give an empty draft to fill, which then takes the file's place in one step. Raises `OSError`."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".station-{secrets.token_hex(6)}.tmp"
    try:
        draft.touch(exist_ok=False)
        yield draft
        with patiently(lambda: draft.open("r+b")) as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # The file may be new, and a memory stick has no modes.
            shutil.copymode(target, draft)
        move_file(draft, target)
    finally:
        with suppress(OSError):
            draft.chmod(0o600)  # It may have a read-only file's mode, and Windows would not remove it.
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path | str, data: bytes, *, make_folder: bool = False) -> None:
    """Create or replace a file in one step. Raises `InputError`, leaving what was there, if it cannot."""
    path = Path(path)
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: cannot be written: it is a folder or a device, not a file")
        with replacing(path) as draft:
            draft.write_bytes(data)
    except FileNotFoundError:
        raise InputError(f"{path}: cannot be written: its folder does not exist") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    if may_be_held(error):
        return HELD_OPEN
    return (getattr(error, "strerror", None) or str(error)).lower()
