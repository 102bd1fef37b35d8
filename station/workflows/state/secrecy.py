"""What may be shown while an evening is in play.

Cards and results are hidden until somebody asks. Asking is recorded, and the record's number is a ticket
that opens what was asked for, for a few minutes. So a board that a checker has looked at is hidden again
by the time the director is back at the laptop.
"""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass

from station.bridge import NotPlayed, Pair
from station.store.evening_facts import Revealed
from station.store.fact import Fact
from station.workflows.state.actions import evening_action
from station.workflows.state.club import Club
from station.workflows.state.evening import Evening

_TICKET_LIFE = datetime.timedelta(minutes=10)


@evening_action
def reveal(club: Club, evening: Evening, board: int | None, *, cards: bool) -> Iterator[Fact]:
    """Ask for one board's results, or every board's, with or without the cards."""
    yield Revealed(board=board, cards=cards)


@dataclass(frozen=True)
class Sight:
    """What one page may show."""

    evening: Evening
    asked: Revealed | None = None

    @staticmethod
    def by_ticket(evening: Evening, ticket: int | None) -> "Sight":
        """A ticket that is unknown or has run out opens nothing."""
        now = datetime.datetime.now(datetime.UTC)
        valid = (
            r.fact for r in evening.standing(Revealed) if r.seq == ticket and abs(now - r.at) < _TICKET_LIFE
        )
        return Sight(evening, next(valid, None))

    def results(self, board: int | None) -> bool:
        """Whether one board's results, or with None every board's, may be shown."""
        return not self.evening.in_play or (self.asked is not None and self.asked.board in (None, board))

    def cards(self, board: int | None) -> bool:
        """The same for the hands, the leads and a finding's evidence."""
        return not self.evening.in_play or (
            self.asked is not None and self.asked.cards and self.results(board)
        )


def director_has_yet_to_play(evening: Evening, board: int) -> bool:
    director = evening.director
    if director is None or not evening.in_play or director in _have_played(evening, board):
        return False
    movement = evening.movements.get(director.section)
    return movement is None or any(at.is_played and board in at.boards for at in movement.of_pair(director))


def suggest_checker(evening: Evening, board: int) -> Pair | None:
    """A pair that has played a board, or failing that one that never will."""
    played = _have_played(evening, board)
    due = {
        pair
        for movement in evening.movements.values()
        for at in movement.of_board(board)
        if at.is_played
        for pair in at.pairs
    }
    never = [pair for pair in evening.players if pair.section in evening.movements and pair not in due]
    return next((pair for pair in (*played, *never) if pair != evening.director), None)


def _have_played(evening: Evening, board: int) -> list[Pair]:
    lines = (line for line in evening.travellers.get(board, ()) if not isinstance(line.outcome, NotPlayed))
    return [pair for line in lines for pair in (line.ns, line.ew)]
