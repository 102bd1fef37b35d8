"""A Swiss's Draw page. A draw that the director is changing travels in the address, and is stored nowhere."""

import random
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field

from station.errors import StationError
from station.movement.swiss_draw import Draw
from station.store.swiss_facts import DrawReleased
from station.web.console import TheClub, TheConsole, TheDirector, TheSession
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import done, download, session_page
from station.workflows.play.room import current_round
from station.workflows.play.swiss import draws, entries, setup
from station.workflows.play.swiss.event import Swiss, swiss_of
from station.workflows.play.timer import clock
from station.workflows.review import draw_papers, publications
from station.workflows.review.history import history

router = APIRouter(prefix="/evenings/{evening_id}/draw")


class SwissChoiceForm(FormModel):
    """The part of the Start form that shapes a Swiss."""

    contestants: Whole = Field(0, title="The number taking part")
    matches: Whole = Field(0, title="The number of rounds")
    boards_per_match: Whole = Field(0, title="The number of boards in a match")
    copies: Whole | None = Field(None, title="The number of copies")
    arrears: bool = False
    triangles: bool = False

    def swiss_choice(self, teams: bool) -> setup.SwissChoice:
        size = self.contestants, self.matches, self.boards_per_match
        return setup.SwissChoice(teams, *size, self.copies, self.arrears, self.triangles)


def _spelt(draw: Draw) -> str:
    """Write a draw as ``1-2 3-4 5-6-7 8``: matches, a triangle and a sit-out."""
    groups = (*draw.matches, draw.triangle, *((one,) for one in draw.sit_outs))
    return " ".join("-".join(group) for group in groups if group)


def _read(text: str) -> Draw:
    groups = [tuple(word.split("-")) for word in text.split()]
    return Draw(
        tuple((group[0], group[1]) for group in groups if len(group) == 2),
        tuple(group[0] for group in groups if len(group) == 1),
        tuple(one for group in groups if len(group) > 2 for one in group),
    )


class DrawQuery(FormModel):
    round: Whole | None = None
    change: Literal["released", "top", "random"] | None = None
    """What to start from, in place of the station's proposal or of only showing a released round."""
    seed: Whole = 0
    draw: str = ""
    one: str = ""
    other: str = ""
    """Two contestants to exchange in `draw`."""


def _asked_for(swiss: Swiss, round: int, asked: DrawQuery) -> Draw | None:
    """Return the draw that the director is working on. A round that is released has none until asked."""
    if asked.draw:
        draw = _read(asked.draw)
        if asked.one and asked.other:
            swiss.check_known((asked.one, asked.other))
            draw = draw.exchanged(asked.one, asked.other)
        return draws.checked(swiss, round, draw)
    if round <= swiss.movement.drawn and asked.change in (None, "released"):
        return asked.change and draws.checked(swiss, round, draws.as_released(swiss, round))
    luck = random.Random(asked.seed) if asked.change == "random" else None
    return draws.checked(swiss, round, draws.proposed(swiss, round, luck))


@router.get("")
def draw_page(request: Request, club: TheClub, session: TheSession) -> Response:
    swiss, asked = swiss_of(session), DrawQuery.read(request.query_params)
    round = min(
        asked.round or draws.round_in_hand(swiss), max(swiss.movement.drawn, *draws.open_rounds(swiss), 1)
    )
    try:
        draw, problem = _asked_for(swiss, round, asked), ""
    except StationError as error:  # It was made before a withdrawal, perhaps, or before play ended.
        draw, problem = None, str(error)
    released = [r.action for r in session.standing(DrawReleased) if r.fact.round == round]
    undoable = (c.action for c in history(session) if c.undoable and c.action == released[-1])
    timer, movement = clock(session), draws.seated(swiss, round, draw) if draw else swiss.movement
    return session_page(
        request,
        "draw.html",
        session,
        swiss=swiss,
        round=round,
        open_rounds=draws.open_rounds(swiss),
        problem=problem,
        unbegun=setup.is_unbegun(swiss),
        shortages=setup.shortages(club, swiss, movement),
        startable=(timer.round if timer else 0) < round <= current_round(session, session.section("")) + 1,
        draw=draw and _spelt(draw),
        tables=movement.in_round(round),
        in_triangle=draw.triangle
        if draw
        else swiss.draws[round - 1].triangle
        if round <= len(swiss.draws)
        else (),
        totals=draws.totals_to_show(swiss, round),
        cautions=draws.draw_cautions(swiss, round, draw) if draw else [],
        overtaken=draws.is_overtaken(swiss, swiss.movement.drawn),
        idle=draws.without_opponents(swiss, round) if not draw and round == swiss.movement.drawn else (),
        undo=next(undoable, None) if released and not (draw or swiss.has_results(round)) else None,
        seed=session.seq + asked.seed + 1,
    )


