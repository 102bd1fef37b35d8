"""The kinds of reply: a page, the outcome of a form, a file, and an error.

Forms are sent by ``static/forms.js``. It shows an error beside the form, with what was typed still in it,
and on success goes where the reply says or else refreshes the page.
"""

import datetime
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import jinja2
from fastapi import FastAPI, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from markupsafe import Markup, escape
from starlette.exceptions import HTTPException

from drivers.errors import DeviceError, DriverError
from station.bridge import EventKind, Seat, Side, Strain, Suit, describe, table_score
from station.errors import (
    ConflictError,
    InputError,
    NotFoundError,
    StationError,
    StorageError,
    TooManyTriesError,
)
from station.formats.files import read_bounded
from station.movement import name_boards, spans
from station.movement.teams import TeamsKind
from station.print.match_report import MatchReport
from station.print.ranking_lists import session_bulletin
from station.scoring import VP_SCALES, percentage_text, points_text
from station.scoring.display import counted, date_text
from station.web.forms import explain
from station.workflows.review.history import effect_of
from station.workflows.state.actions import ReasonNeededError
from station.workflows.state.agreement import AgreementNeededError
from station.workflows.state.club import Club, Done
from station.workflows.state.secrecy import Sight, as_compared
from station.workflows.state.session import Session

_MOVES_NAMED = 4


def _suits(text: str) -> Markup:
    """Colour the red suits' signs."""
    return Markup(re.sub("[♥♦]", r'<span class="red">\g<0></span>', str(escape(text))))


def _day(date: datetime.date) -> str:
    return date_text(date, weekday=True)


def _when(moment: datetime.datetime) -> str:
    moment = moment.astimezone()
    today = moment.date() == datetime.date.today()
    return f"{moment:%H:%M}" if today else f"{moment.day} {moment:%b %Y, %H:%M}"


def match_report(session: Session) -> MatchReport:
    """Report on a teams event or a Swiss, as far as may be shown."""
    shown = as_compared(session)
    return MatchReport(shown.results, shown.scores)


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "counted": counted,
    "day": _day,
    "describe": describe,
    "made": lambda moment: f"{_day(moment)}, {moment:%H:%M}",
    "name_boards": name_boards,
    "percentage": percentage_text,
    "points": points_text,
    "spans": spans,
    "suits": _suits,
    "table_score": table_score,
    "when": _when,
    "without_side": lambda pair: replace(pair, side=None).label,
    "with_label": lambda member: (member.value, member.label),
}
TEMPLATES.globals |= {"Seat": Seat, "Side": Side, "Sight": Sight, "Strain": Strain, "Suit": Suit}
TEMPLATES.globals |= {"EventKind": EventKind, "TeamsKind": TeamsKind, "VP_SCALES": VP_SCALES}
TEMPLATES.globals |= {"match_report": match_report, "session_bulletin": session_bulletin}


def page(request: Request, template: str, /, **values: object) -> HTMLResponse:
    html = TEMPLATES.get_template(template).render(
        request=request, console=request.app.state.console, **values
    )
    return HTMLResponse(html)


def session_page(request: Request, template: str, session: Session, /, **values: object) -> HTMLResponse:
    """Render a page under a session's own navigation, which counts the findings that are waiting."""
    console = request.app.state.console
    waiting = console.findings.waiting(session, in_a_rush=console.entries.in_a_rush)
    return page(request, template, session=session, base=f"/evenings/{session.id}", waiting=waiting, **values)


def done(message: str = "", go: str | None = None, **more: object) -> JSONResponse:
    """Tell a form that it has succeeded: what to say, and where to go next if anywhere."""
    return JSONResponse({"message": message, "go": go, **more})


def changed(club: Club, session: Session, records: Done, message: str) -> JSONResponse:
    """Answer a form that has corrected a session, saying after play whose places changed."""
    if not records:
        return done("Nothing was different.")
    if session.in_play:
        return done(message)
    noun = session.kind.noun
    moves = [
        f"{noun} {change.pair.label} from {change.before.place_label} to {change.after.place_label}"
        for change in effect_of(club.session(session.id), records[0].action)
        if change.moved and change.before and change.after
    ]
    more = f", and {len(moves) - _MOVES_NAMED} more under History" if len(moves) > _MOVES_NAMED else ""
    places = f"Places changed: {', '.join(moves[:_MOVES_NAMED])}{more}." if moves else "No place changed."
    return done(f"{message} {places}")


def download(data: bytes, name: str) -> Response:
    """Send a file: a PDF to open in the browser for printing, and anything else to be saved."""
    is_pdf = name.endswith(".pdf")
    safe = re.sub(r"[^\w.() -]+", "-", name)
    disposition = f"{'inline' if is_pdf else 'attachment'}; filename*=UTF-8''{quote(safe)}"
    kind = "application/pdf" if is_pdf else "application/octet-stream"
    return Response(data, media_type=kind, headers={"Content-Disposition": disposition})


def uploaded(file: UploadFile) -> tuple[bytes, str]:
    """Return an upload's bytes, and its name for messages."""
    if not file.filename:
        raise InputError("Choose a file first.")
    name = re.split(r"[/\\]", file.filename)[-1][-120:]
    return read_bounded(file.file, name), name


_STATUS: Mapping[type[Exception], int] = {
    NotFoundError: 404,
    ConflictError: 409,
    TooManyTriesError: 429,
    DeviceError: 503,
    StorageError: 507,
}


def explain_errors(app: FastAPI) -> None:
    """Answer every refusal with one plain sentence: as a page for a browser, and otherwise as JSON."""

    def reply(request: Request, error: Exception) -> Response:
        wants_a_page = request.method == "GET" and "text/html" in request.headers.get("accept", "")
        if isinstance(error, HTTPException):
            status, message = error.status_code, str(error.detail)
            message = "There is no such page." if status == 404 else message
        elif isinstance(error, RequestValidationError) and wants_a_page:
            status, message = 404, "There is no such page."
        elif isinstance(error, RequestValidationError):
            status, message = 422, explain(error.errors()[0])
        else:
            status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 422)
            message = str(error)
        if wants_a_page:
            html = page(request, "error.html", message=message)
            html.status_code = status
            return html
        needs: dict[str, object] = {"needs_reason": True} if isinstance(error, ReasonNeededError) else {}
        if isinstance(error, AgreementNeededError):
            needs["agree"] = error.token
        return JSONResponse({"error": message, **needs}, status, getattr(error, "headers", None))

    for kind in (StationError, DriverError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, reply)
