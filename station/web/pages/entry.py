"""Typing results from paper, and taking them from another program's file."""

from dataclasses import replace
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from station.bridge import Outcome, Played, Side, TravellerLine, describe, table_score
from station.errors import ConflictError, InputError
from station.store import session_facts as facts
from station.web.console import TheClub, TheDirector, TheSession, TheSight
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import done, session_page
from station.workflows.play.entry import Typed, enter_line, read_typed, refuse_a_second_line, sat_as_planned
from station.workflows.play.pairs import pair_text
from station.workflows.review import travellers
from station.workflows.state.session import Session

router = APIRouter(prefix="/evenings/{evening_id}")

Order = Literal["round", "pair", "table"]
"""Travellers in order of play or of North-South pair, or a slip from each table."""


@router.get("/enter")
def entry_page(
    request: Request, sight: TheSight, board: int | None = None, section: str = "", order: Order | None = None
) -> Response:
    session = sight.session
    order = order or ("table" if session.kind.has_teams else "round")
    section = (
        session.section(section) if session.section(section) in session.sections else session.sections[0]
    )
    due = _next_line(session, section, board or 1, order, stay=board is not None)
    rows = travellers.traveller(session, due["board"], section, by_pair=order == "pair")
    return session_page(
        request,
        "entry.html",
        session,
        sight=sight,
        due=due,
        section=section,
        order=order,
        rows=rows,
        pair_text=pair_text,
        in_words=_in_words,
    )


def _next_line(
    session: Session,
    section: str,
    board: int,
    order: Order,
    *,
    stay: bool = False,
    last: TravellerLine | None = None,
) -> dict[str, Any]:
    if order == "table" and not stay:
        at, next_board = travellers.next_on_slips(session, section, last)
    else:
        at, next_board = travellers.next_due(session, section, board, by_pair=order == "pair")
    if at is None or not (at.ns and at.ew) or (stay and next_board != board):
        return {"board": board, "ns": "", "ew": ""}
    return {"board": next_board, "ns": pair_text(at.ns, Side.NS), "ew": pair_text(at.ew, Side.EW)}


def _in_words(outcome: Outcome) -> str:
    ns_score = table_score(outcome)
    if not ns_score:
        return describe(outcome)
    score = f"{'N-S' if ns_score > 0 else 'E-W'} {abs(ns_score)}"
    return f"{describe(outcome)}: {score}" if isinstance(outcome, Played) and outcome.contract else score


class TypedLineForm(FormModel):
    board: Whole
    ns: str = ""
    ew: str = ""
    result: str = ""
    section: str = ""
    order: Order = "round"

    @property
    def typed(self) -> Typed:
        return Typed(self.board, self.ns, self.ew, self.result, self.section)


class PreviewQuery(TypedLineForm):
    steps: int = 0
    """How far to move through the lines that the board awaits."""


@router.get("/enter/preview")
def preview(request: Request, session: TheSession) -> Response:
    """Say where a line would go and what it would mean, but never whether its lead fits.

    A pair that is left out of the query is the one that is due.
    """
    asked = request.query_params
    place = {name: asked.get(name, "") for name in ("board", "ns", "ew")}
    reply: dict[str, object] = {"place": place}
    try:
        query = PreviewQuery.read(asked)
        typed = query.typed
        if "ns" not in asked or query.steps:
            place["ns"] = travellers.due_north_south(
                session, typed, query.steps, by_pair=query.order == "pair"
            )
            typed = replace(typed, ns=place["ns"])
        if "ew" not in asked:
            place["ew"] = travellers.opponents(session, typed) or ""
            typed = replace(typed, ew=place["ew"])
        line = read_typed(session, typed)
        refuse_a_second_line(session, line)
        caution = "" if sat_as_planned(session, line) else "These pairs were not due to sit so."
        reply |= {"text": _in_words(line.outcome), "caution": caution}
    except (InputError, ConflictError) as error:
        reply["problem"] = str(error)
    return JSONResponse(reply)


@router.post("/lines")
def enter(club: TheClub, by: TheDirector, session: TheSession, form: Posted[TypedLineForm]) -> Response:
    records = enter_line(club, by, session.id, form.typed)
    session = club.session(session.id)
    line = session.as_line(next(r.fact for r in records if isinstance(r.fact, facts.LineEntered)))
    return done(
        entered=f"Board {line.board}, {line.ns.label} v {line.ew.label}: {_in_words(line.outcome)}",
        action=records[0].action,
        next=_next_line(session, line.section, line.board, form.order, last=line),
    )
