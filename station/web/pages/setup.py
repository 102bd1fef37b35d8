"""How an evening is run: its name, boxes, hand records, scoring and phase."""

import datetime
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from station.errors import InputError
from station.formats.deal_files import read_deals
from station.scoring import OPTION_WORDING, PRESET_LABELS, PRESETS, ScoringOptions
from station.store.evening_facts import Phase
from station.web.console import TheClub, TheDirector, TheEvening, TheForm
from station.web.fields import optional_number
from station.web.replies import done, evening_page, uploaded
from station.workflows.play import setup
from station.workflows.play.movements import has_one_empty_seat
from station.workflows.state.evening import Evening

router = APIRouter(prefix="/evenings/{evening_id}")

_PHASE_MESSAGES = {
    Phase.IN_PLAY: "The evening is in play again, and its cards are hidden.",
    Phase.PROVISIONAL: "The result is provisional, and the cards are released.",
    Phase.FINAL: "The result is final.",
}


def _box_uses(evening: Evening) -> list[tuple[str, int]]:
    """Each section and copy that needs a box."""
    copies = {section: movement.copies for section, movement in evening.movements.items()}
    return [(section, copy) for section in evening.sections for copy in range(1, copies.get(section, 1) + 1)]


@router.get("/setup")
def setup_page(request: Request, club: TheClub, evening: TheEvening) -> Response:
    chosen = {(use.section, use.copy): use.box for use in evening.boxes}
    return evening_page(
        request,
        "setup.html",
        evening,
        box_names=club.box_names(),
        uses={use: chosen.get(use) for use in _box_uses(evening)},
        wording=OPTION_WORDING,
        options=evening.options.as_dict(),
        presets=PRESET_LABELS,
        has_one_empty_seat=has_one_empty_seat,
        can_be_discarded=setup.can_be_discarded(evening),
        lines_after=setup.lines_after,
        next_section=next(
            letter for letter in "BCDEFGHIJKLMNOPQRSTUVWXYZA" if letter not in evening.sections
        ),
    )


@router.post("/name")
def rename(
    club: TheClub,
    by: TheDirector,
    evening: TheEvening,
    title: Annotated[str, Form()],
    date: Annotated[datetime.date, Form()],
) -> Response:
    setup.rename(club, by, evening.id, title, date)
    return done("Saved.")


@router.post("/discard")
def discard(club: TheClub, by: TheDirector, evening: TheEvening) -> Response:
    setup.discard(club, by, evening.id)
    return done("The evening is discarded.", go="/")


@router.post("/boxes")
def choose_boxes(club: TheClub, by: TheDirector, evening: TheEvening, form: TheForm) -> Response:
    boxes = {
        use: optional_number(form.get(f"box-{use[0]}-{use[1]}"), "The box") for use in _box_uses(evening)
    }
    setup.choose_boxes(club, by, evening.id, boxes, predealt=form.get("predealt") == "yes")
    return done("Saved.")


@router.post("/hand-records")
def load_hand_records(
    club: TheClub,
    by: TheDirector,
    evening: TheEvening,
    file: UploadFile,
    first_board: Annotated[str, Form()] = "",
) -> Response:
    deals = read_deals(*uploaded(file), optional_number(first_board, "The first board"))
    setup.load_hand_records(club, by, evening.id, deals.boards)
    return done(" ".join([f"Loaded {len(deals.boards)} hand records.", *deals.warnings[:3]]))


@router.post("/scoring")
def set_scoring(club: TheClub, by: TheDirector, evening: TheEvening, form: TheForm) -> Response:
    if preset := form.get("preset"):
        if preset not in PRESETS:
            raise InputError("There is no such preset.")
        options = replace(PRESETS[str(preset)], method=evening.options.method)
    else:
        options = ScoringOptions.from_dict(
            {name: form.get(name, now) for name, now in evening.options.as_dict().items()}
        )
    setup.set_options(club, by, evening.id, options)
    return done("The evening has been rescored.")


@router.post("/phase")
def set_phase(
    club: TheClub, by: TheDirector, evening: TheEvening, phase: Annotated[Phase, Form()]
) -> Response:
    setup.set_phase(club, by, evening.id, phase)
    return done(
        _PHASE_MESSAGES[phase], go=f"/evenings/{evening.id}{'' if phase is Phase.IN_PLAY else '/publish'}"
    )
