"""Opening the database: check it, back it up if it needs migrating, and migrate it."""

import sqlite3
from pathlib import Path

from station.errors import StorageError
from station.store import schema
from station.store.backups import back_up, backups, refuse_if_behind
from station.store.examination import examine
from station.store.sqlite import (
    DATABASE_NAME,
    READ_ONLY,
    damaged,
    log_of,
    plain_errors,
    reading,
    sync_fully,
    writable,
)


def connect(folder: Path) -> sqlite3.Connection:
    """Open the folder's database at the current format. The caller holds the folder's lock."""
    path = folder / DATABASE_NAME
    with plain_errors(path):
        version = _format_of(path)
        refuse_if_behind(folder)
        backup = back_up(folder, occasion=f"format-{version}") if 0 < version < _current() else None
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            sync_fully(connection)
            connection.execute("PRAGMA foreign_keys = ON")
            if version < _current():
                _migrate(connection, path, version, backup)
            # A log that cannot be written should be refused now, and not at the first result.
            connection.executescript("BEGIN IMMEDIATE; DELETE FROM notes WHERE 0; ROLLBACK")
        except BaseException:
            connection.close()
            raise
    return connection


def _current() -> int:
    return len(schema.MIGRATIONS)


def _format_of(path: Path) -> int:
    """Return the database's format, or 0 if there is none. Raises `StorageError` if it cannot be used."""
    if path.exists() and not writable(path):
        raise StorageError(f"{path}: {READ_ONLY}.")
    version = 0
    if _size(path) > 1:  # SQLite takes one byte for an empty file, except on Windows.
        with reading(path) as connection:
            version = examine(connection, path)
    elif _size(log_of(path)):
        raise damaged(path, "it is missing or empty, though its log is not")
    if not version and backups(path.parent):
        # Starting afresh would hide the loss, and in time the new backups would push out the old.
        raise damaged(path, "it is missing or empty, though backups/ is not")
    return version


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _migrate(connection: sqlite3.Connection, path: Path, version: int, backup: Path | None) -> None:
    """Migrate in one transaction, so that after a failure the older station still opens the file."""
    steps = ";".join(schema.MIGRATIONS[version:])
    try:
        with plain_errors(path):
            connection.executescript(f"BEGIN; {steps}; PRAGMA user_version = {_current()}; COMMIT")
    except StorageError as error:
        if backup is None:
            raise
        raise StorageError(
            f"{error} It was not upgraded, and is as it was. There is a copy in {backup}."
        ) from error
