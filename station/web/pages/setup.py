"""How a session is run: its name, boxes, hand records, scoring and phase."""

import datetime
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from station.errors import InputError
from station.formats.deal_files import read_deals
from station.scoring import OPTION_WORDING, PRESET_LABELS, PRESETS, ScoringOptions
from station.store.session_facts import Phase
from station.web.console import TheClub, TheConsole, TheDirector, TheForm, TheSession
from station.web.fields import optional_number
from station.web.replies import done, session_page, uploaded
from station.workflows.play import setup
from station.workflows.play.movements import has_one_empty_seat
from station.workflows.state.session import Session

router = APIRouter(prefix="/evenings/{evening_id}")

_PHASE_MESSAGES = {
    Phase.IN_PLAY: "The session is in play again, and its cards are hidden.",
    Phase.PROVISIONAL: "The result is provisional, and the cards are released.",
    Phase.FINAL: "The result is final.",
}


def _box_uses(session: Session) -> list[tuple[str, int]]:
    """Each section and copy that needs a box."""
    copies = {section: movement.copies for section, movement in session.movements.items()}
    return [(section, copy) for section in session.sections for copy in range(1, copies.get(section, 1) + 1)]


@router.get("/setup")
def setup_page(request: Request, club: TheClub, session: TheSession) -> Response:
    chosen = {(use.section, use.copy): use.box for use in session.boxes}
    return session_page(
        request,
        "setup.html",
        session,
        box_names=club.box_names(),
        uses={use: chosen.get(use) for use in _box_uses(session)},
        wording=OPTION_WORDING,
        options=session.options.as_dict(),
        presets=PRESET_LABELS,
        has_one_empty_seat=has_one_empty_seat,
        can_be_discarded=setup.can_be_discarded(session),
        lines_after=setup.lines_after,
        next_section=next(
            letter for letter in "BCDEFGHIJKLMNOPQRSTUVWXYZA" if letter not in session.sections
        ),
    )


@router.post("/name")
def rename(
    club: TheClub,
    by: TheDirector,
    session: TheSession,
    title: Annotated[str, Form()],
    date: Annotated[datetime.date, Form()],
) -> Response:
    setup.rename(club, by, session.id, title, date)
    return done("Saved.")


@router.post("/discard")
def discard(club: TheClub, by: TheDirector, session: TheSession) -> Response:
    setup.discard(club, by, session.id)
    return done("The session is discarded.", go="/")


@router.post("/boxes")
def choose_boxes(club: TheClub, by: TheDirector, session: TheSession, form: TheForm) -> Response:
    boxes = {
        use: optional_number(form.get(f"box-{use[0]}-{use[1]}"), "The box") for use in _box_uses(session)
    }
    setup.choose_boxes(club, by, session.id, boxes, predealt=form.get("predealt") == "yes")
    return done("Saved.")


@router.post("/hand-records")
def load_hand_records(
    club: TheClub,
    by: TheDirector,
    session: TheSession,
    file: UploadFile,
    first_board: Annotated[str, Form()] = "",
) -> Response:
    deals = read_deals(*uploaded(file), optional_number(first_board, "The first board"))
    setup.load_hand_records(club, by, session.id, deals.boards)
    return done(" ".join([f"Loaded {len(deals.boards)} hand records.", *deals.warnings[:3]]))


@router.post("/scoring")
def set_scoring(club: TheClub, by: TheDirector, session: TheSession, form: TheForm) -> Response:
    if preset := form.get("preset"):
        if preset not in PRESETS:
            raise InputError("There is no such preset.")
        options = replace(PRESETS[str(preset)], method=session.options.method)
    else:
        options = ScoringOptions.from_dict(
            {name: form.get(name, now) for name, now in session.options.as_dict().items()}
        )
    setup.set_options(club, by, session.id, options)
    return done("The session has been rescored.")


@router.post("/phase")
def set_phase(
    console: TheConsole, by: TheDirector, session: TheSession, phase: Annotated[Phase, Form()]
) -> Response:
    console.follower.set_phase(by, session.id, phase)
    return done(
        _PHASE_MESSAGES[phase], go=f"/evenings/{session.id}{'' if phase is Phase.IN_PLAY else '/publish'}"
    )
