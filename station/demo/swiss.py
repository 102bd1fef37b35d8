"""A Swiss for the demonstration, stopped where the director is about to release a draw."""

import datetime
import random

from station.bridge import EventKind, Method
from station.demo.sessions import enter_played, name_everybody
from station.store.journal import By
from station.store.session_facts import Described
from station.workflows.boxes import deal_sets, trays
from station.workflows.boxes.boxes import add_box
from station.workflows.play import regulars, timer
from station.workflows.play.swiss import draws, entries
from station.workflows.play.swiss.setup import SwissChoice
from station.workflows.state.club import Club

_PAIRS = SwissChoice(teams=False, contestants=15, rounds=6, boards_per_match=4)
_TEAMS = SwissChoice(teams=True, contestants=9, rounds=4, boards_per_match=6, triangles=True)
_BOARDS = range(1, 33)
_ROUNDS_PLAYED = 2


def swiss_tonight(club: Club, kind: EventKind) -> int:
    """Play two rounds on two copies of the boards. The field is odd, so it has a sit-out or a triangle."""
    luck, today = random.Random(3), datetime.date.today()
    deal_set = deal_sets.make_set(club, By(), "Tonight's deals", deal_sets.random_boards(_BOARDS, luck))
    box = add_box(club, By(), "Green", _BOARDS)[0].subject
    for each in (box, add_box(club, By(), "Yellow", _BOARDS, copy_of=box)[0].subject):
        trays.declare_dealt(club, By(), each, deal_set[0].subject)
    described = Described(title=f"{today:%A} {kind.label} (simulated)", date=today, club="Demonstration club")
    choice = _TEAMS if kind.has_teams else _PAIRS
    chosen = regulars.StartChoices(
        described, "ebu", Method.MATCHPOINTS, None, 24, box=box, kind=kind, swiss=choice
    )
    session = regulars.start(club, By(), chosen)[0].subject
    name_everybody(club, session)
    if not kind.has_teams:
        entries.keep_still(club, By(), session, "5", True)
    for round in range(1, _ROUNDS_PLAYED + 1):
        if round > 1:
            draws.release(club, By(), session, round)
        now = club.session(session)
        for seating in now.movement("").in_round(round):
            enter_played(club, session, seating, (now.boards[number] for number in seating.boards), luck)
    timer.start_round(club, By(), session, _ROUNDS_PLAYED)
    timer.start_break(club, By(), session, 10)
    return session
