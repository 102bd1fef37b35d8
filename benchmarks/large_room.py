"""What one more result costs in a room of 60 tables, beside the work that cannot be avoided."""

import datetime
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.report import Figure
from station.bridge import Results, TravellerLine, describe
from station.demo.play import play
from station.movement import MovementKind, Plan, build
from station.scoring import ScoringOptions
from station.store.journal import By
from station.store.session_facts import Described
from station.workflows.boxes import deal_sets, trays
from station.workflows.boxes.boxes import add_box
from station.workflows.play import imports, setup, table_entry
from station.workflows.review.findings import verification
from station.workflows.review.rulings import open_findings
from station.workflows.state.club import Club

_TABLES, _TIMED = 60, 20


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, Club.open(Path(folder)) as club:
        session, last = _nearly_finished(club)
        seconds = dict.fromkeys(("entry", "scores", "verification", "findings"), 0.0)
        for sent in last:
            seconds["entry"] += _timed(table_entry.enter_at_table, club, By(), session, sent)
            seconds["scores"] += _timed(lambda: club.session(session).scores)
            seconds["verification"] += _timed(verification, club.session(session))
            seconds["findings"] += _timed(open_findings, club, club.session(session))
    for name, what in (
        ("entry", "Entering a result"),
        ("scores", "A new snapshot and its ranking"),
        ("findings", "The findings other than verification's"),
    ):
        ratio = seconds[name] / seconds["verification"]
        measured = f"{ratio:.2f} of verifying the session ({1000 * seconds[name] / _TIMED:.0f} ms)"
        yield Figure(f"{what}, with {_TABLES} tables", measured)


def _timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def _nearly_finished(club: Club) -> tuple[int, list[table_entry.TableResult]]:
    """A session that lacks only its last few results, and those results."""
    luck, movement = random.Random(1), build(Plan(MovementKind.WEB, _TABLES, 3, rounds=9))
    deals = {board.number: board for board in deal_sets.random_boards(movement.boards, luck)}
    box = add_box(club, By(), "Red", movement.boards)[0].subject
    deal_set = deal_sets.make_set(club, By(), "Tonight", list(deals.values()))[0].subject
    trays.declare_dealt(club, By(), box, deal_set)
    described = Described(title="Congress", date=datetime.date.today())
    session = setup.start_session(club, By(), described, ScoringOptions(), movement, [box])[0].subject
    lines = [
        TravellerLine(board, at.pairs[0], at.pairs[1], play(deals[board], luck), "", at.table, at.round)
        for at in movement.seatings
        for board in at.boards
    ]
    file = imports.ResultsFile("so far", Results(tuple(lines[:-_TIMED])), ScoringOptions(), {})
    imports.merge_results(club, By(), session, file)
    open_findings(club, club.session(session))
    return session, [
        table_entry.TableResult("", line.table or 0, line.round or 0, line.board, describe(line.outcome))
        for line in lines[-_TIMED:]
    ]
