"""The view that a table's phone is sent: who plays which boards there in each round, and which are done.

It holds no result and no card, since the link stays on the phones of pairs who have yet to play the boards.
It holds every round, so that the phone can go on through the session while the network is down.
"""

from dataclasses import dataclass
from functools import lru_cache

from station.bridge import Pair, Seat, Vulnerability
from station.bridge.results import partnership
from station.movement import Movement, Seating, name_all, name_boards
from station.movement.swiss import passing
from station.registry.whereabouts import moves_after
from station.store.session_facts import Phase
from station.workflows.play.held_boards import hold_notes
from station.workflows.play.table_entry import reported_seats
from station.workflows.play.table_names import names_wanted
from station.workflows.play.teams_seats import seat_clashes
from station.workflows.state.session import Session


@dataclass(frozen=True)
class PairView:
    id: int
    """The phone sends it with each result, which is then this pair's whatever changes meanwhile."""
    number: str
    names: str
    noun: str = "Pair"
    """At teams a pair goes by its team's number."""


@dataclass(frozen=True)
class BoardView:
    number: int
    dealer: Seat
    vulnerability: Vulnerability
    done: bool


@dataclass(frozen=True)
class RoundView:
    number: int
    ns: PairView | None
    ew: PairView | None
    switched: bool
    """The table has said that `ns` and `ew` sat the other way."""
    boards: tuple[BoardView, ...]
    """Empty if there is no play at this table."""
    notes: tuple[str, ...]
    """A sit-out, sharing, an arrow switch."""
    holds: tuple[str, ...]
    """The boards before which to call the director, each in a sentence."""
    move: tuple[str, ...]
    """What to do when the round ends."""
    drawn: bool = True
    """False for a Swiss's round whose draw has not been released."""


@dataclass(frozen=True)
class TableView:
    title: str
    table: str
    final: bool
    rounds: tuple[RoundView, ...]
    """Empty if the movement has no such table."""
    names_wanted: bool


def table_view(session: Session, section: str, table: int) -> TableView:
    section = session.section(section)
    movement = session.movements.get(section)
    rounds = _rounds(session, movement, table) if movement and table <= movement.tables else ()
    wanted = names_wanted(session, section, table)
    return TableView(session.title, f"{section}{table}", session.phase is Phase.FINAL, rounds, wanted)


def _rounds(session: Session, movement: Movement, table: int) -> tuple[RoundView, ...]:
    moves, rounds = _moves(movement, session.kind.noun), []
    for number in range(1, movement.rounds + 1):
        at = movement.seating(number, table) or Seating(number, table, None, None, ())
        ns, ew = _pair(session, at.ns), _pair(session, at.ew)
        move = moves.get((number, table), ())
        switched = reported_seats(session, at) == (at.ew, at.ns)
        boards = _boards(session, at, movement.playable(at))
        notes, holds = _notes(movement, at, _noun(session)), hold_notes(session, at)
        if clash := seat_clashes(session).get(at):
            same = f"you would hold the same cards as your team-mates at table {clash.other.table}"
            holds = (f"Call the director before {name_boards(clash.boards)}: {same}.", *holds)
        rounds.append(
            RoundView(number, ns, ew, switched, boards, notes, holds, move, number <= movement.drawn)
        )
    return tuple(rounds)


def _noun(session: Session) -> str:
    return session.kind.noun.capitalize()


def _pair(session: Session, pair: Pair | None) -> PairView | None:
    if pair is None:
        return None
    number = (session.fixtures.team_of(pair) or pair).number
    return PairView(session.pair_ids[pair], number, partnership(session.names.get(pair, ())), _noun(session))


def _boards(session: Session, at: Seating, boards: tuple[int, ...]) -> tuple[BoardView, ...]:
    if not (at.ns and at.ew):
        return ()
    marked = {board: session.markings_of(board) for board in boards}
    return tuple(
        BoardView(board, m.dealer, m.vulnerability, session.line_between(board, at.ns, at.ew) is not None)
        for board, m in marked.items()
    )


def _notes(movement: Movement, at: Seating, noun: str) -> tuple[str, ...]:
    if at.round > movement.drawn:
        return ("This round has not been drawn yet. It will appear here by itself.",)
    if not at.is_played:
        resting = [*dict.fromkeys(f"{noun} {pair.number} sits out this round." for pair in at.pairs)]
        resting = ["This team sits out this round."] if movement.swiss and len(resting) > 1 else resting
        return tuple(resting) or ("There is no play at this table in this round.",)
    notes = []
    if at in movement.arrow_switched:
        notes.append("Arrow switch: the pair that usually sits North-South plays the East-West cards.")
    if again := set(at.boards).difference(movement.playable(at)):
        notes.append(
            f"Do not play {name_boards(again)}, which one of you has seen. The director gives an award."
        )
    if others := movement.sharing_with(at):
        notes.append(f"Share these boards with {name_all('table', others)}.")
    if movement.swiss and (order := passing(movement, at)):
        notes.append(f"Start with board {order[0]}, and pass each board to table {order[1]}.")
    return tuple(notes)


@lru_cache(maxsize=32)
def _moves(movement: Movement, noun: str) -> dict[tuple[int, int], tuple[str, ...]]:
    """Return the sentences for each round and table. Cached, since every phone in the room wants them."""
    return {
        (number, move.table): move.sentences
        for number in range(1, movement.rounds)
        for move in moves_after(movement, number, noun)
    }
