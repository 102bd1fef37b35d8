"""How long the draw of a large Swiss takes."""

import datetime
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Figure
from station.bridge import EventKind, Method
from station.demo.play import play
from station.movement.swiss_draw import Draw, EarlierRounds, draw_from_the_top
from station.store.journal import By
from station.store.session_facts import Described, LineEntered
from station.workflows.boxes.deal_sets import random_boards
from station.workflows.play import regulars
from station.workflows.play.swiss import draws
from station.workflows.play.swiss.setup import SwissChoice
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.session import Session

_ROUNDS = 8
_EVENTS = 5
_STORED = SwissChoice(teams=False, contestants=200, rounds=_ROUNDS, boards_per_match=7)


def run() -> Iterator[Figure]:
    for pairs, stationary in ((200, 0), (201, 20), (200, 100)):
        events = [_last_draw(pairs, stationary, seed) for seed in range(_EVENTS)]
        slowest, rematches = max(seconds for seconds, _ in events), sum(count for _, count in events)
        yield Figure(
            f"Draw of round {_ROUNDS} for {pairs} pairs, {stationary} stationary, slowest of {_EVENTS}",
            f"{slowest:.2f} s of CPU, {rematches} rematches",
            "under 2 s",
            slowest < 2 and not rematches,
        )
    seconds, lines = _last_release()
    yield Figure(
        f"Scoring {lines:,} stored results, then drawing and releasing round {_ROUNDS} for 200 pairs",
        f"{seconds:.2f} s of CPU",
        "under 2 s",
        seconds < 2,
    )


def _last_draw(pairs: int, stationary: int, seed: int) -> tuple[float, int]:
    """Play a Swiss in which the better pair tends to win. Return its last draw's time and rematches."""
    chance = random.Random(seed)
    skill = {str(number): chance.gauss(0, 2) for number in range(1, pairs + 1)}
    still, vps = chance.sample(list(skill), stationary), dict.fromkeys(skill, 0)
    made: list[Draw] = []
    for _ in range(_ROUNDS):
        start = time.process_time()
        made.append(draw_from_the_top(sorted(vps, key=lambda pair: -vps[pair]), made, still=still))
        seconds = time.process_time() - start
        for home, away in made[-1].matches:
            won = min(20, max(0, round(chance.gauss(10 + skill[home] - skill[away], 5))))
            vps[home], vps[away] = vps[home] + won, vps[away] + 20 - won
        for pair in made[-1].sit_outs:
            vps[pair] += 12
    return seconds, EarlierRounds(made[:-1]).rematches(made[-1].meetings)


def _last_release() -> tuple[float, int]:
    """Play a stored Swiss. Return its last release's time, and the number of results before it."""
    described, luck = Described(title="Swiss", date=datetime.date(2025, 3, 4)), random.Random(1)
    chosen = regulars.StartChoices(
        described, "ebu", Method.MATCHPOINTS, None, 56, kind=EventKind.SWISS_PAIRS, swiss=_STORED
    )
    with tempfile.TemporaryDirectory() as folder, Club.open(Path(folder)) as club:
        session = regulars.start(club, By(), chosen)[0].subject
        for round in range(2, _ROUNDS + 1):
            _play_round(club, By(), session, luck)
            start = time.process_time()
            draws.release(club, By(), session, round)
            seconds = time.process_time() - start
        return seconds, len(club.session(session).lines)


@session_action
def _play_round(club: Club, session: Session, luck: random.Random) -> Iterator[LineEntered]:
    tables = session.movement("").in_round(session.movement("").drawn)
    line = session.next_line_id
    for board in random_boards(tables[0].boards, luck):
        for at in tables:
            ns, ew = (session.pair_ids[pair] for pair in at.pairs)
            outcome = play(board, luck)
            yield LineEntered(
                line=line, board=board.number, ns=ns, ew=ew, outcome=outcome, table=at.table, round=at.round
            )
            line += 1
