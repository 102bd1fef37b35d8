"""The club's settings and own movements, and the health of its devices."""

from fastapi import APIRouter, Request, Response, UploadFile
from pydantic import ConfigDict, Field

from station.decks import deck_names
from station.limits import MAX_NAME_LENGTH
from station.scoring import PRESET_LABELS
from station.settings import reset_settings, save_settings
from station.web.console import TheClub, TheConsole, TheForm
from station.web.forms import FormModel, Whole
from station.web.replies import done, page, uploaded
from station.workflows.play import movements
from station.workflows.services.doctor import examine

router = APIRouter()


@router.get("/settings")
def settings_page(request: Request, console: TheConsole) -> Response:
    return page(
        request,
        "settings.html",
        settings=console.settings,
        problem=console.settings_problem,
        presets=PRESET_LABELS,
        decks=deck_names(console.config),
        library=movements.library(console.club),
    )


class SettingsForm(FormModel):
    """The input ``club.name`` is the key ``name`` under ``[club]``. What is not sent is left alone."""

    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "."), str_strip_whitespace=True)

    club_name: str | None = Field(None, title="The club's name", max_length=MAX_NAME_LENGTH)
    club_number: str | None = Field(None, title="The federation's number", max_length=MAX_NAME_LENGTH)
    club_contact: str | None = Field(None, title="The contact's name", max_length=MAX_NAME_LENGTH)
    club_telephone: str | None = Field(None, title="The telephone number", max_length=MAX_NAME_LENGTH)
    club_email: str | None = Field(None, title="The email address", max_length=MAX_NAME_LENGTH)
    club_paper: str | None = None
    club_preset: str | None = None
    camera_source: str | None = None
    camera_deck: str | None = None
    dealer_port: str | None = None
    dealer_baud: Whole | None = Field(None, title="The dealing machine's baud rate")
    scanner_port: str | None = None
    scanner_baud: Whole | None = Field(None, title="The scanner's baud rate")

    def changes(self) -> dict[str, dict[str, object]]:
        changes: dict[str, dict[str, object]] = {}
        for name, value in self.model_dump(exclude_none=True).items():
            section, key = name.split("_")
            changes.setdefault(section, {})[key] = value
        return changes


@router.post("/settings")
def save(console: TheConsole, sent: TheForm) -> Response:
    save_settings(SettingsForm.read(sent).changes(), console.config)
    return done("Saved.")


@router.post("/settings/reset")
def reset(console: TheConsole) -> Response:
    kept = reset_settings(console.config)
    return done(f"The usual settings are back. Yours are kept in {kept}.", go="/settings")


@router.get("/settings/doctor")
def doctor_page(request: Request, console: TheConsole) -> Response:
    link = console.bridgemates.state
    in_use = [*console.desk.in_use, *(["bridgemates"] if link and link.on and not link.down else [])]
    checks = examine(config=console.config, data=console.club.journal.folder, in_use=in_use)
    return page(request, "doctor.html", checks=checks)


@router.post("/settings/movements")
def keep_movements(club: TheClub, file: UploadFile) -> Response:
    library = movements.keep_library(club, *uploaded(file))
    return done(f"{len(library.movements)} movements are offered from now on.")
