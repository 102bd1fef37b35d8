"""Asking to see what is secret during play, and hiding it again."""

from fastapi import APIRouter, Response

from station.errors import InputError
from station.web.console import TheClub, TheDirector, TheSession
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import done
from station.workflows.state.secrecy import Sight, hide, reveal

router = APIRouter(prefix="/evenings/{evening_id}")


class RevealForm(FormModel):
    back: str
    board: tuple[Whole, ...] = ()
    """Empty for every board."""
    cards: bool = False


@router.post("/reveal")
def ask_to_see(club: TheClub, by: TheDirector, session: TheSession, form: Posted[RevealForm]) -> Response:
    if not form.back.startswith(f"/evenings/{session.id}/"):
        raise InputError("That page is not part of this session.")
    ticket = reveal(club, by, session.id, form.board, cards=form.cards)[0].seq
    return done(go=f"{form.back}{'&' if '?' in form.back else '?'}show={ticket}")


@router.post("/hide")
def hide_again(club: TheClub, by: TheDirector, session: TheSession) -> Response:
    hide(club, by, session.id)
    return done()


@router.get("/tickets/{ticket}")
def ticket_state(session: TheSession, ticket: int) -> dict[str, bool]:
    """Tell a page that is showing something secret whether it may go on."""
    return {"open": Sight.by_ticket(session, ticket).ticket is not None}
