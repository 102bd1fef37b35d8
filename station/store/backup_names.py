"""The backups in a folder: their names, their order, and which of them are thinned out.

A name begins with a serial number, and that says which is the newest. The time in the name is for people,
since a Raspberry Pi in a hall without internet may think that it is last week.
"""

import datetime
import re
from dataclasses import dataclass
from pathlib import Path

from station.formats.files import patiently
from station.store.histories import holds, tip_of
from station.store.sqlite import plain_errors

AUTOMATIC = "auto"
BEFORE_RESTORE = "before-restore"
RESTORED = "restored"
"""Marks that somebody chose to go back, so that what lies before it does not count as the longer history."""

_NAME = re.compile(r"station-(\d+)-(\d{4}-\d\d-\d\d-\d{6})-(.+)\.sqlite3")
_STAMP = "%Y-%m-%d-%H%M%S"
_RECENT_KEPT = 12
_DAYS_KEPT = 30


@dataclass(frozen=True, order=True)
class Backup:
    serial: int
    path: Path
    made: datetime.datetime
    occasion: str


def backups_in(place: Path) -> list[Backup]:
    """List a folder's backups, newest first."""
    with plain_errors(place):
        found = [(path, name) for path in place.glob("*.sqlite3") if (name := _NAME.fullmatch(path.name))]
    return sorted(
        (Backup(int(name[1]), path, _moment(name[2]), name[3]) for path, name in found), reverse=True
    )


def _moment(stamp: str) -> datetime.datetime:
    try:
        return datetime.datetime.strptime(stamp, _STAMP)
    except ValueError:  # Somebody has renamed the file.
        return datetime.datetime(1970, 1, 1)


def next_name(place: Path | None, occasion: str) -> str:
    serial = max((backup.serial for backup in backups_in(place)), default=0) if place else 0
    return f"station-{serial + 1:04}-{now()}-{occasion}.sqlite3"


def now() -> str:
    return datetime.datetime.now().strftime(_STAMP)


def fullest(place: Path) -> Path | None:
    """Return the newest backup, or an older one that holds all of its history and more."""
    backups = backups_in(place)
    if not backups:
        return None
    best, tip = backups[0].path, tip_of(backups[0].path)
    for backup in backups:
        other = tip_of(backup.path)
        if tip and other and other.seq > tip.seq and holds(backup.path, tip):
            best, tip = backup.path, other
        if backup.occasion == RESTORED:
            break
    return best


def thin_out(place: Path) -> None:
    """Of the automatic backups, keep the latest twelve and the last of each of thirty days."""
    automatic = [backup for backup in backups_in(place) if backup.occasion == AUTOMATIC]
    last_of_day: dict[datetime.date, Backup] = {}
    for backup in automatic:
        last_of_day.setdefault(backup.made.date(), backup)
    for backup in set(automatic[_RECENT_KEPT:]) - set(list(last_of_day.values())[:_DAYS_KEPT]):
        patiently(backup.path.unlink)
