"""The room at a glance: who is at each table, what is owed, and what moves where next."""

from dataclasses import dataclass

from station.movement import Relay, Seating
from station.registry.progress import Status
from station.registry.whereabouts import Move, announcements, moves_after, who_deals
from station.store.session_facts import TimerSet
from station.workflows.state.session import Session


@dataclass(frozen=True)
class Table:
    seating: Seating
    boards: dict[int, Status]
    sharing_with: tuple[int, ...]
    arrow_switched: bool
    late: tuple[int, ...]
    """The boards, of this round or an earlier one, whose results are holding the room up."""
    move: Move | None
    relay_after: Relay | None


@dataclass(frozen=True)
class Room:
    section: str
    round: int
    rounds: int
    tables: list[Table]
    resting: list[Relay]
    """Sets that are out of play this round, and on no relay."""
    announcements: list[str]
    dealing: list[str]
    """Who shuffles and deals which set this round, on a night without pre-dealt boards."""


def current_round(session: Session, section: str) -> int:
    """Return the round that the results show or the timer has started, whichever is later."""
    progress, timer = session.progress[section], session.latest(TimerSet)
    return min(max(progress.round, timer.round if timer else 1), progress.movement.drawn)


def room(session: Session, section: str, round: int | None = None) -> Room:
    """Describe a section that has a movement, in the given round or else the current one."""
    progress, now = session.progress[section], current_round(session, section)
    movement = progress.movement
    round = min(max(round or now, 1), movement.drawn)
    moves = {move.table: move for move in moves_after(movement, round, session.kind.noun)}
    relays = movement.relays_in(round)
    # With paper travellers nothing is entered until the end, and nobody is late.
    late = progress.late(now) if progress.lines else {}
    tables = [
        Table(
            at,
            {board: progress.status(at, board) for board in at.boards},
            movement.sharing_with(at),
            at in movement.arrow_switched,
            tuple(board for owing, boards in late.items() if owing.table == at.table for board in boards),
            moves.get(at.table),
            next((relay for relay in relays if relay.after_table == at.table), None),
        )
        for at in movement.in_round(round)
    ]
    predealt = any(use.predealt for use in session.boxes) or (not session.boxes and session.boards)
    dealing = [] if predealt else [d.sentence for d in who_deals(movement) if round in (1, d.round)]
    resting = [relay for relay in relays if relay.after_table is None]
    return Room(section, round, movement.rounds, tables, resting, announcements(movement, round), dealing)