class ReleaseForm(FormModel):
    round: Whole
    draw: str
    agreed: str = ""


@router.post("")
def release(club: TheClub, by: TheDirector, session: TheSession, form: Posted[ReleaseForm]) -> Response:
    made = draws.release(club, by, session.id, form.round, _read(form.draw), agreed=form.agreed)
    message = f"The draw for round {form.round} is released." if made else "Nothing was different."
    return done(message, go=f"/evenings/{session.id}/draw?round={form.round}")


@router.get("/sheet")
def draw_sheet(console: TheConsole, session: TheSession, round: int) -> Response:
    order = publications.order_for(session, console.settings.club)
    return download(draw_papers.sheet_for(order, round), f"{session.date} draw {round}.pdf")


@router.get("/travellers")
def round_travellers(console: TheConsole, session: TheSession, round: int) -> Response:
    order = publications.order_for(session, console.settings.club)
    return download(draw_papers.travellers_for(order, round), f"{session.date} travellers {round}.pdf")


class WithdrawalForm(FormModel):
    contestant: str = Field(title="Who leaves")
    after_round: Whole = Field(title="Their last round")
    agreed: str = ""


@router.post("/withdraw")
def withdraw(club: TheClub, by: TheDirector, session: TheSession, form: Posted[WithdrawalForm]) -> Response:
    entries.withdraw(club, by, session.id, form.contestant, form.after_round, agreed=form.agreed)
    who = swiss_of(session).named(form.contestant).capitalize()
    return done(f"{who} have left, and keep their results.", go=f"/evenings/{session.id}/draw")


class LateEntryForm(FormModel):
    from_round: Whole = Field(title="Their first round")
    returning: str = ""
    agreed: str = ""


@router.post("/join")
def join(club: TheClub, by: TheDirector, session: TheSession, form: Posted[LateEntryForm]) -> Response:
    made = entries.join(club, by, session.id, form.from_round, returning=form.returning, agreed=form.agreed)
    who = swiss_of(session).named(entries.who_joined(made)).capitalize()
    return done(f"{who} play from round {form.from_round}.", go=f"/evenings/{session.id}/draw")


class StationaryForm(FormModel):
    contestant: str = Field(title="The pair")
    still: bool = True


@router.post("/stationary")
def keep_still(club: TheClub, by: TheDirector, session: TheSession, form: Posted[StationaryForm]) -> Response:
    entries.keep_still(club, by, session.id, form.contestant, form.still)
    return done(f"Pair {form.contestant} {'stay where they are' if form.still else 'can move again'}.")


class SwissRulesForm(FormModel):
    rounds: Whole = Field(title="The number of rounds")
    boards_per_match: Whole | None = Field(None, title="The number of boards in a match")
    copies: Whole = Field(title="The number of copies")
    arrears: bool = False
    triangles: bool = False


@router.post("/rules")
def change_rules(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[SwissRulesForm]
) -> Response:
    made = setup.change_rules(club, by, session.id, **form.model_dump(exclude_none=True))
    return done("Saved." if made else "Nothing was different.")
