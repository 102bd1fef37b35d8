"""Making and restoring backups: checked copies of the database, which carry the settings and taught decks.

A backup may be made while the station runs. In each function `folder` is the data folder, and `config` is
the folder of the settings, which are left out if it is None.
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import filelock

from station.errors import InputError, StorageError
from station.formats.files import DRAFTS, move_file, replacing
from station.store import backup_names, carried_files
from station.store.backup_names import AUTOMATIC, RESTORED, backups_in, fullest, next_name
from station.store.carried_files import Files
from station.store.examination import examine
from station.store.histories import holds, tip_of
from station.store.lock import sole_use
from station.store.sqlite import DATABASE_NAME, plain_errors, reading, sync_fully

_ROOM_FOR_A_SESSION = 16 * 2**20
_RELEASED_DRAFTS = "*.sqlite3.????????.part*"
_KEPT_SETTINGS = "config"


class BehindBackupError(StorageError):
    """The database has lost its latest facts, and a backup still has them."""


def back_up(
    folder: Path, target: Path | None = None, *, config: Path | None = None, occasion: str = "manual"
) -> Path:
    """Copy everything to `target`, which is a new file or a folder, and by default ``backups/``."""
    database = _database_to_copy(folder)
    if target is None:
        with plain_errors(target := folder / "backups"):
            target.mkdir(exist_ok=True)
    with plain_errors(target), _one_at_a_time(folder) as alone:
        if target.is_dir():
            target /= next_name(target, occasion)
        elif target.exists():
            raise InputError(f"{target}: already exists, and a backup never replaces a file")
        elif not target.parent.is_dir():
            # Making it would put the backup on this disk when the memory stick is not plugged in.
            raise InputError(f"{target.parent}: there is no such folder. Plug the memory stick in")
        if alone:
            _sweep(target.parent)
        _copy(database, target, carried_files.files_in(config))
    return target


def back_up_automatically(folder: Path, config: Path | None = None) -> None:
    """Add a backup and thin out the old, unless that would take the room that tonight's results need."""
    require_room(folder)
    back_up(folder, config=config, occasion=AUTOMATIC)
    with plain_errors(folder):
        backup_names.thin_out(folder / "backups")


def require_room(folder: Path) -> None:
    """Raise `StorageError` if a backup on the data's own disk would leave too little for a session."""
    with plain_errors(folder):
        needed = sum(path.stat().st_size for path in folder.glob(f"{DATABASE_NAME}*")) + _ROOM_FOR_A_SESSION
        if shutil.disk_usage(folder).free < needed:
            raise StorageError(f"{folder}: the disk is full, or nearly. Free some space.")


def backup_in_memory(folder: Path, config: Path | None = None) -> bytes:
    """Return a backup's bytes without writing anything, for when the disk is full."""
    database = _database_to_copy(folder)
    with _checked(database) as origin, plain_errors(database), closing(sqlite3.connect(":memory:")) as copy:
        origin.backup(copy)
        carried_files.pack(copy, carried_files.files_in(config))
        data = copy.serialize()
    return data[:18] + b"\1\1" + data[20:]  # These two bytes of the header say that it has no log.


def backups(folder: Path) -> list[Path]:
    """List the backups in a data folder, newest first."""
    return [backup.path for backup in backups_in(folder / "backups")]


def newest_backup_holds(folder: Path) -> tuple[int, Files]:
    """Return the newest backup's last fact and carried files: 0 and none, if it cannot be read."""
    with suppress(StorageError):
        for newest in backups(folder)[:1]:
            with reading(newest) as connection, plain_errors(newest):
                [(seq,)] = connection.execute("SELECT coalesce(max(seq), 0) FROM facts")
                return seq, carried_files.unpack(connection)
    return 0, {}


def clear_drafts(folder: Path) -> None:
    """Remove what interrupted backups and restores have left in a data folder."""
    with _one_at_a_time(folder) as alone:
        for place in (folder, folder / "backups") if alone else ():
            _sweep(place)


