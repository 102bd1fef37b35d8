"""Starting a session, and choosing or changing a movement. The two share their form."""

import datetime
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from starlette.datastructures import FormData

from station.bridge import Method
from station.errors import InputError
from station.movement import Movement, MovementKind, Plan
from station.scoring import OPTION_WORDING, PRESETS
from station.store.session_facts import Described
from station.web.console import TheClub, TheConsole, TheDirector, TheForm, TheSession
from station.web.fields import number, optional_number
from station.web.replies import done, page, session_page
from station.workflows.play import movements, setup
from station.workflows.state.club import Club

router = APIRouter()


@router.get("/start")
def start_page(request: Request, club: TheClub) -> Response:
    today = datetime.date.today()
    return page(
        request,
        "start.html",
        today=today,
        title=f"{today:%A} pairs",
        boxes=club.boxes(),
        methods=OPTION_WORDING["method"].choices,
        kinds=MovementKind,
    )


@router.get("/movements")
def movements_on_offer(
    request: Request, club: TheClub, pairs: str = "", boards: str = "24", box: str = "", winners: str = ""
) -> Response:
    """The part of the form that follows the number of pairs."""
    suggested, own, problem = [], [], ""
    try:
        count, length = number(pairs, "The number of pairs"), number(boards, "The number of boards")
        box_id = optional_number(box, "The box")
        boxes = movements.with_copies(club, box_id) if box_id else []
        own = movements.own_movements(club, count, length, boxes[0] if boxes else None)
        suggested = movements.suggestions(count, length, boxes, {"one": True, "two": False}.get(winners))
    except InputError as error:
        problem = str(error) if pairs else "Type the number of pairs, and the station suggests movements."
    return page(request, "_choices.html", suggested=suggested, own=own, problem=problem)


def _movement(club: Club, form: FormData) -> Movement | None:
    recipe, pairs = str(form.get("recipe", "")), optional_number(form.get("pairs"), "The number of pairs")
    if recipe == "later":
        return None
    return movements.movement_from(
        club,
        movements.recipe_of(_plan(form, pairs)) if recipe == "custom" else recipe,
        pairs=pairs,
        missing=str(form.get("missing", "")).strip(),
        stationary=str(form.get("stationary", "")),
        rounds=optional_number(form.get("rounds"), "The number of rounds"),
        ew_from_one="ew_from_one" in form,
    )


def _plan(form: FormData, pairs: int | None) -> Plan:
    """A movement given by its kind and size. With one pair too few for its tables, the last is missing."""
    if str(form.get("kind")) not in set(MovementKind):
        raise InputError("Choose the kind of movement.")
    tables = number(form.get("tables"), "The number of tables")
    return Plan(
        MovementKind(str(form["kind"])),
        tables,
        number(form.get("boards_per_round"), "The number of boards a round"),
        one_winner=form.get("winners") == "one",
        missing=str(2 * tables) if pairs == 2 * tables - 1 else None,
    )


@router.post("/start")
def start(
    console: TheConsole,
    by: TheDirector,
    form: TheForm,
    title: Annotated[str, Form()],
    date: Annotated[datetime.date, Form()],
    method: Annotated[Method, Form()] = Method.MATCHPOINTS,
) -> Response:
    club, ours = console.club, console.settings.club
    box = optional_number(form.get("box"), "The box")
    movement = _movement(club, form)
    boxes = movements.with_copies(club, box) if box else []
    started = setup.start_session(
        club,
        by,
        Described(title=title, date=date, club=ours.name, club_number=ours.number),
        replace(PRESETS[ours.preset], method=method),
        movement,
        [each.id for each in boxes[: movement.copies if movement else 1]],
        predealt=form.get("predealt", "yes") == "yes",
    )
    return done("The session has started.", go=f"/evenings/{started[0].subject}")


@router.get("/evenings/{evening_id}/movement")
def movement_page(request: Request, session: TheSession, section: str = "") -> Response:
    section = session.section(section[:3].upper())
    current = session.movements.get(section)
    return session_page(
        request, "movement.html", session, section=section, current=current, kinds=MovementKind
    )


@router.post("/evenings/{evening_id}/movement")
def change_movement(club: TheClub, by: TheDirector, session: TheSession, form: TheForm) -> Response:
    movement = _movement(club, form)
    if movement is None:
        raise InputError("Choose a movement from the list.")
    setup.choose_movement(club, by, session.id, str(form.get("section", "")), movement)
    return done(
        f"The movement is now the {movement.name}. Every result is kept.", go=f"/evenings/{session.id}"
    )


@router.post("/evenings/{evening_id}/movement/rounds")
def play_fewer_rounds(
    club: TheClub,
    by: TheDirector,
    session: TheSession,
    rounds: Annotated[int, Form()],
    section: Annotated[str, Form()] = "",
    keep_results: Annotated[bool, Form()] = False,
) -> Response:
    setup.drop_rounds(club, by, session.id, section, rounds, keep_results=keep_results)
    return done(f"The session ends after round {rounds}.")


@router.post("/evenings/{evening_id}/movement/leaves")
def pair_leaves(
    club: TheClub, by: TheDirector, session: TheSession, pair: Annotated[int, Form()]
) -> Response:
    leaving = session.pair(pair)
    setup.choose_movement(
        club, by, session.id, leaving.section, session.movement(leaving.section).without(leaving)
    )
    return done(f"Pair {leaving.label} keep their results, and their remaining opponents sit out.")


@router.post("/evenings/{evening_id}/movement/arrives")
def pair_arrives(
    club: TheClub, by: TheDirector, session: TheSession, section: Annotated[str, Form()] = ""
) -> Response:
    movement, newcomer = movements.with_empty_seat_filled(session.movement(section), session.players)
    setup.choose_movement(club, by, session.id, section, movement)
    return done(f"The newcomers are pair {newcomer.label}. Give the boards that they missed an award, or np.")
