"""Following a results file that another program is writing, such as a Bridgemate database during play."""

import json
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from station.errors import StationError
from station.formats.files import read_file
from station.store.journal import By
from station.workflows.play.imports import ResultsFile, merge_results, summary
from station.workflows.state.club import Club

_EVERY_SECONDS = 5
_NOTE = "followed-file"
_RESUMED_WITHIN_SECONDS = 12 * 3600
"""Next week's results may be in a file of the same name, and this session may never have been ended."""


@dataclass
class Followed:
    session: int
    path: Path
    last_read: bytes = b""
    problem: str = ""
    """Why the latest reading failed. It is tried again, since the file may have been caught half written."""


def _before_the_restart(club: Club) -> Followed | None:
    note = json.loads(club.journal.note(_NOTE) or "null")
    if note and abs(time.time() - note["since"]) < _RESUMED_WITHIN_SECONDS:
        return Followed(note["evening"], Path(note["path"]))
    return None


class Follower:
    """Reads one file again whenever it has changed, until told to stop. A restart does not stop it."""

    def __init__(self, club: Club, every: float = _EVERY_SECONDS) -> None:
        self._club = club
        self._every = every
        self.followed = _before_the_restart(club)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="follower", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join()

    def follow(self, session: int, path: Path) -> str:
        """Read the file now, and say what came of it. If that raises, the file is not followed."""
        followed = Followed(session, path.absolute())
        outcome = self._read(followed)
        note = {"evening": session, "path": str(followed.path), "since": time.time()}
        self._club.journal.keep_note(_NOTE, json.dumps(note))
        self.followed = followed
        return outcome

    def stop_following(self) -> None:
        self._club.journal.keep_note(_NOTE, "")
        self.followed = None

    def _run(self) -> None:
        while not self._closed.wait(self._every):
            if followed := self.followed:
                try:
                    if self._club.session(followed.session).in_play:
                        self._read(followed)
                        followed.problem = ""
                except StationError as error:
                    followed.problem = str(error)

    def _read(self, followed: Followed) -> str:
        # The bytes are compared, since a file that Windows holds open may keep its old time.
        data, name = read_file(followed.path), followed.path.name
        if data == followed.last_read:
            return ""
        merged = merge_results(
            self._club, By(name, f"Read from {name}"), followed.session, ResultsFile.read(data, name)
        )
        followed.last_read = data
        return summary(merged)