def refuse_if_behind(folder: Path) -> None:
    """Raise `BehindBackupError` if a backup holds all that the database does, and more.

    A log that is cut short does this, and the database passes every check. New facts would part the two.
    """
    backup = fullest(folder / "backups")
    theirs = tip_of(backup) if backup else None
    ours = tip_of(folder / DATABASE_NAME) if theirs else None
    if not (backup and theirs and ours and ours.seq < theirs.seq and holds(backup, ours)):
        return
    # Version 0.1.0 left no mark in backups/ when somebody chose to go back.
    if not any(holds(aside, theirs) for aside in folder.glob(f"replaced-*/{DATABASE_NAME}")):
        raise BehindBackupError(
            f"{folder / DATABASE_NAME}: it has lost its latest changes, which {backup.name} still holds. "
            "It has been left as it is. `station restore` brings them back."
        )


def carried_by(backup: Path) -> Files:
    """Check a backup, and return the files that it carries. Raises `StorageError`."""
    with _checked(backup) as connection, plain_errors(backup):
        files = carried_files.unpack(connection)
    kept = backup.with_name(_KEPT_SETTINGS)
    return files or carried_files.files_in(kept if backup.parent.name.startswith("replaced-") else None)


def restore(
    folder: Path, backup: Path | None = None, *, config: Path | None = None
) -> tuple[Path, Path | None]:
    """Put a backup, by default the fullest in ``backups/``, in place of the database and the settings.

    Returns the backup used, and the folder in which what it replaced has been kept.
    """
    with sole_use(folder), plain_errors(folder):
        backup = chosen_backup(folder, backup)
        files, ready = carried_by(backup), folder / "restoring.sqlite3"
        _copy(backup, ready, {})
        if fullest(folder / "backups") not in (None, backup):
            _copy(ready, folder / "backups" / next_name(folder / "backups", RESTORED), files)
        aside = folder / f"replaced-{backup_names.now()}"
        while aside.exists():
            aside = aside.with_name(f"{aside.name}+")
        if config:
            carried_files.install(files, config, aside / _KEPT_SETTINGS)
        # The log goes too, or it would damage the new file. It goes last, or a crash here could leave the
        # old file looking whole without its latest facts.
        for path in sorted(folder.glob(f"{DATABASE_NAME}*")):
            aside.mkdir(exist_ok=True)
            move_file(path, aside / path.name)
        move_file(ready, folder / DATABASE_NAME)
        return backup, aside if aside.exists() else None


def chosen_backup(folder: Path, named: Path | None) -> Path:
    """Return the file that was named, or else the fullest backup in the folder that was."""
    if named and named.is_file():
        return named
    if named and not named.is_dir():
        raise InputError(f"{named}: there is no such file")
    if backup := fullest(place := named or folder / "backups"):
        return backup
    raise InputError(f"{place}: there is no backup here. Name the file to restore.")


def _database_to_copy(folder: Path) -> Path:
    with plain_errors(folder):
        if not (folder / DATABASE_NAME).is_file():
            raise InputError(f"{folder}: there is no station data here to back up")
    refuse_if_behind(folder)
    return folder / DATABASE_NAME


@contextmanager
def _one_at_a_time(folder: Path) -> Iterator[bool]:
    """Wait for this data's other backups. Gives False if the folder takes no lock, being read-only."""
    with ExitStack() as stack:
        try:
            stack.enter_context(filelock.FileLock(folder / "backup.lock", timeout=120))
            alone = True
        except OSError:
            alone = False
        yield alone


def _sweep(place: Path) -> None:
    with suppress(OSError):
        for draft in (*place.glob(DRAFTS), *place.glob(_RELEASED_DRAFTS)):
            draft.unlink()


@contextmanager
def _checked(source: Path) -> Iterator[sqlite3.Connection]:
    with reading(source) as connection:
        if examine(connection, source) == 0:
            raise StorageError(f"{source}: holds no station data")
        yield connection


def _copy(source: Path, target: Path, files: Files) -> None:
    """Copy a database, with `files` in it. The target appears only once it is whole."""
    with _checked(source) as origin, plain_errors(target), replacing(target) as draft:
        try:
            with closing(sqlite3.connect(draft)) as copy:
                sync_fully(copy)
                origin.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # One file, readable from any medium.
                carried_files.pack(copy, files)
        finally:
            for suffix in ("-journal", "-wal", "-shm"):
                Path(f"{draft}{suffix}").unlink(missing_ok=True)
