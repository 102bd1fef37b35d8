"""Sixty tables entering at once, against a real server process, with and without the camera and solver.

Four sections of fifteen tables play a whole session. For each board, all sixty phones send their result at
the same instant, which is far worse than any real room. Every phone holds its event stream open, and the
room, the ranking and the projector are fetched again as the real pages do. One more reader fetches the
ranking as soon as it hears of a change: an entry's delay runs from its sending until that reader holds a
ranking which counts it. The last board, when there is most to score, comes in at four results a second, and
is reported apart.
"""

import json
import shutil
import sqlite3
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks import hall
from benchmarks.hall import Result
from benchmarks.report import CannotRunError, Figure
from benchmarks.station_process import Caller, RefusedError, served
from drivers.simulated.scenes import board_picture
from drivers.simulated.video import layout_frames, write_video
from station import solver
from station.decks import load_deck
from station.movement import MovementKind, Plan, build
from station.settings import save_settings
from station.store.club_facts import TrayChecked
from station.store.journal import By
from station.store.sqlite import DATABASE_NAME
from station.workflows.boxes import deal_sets, trays
from station.workflows.boxes.boxes import add_box
from station.workflows.services.analysis import Analyst
from station.workflows.state.club import Club

SECTIONS, TABLES, ROUNDS = 4, 15, 12
_PAGES = {
    "/evenings/1": "/events",
    "/evenings/1/results": "/events",
    "/evenings/1/projector": "/events",
    "/watch": "/watch/events",
}
_PAGE_PAUSE_SECONDS = 0.7  # As in static/live.js.
_SECONDS_BETWEEN_BOARDS = 0.5
_SECONDS_BETWEEN_LAST_RESULTS = 0.25
_PATIENCE_SECONDS = 120
_FILMED_BOARDS = 6
_CHECK_BY_CAMERA = "/boxes/2/check", {"means": "camera", "board": 1}
_SETS_TO_SOLVE = 8


@dataclass(frozen=True)
class Delays:
    """Seconds from the sending of each result."""

    acknowledged: list[float] = field(default_factory=list)
    ranked: list[float] = field(default_factory=list)
    ranked_in_turn: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class _Night:
    delays: Delays
    errors: list[str]
    audit: hall.Audit
    boards_read: int
    deals_solved: int


def run(rounds: int = ROUNDS) -> Iterator[Figure]:
    if not solver.available():
        raise CannotRunError("the solver is not installed")
    with tempfile.TemporaryDirectory() as scratch:
        tables, unsolved = _prepare(ready := Path(scratch, "ready"), rounds)
        quiet = _night(shutil.copytree(ready, Path(scratch, "quiet")), tables)
        busy = _night(shutil.copytree(ready, Path(scratch, "busy")), tables, unsolved)
    for name, night in (("camera and solver off", quiet), ("camera and solver on", busy)):
        yield Figure(f"{name}: entry to acknowledgement", spread(night.delays.acknowledged))
        yield Figure(f"{name}: entry to updated ranking", spread(night.delays.ranked))
        yield Figure(f"{name}: the same, at four results a second", spread(night.delays.ranked_in_turn))
    ratio = _percentile(busy.delays.ranked, 95) / _percentile(quiet.delays.ranked, 95)
    yield Figure("95th percentile, on against off", f"{ratio:.2f} times", "at most 3 times", ratio <= 3)
    at_work = busy.boards_read > 0 and 0 < busy.deals_solved < 128 * _SETS_TO_SOLVE
    meanwhile = f"{busy.boards_read} boards read, {busy.deals_solved} deals solved"
    idle = not (quiet.boards_read or quiet.deals_solved)
    yield Figure("meanwhile", meanwhile, "both at work when on, neither when off", at_work and idle)
    errors = [*quiet.errors, *busy.errors]
    yield Figure("errors", f"{len(errors)} {errors[:1] or ''}".strip(), "0", not errors)
    wrong = sum(night.audit.lost + night.audit.extra for night in (quiet, busy))
    yield Figure("results lost or doubled", f"{wrong} of {2 * sum(map(len, tables))}", "0", wrong == 0)


def _percentile(seconds: list[float], rank: int) -> float:
    return statistics.quantiles(seconds, n=100, method="inclusive")[rank - 1]


def spread(seconds: list[float]) -> str:
    median, high = (1000 * _percentile(seconds, rank) for rank in (50, 95))
    return f"median {median:.0f} ms, 95th percentile {high:.0f} ms"


def _prepare(folder: Path, rounds: int) -> tuple[list[list[Result]], list[int]]:
    """Set the session up, and return each table's results and the sets that nobody has solved yet."""
    with Club.open(folder / "data") as club:
        movement = build(Plan(MovementKind.MITCHELL, TABLES, 2, rounds))
        tables = hall.start_session(club, movement, SECTIONS)
        with Analyst(club) as analyst:  # Or the ranking page would start the solver on the quiet night too.
            analyst.makeable(club.session(1).boards.values())
            while analyst.busy:
                time.sleep(0.1)
        unsolved = [
            deal_sets.make_set(club, By(), f"Week {week}", deal_sets.random_boards(range(1, 129)))[0].subject
            for week in range(_SETS_TO_SOLVE)
        ]
        box = add_box(club, By(), "Blue", range(1, _FILMED_BOARDS + 1))[0].subject
        trays.declare_dealt(club, By(), box, unsolved[0])
        filmed = [board.deal.scan().names() for board in club.box(box).boards]
    pictures = (board_picture(hands, load_deck(), "webcam", seed) for seed, hands in enumerate(filmed))
    video = write_video(folder / "boards.avi", layout_frames(pictures, seconds=1))
    save_settings({"camera": {"source": str(video)}}, folder / "config")
    return tables, unsolved


