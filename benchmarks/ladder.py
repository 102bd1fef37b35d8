"""Opening a ladder's page in the console, over 50 sessions and over 500, once each has been scored."""

import asyncio
import datetime
import gc
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx

from benchmarks.report import Figure
from station.bridge import Played, Player, Results, TravellerLine
from station.movement import MovementKind, Plan, build
from station.scoring import ScoringOptions
from station.scoring.ladder import LadderRules
from station.store.journal import By
from station.web.app import create_app
from station.web.console import Console
from station.workflows.competitions import changes
from station.workflows.people.membership import add_members
from station.workflows.play import entry, imports
from station.workflows.state.club import Club

_FEW, _MANY = 50, 500
_MOST_RATIO = 2
_TRIALS = 7
_MEMBERS = [Player(f"Player {number}", str(1000 + number)) for number in range(100)]
_MOVEMENT = build(Plan(MovementKind.MITCHELL, 7, 1))
"""One board a round, since a ladder reads no line of a session that has been scored."""


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, config = Path(scratch, "data"), Path(scratch, "config")
        with Club.open(folder) as club:
            _hold_sessions(club)
        with Console.open(folder, config) as console:
            _opener(console)(2)
        with Console.open(folder, config) as console:
            opened = _opener(console)
            opened(3)
            restarted = [opened(1)]
        with Console.open(folder, config) as console:
            opened = _opener(console)
            opened(3)
            restarted.append(opened(2))
            opened(1)
            usual = [(opened(1), opened(2)) for _ in range(_TRIALS)]
            corrected = []
            for trial in range(_TRIALS):
                correction = entry.Correction(result=("400", "430")[trial % 2])
                entry.correct_line(console.club, By(reason="Agreed"), 1, 1, correction)
                corrected.append((opened(1), opened(2)))
    few, many = map(min, zip(*usual, strict=True))
    yield Figure(
        "Opening a ladder", _ratio(few, many), f"at most {_MOST_RATIO} times", many <= _MOST_RATIO * few
    )
    yield Figure("The first opening after a correction", _ratio(*map(min, zip(*corrected, strict=True))))
    yield Figure("The first opening after a restart", _ratio(*restarted))


def _ratio(few: float, many: float) -> str:
    return (
        f"{many / few:.1f} times: {few * 1000:.0f} ms for {_FEW} sessions, {many * 1000:.0f} ms for {_MANY}"
    )


def _opener(console: Console) -> Callable[[int], float]:
    """Return what opens a ladder's page, and gives the processor time that it took."""
    transport = httpx.ASGITransport(create_app(console))

    async def opened(ladder: int) -> float:
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as browser:
            gc.collect()
            start = time.process_time()
            page = (await browser.get(f"/competitions/{ladder}")).raise_for_status()
            spent = time.process_time() - start
        if ladder < 3 and page.text.count("/rung?") != len(_MEMBERS):
            raise AssertionError("Some players are not on the ladder.")
        return spent

    return lambda ladder: asyncio.run(opened(ladder))


def _hold_sessions(club: Club) -> None:
    """Make the two ladders, and an empty third with which to warm the page up."""
    luck, sessions = random.Random(1), []
    add_members(club, By(), _MEMBERS)
    for week in range(_MANY):
        present = iter(luck.sample(_MEMBERS, 2 * len(_MOVEMENT.pairs)))
        lines = [
            TravellerLine(board, at.ns, at.ew, Played(luck.choice((-100, -50, 110, 140, 420, 450))))
            for at in _MOVEMENT.seatings
            for board in at.boards
            if at.ns and at.ew
        ]
        date = datetime.date(2015, 1, 6) + datetime.timedelta(weeks=week)
        results = Results(
            tuple(lines), {pair: (next(present), next(present)) for pair in _MOVEMENT.pairs}, date=date
        )
        file = imports.ResultsFile("Tuesday pairs", results, ScoringOptions(), {})
        sessions.append(imports.import_session(club, By(), file)[0].subject)
    for size in (_FEW, _MANY, 0):
        ladder = changes.create(club, By(), f"Over {size}", is_ladder=True, sessions=sessions[:size])[
            0
        ].subject
        changes.set_ladder_rules(club, By(), ladder, LadderRules(best=10, minimum=5))
