"""The room, and the round timer."""

from typing import Literal

from fastapi import APIRouter, Depends, Request, Response
from pydantic import Field

from station.errors import InputError
from station.web.console import TheClub, TheConsole, TheDirector, TheSession
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import done, session_page
from station.workflows.play import timer
from station.workflows.play.room import current_round, room
from station.workflows.play.table_names import sent_names

router = APIRouter(prefix="/evenings/{evening_id}")


async def _after_the_ranking(console: TheConsole) -> None:
    """In a rush of results, wait: a large room takes longer to draw than the ranking does."""
    if console.entries.in_a_rush:
        await console.entries.give_way(urgent=False)


@router.get("", dependencies=[Depends(_after_the_ranking)])
def room_page(request: Request, session: TheSession, round: int | None = None) -> Response:
    return session_page(
        request,
        "room.html",
        session,
        rooms=[room(session, section, round) for section in session.movements],
        now=max((current_round(session, section) for section in session.movements), default=1),
        names_sent=len(sent_names(session)),
        clock=timer.clock(session),
        minutes=timer.round_seconds(session) // 60,
    )


class TimerForm(FormModel):
    do: Literal["start", "break", "pause", "resume", "more", "less"]
    round: Whole | None = None
    minutes: Whole | None = Field(None, title="The length")


@router.post("/timer")
def set_timer(club: TheClub, by: TheDirector, session: TheSession, form: Posted[TimerForm]) -> Response:
    match form:
        case TimerForm(do="start", round=int(round)):
            timer.start_round(club, by, session.id, round, form.minutes)
        case TimerForm(do="break", minutes=int(minutes)):
            timer.start_break(club, by, session.id, minutes)
        case TimerForm(do="start" | "break"):
            raise InputError(
                "The round is missing." if form.do == "start" else "The break's length is missing."
            )
        case _:
            running = {"pause": False, "resume": True}.get(form.do)
            extra = {"more": 60, "less": -60}.get(form.do, 0)
            timer.adjust(club, by, session.id, running=running, extra_seconds=extra)
    return done()
