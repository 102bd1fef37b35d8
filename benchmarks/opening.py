"""Opening tonight's session with ten years of club nights stored, against five weeks of them.

Each past session has new deals in one of three boxes, named pairs and 144 results. Tonight's is the same in
both clubs. Every trial opens the data afresh, so that none of it has been read into the station or SQLite.
"""

import asyncio
import datetime
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import httpx

from benchmarks.report import Figure
from station.demo.play import play
from station.movement import MovementKind, Plan, build
from station.scoring import ScoringOptions
from station.store import backups
from station.store.journal import By, Write
from station.store.session_facts import Described, LineEntered, Phase
from station.store.sqlite import DATABASE_NAME
from station.web.app import create_app
from station.web.console import Console
from station.workflows.boxes import deal_sets, trays
from station.workflows.boxes.boxes import add_box
from station.workflows.play import pair_names, setup
from station.workflows.state.club import Club
from station.workflows.state.session import Session

_FEW, _MANY = 5, 500
_TRIALS = 9
_MOVEMENT = build(Plan(MovementKind.RELAY, 6, 4))
_BOXES = ("Red", "Green", "Blue")


@dataclass(frozen=True)
class _Trial:
    """Seconds of processor time."""

    start: float
    room: float
    home: float


def run(many: int = _MANY) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {past: Path(scratch, str(past)) for past in (_FEW, many)}
        for past, folder in folders.items():
            _make_club(folder, past)
        _open(folders[_FEW], _FEW + 1)  # Loading the code and templates would flatter the ratio.
        trials = [[_open(folder, past + 1) for past, folder in folders.items()] for _ in range(_TRIALS)]
        megabytes = (folders[many] / DATABASE_NAME).stat().st_size / 1e6

    def compared(part: str) -> tuple[str, float]:
        young, old = (statistics.median(getattr(pair[n], part) for pair in trials) * 1000 for n in (0, 1))
        return f"{old:.0f} ms with {many} past sessions, {young:.0f} ms with {_FEW}", old / young

    times, ratio = compared("room")
    yield Figure("opening a session", f"{times}: {ratio:.2f} times", "at most 1.5 times", ratio <= 1.5)
    yield Figure("then the list of sessions", compared("home")[0])
    yield _left_in_play()
    yield Figure("checking the whole database at start-up", compared("start")[0])
    yield Figure(f"the database with {many} past sessions", f"{megabytes:.0f} MB")


def _left_in_play() -> Figure:
    """Compare Home, once it has been opened, with eight sessions left in play and with nine."""
    seconds = []
    for count in (8, 9):
        with tempfile.TemporaryDirectory() as scratch:
            with Club.open(folder := Path(scratch)) as club:
                for box in range(1, count + 1):
                    add_box(club, By(), f"Box {box}", range(1, 25))
                    _play_session(club, count - box, box)
            backups.back_up(folder)
            with Console.open(folder, folder / "config") as console:
                seconds.append(statistics.median(asyncio.run(_fetch(console, *["/"] * 31))))
    eight, nine = seconds
    measured = f"{1000 * nine:.0f} ms against {1000 * eight:.0f} ms: {nine / eight:.2f} times"
    return Figure("Home with a ninth session in play", measured, "at most 1.5 times", nine / eight <= 1.5)


def _open(folder: Path, session: int) -> _Trial:
    began = time.process_time()
    with Console.open(folder, folder / "config") as console:
        start = time.process_time() - began
        return _Trial(start, *asyncio.run(_fetch(console, f"/evenings/{session}", "/")))


async def _fetch(console: Console, *paths: str) -> list[float]:
    seconds, transport = [], httpx.ASGITransport(create_app(console))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as browser:
        await browser.get("/no-such-page")  # The framework readies its routes at the first request.
        for path in paths:
            began = time.process_time()
            (await browser.get(path)).raise_for_status()
            seconds.append(time.process_time() - began)
    return seconds


def _make_club(folder: Path, past: int) -> None:
    with Club.open(folder) as club:
        for name in _BOXES:
            add_box(club, By(), name, range(1, 25))
        for weeks_ago in range(past, 0, -1):
            session = _play_session(club, weeks_ago, weeks_ago % len(_BOXES) + 1)
            setup.set_phase(club, By(), session, Phase.PROVISIONAL)
            setup.set_phase(club, By(), session, Phase.FINAL)
        _play_session(club, 0, 1)
    backups.back_up(folder)  # Or the station would make one while it is being timed.


def _play_session(club: Club, weeks_ago: int, box: int) -> int:
    luck = random.Random(weeks_ago)
    date = datetime.date.today() - datetime.timedelta(weeks=weeks_ago)
    deals = deal_sets.make_set(club, By(), str(date), deal_sets.random_boards(range(1, 25), luck))[0].subject
    trays.declare_dealt(club, By(), box, deals)
    described = Described(title="Weekly pairs", date=date)
    session = setup.start_session(club, By(), described, ScoringOptions(), _MOVEMENT, [box])[0].subject
    names = {
        pair: [f"Player {luck.randrange(40) + 40 * n}" for n in (0, 1)]
        for pair in club.session(session).roster
    }
    pair_names.name_pairs(club, By(), session, names)
    club.journal.append(By(), lambda: _lines(club.session(session), luck))
    return session


def _lines(session: Session, luck: random.Random) -> Iterator[Write]:
    """Yield a whole session's results, drawn from three a board to keep the setting up short."""
    outcomes = {number: [play(board, luck) for _ in range(3)] for number, board in session.boards.items()}
    played = [
        (at, at.ns, at.ew, board) for at in _MOVEMENT.seatings if at.ns and at.ew for board in at.boards
    ]
    for line, (at, ns, ew, board) in enumerate(played, 1):
        entered = LineEntered(
            line=line,
            board=board,
            ns=session.pair_ids[ns],
            ew=session.pair_ids[ew],
            outcome=luck.choice(outcomes[board]),
            table=at.table,
            round=at.round,
        )
        yield session.stream, entered
