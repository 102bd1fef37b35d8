"""Typing results from paper, and taking them from another program's file."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.responses import JSONResponse

from station.bridge import Outcome, Played, Side, describe, table_score
from station.errors import ConflictError, InputError
from station.registry.progress import seating_for
from station.store import session_facts as facts
from station.web.console import TheClub, TheDirector, TheSession, TheSight
from station.web.fields import number
from station.web.replies import done, session_page, uploaded
from station.workflows.play.entry import Typed, enter_line, read_typed, refuse_a_second_line
from station.workflows.play.imports import ResultsFile, merge_results, summary
from station.workflows.play.pairs import pair_text
from station.workflows.review import travellers
from station.workflows.state.session import Session

router = APIRouter(prefix="/evenings/{evening_id}")

Order = Literal["round", "pair"]


@router.get("/enter")
def entry_page(
    request: Request, sight: TheSight, board: int | None = None, section: str = "", order: Order = "round"
) -> Response:
    session = sight.session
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
    session: Session, section: str, board: int, order: Order, *, stay: bool = False
) -> dict[str, Any]:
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


@router.get("/enter/preview")
def preview(
    session: TheSession,
    board: str = "",
    ns: str | None = None,
    ew: str | None = None,
    steps: int = 0,
    result: str = "",
    section: str = "",
    order: Order = "round",
) -> Response:
    """Where a line would go, and what it would mean. It never says whether a lead fits.

    A pair that is left out is the one that is due. `steps` moves through the lines that the board awaits.
    """
    place = {"board": board, "ns": ns or "", "ew": ew or ""}
    reply: dict[str, object] = {"place": place}
    try:
        typed = Typed(number(board, "The board"), place["ns"], place["ew"], result, section)
        if ns is None or steps:
            place["ns"] = travellers.due_north_south(session, typed, steps, by_pair=order == "pair")
            typed = replace(typed, ns=place["ns"])
        if ew is None:
            place["ew"] = travellers.opponents(session, typed) or ""
            typed = replace(typed, ew=place["ew"])
        line = read_typed(session, typed)
        refuse_a_second_line(session, line)
        movement = session.movements.get(line.section)
        as_planned = movement is None or ((at := seating_for(movement, line)) and at.ns == line.ns)
        reply |= {
            "text": _in_words(line.outcome),
            "caution": "" if as_planned else "These pairs were not due to sit so.",
        }
    except (InputError, ConflictError) as error:
        reply["problem"] = str(error)
    return JSONResponse(reply)


@router.post("/lines")
def enter(
    club: TheClub,
    by: TheDirector,
    session: TheSession,
    board: Annotated[str, Form()] = "",
    ns: Annotated[str, Form()] = "",
    ew: Annotated[str, Form()] = "",
    result: Annotated[str, Form()] = "",
    section: Annotated[str, Form()] = "",
    order: Annotated[Order, Form()] = "round",
) -> Response:
    records = enter_line(club, by, session.id, Typed(number(board, "The board"), ns, ew, result, section))
    session = club.session(session.id)
    line = session.as_line(next(r.fact for r in records if isinstance(r.fact, facts.LineEntered)))
    return done(
        entered=f"Board {line.board}, {line.ns.label} v {line.ew.label}: {_in_words(line.outcome)}",
        action=records[0].action,
        next=_next_line(session, line.section, line.board, order),
    )


@router.post("/results-file")
def read_results_file(club: TheClub, by: TheDirector, session: TheSession, file: UploadFile) -> Response:
    results = ResultsFile.read(*uploaded(file))
    merged = merge_results(club, replace(by, reason=f"Read from {results.name}"), session.id, results)
    return done(" ".join([summary(merged), *results.results.warnings[:3]]))
