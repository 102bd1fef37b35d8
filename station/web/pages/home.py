"""Home: the sessions in play, finding a past one, and the volunteer's checklist."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from station.limits import MAX_NAME_LENGTH
from station.print.checklist import checklist
from station.store.session_facts import Phase
from station.web.console import TheConsole
from station.web.pages import table_names
from station.web.replies import download, page
from station.workflows.play.regulars import regulars
from station.workflows.state.headings import matching

router = APIRouter()
router.include_router(table_names.router)

_RECENT = 20
_MOST_FOUND = 400
_FEATURED = 3
"""Sessions in play that get a card. Any that were left in play before them are listed with the rest."""


@router.get("/")
def home(request: Request, console: TheConsole, find: str = "") -> Response:
    if watch := console.watch:
        newest = next((f"/evenings/{watched.session}/findings" for watched in watch.watched), None)
        return RedirectResponse(newest, 303) if newest else page(request, "beside.html")
    club = console.club
    sessions, find = club.sessions(), find.strip()[:MAX_NAME_LENGTH]
    featured = [heading for heading in sessions if heading.phase is Phase.IN_PLAY][: 0 if find else _FEATURED]
    listed = matching(sessions, find) if find else sessions[: _RECENT + len(featured)]
    return page(
        request,
        "home.html",
        in_play=[club.session(heading.id) for heading in featured],
        listed=[heading for heading in listed[:_MOST_FOUND] if heading not in featured],
        total=len(listed) if find else len(sessions) - len(featured),
        years=sorted({heading.date.year for heading in sessions}, reverse=True),
        find=find,
        regulars=[] if find else regulars(club),
    )


@router.get("/checklist")
def print_checklist(console: TheConsole) -> Response:
    club = console.settings.club
    return download(checklist(club.name, club.paper, phones=bool(console.hall_address)), "checklist.pdf")
