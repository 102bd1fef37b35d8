"""A Swiss run through the workflows."""

import datetime

from station.bridge import EventKind, Method, Side
from station.store.journal import By
from station.store.session_facts import Described
from station.workflows.play.regulars import StartChoices, start
from station.workflows.play.swiss import draws
from station.workflows.play.swiss.event import swiss_of
from station.workflows.play.swiss.setup import SwissChoice
from tests.support.hall import Hall


class SwissHall(Hall):
    def __init__(self, club, contestants, rounds=4, boards=2, *, teams=False, box=None, **more):
        choice = SwissChoice(teams, contestants, rounds, boards, **more)
        described = Described(title="Swiss", date=datetime.date(2026, 3, 6))
        kind = EventKind.SWISS_TEAMS if teams else EventKind.SWISS_PAIRS
        chosen = StartChoices(
            described, "ebu", Method.MATCHPOINTS, None, 24, box=box, kind=kind, swiss=choice
        )
        super().__init__(club, session=start(club, By(), chosen)[0].subject)

    @property
    def swiss(self):
        return swiss_of(self.now)

    def release(self, round, draw=None, **more):
        return self.do(draws.release, round, draw, **more)

    def meetings(self, round):
        """A released round's matches, as sets of numbers."""
        return [set(map(int, meeting)) for meeting in self.swiss.draws[round - 1].meetings]

    def play_by_strength(self, round, strength=lambda number: -number, but=()):
        """Send in a round from the phones. On every board the stronger side scores, by how much stronger."""
        for at, boards in self.now.progress[""].waiting.items():
            lead = strength(int(at.pair(Side.NS).number)) - strength(int(at.pair(Side.EW).number))
            for board in boards if at.round == round and at.table not in but else ():
                tricks = 7 + min(abs(lead) - 1, 6)
                self.send(round, at.table, board, f"1NT{'N' if lead > 0 else 'E'} {tricks}")

    def totals(self):
        return {int(row.contestant.number): row.total for row in self.now.scores.matches.ranking}
