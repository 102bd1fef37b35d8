"""Backups: whole, checked copies of the database, which may be made while the station is running."""

import datetime
import sqlite3
from contextlib import closing
from pathlib import Path

from station.errors import InputError, StorageError
from station.store.lock import sole_use
from station.store.sqlite import DATABASE_NAME, examine, plain_errors

AUTOMATIC = "auto"
_RECENT_KEPT = 12
_DAYS_KEPT = 30


def back_up(folder: Path, target: Path | None = None, *, occasion: str = "manual") -> Path:
    """Copy the database to `target`, which is a new file or a folder, and by default ``backups/``."""
    database = folder / DATABASE_NAME
    if not database.is_file():
        raise InputError(f"{folder}: there is no station data here to back up")
    if target is None or target.is_dir():
        target = (target or folder / "backups") / f"station-{_now()}-{occasion}.sqlite3"
    if target.exists():
        raise InputError(f"{target}: already exists, and a backup never replaces a file")
    _copy(database, target)
    return target


def backups(folder: Path) -> list[Path]:
    """The backups in a data folder, newest first."""
    return sorted((folder / "backups").glob("station-*.sqlite3"), reverse=True)


def prune(folder: Path) -> None:
    """Of the automatic backups, keep the latest twelve, and the last of each of thirty days."""
    automatic = [path for path in backups(folder) if path.stem.endswith(AUTOMATIC)]
    last_of_day = {path.name[: len("station-2000-01-01")]: path for path in reversed(automatic)}
    kept = {*automatic[:_RECENT_KEPT], *list(last_of_day.values())[-_DAYS_KEPT:]}
    with plain_errors(folder):
        for path in set(automatic) - kept:
            path.unlink()


def restore(folder: Path, backup: Path | None = None) -> tuple[Path, Path | None]:
    """Put a backup, by default the newest, in the database's place.

    Returns the backup used, and the folder in which the replaced database has been kept.
    """
    with sole_use(folder):
        backup = backup or next(iter(backups(folder)), None)
        if backup is None:
            raise InputError(f"{folder / 'backups'}: there is no backup here. Name the file to restore.")
        if not backup.is_file():
            raise InputError(f"{backup}: there is no such file")
        ready = folder / "restoring.sqlite3"
        _copy(backup, ready)
        with plain_errors(folder):
            # The write-ahead log belongs to the old file, and would damage the new one.
            old = sorted(folder.glob(f"{DATABASE_NAME}*"), reverse=True)
            aside = folder / f"replaced-{_now()}" if old else None
            if aside:
                aside.mkdir()
                for path in old:
                    path.replace(aside / path.name)
            ready.replace(folder / DATABASE_NAME)
    return backup, aside


def _now() -> str:
    return datetime.datetime.now().strftime("%Y-%m-%d-%H%M%S-%f")[:-3]


def _copy(source: Path, target: Path) -> None:
    """The target appears only once it is whole."""
    draft = target.with_name(target.name + ".part")
    with plain_errors(source):
        origin = sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)
    with closing(origin):
        if examine(origin, source) == 0:
            raise StorageError(f"{source}: holds no station data")
        with plain_errors(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.unlink(missing_ok=True)
            try:
                with closing(sqlite3.connect(draft)) as copy:
                    origin.backup(copy)
                    copy.execute("PRAGMA journal_mode = DELETE")  # One file, readable from any medium.
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
