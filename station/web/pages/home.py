"""The list of sessions."""

from fastapi import APIRouter, Request, Response, UploadFile

from station.web.console import TheClub, TheDirector
from station.web.replies import done, page, uploaded
from station.workflows.play.imports import ResultsFile, import_session

router = APIRouter()

_RECENT = 20


@router.get("/")
def home(request: Request, club: TheClub, everything: bool = False) -> Response:
    sessions = club.sessions(-1 if everything else _RECENT + 1)
    more = not everything and len(sessions) > _RECENT
    return page(
        request,
        "home.html",
        in_play=club.sessions_in_play()[::-1],
        sessions=sessions[:_RECENT] if more else sessions,
        more=more,
    )


@router.post("/import")
def open_a_file(club: TheClub, by: TheDirector, file: UploadFile) -> Response:
    results = ResultsFile.read(*uploaded(file))
    session = import_session(club, by, results)[0].subject
    message = " ".join([f"Read {len(results.results.lines)} lines.", *results.results.warnings[:3]])
    return done(message, go=f"/evenings/{session}/results")
