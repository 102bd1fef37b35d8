"""How a session is run: its name, boxes, hand records, scoring and phase."""

import datetime

from fastapi import APIRouter, Request, Response
from pydantic import ConfigDict, Field

from station.bridge import EventKind
from station.scoring import OPTION_WORDING, PRESET_LABELS
from station.store.session_facts import Phase
from station.web.console import TheClub, TheConsole, TheDirector, TheSession, TheSight
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import done, session_page
from station.workflows.play import room_changes, setup, teams
from station.workflows.play.change_effects import DIRECTIONS_APART
from station.workflows.review.history import visible_history
from station.workflows.state.conditions import has_handicaps, split_down_to

router = APIRouter(prefix="/evenings/{evening_id}")

_PHASE_MESSAGES = {
    Phase.IN_PLAY: "The session is in play again, and its cards are hidden.",
    Phase.PROVISIONAL: "The result is provisional, and the cards are released.",
    Phase.FINAL: "The result is final.",
}


@router.get("/setup")
def setup_page(request: Request, club: TheClub, sight: TheSight) -> Response:
    session = sight.session
    chosen = {(use.section, use.copy): use.box for use in session.boxes}
    seating = room_changes.seating_actions(session)
    return session_page(
        request,
        "setup.html",
        session,
        sight=sight,
        box_names=club.box_names(put_away=False) | {box: club.box(box).name for box in chosen.values()},
        uses={use: chosen.get(use) for use in setup.boxes_needed(session)},
        wording=OPTION_WORDING,
        options=session.options.as_dict(),
        presets=PRESET_LABELS,
        has_handicaps=has_handicaps(session),
        splits_ties=bool(split_down_to(session)),
        can_be_discarded=setup.can_be_discarded(session),
        next_section=setup.next_section(session),
        changes=[change for change in visible_history(sight) if change.action in seating],
        directions_apart=DIRECTIONS_APART,
        lines_after=room_changes.lines_after,
        rounds_begun=room_changes.rounds_begun,
        last_matches=teams.last_matches(session)
        if session.kind is EventKind.TEAMS and session.schedules
        else [],
    )


class SessionNameForm(FormModel):
    title: str = Field(title="The name")
    date: datetime.date


@router.post("/name")
def rename(club: TheClub, by: TheDirector, session: TheSession, form: Posted[SessionNameForm]) -> Response:
    setup.rename(club, by, session.id, form.title, form.date)
    return done("Saved.")


@router.post("/discard")
def discard(club: TheClub, by: TheDirector, session: TheSession) -> Response:
    setup.discard(club, by, session.id)
    return done("The session is discarded.", go="/")


@router.post("/bring-back")
def bring_back(club: TheClub, by: TheDirector, session: TheSession) -> Response:
    setup.bring_back(club, by, session.id)
    return done("The session is listed again.", go=f"/evenings/{session.id}/publish")


class SessionBoxesForm(FormModel):
    box: dict[str, Whole] = Field(title="The box")
    """By section and copy, as in ``B-2``. One that is left out has no box."""
    predealt: bool = False


@router.post("/boxes")
def choose_boxes(
    club: TheClub, by: TheDirector, session: TheSession, form: Posted[SessionBoxesForm]
) -> Response:
    boxes = {(name, copy): form.box.get(f"{name}-{copy}") for name, copy in setup.boxes_needed(session)}
    setup.choose_boxes(club, by, session.id, boxes, predealt=form.predealt)
    return done("Saved.")


class ScoringForm(FormModel):
    """A preset, or else any scoring options by name, which `ScoringOptions` reads."""

    model_config = ConfigDict(extra="allow")

    preset: str = ""


@router.post("/scoring")
def set_scoring(club: TheClub, by: TheDirector, session: TheSession, form: Posted[ScoringForm]) -> Response:
    if form.preset:
        setup.use_preset(club, by, session.id, form.preset)
    else:
        setup.change_options(club, by, session.id, form.model_dump(include=set(OPTION_WORDING)))
    return done("The session has been rescored.")


class PhaseForm(FormModel):
    phase: Phase


@router.post("/phase")
def set_phase(console: TheConsole, by: TheDirector, session: TheSession, form: Posted[PhaseForm]) -> Response:
    console.follower.set_phase(by, session.id, form.phase)
    page = "" if form.phase is Phase.IN_PLAY else "/publish"
    return done(_PHASE_MESSAGES[form.phase], go=f"/evenings/{session.id}{page}")
