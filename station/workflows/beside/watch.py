"""Keeping a session in step with each of tonight's Bridgemate files, and with its deals.

The other scorer owns the results, so its file is taken as it stands. The sessions are only there to be
verified. They stay in play, which keeps their cards secret.
"""

import datetime
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from station.bridge import Board
from station.errors import StationError
from station.formats.deal_files import DEAL_FORMATS
from station.scoring.display import date_text
from station.store.fact import Fact
from station.store.journal import By, Write
from station.store.session_facts import BoardsPinned, Described, session_stream
from station.workflows.beside.deal_choice import Deals, choose_deals, usable_boards
from station.workflows.beside.folder import Folder, FolderFile
from station.workflows.play import setup
from station.workflows.play.imports import ResultsFile, merge_results
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club, action
from station.workflows.state.session import Session

_EVERY_SECONDS = 0.5
_NEWEST_RESULTS_FILES = 4
_NEWEST_DEAL_FILES = 200
_SAME_SITTING_SECONDS = 2 * 3600
"""Files that were written this close together may be two sections of one sitting."""


@dataclass
class WatchedFile:
    """A results file, and the session that mirrors it."""

    file: FolderFile[ResultsFile]
    session: int
    merged: ResultsFile | None = None
    deals: Deals | None = None

    @property
    def name(self) -> str:
        return self.file.path.name

    @property
    def written(self) -> datetime.date:
        return datetime.date.fromtimestamp(self.file.changed)

    @property
    def is_old(self) -> bool:
        return time.time() - self.file.changed > 12 * 3600


