"""Which tables of a teams session are about to give a team the same cards twice."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from station.bridge import Pair
from station.movement import Seating
from station.workflows.play.table_entry import reported_seats
from station.workflows.state.session import Session


@dataclass(frozen=True, slots=True)
class SeatClash:
    """The boards that a table has yet to play, on which it sits as its match's other table does."""

    boards: tuple[int, ...]
    other: Seating
    switched: bool
    """This table has said that it sits the other way from the movement."""


@lru_cache(maxsize=4)
def seat_clashes(session: Session) -> Mapping[Seating, SeatClash]:
    """Return the clashes in order of play, going by the lines and by what the tables have said."""
    clashes = {}
    segments = session.fixtures.segments if session.in_play and session.kind.has_teams else ()
    for one, two in (segment.seatings for segment in segments if len(segment.seatings) == 2):
        north = {at: (reported_seats(session, at) or at.pairs)[0] for at in (one, two)}
        for at, other in ((one, two), (two, one)):
            switched = north[at] != at.ns
            boards = tuple(
                board
                for board in at.boards
                if not session.line_between(board, *at.pairs)
                if switched != (_north_on(session, other, board, north[other]) != other.ns)
            )
            if boards:
                clashes[at] = SeatClash(boards, other, switched)
    return dict(sorted(clashes.items(), key=lambda each: (each[0].round, each[0].table)))


def _north_on(session: Session, at: Seating, board: int, seated: Pair) -> Pair:
    line = session.line_between(board, *at.pairs)
    return line.ns if line else seated
