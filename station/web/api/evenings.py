"""Evenings: starting one, its phase, its movement and its history."""

import datetime
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query

from station.bridge import Method
from station.movement import MovementKind, Plan, build
from station.scoring import PRESETS
from station.store.evening_facts import Described, Phase
from station.web.api.common import Caller, Changed, Pair, Reasoned, Shape, Ticketed
from station.web.console import TheClub, TheConsole, TheEvening
from station.workflows.play import setup
from station.workflows.review import history
from station.workflows.state import evening as stored
from station.workflows.state import secrecy

router = APIRouter(prefix="/evenings", tags=["Evenings"])


class Heading(Shape):
    id: int
    title: str
    date: datetime.date
    phase: Phase


class NamedPair(Pair):
    names: list[str]


class Evening(Heading):
    method: Method
    sections: list[str]
    """A lone section's name is empty."""
    pairs: list[NamedPair]
    boards: list[int]
    lines: int
    """How many results have been entered."""
    awaited: int
    """How many the movements still expect."""


class NewMovement(Shape):
    kind: MovementKind
    tables: int
    boards_per_round: int
    rounds: int | None = None
    """Null for all that the movement has."""
    one_winner: bool = False
    missing: str | None = None
    """The pair that is absent from a half table, such as `8` or `4EW`."""


class NewEvening(Shape):
    title: str
    date: datetime.date | None = None
    """Null for today."""
    method: Method = Method.MATCHPOINTS
    """The other scoring options are those of the club's settings."""
    movement: NewMovement | None = None
    """Without one, any pair may be entered on any board."""
    boxes: tuple[int, ...] = ()
    """The box that is each copy of the boards."""
    predealt: bool = True
    """False if the boards are shuffled at the tables, which forgets what the boxes held."""


class NewPhase(Reasoned):
    phase: Phase


class Seating(Shape):
    round: int
    table: int
    ns: Pair | None
    ew: Pair | None
    """At a half table one pair is null, and the other sits out."""
    boards: list[int]


class Movement(Shape):
    name: str
    tables: int
    rounds: int
    seatings: list[Seating]


class Reveal(Shape):
    board: int | None = None
    """Null for every board."""
    cards: bool = False
    """Hands, leads and evidence, as well as results."""


class Ticket(Shape):
    ticket: int
    """Pass it as `?ticket=`. It lasts ten minutes."""


class Change(Shape):
    action: int
    at: datetime.datetime
    who: str
    reason: str
    steps: list[str]
    """What was done, in words."""
    undone: bool
    undoable: bool


def _evening(evening: stored.Evening) -> Evening:
    return Evening(
        id=evening.id,
        title=evening.title,
        date=evening.date,
        phase=evening.phase,
        method=evening.options.method,
        sections=evening.sections,
        pairs=[
            NamedPair(**dict(Pair.of(pair)), names=[player.name for player in players])
            for pair, players in evening.players.items()
        ],
        boards=evening.board_numbers,
        lines=len(evening.lines),
        awaited=evening.awaited,
    )


@router.get("")
def list_evenings(club: TheClub, limit: Annotated[int, Query(ge=1, le=100_000)] = 100) -> list[Heading]:
    """The newest first."""
    return [Heading.model_validate(heading, from_attributes=True) for heading in club.evenings(limit)]


@router.post("", status_code=201)
def start_evening(console: TheConsole, by: Caller, new: NewEvening) -> Evening:
    """Start an evening, which is then in play."""
    club, own = console.club, console.settings.club
    described = Described(
        title=new.title, date=new.date or datetime.date.today(), club=own.name, club_number=own.number
    )
    options = replace(PRESETS[own.preset], method=new.method)
    movement = build(Plan(**dict(new.movement))) if new.movement else None
    records = setup.start_evening(club, by, described, options, movement, new.boxes, predealt=new.predealt)
    return _evening(club.evening(records[0].subject))


@router.get("/{evening_id}")
def get_evening(evening: TheEvening) -> Evening:
    """An evening's pairs and boards, and how far it has got."""
    return _evening(evening)


@router.put("/{evening_id}/phase")
def set_phase(club: TheClub, by: Caller, evening_id: int, new: NewPhase) -> Evening:
    """Go one step forward or back. Ending play releases the cards."""
    setup.set_phase(club, new.given(by), evening_id, new.phase)
    return _evening(club.evening(evening_id))


@router.get("/{evening_id}/movement")
def get_movement(evening: TheEvening, section: str = "") -> Movement:
    """Who plays which boards where in one section, by round and table."""
    movement = evening.movement(section)
    seatings = [
        Seating(
            round=at.round,
            table=at.table,
            ns=Pair.of(at.ns) if at.ns else None,
            ew=Pair.of(at.ew) if at.ew else None,
            boards=list(at.boards),
        )
        for at in movement.seatings
    ]
    return Movement(name=movement.name, tables=movement.tables, rounds=movement.rounds, seatings=seatings)


@router.post("/{evening_id}/reveals", status_code=201)
def reveal(club: TheClub, by: Caller, evening_id: int, asked: Reveal) -> Ticket:
    """Ask to see what is secret during play. The asking is recorded in the history."""
    return Ticket(ticket=secrecy.reveal(club, by, evening_id, asked.board, cards=asked.cards)[0].seq)


@router.get("/{evening_id}/history")
def get_history(sight: Ticketed) -> list[Change]:
    """Who changed what, the newest first."""
    return [
        Change(
            action=change.action,
            at=change.at,
            who=change.who,
            reason=change.reason,
            steps=[step.told(sight) for step in change.steps],
            undone=change.undone,
            undoable=change.undoable,
        )
        for change in history.history(sight.evening)
    ]


@router.post("/{evening_id}/history/{action}/undo")
def undo(club: TheClub, by: Caller, evening_id: int, action: int, why: Reasoned | None = None) -> Changed:
    """Take back an entry, a correction, a fine or a ruling. Whatever was done since still stands."""
    return Changed.by(history.undo(club, why.given(by) if why else by, evening_id, action))
