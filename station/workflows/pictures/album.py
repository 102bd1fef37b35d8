"""The tables' pictures, kept beside the data until their session is final. Backups leave them out."""

import contextlib
import secrets
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from station.errors import InputError, NotFoundError
from station.formats.files import read_file, write_file
from station.store.fact import Fact
from station.store.journal import Record
from station.store.picture_facts import PictureTaken
from station.store.session_facts import Phase, PhaseSet
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight


class Album:
    def __init__(self, club: Club) -> None:
        self._club = club
        self._folder = club.journal.folder / "pictures"

    @contextlib.contextmanager
    def tended(self) -> Iterator[None]:
        """Delete a session's pictures as it becomes final, and now any that a crash or a restore left."""
        if folders := list(self._folder.glob("*")):
            kept = {str(each.id) for each in self._club.sessions() if each.phase is not Phase.FINAL}
            for folder in folders:
                if folder.name not in kept:
                    shutil.rmtree(folder, ignore_errors=True)
        with self._club.journal.listening(self._after):
            yield

    @contextlib.contextmanager
    def adding(self, session: int, jpeg: bytes) -> Iterator[str]:
        """Store a picture, and give its name. It is deleted again if the block raises."""
        path = self._folder / str(session) / f"{secrets.token_hex(8)}.jpg"
        # The cards that were read are what counts, so a picture that cannot be stored does not stop them.
        with contextlib.suppress(OSError, InputError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_file(path, jpeg)
        try:
            yield path.name
        except BaseException:
            with contextlib.suppress(OSError):
                path.unlink()
            raise

    def visible(self, sight: Sight, board: int | None = None) -> list[Record[PictureTaken]]:
        """Return the pictures, of one board or all, that are still kept and that may be shown."""
        taken = (r for r in sight.session.standing(PictureTaken) if board in (None, r.fact.board))
        return [r for r in taken if sight.cards(r.fact.board) and self._path(r).is_file()]

    def picture(self, sight: Sight, seq: int) -> bytes:
        """Return the picture of the fact with this number. Raises `NotFoundError` unless it is `visible`."""
        if record := next((record for record in self.visible(sight) if record.seq == seq), None):
            return read_file(self._path(record))
        raise NotFoundError("That picture is hidden or has been deleted. Show the board's cards to see it.")

    def _path(self, record: Record[PictureTaken]) -> Path:
        return self._folder / str(record.subject) / Path(record.fact.file).name

    def _after(self, records: Sequence[Record[Fact]]) -> None:
        for record in records:
            if isinstance(record.fact, PhaseSet) and record.fact.phase is Phase.FINAL:
                shutil.rmtree(self._folder / str(record.subject), ignore_errors=True)
