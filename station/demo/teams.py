"""A teams night for the demonstration, stopped while two of its matches can still be saved."""

import datetime
import random
from dataclasses import replace

from station.bridge import EventKind, Method
from station.demo.sessions import TURNED_BOARD, enter_played, name_everybody
from station.movement.teams import TeamsKind, TeamsPlan
from station.store.journal import By
from station.store.session_facts import Described
from station.workflows.boxes import deal_sets, trays
from station.workflows.boxes.boxes import add_box
from station.workflows.play import regulars, table_entry, teams, timer
from station.workflows.play.movements import MovementChoice
from station.workflows.play.teams_movements import teams_recipe
from station.workflows.state.club import Club

_PLAN = TeamsPlan(TeamsKind.AMERICAN_WHIST, teams=7, boards_per_round=4)
_NAMES = ("Aces", "Kings", "Queens", "Knaves", "Tens", "Trumps", "Jokers")
_BOARDS = range(1, 29)
_ROUND = 5
"""The round in play. The matches of rounds 3 and 4 are over, so there is a ranking."""
_WRONG_WAY = (2, 3)
"""The round and table whose pairs sat in each other's seats. Its other table is about to begin."""


def teams_tonight(club: Club) -> int:
    """Play an American Whist into its fifth round, with one table the wrong way and one board turned."""
    luck, today = random.Random(4), datetime.date.today()
    deal_set = deal_sets.make_set(club, By(), "Tonight's deals", deal_sets.random_boards(_BOARDS, luck))
    box = add_box(club, By(), "Red", _BOARDS)[0].subject
    trays.declare_dealt(club, By(), box, deal_set[0].subject)
    described = Described(title=f"{today:%A} teams (simulated)", date=today, club="Demonstration club")
    movement = MovementChoice(teams_recipe(_PLAN))
    chosen = regulars.StartChoices(
        described, "ebu", Method.MATCHPOINTS, movement, 24, box=box, kind=EventKind.TEAMS
    )
    session = regulars.start(club, By(), chosen)[0].subject
    name_everybody(club, session)
    for number, name in enumerate(_NAMES, 1):
        teams.name_team(club, By(), session, str(number), name)

    now = club.session(session)
    turned = replace(now.boards[TURNED_BOARD], deal=now.boards[TURNED_BOARD].deal.turned(1))
    for at in now.movement("").seatings:
        if (at.round, at.table) == _WRONG_WAY:
            ns, ew = (now.pair_ids[pair] for pair in at.pairs)
            table_entry.report_seats(club, By(f"table {at.table}"), session, "", at.table, at.round, (ew, ns))
        as_they_lie = {**now.boards, TURNED_BOARD: turned} if at.round >= _ROUND - 1 else now.boards
        if at.round < _ROUND:
            enter_played(club, session, at, [as_they_lie[number] for number in at.boards], luck)
    timer.start_round(club, By(), session, _ROUND)
    return session
