"""A round's draw as each contestant reads it: where to sit, and against whom. It holds no score."""

from dataclasses import dataclass

from station.movement import Movement, Seating, name_boards
from station.movement.swiss import passing
from station.store.swiss_facts import SwissRulesSet
from station.workflows.play.room import current_round
from station.workflows.play.swiss.event import Swiss
from station.workflows.state.session import Session


@dataclass(frozen=True)
class Assignment:
    contestant: str
    names: str
    opponents: tuple[str, ...]
    """None for a sit-out, and two in a triangle."""
    seat: str
    """Such as "Table 3, N-S". At teams it says where East-West go."""
    boards: str
    """Those at the contestant's table, and at teams its home table."""


@dataclass(frozen=True)
class Assignments:
    round: int
    noun: str
    rows: tuple[Assignment, ...]
    """By number."""


def assignments(swiss: Swiss, round: int, movement: Movement | None = None) -> Assignments:
    """List a round of the session's movement, or of one that is proposed."""
    movement = movement or swiss.movement
    seatings = {pair: at for at in movement.in_round(round) for pair in at.pairs}
    rows = []
    for contestant, pairs in swiss.layout.entrants.items():
        played = [seatings[pair] for pair in pairs if pair in seatings and seatings[pair].is_played]
        opponents = dict.fromkeys(p.number for at in played for p in at.pairs if p.number != contestant)
        away = seatings.get(pairs[-1])
        if away is None:
            continue
        if not played:
            seat = "Sit out"
        elif not swiss.layout.teams:
            seat = f"Table {away.table}, {away.side_of(pairs[0]).label}"
        else:
            seat = f"E-W to table {away.table}" if away.is_played else "E-W sit out"
        boards = _boards(movement, played[0]) if played else ""
        rows.append(Assignment(contestant, swiss.names(contestant), tuple(opponents), seat, boards))
    return Assignments(round, swiss.noun, tuple(rows))


def _boards(movement: Movement, at: Seating) -> str:
    copy = f", copy {at.copy}" if movement.copies > 1 else ""
    start = f", start with {order[0]}" if (order := passing(movement, at)) else ""
    return f"{name_boards(at.boards).capitalize()}{copy}{start}"


def on_show(session: Session) -> Assignments | None:
    """Return the released draw that the room is looking for, until every table of its round has begun."""
    rules = session.latest(SwissRulesSet)
    if rules is None or not session.in_play:
        return None
    swiss = Swiss(session, rules)
    progress, drawn = swiss.progress, swiss.movement.drawn
    for round in range(max(current_round(session, session.section("")), drawn - rules.arrears), drawn + 1):
        tables = [at for at in progress.movement.in_round(round) if at.is_played]
        if not all(any(progress.line(at, board) for board in at.boards) for at in tables):
            return assignments(swiss, round)
    return None
