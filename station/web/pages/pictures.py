"""The director's side of the tables' pictures: asking for one, and looking at it."""

from fastapi import APIRouter, Response

from station.bridge import Seat
from station.web.console import TheClub, TheConsole, TheDirector, TheSession, TheSight
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import done
from station.workflows.pictures import tasks

router = APIRouter(prefix="/evenings/{evening_id}/pictures")


class PictureRequestForm(FormModel):
    line: Whole
    seat: Seat | None = None


@router.post("/requests")
def ask(club: TheClub, by: TheDirector, session: TheSession, form: Posted[PictureRequestForm]) -> Response:
    tasks.ask_for_picture(club, by, session.id, form.line, form.seat)
    return done("The table's phone is asking for it.")


class PictureOfferForm(FormModel):
    offered: bool = False


@router.post("/offer")
def offer(club: TheClub, by: TheDirector, session: TheSession, form: Posted[PictureOfferForm]) -> Response:
    tasks.offer_pictures(club, by, session.id, form.offered)
    return done()


@router.get("/{number}")
def picture(console: TheConsole, sight: TheSight, number: int) -> Response:
    return Response(console.scanner.album.picture(sight, number), media_type="image/jpeg")
