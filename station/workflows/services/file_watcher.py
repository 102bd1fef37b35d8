"""Following the results files that other programs write during play, such as Bridgemate databases."""

import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from station.errors import ConflictError, InputError, NotFoundError, StationError
from station.limits import MAX_SECTIONS
from station.store.journal import By
from station.store.session_facts import Phase
from station.workflows.play import setup
from station.workflows.play.followed_results import Upheaval, UpheavalError, as_section, merge_followed
from station.workflows.play.imports import ResultsFile, summary
from station.workflows.play.remembered_choices import remembered_choices
from station.workflows.services.settled_file import SETTLE_SECONDS, SettledFile
from station.workflows.state.club import Club, Done

_EVERY_SECONDS = 1.0
_LOOKS_WHILE_ASKED = 5
_NOTE = "followed-files"
_NOTE_OF_ONE_FILE = "followed-file"
"""Where version 0.1.0 kept the only file that it followed."""
_RESUMED_WITHIN_SECONDS = 12 * 3600
"""Next week's results may be in a file of the same name, and this session may never have been ended."""


@dataclass
class Followed:
    session: int
    source: SettledFile
    section: str
    """The letter that the director gave it, if any."""
    since: float
    problem: str = ""
    """Why the file's latest version has not been taken."""
    question: Upheaval | None = None
    """What taking it would do, while that waits for the director."""
    behind: bool = False
    """Whether the file may hold results that the session lacks."""
    file: ResultsFile | None = None
    """The last version that could be read."""
    parsed: bytes | None = None
    refusal: str = ""
    """Why `parsed` could not be read. It is not parsed again until it changes."""

    @property
    def path(self) -> Path:
        return self.source.path


