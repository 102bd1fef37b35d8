"""A Swiss's draws."""

from __future__ import annotations

from fastapi import APIRouter

from station.errors import ConflictError
from station.movement.swiss_draw import Draw
from station.web.api.common import Caller, Changed, Reasoned, Shape
from station.web.console import TheClub, TheSession
from station.workflows.play.swiss import draws, entries
from station.workflows.play.swiss.event import swiss_of
from station.workflows.state.agreement import AgreementNeededError

router = APIRouter(prefix="/evenings/{evening_id}", tags=["Swiss"])


class Pairings(Shape):
    matches: list[tuple[str, str]]
    """The numbers of each match's pairs, North-South first, or of its teams."""
    sit_outs: tuple[str, ...] = ()
    triangle: tuple[str, ...] = ()
    """Three teams that play each other. It is in both of its rounds' draws."""

    @staticmethod
    def of(draw: Draw) -> Pairings:
        return Pairings(matches=list(draw.matches), sit_outs=draw.sit_outs, triangle=draw.triangle)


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


@router.get("/draws")
def released_draws(session: TheSession) -> list[RoundDraw]:
    """The draws that have been released. The evening's movement has their tables and boards."""
    return [RoundDraw(round=n, draw=Pairings.of(draw)) for n, draw in enumerate(swiss_of(session).draws, 1)]


@router.get("/draws/next")
def proposed_draw(session: TheSession) -> ProposedDraw:
    """The next round's draw on the scores as they stand. Nothing is stored, and the room sees nothing."""
    swiss = swiss_of(session)
    round = swiss.movement.drawn + 1
    if round > swiss.movement.rounds:
        raise ConflictError("Every round has been drawn.")
    draw = draws.proposed(swiss, round)
    return ProposedDraw(round=round, draw=Pairings.of(draw), cautions=draws.draw_cautions(swiss, round, draw))


@router.post("/draws")
def release_draw(club: TheClub, by: Caller, session: TheSession, release: Release) -> Changed:
    """Release a round's draw to the room."""
    sent = release.draw
    draw = Draw(tuple(sent.matches), sent.sit_outs, sent.triangle) if sent else None
    try:
        agreed = None if release.regardless else ""
        return Changed.by(
            draws.release(club, release.given(by), session.id, release.round, draw, agreed=agreed)
        )
    except AgreementNeededError as cautions:
        raise ConflictError(" ".join(str(cautions).splitlines())) from None


@router.post("/stationary")
def keep_pair_still(club: TheClub, by: Caller, session: TheSession, wish: Stationary) -> Changed:
    """At Swiss pairs, keep a pair in its present seat for every later draw, or let it move again."""
    return Changed.by(entries.keep_still(club, wish.given(by), session.id, wish.pair, wish.stationary))
