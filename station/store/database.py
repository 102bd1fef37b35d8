"""Opening the database: check it, back it up if it needs migrating, and migrate it."""

import sqlite3
from pathlib import Path

from station.store import schema
from station.store.backups import back_up, backups
from station.store.sqlite import DATABASE_NAME, damaged, examine, plain_errors


def connect(folder: Path) -> sqlite3.Connection:
    """Open the folder's database at the current version. The caller holds the folder's lock."""
    path = folder / DATABASE_NAME
    with plain_errors(path):
        if backups(folder) and not (path.exists() and path.stat().st_size):
            # Starting afresh would hide the loss, and in time the new backups would push out the old.
            raise damaged(path, "it is missing or empty, though backups/ is not")
        connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            version = examine(connection, path)
            if 0 < version < len(schema.MIGRATIONS):
                back_up(folder, occasion=f"format-{version}")
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA foreign_keys = ON")
            for number, script in enumerate(schema.MIGRATIONS[version:], start=version + 1):
                connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT")
            # A file that cannot be written should be refused now, and not at the first result.
            connection.executescript("BEGIN IMMEDIATE; DELETE FROM notes WHERE 0; ROLLBACK")
        except BaseException:
            connection.close()
            raise
    return connection
