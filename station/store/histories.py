"""Comparing the histories in two database files, and describing one, without opening either as a journal."""

import datetime
import json
from dataclasses import dataclass
from pathlib import Path

from station.errors import StorageError
from station.store.session_facts import Described, LineEntered
from station.store.sqlite import plain_errors, reading


@dataclass(frozen=True)
class Tip:
    """A history's last fact. Its action's key is random, so no other history has the same tip by chance."""

    seq: int = 0
    key: str = ""


def tip_of(path: Path) -> Tip | None:
    """Return the file's last fact, or None if it cannot be read."""
    return _tip(path, "(SELECT max(seq) FROM facts)")


def holds(path: Path, tip: Tip) -> bool:
    """Return whether the file's history begins with the one that ends at `tip`."""
    return _tip(path, str(tip.seq)) == tip


def _tip(path: Path, seq: str) -> Tip | None:
    try:
        with reading(path) as connection, plain_errors(path):
            query = f"SELECT seq, key FROM facts JOIN actions ON action = id WHERE seq = {seq}"
            return Tip(*connection.execute(query).fetchone() or ())
    except StorageError:
        return None


@dataclass(frozen=True)
class Holdings:
    """What a database holds, as a person would compare two of them."""

    sessions: int
    results: int
    latest_session: str
    """Its title, or "" if there is none."""
    latest_date: datetime.date | None
    last_change: datetime.datetime | None


def holdings_of(path: Path) -> Holdings:
    """Describe a file that has been examined. Raises `StorageError`."""
    with reading(path) as connection, plain_errors(path):
        newest = "SELECT max(seq) FROM facts WHERE kind = ? GROUP BY stream"
        bodies = connection.execute(f"SELECT body FROM facts WHERE seq IN ({newest})", (Described.kind,))
        described = [json.loads(body) for (body,) in bodies]
        [(results,)] = connection.execute("SELECT count(*) FROM facts WHERE kind = ?", (LineEntered.kind,))
        last = connection.execute("SELECT at FROM actions ORDER BY id DESC LIMIT 1").fetchone()
    kept = [(each["date"], each["title"]) for each in described if not each.get("discarded")]
    date, title = max(kept, default=("", ""))
    return Holdings(
        len(kept),
        results,
        title,
        datetime.date.fromisoformat(date) if date else None,
        datetime.datetime.fromisoformat(last[0]) if last else None,
    )
