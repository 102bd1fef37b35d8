"""Sessions: starting one, its phase, its movement and its history."""

import datetime
from typing import Annotated

from fastapi import APIRouter, Query

from station.bridge import Method
from station.movement import MovementKind, Plan, build
from station.scoring import preset_options
from station.store.session_facts import Described, Phase
from station.web.api.common import Caller, Changed, Pair, Reasoned, Shape, Ticketed
from station.web.console import SessionId, TheClub, TheConsole, TheSession
from station.workflows.play import setup
from station.workflows.review import history
from station.workflows.state import secrecy
from station.workflows.state import session as stored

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


def _session(session: stored.Session) -> Evening:
    return Evening(
        id=session.id,
        title=session.title,
        date=session.date,
        phase=session.phase,
        method=session.options.method,
        sections=session.sections,
        pairs=[
            NamedPair(**dict(Pair.of(pair)), names=[player.name for player in players])
            for pair, players in session.players.items()
        ],
        boards=session.board_numbers,
        lines=len(session.lines),
        awaited=session.awaited,
    )


@router.get("")
def list_evenings(club: TheClub, limit: Annotated[int, Query(ge=1, le=100_000)] = 100) -> list[Heading]:
    """The newest first."""
    return [Heading.model_validate(heading, from_attributes=True) for heading in club.sessions(limit)]


@router.post("", status_code=201)
def start_evening(console: TheConsole, by: Caller, new: NewEvening) -> Evening:
    """Start a session, which is then in play."""
    club, own = console.club, console.settings.club
    described = Described(
        title=new.title, date=new.date or datetime.date.today(), club=own.name, club_number=own.number
    )
    options = preset_options(own.preset, new.method)
    movement = build(Plan(**dict(new.movement))) if new.movement else None
    records = setup.start_session(club, by, described, options, movement, new.boxes, predealt=new.predealt)
    return _session(club.session(records[0].subject))


@router.get("/{evening_id}")
def get_evening(session: TheSession) -> Evening:
    """A session's pairs and boards, and how far it has got."""
    return _session(session)


@router.put("/{evening_id}/phase")
def set_phase(console: TheConsole, by: Caller, session_id: SessionId, new: NewPhase) -> Evening:
    """Go one step forward or back. Ending play releases the cards."""
    console.follower.set_phase(new.given(by), session_id, new.phase)
    return _session(console.club.session(session_id))


@router.get("/{evening_id}/movement")
def get_movement(session: TheSession, section: str = "") -> Movement:
    """Who plays which boards where in one section, by round and table."""
    movement = session.movement(section)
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
def reveal(club: TheClub, by: Caller, session_id: SessionId, asked: Reveal) -> Ticket:
    """Ask to see what is secret during play. The asking is recorded in the history."""
    return Ticket(ticket=secrecy.reveal(club, by, session_id, asked.board, cards=asked.cards)[0].seq)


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
        for change in history.visible_history(sight)
    ]


@router.post("/{evening_id}/history/{action}/undo")
def undo(
    club: TheClub, by: Caller, session_id: SessionId, action: int, why: Reasoned | None = None
) -> Changed:
    """Take back an entry, a correction, a fine, a ruling or a change of seating. Later changes stand."""
    return Changed.by(history.undo(club, why.given(by) if why else by, session_id, action))
