"""Following a results file that another program is writing, such as a Bridgemate database during play."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from station.errors import StationError
from station.formats.files import read_file
from station.store.journal import By
from station.workflows.club import Club
from station.workflows.importing import ResultsFile, merge_results, summary

_EVERY_SECONDS = 5


@dataclass
class Followed:
    evening: int
    path: Path
    last_read: bytes = b""
    problem: str = ""
    """Why the latest reading failed. It is tried again, since the file may have been caught half written."""


class Follower:
    """Reads one file again whenever it has changed, until told to stop or the station stops."""

    def __init__(self, club: Club, every: float = _EVERY_SECONDS) -> None:
        self._club = club
        self._every = every
        self.followed: Followed | None = None
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="follower", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join()

    def follow(self, evening: int, path: Path) -> str:
        """Read the file now, and say what came of it. If that raises, the file is not followed."""
        followed = Followed(evening, path)
        outcome = self._read(followed)
        self.followed = followed
        return outcome

    def stop_following(self) -> None:
        self.followed = None

    def _run(self) -> None:
        while not self._closed.wait(self._every):
            if followed := self.followed:
                try:
                    if self._club.evening(followed.evening).in_play:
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
            self._club, By(name, f"Read from {name}"), followed.evening, ResultsFile.read(data, name)
        )
        followed.last_read = data
        return summary(merged)
