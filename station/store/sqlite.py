"""Reading a database file without touching it, and saying in plain words what went wrong with one."""

import errno
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from station.errors import StorageError
from station.formats.files import HELD_OPEN, may_be_held

DATABASE_NAME = "station.sqlite3"

READ_ONLY = "cannot be written to. Check its permissions and its folder's, or choose another folder"
_FULL = "the disk is full, so this was not saved. Nothing else is lost. Free some space and try again"
_SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: "the disk is full, failing or unplugged, so this was not saved",
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its permissions, and that the disk is not full",
    sqlite3.SQLITE_BUSY: "another program has it open for writing. Close that and try again",
}
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_IOERR_SHMOPEN)
_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"
_SYSTEM_CAUSES: dict[int | None, str] = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), _FULL),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), READ_ONLY),
}


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    """Turn a failure of SQLite or of the file system into a `StorageError` that says what to do."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged(path, " ".join(str(error).split())[:80]) from error
        if str(error).startswith("Could not decode"):  # The rest quotes the text, which may name cards.
            raise damaged(path, "some of its text is garbled") from None
        raise StorageError(f"{path}: {_SQLITE_CAUSES.get(code, error)}.") from error
    except UnicodeDecodeError as error:
        raise damaged(path, "some of its text is garbled") from error
    except OSError as error:
        if may_be_held(error):
            raise StorageError(f"{path}: {HELD_OPEN}.") from error
        raise StorageError(f"{path}: {_SYSTEM_CAUSES.get(error.errno, error.strerror or error)}.") from error


def damaged(path: Path, cause: str) -> StorageError:
    remedy = (
        "`station restore` goes back to the newest backup."
        if path.name == DATABASE_NAME
        else "Choose another backup."
    )
    return StorageError(f"{path}: the database is damaged ({cause}). It has been left as it is. {remedy}")


def log_of(path: Path) -> Path:
    """Return the write-ahead log, which holds the latest facts while a station runs and after a crash."""
    return path.with_name(f"{path.name}-wal")


def writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def without_host(uri: str) -> str:
    """Spell a network folder's address as SQLite needs it. A mapped drive resolves to such a folder."""
    return re.sub("^file://(?!/)", "file:////", uri)


def sync_fully(connection: sqlite3.Connection) -> None:
    """Have each commit reach the disk itself, and on a Mac not only the disk's cache."""
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA fullfsync = ON")


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Connect without changing any data or leaving a file behind. A station may be writing meanwhile."""
    with plain_errors(path):
        if log_of(path).exists():
            mode = "mode=ro"  # Any other would fold the log into a damaged file on closing.
        elif writable(path):
            mode = "mode=rw"  # A read-only one cannot remove the empty log that it makes.
        else:
            mode = "immutable=1"  # Any other needs to make a log.
        address = without_host(path.resolve().as_uri())
        connection = sqlite3.connect(f"{address}?{mode}", uri=True)
        if _has_no_room_for_an_index(connection):
            # So no station is running either. Without locks, SQLite keeps the log's index in memory.
            connection.close()
            connection = sqlite3.connect(f"{address}?mode=ro&vfs={_WITHOUT_LOCKS}", uri=True)
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    with closing(connection):
        yield connection


def _has_no_room_for_an_index(connection: sqlite3.Connection) -> bool:
    """Return whether the disk is too full for the small file that reading a database with a log needs."""
    try:
        connection.execute("PRAGMA user_version")
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # The reader will meet any other again.
        return getattr(error, "sqlite_errorcode", 0) in _NO_ROOM
    return False