class Follower:
    """Merges each followed file into its session whenever it has changed and settled. Outlasts a restart."""

    def __init__(
        self, club: Club, every: float = _EVERY_SECONDS, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._club = club
        self._every = every
        self._clock = clock
        self.followed = self._before_the_restart()
        """Replaced whole at each change, so that a page may read it without the lock."""
        self._lock = threading.RLock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="follower", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join()

    def of(self, session: int) -> list[Followed]:
        return [followed for followed in self.followed if followed.session == session]

    def follow(self, session: int, path: Path, section: str = "") -> str:
        """Read a file now, and return what came of it. If that raises, the file is not followed.

        `section` puts a file of one section under that letter.
        """
        followed = Followed(
            session, SettledFile(path.absolute(), self._clock), section.strip().upper(), time.time()
        )
        with self._lock:
            others = [other for other in self.followed if other.path != followed.path]
            if sum(other.session == session for other in others) >= MAX_SECTIONS:
                raise InputError(f"A session can follow at most {MAX_SECTIONS} files.")
            if not self._wait_until_settled(followed):
                raise ConflictError(f"{path.name} is still being written. Try again in a moment.")
            try:
                outcome = summary(self._take(followed))
            except UpheavalError as error:
                followed.behind = True
                outcome, followed.problem, followed.question = str(error), str(error), error.upheaval
            self._keep([*others, followed])
        return outcome

    def stop_following(self, session: int, path: Path) -> None:
        with self._lock:
            self._keep([each for each in self.followed if (each.session, each.path) != (session, path)])

    def answer(self, by: By, session: int, path: Path, seen: Upheaval, *, keep_ours: bool) -> str:
        """Take a version that was held back, or with `keep_ours` only its new results."""
        with self._lock:
            followed = next((each for each in self.of(session) if each.path == path), None)
            if not (followed and followed.question and followed.file):
                raise NotFoundError("The file has changed since, and there is nothing left to decide.")
            by = replace(by, reason=by.reason or f"Read from {path.name}")
            merged = merge_followed(self._club, by, session, followed.file, seen, keep_ours=keep_ours)
            followed.problem, followed.question, followed.behind = "", None, False
            return summary(merged)

    def set_phase(self, by: By, session: int, phase: Phase) -> Done:
        """Change a session's phase, having first taken the last results from the files that it follows."""
        with self._lock:
            for followed in self.of(session):
                self._update(followed, wait=True)
                if followed.behind and not followed.problem:
                    followed.problem = (
                        f"{followed.path.name} is still being written. Its last results will follow."
                    )
            return setup.set_phase(self._club, by, session, phase)

    def look(self) -> None:
        """Look once at every followed file."""
        for followed in self.followed:
            with self._lock:
                if any(followed is each for each in self.followed):
                    self._update(followed)

    def _run(self) -> None:
        while not self._closed.wait(self._pause()):
            self.look()

    def _pause(self) -> float:
        settling = any(followed.behind and not followed.problem for followed in self.followed)
        return min(self._every, SETTLE_SECONDS) if settling else self._every

    def _update(self, followed: Followed, *, wait: bool = False) -> None:
        """Merge what is new, or note the problem. After play, only a reading that is still owed is made."""
        try:
            phase = self._club.session(followed.session).phase
            if phase is Phase.FINAL:
                followed.problem, followed.question, followed.behind = "", None, False
            if phase is not Phase.IN_PLAY and not followed.behind:
                return
            was_behind, followed.behind = followed.behind, True
            if not (self._wait_until_settled(followed) if wait else followed.source.look()):
                return
            is_new = followed.source.data is not followed.parsed
            if followed.question and not is_new:
                return
            if was_behind or is_new:
                self._take(followed)
            followed.problem, followed.question, followed.behind = "", None, False
        except StationError as error:
            followed.problem = str(error)
            followed.question = error.upheaval if isinstance(error, UpheavalError) else None

    def _wait_until_settled(self, followed: Followed) -> bool:
        for _ in range(_LOOKS_WHILE_ASKED):
            if followed.source.look():
                return True
            self._closed.wait(SETTLE_SECONDS)
        return False

    def _take(self, followed: Followed) -> Done:
        file = self._parsed(followed)
        others = [other for other in self.of(followed.session) if other.path != followed.path]
        for other in others:
            if other.file and other.since <= followed.since and _letters(other.file) & _letters(file):
                raise ConflictError(
                    f"{file.name} has the same section as {other.path.name}. Follow it under another "
                    "section's letter, or stop following one of them."
                )
        if others:
            followed.file = file = replace(file, keeps_its_letter=True)
        by = By(file.name, f"Read from {file.name}")
        return merge_followed(self._club, by, followed.session, file)

    def _parsed(self, followed: Followed) -> ResultsFile:
        data = followed.source.data or b""
        if data is not followed.parsed:
            followed.parsed, followed.refusal = data, ""
            try:
                file = ResultsFile.read(data, followed.path.name, remembered_choices(self._club))
                followed.file = as_section(file, followed.section) if followed.section else file
            except InputError as error:
                followed.refusal = str(error)
        if followed.refusal or followed.file is None:
            raise InputError(followed.refusal)
        return followed.file

    def _keep(self, files: list[Followed]) -> None:
        notes = [
            {"evening": each.session, "path": str(each.path), "section": each.section, "since": each.since}
            for each in files
        ]
        self._club.journal.keep_note(_NOTE, json.dumps(notes))
        self.followed = files

    def _before_the_restart(self) -> list[Followed]:
        note = self._club.journal.note
        notes = json.loads(note(_NOTE) or f"[{note(_NOTE_OF_ONE_FILE) or ''}]")
        return [
            Followed(
                each["evening"],
                SettledFile(Path(each["path"]), self._clock),
                each.get("section", ""),
                each["since"],
            )
            for each in notes
            if abs(time.time() - each["since"]) < _RESUMED_WITHIN_SECONDS
        ]


def _letters(file: ResultsFile) -> set[str]:
    return {section or "A" for section in file.sections}
