"""Deciding whether a database file is ours, whole, and old enough for this version to read."""

import sqlite3
import zlib
from pathlib import Path

from station.errors import StorageError
from station.store import schema
from station.store.kinds import KINDS
from station.store.sqlite import damaged, plain_errors

# Fetched in batches, since a thread that fetched row by row would wait for the interpreter after each.
_BATCH = """
    SELECT max(seq), sum(checksum), CAST(group_concat(content, char(10)) AS BLOB)
    FROM (SELECT seq, checksum, stream || ' ' || kind || ' ' || version || ' ' || body AS content
          FROM facts WHERE seq > ? ORDER BY seq LIMIT 2000)
"""


def checksum(stream: str, kind: str, version: int, body: str) -> int:
    """Return a fact's checksum. SQLite checks its own structure, but would not notice 420 turning to 430."""
    return zlib.crc32(f"{stream} {kind} {version} {body}".encode())


def examine(connection: sqlite3.Connection, path: Path) -> int:
    """Return the file's format, which is 0 for a new one. Reads all of it, and writes nothing.

    Raises `StorageError` if the file is damaged, another program's, or from a newer station.
    """
    with plain_errors(path):
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (tables,) = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
        if not (tables or version):
            return 0
        if application != schema.APPLICATION_ID or version < 1:
            raise StorageError(f"{path}: this is not a bridge-station database. It has been left as it is.")
        if version > len(schema.MIGRATIONS):
            raise _newer(path)
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise damaged(path, verdict.splitlines()[-1])
        try:
            _check_facts(connection, path)
        except sqlite3.OperationalError as error:
            if str(error).startswith("no such"):
                raise damaged(path, str(error)) from error
            raise
    return int(version)


def _check_facts(connection: sqlite3.Connection, path: Path) -> None:
    checked = 0
    while (batch := connection.execute(_BATCH, (checked,)).fetchone())[0]:
        last, total, contents = batch
        if sum(map(zlib.crc32, (contents or b"").split(b"\n"))) != total:
            raise damaged(path, f"one of facts {checked + 1} to {last} is not as it was written")
        checked = last
    for kind, version in connection.execute("SELECT kind, max(version) FROM facts GROUP BY kind").fetchall():
        if kind not in KINDS or version > KINDS[kind].version:
            raise _newer(path)


def _newer(path: Path) -> StorageError:
    return StorageError(
        f"{path}: written by a newer bridge-station. Upgrade to open it. It has been left as it is."
    )
