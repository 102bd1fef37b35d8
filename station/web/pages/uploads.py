"""Every import in the console: choosing a file, checking what was understood, and accepting it."""

from fastapi import APIRouter, Request, Response, UploadFile
from fastapi.responses import RedirectResponse

from station.errors import NotFoundError
from station.formats.csv.traveller_sheet import TRAVELLERS
from station.formats.files import read_file
from station.formats.text import ALPHABETS
from station.web.console import Console, TheConsole, TheDirector, TheSession, TheSight
from station.web.forms import FormModel, Posted, TypedPath, Whole
from station.web.replies import done, page, session_page, uploaded
from station.workflows.uploads.deals import HandRecordImport, SetImport
from station.workflows.uploads.held_files import Upload
from station.workflows.uploads.lists import MemberImport, NameImport
from station.workflows.uploads.masks import masked_cell, masked_message
from station.workflows.uploads.preview import Purpose
from station.workflows.uploads.results import FollowImport, MergeImport, SessionImport

router = APIRouter()


def to_preview(
    console: Console, purpose: Purpose, file: tuple[bytes, str], came_from: str, goes_to: str = ""
) -> Response:
    """Hold a file, and send the browser to its preview."""
    return done(go=_address(console.uploads.add(purpose, *file, came_from, goes_to or came_from)))


def _address(upload: Upload) -> str:
    """A file that was chosen on one of a session's pages is checked under that session."""
    session = upload.came_from.rpartition("/")[0] if upload.came_from.startswith("/evenings/") else ""
    return f"{session}/imports/{upload.id}"


@router.post("/members/file")
def read_members(console: TheConsole, file: UploadFile) -> Response:
    return to_preview(console, MemberImport(), uploaded(file), "/members")


@router.post("/evenings/{evening_id}/pairs/file")
def read_names(console: TheConsole, session: TheSession, file: UploadFile) -> Response:
    return to_preview(console, NameImport(session.id), uploaded(file), f"/evenings/{session.id}/pairs")


@router.post("/import")
def read_session(console: TheConsole, file: UploadFile) -> Response:
    return to_preview(console, SessionImport(), uploaded(file), "/", "/evenings/{}/results")


@router.post("/evenings/{evening_id}/results-file")
def read_more_results(console: TheConsole, session: TheSession, file: UploadFile) -> Response:
    return to_preview(console, MergeImport(session.id), uploaded(file), f"/evenings/{session.id}/enter")


class FollowForm(FormModel):
    path: TypedPath
    section: str = ""


@router.post("/evenings/{evening_id}/follow")
def read_file_to_follow(console: TheConsole, session: TheSession, form: Posted[FollowForm]) -> Response:
    purpose = FollowImport(session.id, console.follower, form.path, form.section.strip().upper())
    return to_preview(
        console, purpose, (read_file(form.path), form.path.name), f"/evenings/{session.id}/enter"
    )


class DealFileForm(FormModel):
    file: UploadFile
    first_board: Whole | None = None


@router.post("/sets/file")
def read_set(console: TheConsole, form: Posted[DealFileForm]) -> Response:
    return to_preview(console, SetImport(form.first_board), uploaded(form.file), "/boxes", "/sets/{}")


@router.post("/evenings/{evening_id}/hand-records")
def read_hand_records(console: TheConsole, session: TheSession, form: Posted[DealFileForm]) -> Response:
    purpose = HandRecordImport(form.first_board, session.id)
    return to_preview(console, purpose, uploaded(form.file), f"/evenings/{session.id}/setup")


@router.get("/imports/{upload_id}")
def preview_page(request: Request, console: TheConsole, upload_id: str) -> Response:
    upload = _waiting_at(request, console, upload_id)
    if upload.stored:
        return RedirectResponse(upload.came_from, 303)
    view = upload.view(console.club)
    secret = bool(view.preview and view.preview.is_in_play)
    return page(request, "upload.html", view=view, **_shown(upload, results=not secret, cards=not secret))


@router.get("/evenings/{evening_id}/imports/{upload_id}")
def session_preview_page(request: Request, console: TheConsole, sight: TheSight, upload_id: str) -> Response:
    upload = _waiting_at(request, console, upload_id)
    if upload.stored:
        return RedirectResponse(upload.came_from, 303)
    shown = _shown(upload, results=sight.results(None), cards=sight.cards(None))
    return session_page(
        request, "upload.html", sight.session, sight=sight, view=upload.view(console.club), **shown
    )


def _waiting_at(request: Request, console: Console, upload_id: str) -> Upload:
    upload = console.uploads.get(upload_id)
    if request.url.path != _address(upload):  # Another session's ticket must not open it.
        raise NotFoundError("There is no such page.")
    return upload


def _shown(upload: Upload, *, results: bool, cards: bool) -> dict[str, object]:
    has_play = upload.purpose.sheet_kind is TRAVELLERS
    return {
        "upload": upload,
        "alphabets": ALPHABETS,
        "hides_results": has_play and not results,
        "hides_cells": has_play and not cards,
        "masked_cell": masked_cell,
        "masked_message": masked_message,
    }


class ChoicesForm(FormModel):
    alphabet: str = ""
    worksheet: str = ""
    headings_line: Whole = 0
    column: dict[Whole, str]


@router.post("/imports/{upload_id}/choices")
def choose(console: TheConsole, upload_id: str, form: Posted[ChoicesForm]) -> Response:
    console.uploads.choose(upload_id, form.alphabet, form.worksheet, form.headings_line, form.column)
    return done()


class AcceptUploadForm(FormModel):
    revision: Whole = 0
    sure: bool = False


@router.post("/imports/{upload_id}/accept")
def accept(console: TheConsole, by: TheDirector, upload_id: str, form: Posted[AcceptUploadForm]) -> Response:
    goes_to = console.uploads.get(upload_id).goes_to
    stored = console.uploads.accept(upload_id, by, form.revision, sure=form.sure)
    return done(stored.message, go=goes_to.format(stored.subject))