def _night(folder: Path, tables: list[list[Result]], to_solve: list[int] | None = None) -> _Night:
    """Play the session: with sets to solve, the camera reads all the while too."""
    solved_before = _deals_solved(folder)
    with ThreadPoolExecutor(3 * len(tables)) as threads, served(folder) as station:
        room = Room(station.url, threads)
        try:
            room.open_pages([table[0].link for table in tables])
            if to_solve:
                room.start_camera_and_solver(to_solve)
            room.play(tables)
        finally:
            room.leave()
        errors = [*room.errors(), *station.complaints().splitlines()]
    with Club.open(folder / "data") as club:
        audit = hall.audit(club.session(1), (result for table in tables for result in table))
        records = (record for stream in club.journal.streams_since(0) for record in club.journal.read(stream))
        read = sum(isinstance(record.fact, TrayChecked) for record in records)
    return _Night(room.delays, errors, audit, read, _deals_solved(folder) - solved_before)


def _deals_solved(folder: Path) -> int:
    with closing(sqlite3.connect(folder / "data" / DATABASE_NAME)) as database:
        return int(database.execute("SELECT count(*) FROM notes WHERE name LIKE 'makeable%'").fetchone()[0])


class Room:
    """Every device in the hall, each on a thread of its own."""

    def __init__(self, url: str, threads: ThreadPoolExecutor) -> None:
        self._url, self._threads = url, threads
        self.delays = Delays()
        self._devices: list[Future[None]] = []
        self._phones: dict[str, Caller] = {}
        self._leaving = threading.Event()
        self._wanted: list[threading.Event] = []
        self._ranked = threading.Condition()
        self._counted_at: dict[tuple[str, str, int], float] = {}
        """When the ranking first gave a section's pair so many boards."""

    def open_pages(self, links: list[str]) -> None:
        for link in links:
            self._phones[link] = Caller(self._url)
            self._follow(f"{link}/events", lambda: None)
        for path, events in _PAGES.items():
            self._keep_fresh(path, events, _PAGE_PAUSE_SECONDS, lambda _page: None)
        self._keep_fresh("/api/v1/evenings/1/ranking", "/events", 0, self._note_ranking)

    def start_camera_and_solver(self, sets: list[int]) -> None:
        with Caller(self._url) as director:
            for deal_set in sets:
                director.get(f"/sets/{deal_set}")
            director.submit(*_CHECK_BY_CAMERA)
        self._devices.append(self._threads.submit(self._film))

    def play(self, tables: list[list[Result]]) -> None:
        *boards, last = range(len(tables[0]))
        for board in boards:
            self.play_one_board(tables, board)
        self.play_one_board(tables, last, apart=_SECONDS_BETWEEN_LAST_RESULTS)

    def play_one_board(self, tables: list[list[Result]], board: int, apart: float = 0) -> None:
        """Send each table's result of this index, so many seconds apart, and wait until all are ranked."""
        together = threading.Barrier(len(tables), lambda: time.sleep(_SECONDS_BETWEEN_BOARDS))

        def enter(turn: int) -> None:
            result = tables[turn][board]
            together.wait(_PATIENCE_SECONDS)
            time.sleep(turn * apart)
            sent = time.perf_counter()
            result.send(self._phones[result.link])
            if apart:
                self.delays.ranked_in_turn.append(self._when_counted(result, board + 1) - sent)
            else:
                self.delays.acknowledged.append(time.perf_counter() - sent)
                self.delays.ranked.append(self._when_counted(result, board + 1) - sent)

        list(self._threads.map(enter, range(len(tables))))

    def leave(self) -> None:
        self._leaving.set()
        for wanted in self._wanted:
            wanted.set()
        for phone in self._phones.values():
            phone.close()

    def errors(self) -> list[str]:
        return [repr(device.exception()) for device in self._devices if device.done() and device.exception()]

    def _when_counted(self, result: Result, count: int) -> float:
        mark = (result.ns.section, result.ns.number, count)
        with self._ranked:
            if not self._ranked.wait_for(lambda: mark in self._counted_at, _PATIENCE_SECONDS):
                raise TimeoutError(f"The ranking never counted board {result.board} for {result.ns.label}.")
            return self._counted_at[mark]

    def _note_ranking(self, reply: bytes) -> None:
        now = time.perf_counter()
        with self._ranked:
            for standing in json.loads(reply)["ranking"]:
                self._counted_at.setdefault((standing["section"], standing["pair"], standing["boards"]), now)
            self._ranked.notify_all()

    def _follow(self, events: str, heard: Callable[[], None]) -> None:
        def listen(device: Caller, stream: Iterator[bytes]) -> None:
            with device:
                for _ in stream:
                    heard()
            if not self._leaving.is_set():
                raise ConnectionError(f"{events} ended")

        device = Caller(self._url)
        self._devices.append(self._threads.submit(listen, device, device.events(events)))

    def _keep_fresh(self, path: str, events: str, pause: float, show: Callable[[bytes], None]) -> None:
        def refetch(page: Caller) -> None:
            with page:
                while wanted.wait() and not self._leaving.is_set():
                    wanted.clear()
                    show(page.get(path))
                    self._leaving.wait(pause)

        page, wanted = Caller(self._url), threading.Event()
        show(page.get(path))
        self._wanted.append(wanted)
        self._follow(events, wanted.set)
        self._devices.append(self._threads.submit(refetch, page))

    def _film(self) -> None:
        """Check the filmed box again whenever the video, which runs as fast as it is read, has ended."""
        with Caller(self._url) as director:
            while not self._leaving.wait(_SECONDS_BETWEEN_BOARDS):
                try:
                    director.submit(*_CHECK_BY_CAMERA)
                except RefusedError as refusal:
                    if "camera is in use" not in str(refusal):
                        raise
