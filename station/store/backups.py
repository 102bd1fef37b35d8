"""Backups: whole copies of a database that has been checked, which may be made while the station runs.

A backup's name begins with a serial number, and that says which is the newest. The time in the name is
for people, since a Raspberry Pi in a hall without internet may think that it is last week.
"""

import datetime
import re
import shutil
import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

from station.errors import InputError, StorageError
from station.store.examination import examine
from station.store.lock import sole_use
from station.store.sqlite import DATABASE_NAME, plain_errors, reading

_NAME = re.compile(r"station-(?P<serial>\d+)-(?P<day>\d{4}-\d\d-\d\d)-\d{6}-(?P<occasion>.+)\.sqlite3")
_AUTOMATIC = "auto"
_RECENT_KEPT = 12
_DAYS_KEPT = 30
_ROOM_FOR_AN_SESSION = 16 * 2**20


def back_up(folder: Path, target: Path | None = None, *, occasion: str = "manual") -> Path:
    """Copy the database to `target`, which is a new file or a folder, and by default ``backups/``."""
    database = folder / DATABASE_NAME
    with plain_errors(folder):
        if not database.is_file():
            raise InputError(f"{folder}: there is no station data here to back up")
    if target is None:
        with plain_errors(target := folder / "backups"):
            target.mkdir(exist_ok=True)
    with plain_errors(target):
        if target.is_dir():
            serial = max((int(name["serial"]) for name in _named(target).values()), default=0) + 1
            target /= f"station-{serial:04}-{_now()}-{occasion}.sqlite3"
        elif target.exists():
            raise InputError(f"{target}: already exists, and a backup never replaces a file")
        elif not target.parent.is_dir():
            # Making it would put the backup on this disk when the memory stick is not plugged in.
            raise InputError(f"{target.parent}: there is no such folder")
    _copy(database, target)
    return target


def back_up_automatically(folder: Path) -> None:
    """Add a backup and thin out the old, unless that would take the room that tonight's results need."""
    with plain_errors(folder):
        for draft in (folder / "backups").glob(f"*-{_AUTOMATIC}.sqlite3.*.part*"):
            draft.unlink()  # Left by a crash.
        needed = sum(path.stat().st_size for path in folder.glob(f"{DATABASE_NAME}*")) + _ROOM_FOR_AN_SESSION
        if shutil.disk_usage(folder).free < needed:
            raise StorageError(f"{folder}: the disk is full, or nearly. Free some space.")
        back_up(folder, occasion=_AUTOMATIC)
        _prune(folder / "backups")


def backups(folder: Path) -> list[Path]:
    """The backups in a data folder, newest first."""
    return list(_named(folder / "backups"))


def backed_up_to(folder: Path) -> int:
    """The number of the last fact in the newest backup, or 0 if there is none that can be read."""
    try:
        for newest in backups(folder)[:1]:
            with reading(newest) as connection, plain_errors(newest):
                return int(connection.execute("SELECT coalesce(max(seq), 0) FROM facts").fetchone()[0])
    except StorageError:
        pass
    return 0


def restore(folder: Path, backup: Path | None = None) -> tuple[Path, Path | None]:
    """Put a backup, by default the newest, in the database's place.

    Returns the backup used, and the folder in which the replaced database has been kept.
    """
    with sole_use(folder), plain_errors(folder):
        backup = _chosen(folder, backup)
        ready = folder / "restoring.sqlite3"
        _copy(backup, ready)
        # The log goes too, or it would damage the new file. It goes last, or a crash here could leave the
        # old file looking whole without its latest facts.
        old = sorted(folder.glob(f"{DATABASE_NAME}*"))
        aside = _new_folder(folder / f"replaced-{_now()}") if old else None
        if aside:
            for path in old:
                path.replace(aside / path.name)
        ready.replace(folder / DATABASE_NAME)
    return backup, aside


def _chosen(folder: Path, backup: Path | None) -> Path:
    """The file that was named, or else the newest backup in the folder that was."""
    place = backup or folder / "backups"
    if backup and backup.is_file():
        return backup
    if backup and not backup.is_dir():
        raise InputError(f"{backup}: there is no such file")
    if newest := next(iter(_named(place)), None):
        return newest
    raise InputError(f"{place}: there is no backup here. Name the file to restore.")


def _named(place: Path) -> dict[Path, re.Match[str]]:
    """The backups in a folder, newest first, with the parts of their names."""
    with plain_errors(place):
        found = [(path, name) for path in place.glob("*.sqlite3") if (name := _NAME.fullmatch(path.name))]
    return dict(sorted(found, key=lambda each: (int(each[1]["serial"]), each[0]), reverse=True))


def _prune(place: Path) -> None:
    """Of the automatic backups, keep the latest twelve, and the last of each of thirty days."""
    days = {path: name["day"] for path, name in _named(place).items() if name["occasion"] == _AUTOMATIC}
    last_of_day: dict[str, Path] = {}
    for path, day in days.items():
        last_of_day.setdefault(day, path)
    for path in days.keys() - list(days)[:_RECENT_KEPT] - set(list(last_of_day.values())[:_DAYS_KEPT]):
        path.unlink()


def _new_folder(wanted: Path) -> Path:
    while wanted.exists():
        wanted = wanted.with_name(f"{wanted.name}+")
    wanted.mkdir()
    return wanted


def _now() -> str:
    return f"{datetime.datetime.now():%Y-%m-%d-%H%M%S}"


def _copy(source: Path, target: Path) -> None:
    """The target appears only once it is whole."""
    draft = target.with_name(f"{target.name}.{uuid.uuid4().hex[:8]}.part")
    with reading(source) as origin:
        if examine(origin, source) == 0:
            raise StorageError(f"{source}: holds no station data")
        with plain_errors(target):
            draft.touch()  # The system says why it cannot, where SQLite would not.
            try:
                with closing(sqlite3.connect(draft)) as copy:
                    origin.backup(copy)
                    copy.execute("PRAGMA journal_mode = DELETE")  # One file, readable from any medium.
                draft.replace(target)
            finally:
                for suffix in ("", "-journal", "-wal", "-shm"):
                    Path(f"{draft}{suffix}").unlink(missing_ok=True)