class Watch:
    """Looks at the folders twice a second. Other threads may read `watched` and `problems`."""

    def __init__(
        self,
        club: Club,
        results: Path,
        deals: Path | None = None,
        *,
        on_look: Callable[["Watch"], None] = lambda _watch: None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """Raises `InputError` if a folder cannot be listed."""
        self.club = club
        self.results = Folder(results, {".bws"}, ResultsFile.read, clock)
        self.deals = Folder(deals or results, {f".{name}" for name in DEAL_FORMATS}, usable_boards, clock)
        self.watched: list[WatchedFile] = []
        """The newest comes first."""
        self.problems: list[str] = []
        self._on_look = on_look
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watch", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._thread.join()

    def look(self) -> None:
        """Take in whatever has changed. What cannot be read is tried again, and is listed in `problems`."""
        problems: list[str] = []
        for step in (self._follow_results, self._follow_deals):
            try:
                problems += step()
            except StationError as error:
                problems.append(str(error))
        self.problems = list(dict.fromkeys(problems))
        self._on_look(self)

    def state_of(self, watched: WatchedFile | None) -> str:
        """Say which files are in use, and what is still being waited for."""
        if watched is None:
            return f"Waiting for a Bridgemate .bws file in {self.results.path}."
        sentences = [
            f"Watching {watched.name}"
            + (f", with the deals of {watched.deals.name}." if watched.deals else ".")
        ]
        if watched.is_old:
            sentences.append(
                f"It was last written on {date_text(watched.written)}; a newer file will take its place."
            )
        if not watched.deals:
            sentences.append(
                f"Its deals have not been found in {self.deals.path}, so the cards cannot be checked yet."
            )
        return " ".join(sentences)

    def _run(self) -> None:
        self.look()
        while not self._closed.wait(_EVERY_SECONDS):
            self.look()

    def _follow_results(self) -> Iterator[str]:
        listed = self.results.listing()
        present = {file.path: file for file in listed}
        for watched in self.watched:
            # A program may replace its file by deleting it first.
            watched.file = present.get(watched.file.path, watched.file)
        yield from self._take_up(listed[:_NEWEST_RESULTS_FILES])
        for watched in self.watched:
            self.results.read(watched.file, in_use=True)
            if watched.file.content and watched.file.content is not watched.merged:
                self._merge(watched, watched.file.content)
            if watched.file.problem:
                yield watched.file.problem

    def _take_up(self, newest: list[FolderFile[ResultsFile]]) -> Iterator[str]:
        """Begin to watch the latest sitting's files, passing over templates and damaged files."""
        for file in newest:
            latest = max((watched.file.changed for watched in self.watched), default=file.changed)
            if file.changed < latest - _SAME_SITTING_SECONDS or any(file is w.file for w in self.watched):
                continue
            self.results.read(file)
            if file.problem:
                yield file.problem
            elif file.content is None:
                return  # It is still being written, and may be tonight's.
            elif (file.content.movements or file.content.results.lines) and not self._is_earlier(
                file.content
            ):
                recent = [w for w in self.watched if w.file.changed > file.changed - _SAME_SITTING_SECONDS]
                recent.insert(len(recent) if file.changed < latest else 0, self._begun(file, file.content))
                self.watched = recent

    def _is_earlier(self, file: ResultsFile) -> bool:
        """Whether it is from an earlier day than those in hand. Merely opening a database restamps it."""
        dates = [date for each in self.watched if each.merged and (date := each.merged.results.date)]
        return file.results.date is not None and any(file.results.date < date for date in dates)

    def _begun(self, file: FolderFile[ResultsFile], content: ResultsFile) -> WatchedFile:
        watched = WatchedFile(file, self._new_session(content))
        self._merge(watched, content)
        return watched

    def _new_session(self, file: ResultsFile) -> int:
        return _open_session(self.club, By(file.name), file)[0].subject

    def _merge(self, watched: WatchedFile, file: ResultsFile) -> None:
        if watched.merged and watched.merged.results.date not in (None, file.results.date):
            # The file has been emptied for the next session, or replaced by another day's.
            watched.session, watched.deals = self._new_session(file), None
        watched.merged = file
        without_hands = replace(file, results=replace(file.results, boards={}))
        merge_results(self.club, By(file.name, f"Read from {file.name}"), watched.session, without_hands)

    def _follow_deals(self) -> Iterator[str]:
        files = self.deals.listing()[:_NEWEST_DEAL_FILES]
        in_use = {watched.deals.name for watched in self.watched if watched.deals}
        for file in files:
            self.deals.read(file, in_use=file.path.name in in_use)
        offered = [Deals(file.path.name, file.changed, file.content) for file in files if file.content]
        for watched in self.watched:
            if watched.merged:
                self._choose_deals(watched, watched.merged, offered)
        # A season's folder may hold any number of odd files, and only these could be tonight's.
        wanted = files[:1] if not in_use else [file for file in files if file.path.name in in_use]
        yield from (file.problem for file in wanted if file.problem)

    def _choose_deals(self, watched: WatchedFile, file: ResultsFile, offered: list[Deals]) -> None:
        if own := tuple(file.results.boards.values()):
            offered = [Deals(watched.name, 0.0, own), *offered]
        date = file.results.date or watched.written
        chosen = choose_deals(offered, watched.name, watched.file.changed, date, file.results.lines)
        if chosen and (watched.deals is None or chosen.boards != watched.deals.boards):
            _pin(self.club, By(chosen.name, f"Read from {chosen.name}"), watched.session, chosen.boards)
        watched.deals = chosen or watched.deals


@action
def _open_session(club: Club, file: ResultsFile) -> Iterator[Write]:
    described = Described(title=Path(file.name).stem[:100], date=file.results.date or datetime.date.today())
    stream = session_stream(club.next_id(Described))
    yield from ((stream, fact) for fact in setup.opening(described, file.options))


@session_action
def _pin(club: Club, session: Session, boards: tuple[Board, ...]) -> Iterator[Fact]:
    marked = tuple(replace(board, markings=session.markings_of(board.number)) for board in boards)
    others = session.boards.keys() - {board.number for board in boards}
    yield BoardsPinned(boards=marked, withdrawn=tuple(sorted(others)))
