"""A Swiss's draws."""

from __future__ import annotations

import datetime
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from station.bridge import EventKind, Method
from station.errors import ConflictError
from station.movement.swiss_draw import Draw
from station.store.session_facts import Described
from station.web.api.common import Caller, Changed, Reasoned, Shape
from station.web.api.sessions import Heading
from station.web.console import TheClub, TheConsole, TheSession
from station.workflows.play import regulars
from station.workflows.play.swiss import draws, entries
from station.workflows.play.swiss.event import swiss_of
from station.workflows.play.swiss.setup import SwissChoice
from station.workflows.state.agreement import AgreementNeededError

router = APIRouter(tags=["Swiss"])


class NewSwiss(Shape):
    title: str
    date: datetime.date | None = None
    """Null for today."""
    teams: bool = False
    """False for Swiss pairs."""
    contestants: int
    rounds: int
    boards_per_match: int
    copies: int | None = None
    """Of the boards. Null for as many as are needed."""
    arrears: bool = False
    """Draw each round on the scores of two rounds before."""
    triangles: bool = False
    """An odd field of teams has a triangle, in place of a sit-out."""
    box: int | None = None
    """Its declared copies are used too."""


class Pairings(Shape):
    matches: list[Annotated[list[str], Field(min_length=2, max_length=2)]]
    """The numbers of each match's pairs, North-South first, or of its teams."""
    sit_outs: tuple[str, ...] = ()
    triangle: tuple[str, ...] = ()
    """Three teams that play each other. It is in both of its rounds' draws."""

    @staticmethod
    def of(draw: Draw) -> Pairings:
        return Pairings(
            matches=[list(match) for match in draw.matches], sit_outs=draw.sit_outs, triangle=draw.triangle
        )


class RoundDraw(Shape):
    round: int
    draw: Pairings


class ProposedDraw(RoundDraw):
    cautions: list[str]
    """Missing results, rematches and the like, in sentences for a person."""


class Release(Reasoned):
    round: int
    """The next round, or the last that was released, to change it."""
    draw: Pairings | None = None
    """Null for the station's own."""
    regardless: bool = False
    """Release it despite any caution. Otherwise that is refused, and the error gives them."""


class Stationary(Reasoned):
    pair: str
    stationary: bool = True


@router.post("/swisses", status_code=201)
def start_swiss(console: TheConsole, by: Caller, new: NewSwiss) -> Heading:
    """Start an evening of Swiss pairs or teams, with round 1 drawn by number."""
    own, date = console.settings.club, new.date or datetime.date.today()
    chosen = regulars.StartChoices(
        Described(title=new.title, date=date, club=own.name, club_number=own.number),
        own.preset,
        Method.MATCHPOINTS,
        movement=None,
        boards=new.rounds * new.boards_per_match,
        box=new.box,
        kind=EventKind.SWISS_TEAMS if new.teams else EventKind.SWISS_PAIRS,
        swiss=SwissChoice(**new.model_dump(exclude={"title", "date", "box"})),
    )
    started = console.club.session(regulars.start(console.club, by, chosen)[0].subject)
    return Heading.model_validate(started, from_attributes=True)


@router.get("/evenings/{evening_id}/draws")
def released_draws(session: TheSession) -> list[RoundDraw]:
    """The draws that have been released. The evening's movement has their tables and boards."""
    return [RoundDraw(round=n, draw=Pairings.of(draw)) for n, draw in enumerate(swiss_of(session).draws, 1)]


@router.get("/evenings/{evening_id}/draws/next")
def proposed_draw(session: TheSession) -> ProposedDraw:
    """The next round's draw on the scores as they stand. Nothing is stored, and the room sees nothing."""
    swiss = swiss_of(session)
    round = swiss.movement.drawn + 1
    if round > swiss.movement.rounds:
        raise ConflictError("Every round has been drawn.")
    draw = draws.proposed(swiss, round)
    return ProposedDraw(round=round, draw=Pairings.of(draw), cautions=draws.draw_cautions(swiss, round, draw))


@router.post("/evenings/{evening_id}/draws")
def release_draw(club: TheClub, by: Caller, session: TheSession, release: Release) -> Changed:
    """Release a round's draw to the room."""
    sent = release.draw
    draw = Draw(tuple((a, b) for a, b in sent.matches), sent.sit_outs, sent.triangle) if sent else None
    try:
        agreed = None if release.regardless else ""
        return Changed.by(
            draws.release(club, release.given(by), session.id, release.round, draw, agreed=agreed)
        )
    except AgreementNeededError as cautions:
        raise ConflictError(" ".join(str(cautions).splitlines())) from None


@router.post("/evenings/{evening_id}/stationary")
def keep_pair_still(club: TheClub, by: Caller, session: TheSession, wish: Stationary) -> Changed:
    """At Swiss pairs, keep a pair in its present seat for every later draw, or let it move again."""
    return Changed.by(entries.keep_still(club, wish.given(by), session.id, wish.pair, wish.stationary))
