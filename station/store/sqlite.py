"""Looking at a database file safely, and saying in plain words what went wrong with it."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from station.errors import StorageError
from station.store import schema

DATABASE_NAME = "station.sqlite3"


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    """Turn a failure of SQLite or of the file system into a `StorageError` that says what to do."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged(path, str(error)) from error
        causes = {
            sqlite3.SQLITE_FULL: _FULL,
            sqlite3.SQLITE_IOERR: "the disk is full, failing or unplugged, so this was not saved",
            sqlite3.SQLITE_READONLY: _READ_ONLY,
            sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
            sqlite3.SQLITE_BUSY: "another program has it open for writing. Close that and try again",
        }
        raise StorageError(f"{path}: {causes.get(code, error)}.") from error
    except OSError as error:
        causes = {errno.ENOSPC: _FULL} | dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), _READ_ONLY)
        raise StorageError(f"{path}: {causes.get(error.errno or 0, error.strerror or error)}.") from error


_FULL = "the disk is full, so this was not saved. Nothing else is lost. Free some space and try again"
_READ_ONLY = "cannot be written to. Check the folder's permissions, or choose another"


def damaged(path: Path, cause: str) -> StorageError:
    return StorageError(
        f"{path}: the database is damaged ({cause}). It has been left as it is. "
        "`station restore` goes back to the newest backup."
    )


def examine(connection: sqlite3.Connection, path: Path) -> int:
    """Return the file's format version, which is 0 for a new one. Writes nothing.

    Raises `StorageError` if the file is damaged, another program's, or from a newer station.
    """
    with plain_errors(path):
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (tables,) = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
        if (tables or version) and application != schema.APPLICATION_ID:
            raise StorageError(f"{path}: this is not a bridge-station database. It has been left as it is.")
        if version > schema.VERSION:
            raise newer(path)
        (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise damaged(path, verdict.splitlines()[-1])
    return int(version)


def newer(path: Path) -> StorageError:
    return StorageError(
        f"{path}: written by a newer bridge-station. Upgrade to open it. It has been left as it is."
    )
