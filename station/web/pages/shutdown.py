"""Stopping the station from the console."""

from fastapi import APIRouter, BackgroundTasks, Request, Response

from station.errors import ConflictError
from station.store.session_facts import Phase
from station.web.console import TheConsole
from station.web.replies import done, page

router = APIRouter()


@router.get("/quit")
def quit_page(request: Request, console: TheConsole) -> Response:
    in_play = [heading.title for heading in console.club.sessions() if heading.phase is Phase.IN_PLAY]
    return page(request, "quit.html", in_play=in_play[:3], busy=bool(console.desk.jobs))


@router.post("/quit")
def quit_station(console: TheConsole, afterwards: BackgroundTasks) -> Response:
    if not console.quit:
        raise ConflictError("This station is part of another program, and stops when that does.")
    afterwards.add_task(console.quit)
    return done()
