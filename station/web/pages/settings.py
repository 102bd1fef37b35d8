"""The club's settings, members, own movements and backups, and the health of its devices."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from station.bridge import Player
from station.decks import deck_names
from station.formats.csv.players import read_players
from station.scoring import PRESET_LABELS
from station.settings import save_settings
from station.store import backups
from station.store.journal import By
from station.web.console import TheClub, TheConsole, TheDirector, TheForm
from station.web.fields import number
from station.web.replies import done, download, page, uploaded
from station.workflows.play import movements, pairs
from station.workflows.services.doctor import examine
from station.workflows.state.secrecy import reveal

router = APIRouter()

_TEXT_KEYS = (
    "club.name",
    "club.number",
    "club.paper",
    "club.preset",
    "camera.source",
    "camera.deck",
    "dealer.port",
    "scanner.port",
)
_NUMBER_KEYS = ("dealer.baud", "scanner.baud")


@router.get("/settings")
def settings_page(request: Request, console: TheConsole) -> Response:
    return page(
        request,
        "settings.html",
        settings=console.settings,
        presets=PRESET_LABELS,
        decks=deck_names(console.config),
        library=movements.library(console.club),
        backups=backups.backups(console.club.journal.folder),
    )


@router.post("/settings")
def save(console: TheConsole, form: TheForm) -> Response:
    changes: dict[str, dict[str, str | int]] = {}
    for name in (*_TEXT_KEYS, *_NUMBER_KEYS):
        if name in form:
            section, key = name.split(".")
            value = number(form[name], "The speed") if name in _NUMBER_KEYS else str(form[name]).strip()
            changes.setdefault(section, {})[key] = value
    save_settings(changes, console.config)
    return done("Saved.")


@router.get("/settings/doctor")
def doctor_page(request: Request, console: TheConsole) -> Response:
    checks = examine(console.settings, data=console.club.journal.folder, in_use=console.desk.in_use)
    return page(request, "doctor.html", checks=checks)


@router.post("/settings/movements")
def keep_movements(club: TheClub, file: UploadFile) -> Response:
    library = movements.keep_library(club, *uploaded(file))
    return done(f"{len(library.movements)} movements are offered from now on.")


@router.get("/settings/backup")
def download_a_backup(club: TheClub) -> Response:
    for session in club.sessions_in_play():
        reveal(club, By(reason="A backup, which holds them, was downloaded."), session.id, None, cards=True)
    backup = backups.back_up(club.journal.folder)
    return download(backup.read_bytes(), backup.name)


@router.get("/members")
def members_page(request: Request, club: TheClub) -> Response:
    return page(request, "members.html", members=club.members())


@router.post("/members")
def add_member(
    club: TheClub,
    by: TheDirector,
    name: Annotated[str, Form()] = "",
    member_number: Annotated[str, Form()] = "",
) -> Response:
    pairs.add_members(club, by, [Player(name, member_number)])
    return done("Added.")


@router.post("/members/file")
def add_members(club: TheClub, by: TheDirector, file: UploadFile) -> Response:
    listed = read_players(*uploaded(file))
    pairs.add_members(club, by, [row.player for row in listed])
    return done(f"Read {len(listed)} players.")


@router.post("/members/remove")
def remove_member(
    club: TheClub, by: TheDirector, name: Annotated[str, Form()], member_number: Annotated[str, Form()] = ""
) -> Response:
    pairs.remove_member(club, by, Player(name, member_number))
    return done("Removed from the list. Past sessions keep the name.")
