"""The room, and the round timer."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from station.web.console import TheClub, TheDirector, TheSession
from station.web.fields import number, optional_number
from station.web.replies import done, session_page
from station.workflows.play import timer
from station.workflows.play.room import current_round, room

router = APIRouter(prefix="/evenings/{evening_id}")


@router.get("")
def room_page(request: Request, session: TheSession, round: int | None = None) -> Response:
    return session_page(
        request,
        "room.html",
        session,
        rooms=[room(session, section, round) for section in session.movements],
        now=max((current_round(session, section) for section in session.movements), default=1),
        clock=timer.clock(session),
        minutes=timer.round_seconds(session) // 60,
    )


@router.post("/timer")
def set_timer(
    club: TheClub,
    by: TheDirector,
    session: TheSession,
    do: Annotated[Literal["start", "break", "pause", "resume", "more", "less"], Form()],
    round: Annotated[str, Form()] = "",
    minutes: Annotated[str, Form()] = "",
) -> Response:
    if do == "start":
        timer.start_round(
            club, by, session.id, number(round, "The round"), optional_number(minutes, "The length")
        )
    elif do == "break":
        timer.start_break(club, by, session.id, number(minutes, "The break's length"))
    else:
        running, extra = {"pause": False, "resume": True}.get(do), {"more": 60, "less": -60}.get(do, 0)
        timer.adjust(club, by, session.id, running=running, extra_seconds=extra)
    return done()
