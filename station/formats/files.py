"""Whole files in and out, within the size limit and never half written."""

import contextlib
import os
import secrets
import shutil
from pathlib import Path

from station.errors import InputError
from station.limits import MAX_FILE_BYTES


def check_size(data: bytes) -> None:
    """Raise `InputError` if there is more data than the station accepts."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")


def read_file(path: Path | str) -> bytes:
    """Return a file's bytes. Raises `InputError` if it is absent, a folder, unreadable or too large."""
    path = Path(path)
    try:
        if path.is_dir():
            raise InputError("this is a folder, not a file")
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        check_size(data)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {_cause(error)}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    return data


def write_file(path: Path | str, data: bytes) -> None:
    """Create or replace a file in one step. Raises `InputError`, leaving what was there, if it cannot."""
    path = Path(path)
    target = Path(os.path.realpath(path))
    scratch = target.parent / f".station-{secrets.token_hex(6)}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot be written: it is a folder or a device, not a file")
        with scratch.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):  # The file may be new, and a memory stick has no modes.
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except FileNotFoundError:
        raise InputError(f"{path}: cannot be written: its folder does not exist") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {_cause(error)}") from None
    finally:
        with contextlib.suppress(OSError):
            scratch.unlink()


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
