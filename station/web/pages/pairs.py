"""Names, the director's own pair, and fines."""

import re
from fractions import Fraction
from functools import partial

from fastapi import APIRouter, Request, Response
from pydantic import Field, field_validator

from station.errors import InputError
from station.limits import MAX_NAME_LENGTH
from station.web.console import TheClub, TheDirector, TheSession
from station.web.forms import FormModel, Posted, Several, Whole
from station.web.replies import done, session_page
from station.workflows.people.completion import Completion
from station.workflows.people.lookup import person_text
from station.workflows.play import pair_names, pairs, table_names, usual_pairs
from station.workflows.play.entry import fine
from station.workflows.play.room_changes import rounds_begun

router = APIRouter(prefix="/evenings/{evening_id}")


@router.get("/pairs")
def pairs_page(request: Request, club: TheClub, session: TheSession) -> Response:
    seats = {
        pair: movement.starting_seat(pair)
        for movement in session.movements.values()
        for pair in movement.pairs
    }
    return session_page(
        request,
        "pairs.html",
        session,
        seats=seats,
        teams={team.pairs[0]: team for team in session.fixtures.teams if team.pairs},
        order=[pair for team in session.fixtures.teams for pair in team.pairs] or list(session.people),
        text_of=partial(person_text, members=session.members),
        begun=rounds_begun(session, session.section("")),
        usual=usual_pairs.usual_pairs(club, session),
        sent=table_names.sent_names(session),
        twice=pair_names.in_two_pairs(session, session.people),
    )


@router.get("/pairs/completions")
def completions(club: TheClub, session: TheSession, typed: str = "", partner: str = "") -> list[Completion]:
    return usual_pairs.complete_name(club, session, typed[:MAX_NAME_LENGTH], partner)


class SentNamesForm(FormModel):
    sent: list[Whole] = Field(title="The names")
    agreed: str = ""


@router.post("/pairs/accept")
def accept_names(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[SentNamesForm]
) -> Response:
    table_names.accept_names(club, by, session.id, form.sent, form.agreed)
    return done("Accepted. Type over any name to correct it.")


@router.post("/pairs/pass-over")
def pass_over_names(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[SentNamesForm]
) -> Response:
    table_names.pass_over_names(club, by, session.id, form.sent)
    return done()


class PairNamesForm(FormModel):
    pair: dict[Whole, Several[str]]
    was: dict[Whole, Several[str]]
    agreed: str = ""


@router.post("/pairs")
def name_pairs(club: TheClub, by: TheDirector, session: TheSession, form: Posted[PairNamesForm]) -> Response:
    pair_names.name_pairs(club, by, session.id, form.pair, form.was, form.agreed)
    return done("Saved.")


class DirectorsPairForm(FormModel):
    pair: Whole | None = None


@router.post("/director")
def seat_director(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[DirectorsPairForm]
) -> Response:
    pairs.seat_director(club, by, session.id, form.pair)
    return done("Findings will keep your unplayed boards from you." if form.pair else "Saved.")


class FineForm(FormModel):
    pair: Whole
    amount: Fraction = Field(title="The fine")
    reason: str = ""

    @field_validator("amount", mode="before")
    @classmethod
    def _decimal(cls, typed: object) -> str:
        if not re.fullmatch(r"[0-9]{1,4}([.,][0-9]{1,3})?", amount := str(typed).strip(" %")):
            raise InputError("The fine is a number, such as 10 or 1.5.")
        return amount.replace(",", ".")


@router.post("/fines")
def impose_fine(club: TheClub, by: TheDirector, session: TheSession, form: Posted[FineForm]) -> Response:
    fine(club, by, session.id, form.pair, form.amount, form.reason)
    return done("The fine has been deducted. It can be undone under History.")
