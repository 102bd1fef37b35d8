"""Taking a backup away, and what restoring one would do."""

import datetime
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path

from station.errors import InputError, StorageError
from station.settings import SETTINGS_NAME
from station.store import backups
from station.store.backup_names import BEFORE_RESTORE
from station.store.histories import Holdings, holdings_of, holds, tip_of
from station.store.journal import By
from station.store.sqlite import DATABASE_NAME
from station.workflows.services.drives import same_disk
from station.workflows.state.club import Club
from station.workflows.state.secrecy import reveal

_TAKEN_AWAY = "backup-taken-away"


@contextmanager
def open_whole(folder: Path) -> Iterator[tuple[Club, str]]:
    """Open a club, first bringing back what its database has lost and a backup still holds.

    Gives the club, and a notice of that if it was needed. Raises `StorageError`.
    """
    with ExitStack() as stack:
        try:
            club, notice = stack.enter_context(Club.open(folder)), ""
        except backups.BehindBackupError:
            used, _ = backups.restore(folder)
            club = stack.enter_context(Club.open(folder))
            notice = (
                f"The data had lost its latest changes, and they were brought back from {used.name}. "
                "Check the last results: any entered after that backup must be entered again."
            )
        yield club, notice


def back_up_to(club: Club, place: Path, config: Path) -> Path:
    """Back up into a folder, and read the copy back. Raises `StationError`."""
    if not (place.is_absolute() and place.is_dir()):
        raise InputError(
            f"There is no folder {place}. Plug the memory stick in, or type a folder's full path."
        )
    _note_the_cards(club, "A backup, which holds them, was taken away.")
    made = backups.back_up(club.journal.folder, place, config=config)
    backups.carried_by(made)
    if not same_disk(made, club.journal.folder):
        with suppress(StorageError):
            club.journal.keep_note(_TAKEN_AWAY, datetime.datetime.now().astimezone().isoformat())
    return made


def backup_to_download(club: Club, config: Path) -> Path | bytes:
    """Make a backup among the others or, if the disk has no room for it, in memory."""
    _note_the_cards(club, "A backup, which holds them, was downloaded.")
    try:
        backups.require_room(club.journal.folder)
        return backups.back_up(club.journal.folder, config=config)
    except StorageError:
        return backups.backup_in_memory(club.journal.folder, config)


def last_taken_away(club: Club) -> datetime.datetime | None:
    """Return when the console last made a backup on another disk."""
    note = club.journal.note(_TAKEN_AWAY)
    return datetime.datetime.fromisoformat(note) if note else None


def _note_the_cards(club: Club, reason: str) -> None:
    for session in club.sessions_in_play():
        club.journal.now_or_later(partial(reveal, club, By(reason=reason), session.id, None, cards=True))


def restore_undoably(folder: Path, backup: Path, config: Path) -> None:
    """Restore, having first backed up what is there where the console will offer it. The club is closed."""
    backups.back_up(folder, config=config, occasion=BEFORE_RESTORE)
    backups.restore(folder, backup, config=config)


class Kinship(Enum):
    """How a backup's history stands to the one on this computer."""

    COVERS = auto()
    """It holds all that this computer does, and perhaps more."""
    OLDER = auto()
    APART = auto()
    """Each has something that the other lacks."""


@dataclass(frozen=True)
class RestorePreview:
    backup: Path
    theirs: Holdings
    ours: Holdings
    kinship: Kinship
    has_settings: bool
    decks: int


def preview_restore(club: Club, named: Path) -> RestorePreview:
    """Check a backup, or the fullest in a folder, and compare it with our data. Raises `StationError`."""
    folder = club.journal.folder
    backup, database = backups.chosen_backup(folder, named), folder / DATABASE_NAME
    files = backups.carried_by(backup)
    ours, theirs = tip_of(database), tip_of(backup)
    if ours and holds(backup, ours):
        kinship = Kinship.COVERS
    else:
        kinship = Kinship.OLDER if theirs and holds(database, theirs) else Kinship.APART
    decks = len(files.keys() - {SETTINGS_NAME})
    return RestorePreview(
        backup, holdings_of(backup), holdings_of(database), kinship, SETTINGS_NAME in files, decks
    )
