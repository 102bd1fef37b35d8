"""Backing up to a memory stick, and restoring, with no terminal."""

import shutil
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response, UploadFile
from fastapi.responses import FileResponse

from station.errors import InputError, StationError
from station.formats.files import replacing
from station.store import backups
from station.store.backup_names import backups_in, next_name
from station.store.sqlite import plain_errors
from station.web.console import TheConsole
from station.web.forms import FormModel, Posted, TypedPath
from station.web.replies import done, download, page
from station.workflows.services import handover
from station.workflows.services.drives import drives, same_disk

router = APIRouter()

_LISTED = 5


@router.get("/backups")
def backups_page(request: Request, console: TheConsole) -> Response:
    folder = console.club.journal.folder
    return page(
        request,
        "backups.html",
        drives={drive: backups_in(drive.path)[:_LISTED] for drive in drives(folder)},
        own=backups_in(folder / "backups"),
        taken_away=handover.last_taken_away(console.club),
    )


class BackupForm(FormModel):
    folder: TypedPath


@router.post("/backups")
def back_up(console: TheConsole, form: Posted[BackupForm]) -> Response:
    made = handover.back_up_to(console.club, form.folder, console.config)
    if same_disk(made, console.club.journal.folder):
        return done(f"Backed up to {made}. That is on this computer's own disk, so copy it elsewhere.")
    return done(f"Backed up to {made}, and checked. Eject the stick before you unplug it.")


@router.get("/settings/backup")
def download_a_backup(console: TheConsole) -> Response:
    backup = handover.backup_to_download(console.club, console.config)
    if isinstance(backup, bytes):
        return download(backup, next_name(console.club.journal.folder / "backups", "manual"))
    return FileResponse(backup, filename=backup.name, media_type="application/octet-stream")


@router.post("/backups/upload")
def upload_a_backup(console: TheConsole, file: UploadFile) -> Response:
    copy = console.uploaded_backup
    with plain_errors(copy), replacing(copy) as draft, draft.open("wb") as written:
        shutil.copyfileobj(file.file, written)
    try:
        backups.carried_by(copy)
    except StationError as error:
        copy.unlink()
        raise InputError(str(error).replace(str(copy), Path(file.filename or "The file").name)) from None
    return done(go=f"/backups/restore?{urlencode({'backup': copy})}")


class RestoreForm(FormModel):
    backup: TypedPath


@router.get("/backups/restore")
def restore_page(request: Request, console: TheConsole, form: Annotated[RestoreForm, Query()]) -> Response:
    preview = handover.preview_restore(console.club, form.backup)
    return page(request, "restore.html", preview=preview, Kinship=handover.Kinship)


@router.post("/backups/restore")
def restore(console: TheConsole, form: Posted[RestoreForm]) -> Response:
    console.restore(handover.preview_restore(console.club, form.backup).backup)
    return done("The backup is restored. To undo that, see Backups.", go="/")


@router.post("/backups/noticed")
def dismiss_the_notice(console: TheConsole) -> Response:
    console.recovery = ""
    return done()
