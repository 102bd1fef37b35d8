"""What may be shown while a session is in play. Every page, reply and stream asks here.

=========  =====================================================  ========================================
Level      What it covers                                         Shown to the director
=========  =====================================================  ========================================
progress   Who plays what and where, and which lines are in       Always
remarks    What is said of a board's play: findings, checks,      Unless the director has yet to play the
           corrections, awards, scoring groups                    board; then with a ticket for it
results    Contracts, tricks, scores and points                   With a ticket for the board
cards      Hands, leads, evidence and pictures                    With a ticket for the board's cards
=========  =====================================================  ========================================

Tables and visitors get progress alone, and never a `Sight`: a table's link stays on the phones of pairs who
have yet to play its boards. Once play has ended the director sees everything.

A running total gives results away too. At teams and in a Swiss it counts only what `as_compared` keeps, and a
playing director has yet to play a board until both pairs of the director's team have played it.

Asking for a ticket is recorded. It opens the boards that were asked for and no others, until it is closed by
`hide` or ten minutes have passed.
"""

import datetime
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from station.bridge import Pair
from station.movement import name_boards
from station.store.fact import Fact
from station.store.journal import By, Record
from station.store.secrecy_facts import Hidden
from station.store.session_facts import LineCancelled, Revealed
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.played_boards import free_to_look, has_yet_to_play, uncompared_lines
from station.workflows.state.session import Session

Boards = int | Collection[int] | None
"""One board or several. None, or no board at all, stands for the whole session."""

TICKET_LIFE = datetime.timedelta(minutes=10)


def _listed(boards: Boards) -> list[int]:
    return [boards] if isinstance(boards, int) else sorted(set(boards or ()))


@session_action
def reveal(club: Club, session: Session, boards: Boards, *, cards: bool) -> Iterator[Fact]:
    """Ask for some boards' results, with or without the cards. The first fact's number is the ticket."""
    wanted: list[int | None] = [*_listed(boards)]
    yield from (Revealed(board=board, cards=cards) for board in wanted or [None])


@session_action
def hide(club: Club, session: Session) -> Iterator[Fact]:
    """Close every ticket that is open."""
    if _open_requests(session):
        yield Hidden()


def hide_everything(club: Club, by: By) -> None:
    """Close the tickets of every session in play, as when the director signs out."""
    for session in club.sessions_in_play():
        hide(club, By(by.who, by.reason), session.id)


def _open_requests(session: Session) -> list[Record[Revealed]]:
    hidden = max((record.seq for record in session.standing(Hidden)), default=0)
    return [r for r in session.standing(Revealed) if r.seq > hidden and abs(_age(r)) < TICKET_LIFE]


def _age(record: Record[Revealed]) -> datetime.timedelta:
    return datetime.datetime.now(datetime.UTC) - record.at


@dataclass(frozen=True)
class Sight:
    """What one page or reply may show the director."""

    session: Session
    asked: tuple[Record[Revealed], ...] = ()
    """What its ticket opens."""

    @staticmethod
    def by_ticket(session: Session, ticket: int | None) -> "Sight":
        """Look a ticket up. One that is unknown, closed or too old opens nothing."""
        requests = _open_requests(session) if ticket and session.in_play else []
        action = next((record.action for record in requests if record.seq == ticket), None)
        return Sight(session, tuple(record for record in requests if record.action == action))

    def remarks(self, boards: Boards) -> bool:
        """Whether anything may be said about how these boards were played."""
        return all(self.results(board) for board in self.unplayed(boards))

    def results(self, boards: Boards) -> bool:
        opened = {record.fact.board for record in self.asked}
        wanted = _listed(boards)
        return not self.session.in_play or None in opened or (bool(wanted) and opened.issuperset(wanted))

    def cards(self, boards: Boards) -> bool:
        return self.results(boards) and all(record.fact.cards for record in self.asked)

    def unplayed(self, boards: Boards = None) -> list[int]:
        """Those of the boards that the director has yet to play."""
        wanted = _listed(boards) or self.session.board_numbers
        return [board for board in wanted if director_has_yet_to_play(self.session, board)]

    def harmless(self, boards: Boards = None) -> list[int]:
        """Those of the boards that the director can look at without spoiling them."""
        wanted = _listed(boards) or self.session.board_numbers
        return [board for board in wanted if not director_has_yet_to_play(self.session, board)]

    def warning(self, boards: Boards, *, cards: bool) -> str:
        """The question to put before revealing these, or nothing if none is needed."""
        if unplayed := self.unplayed(boards):
            who = "The director's team" if self.session.kind.has_teams else "The director"
            them = "it" if len(unplayed) == 1 else "them"
            return (
                f"{who} has yet to play {name_boards(unplayed)}, and cannot play {them} after seeing "
                f"the {'cards' if cards else 'results'}. This is recorded. Go on?"
            )
        wanted = _listed(boards) or self.session.board_numbers
        if not cards and (halves := {line.board for line in uncompared_lines(self.session)} & {*wanted}):
            return f"A match on {name_boards(halves)} is unfinished. Can no player see this screen? Go on?"
        return "This gives the cards away, and is recorded. Go on?" if cards else ""

    @property
    def ticket(self) -> int | None:
        return self.asked[0].seq if self.asked else None

    @property
    def seconds_left(self) -> float:
        return (TICKET_LIFE - _age(self.asked[0])).total_seconds() if self.asked else 0.0

    @property
    def showing(self) -> str:
        """What the ticket opens, such as "the cards of boards 5-6"."""
        return what_was_shown([record.fact for record in self.asked]) if self.asked else ""


@lru_cache(maxsize=4)
def as_compared(session: Session) -> Session:
    """Return the session without the lines of unfinished matches, for any total that is shown during play."""
    withheld = uncompared_lines(session)
    return session.supposing(LineCancelled(line=line.id) for line in withheld) if withheld else session


def what_was_shown(asked: Collection[Revealed]) -> str:
    boards = [fact.board for fact in asked if fact.board]
    what = "cards" if any(fact.cards for fact in asked) else "results"
    return f"the {what} of {name_boards(boards) if boards else 'every board'}"


def director_has_yet_to_play(session: Session, board: int) -> bool:
    return (
        session.in_play and session.director is not None and has_yet_to_play(session, session.director, board)
    )


def suggest_checker(session: Session, boards: int | Collection[int]) -> Pair | None:
    """A pair that has played the boards, or failing that one that never will."""
    return next((pair for pair in free_to_look(session, _listed(boards)) if pair != session.director), None)
