"""What may be shown while a session is in play.

Cards and results are hidden until somebody asks. Asking is recorded, and the record's number is a ticket
that opens what was asked for, for a few minutes. So a board that a checker has looked at is hidden again
by the time the director is back at the laptop.
"""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass

from station.bridge import NotPlayed, Pair
from station.store.fact import Fact
from station.store.session_facts import Revealed
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.session import Session

_TICKET_LIFE = datetime.timedelta(minutes=10)


@session_action
def reveal(club: Club, session: Session, board: int | None, *, cards: bool) -> Iterator[Fact]:
    """Ask for one board's results, or every board's, with or without the cards."""
    yield Revealed(board=board, cards=cards)


@dataclass(frozen=True)
class Sight:
    """What one page may show."""

    session: Session
    asked: Revealed | None = None

    @staticmethod
    def by_ticket(session: Session, ticket: int | None) -> "Sight":
        """A ticket that is unknown or has run out opens nothing."""
        now = datetime.datetime.now(datetime.UTC)
        valid = (
            r.fact for r in session.standing(Revealed) if r.seq == ticket and abs(now - r.at) < _TICKET_LIFE
        )
        return Sight(session, next(valid, None))

    def results(self, board: int | None) -> bool:
        """Whether one board's results, or with None every board's, may be shown."""
        return not self.session.in_play or (self.asked is not None and self.asked.board in (None, board))

    def cards(self, board: int | None) -> bool:
        """The same for the hands, the leads and a finding's evidence."""
        return not self.session.in_play or (
            self.asked is not None and self.asked.cards and self.results(board)
        )


def director_has_yet_to_play(session: Session, board: int) -> bool:
    director = session.director
    if director is None or not session.in_play or director in _have_played(session, board):
        return False
    movement = session.movements.get(director.section)
    return movement is None or any(at.is_played and board in at.boards for at in movement.of_pair(director))


def suggest_checker(session: Session, board: int) -> Pair | None:
    """A pair that has played a board, or failing that one that never will."""
    played = _have_played(session, board)
    due = {
        pair
        for movement in session.movements.values()
        for at in movement.of_board(board)
        if at.is_played
        for pair in at.pairs
    }
    never = [pair for pair in session.players if pair.section in session.movements and pair not in due]
    return next((pair for pair in (*played, *never) if pair != session.director), None)


def _have_played(session: Session, board: int) -> list[Pair]:
    lines = (line for line in session.travellers.get(board, ()) if not isinstance(line.outcome, NotPlayed))
    return [pair for line in lines for pair in (line.ns, line.ew)]
