"""Names, the director's own pair, and fines."""

import re
from fractions import Fraction
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from station.errors import InputError
from station.formats.csv.players import read_players
from station.web.console import TheClub, TheDirector, TheForm, TheSession
from station.web.fields import number, optional_number
from station.web.replies import done, session_page, uploaded
from station.workflows.play import pairs
from station.workflows.play.entry import fine

router = APIRouter(prefix="/evenings/{evening_id}")


@router.get("/pairs")
def pairs_page(request: Request, club: TheClub, session: TheSession) -> Response:
    seats = {
        pair: movement.starting_seat(pair)
        for movement in session.movements.values()
        for pair in movement.pairs
    }
    return session_page(
        request, "pairs.html", session, members=club.members(), seats=seats, player_text=pairs.player_text
    )


@router.post("/pairs")
def name_pairs(club: TheClub, by: TheDirector, session: TheSession, form: TheForm) -> Response:
    names = {
        number(field.removeprefix("pair-"), "The pair"): [str(name) for name in form.getlist(field)]
        for field in form
        if field.startswith("pair-")
    }
    pairs.name_pairs(club, by, session.id, names)
    return done("Saved.")


@router.post("/pairs/file")
def name_pairs_from_a_file(club: TheClub, by: TheDirector, session: TheSession, file: UploadFile) -> Response:
    data, name = uploaded(file)
    names = pairs.names_from_list(session, read_players(data, name), name)
    pairs.name_pairs(club, by, session.id, names)
    return done(f"Named {len(names)} pairs.", go=f"/evenings/{session.id}/pairs")


@router.post("/director")
def seat_director(
    club: TheClub, by: TheDirector, session: TheSession, pair: Annotated[str, Form()] = ""
) -> Response:
    pair_id = optional_number(pair, "The pair")
    pairs.seat_director(club, by, session.id, pair_id)
    return done("Findings will keep your unplayed boards from you." if pair_id else "Saved.")


@router.post("/fines")
def impose_fine(
    club: TheClub,
    by: TheDirector,
    session: TheSession,
    pair: Annotated[int, Form()],
    amount: Annotated[str, Form()],
    reason: Annotated[str, Form()] = "",
) -> Response:
    if not re.fullmatch(r"[0-9]{1,4}([.,][0-9]{1,3})?", amount := amount.strip(" %")):
        raise InputError("The fine is a number, such as 10 or 1.5.")
    fine(club, by, session.id, pair, Fraction(amount.replace(",", ".")), reason)
    return done("The fine has been deducted. It can be undone under History.")
