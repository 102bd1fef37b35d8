"""Boxes, and every tray's state at a glance."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from station.bridge import Markings, Seat, Vulnerability
from station.movement import name_boards
from station.print.labels import card_labels, tray_labels
from station.web.console import TheClub, TheConsole, TheDirector
from station.web.forms import FormModel, Posted, Whole
from station.web.replies import done, download, page
from station.workflows.boxes import boxes, stock, trays
from station.workflows.boxes.deal_sets import RECENT_SETS
from station.workflows.boxes.set_effects import set_effects

router = APIRouter(prefix="/boxes")


class BoxForm(FormModel):
    name: str = Field(title="The box's name")
    numbers: str = Field(title="The list of boards")
    copy_of: Whole | None = Field(None, title="The original")


class HoldsForm(FormModel):
    deal_set: Whole = Field(title="The set")
    copies: list[Whole] = Field([], title="A copy", max_length=100)
    seen: Whole | None = None
    """The journal's head when the effect was shown."""


class MarkingsForm(FormModel):
    board: Whole
    dealer: Seat | None = None
    vulnerability: Vulnerability | None = None


class PutAwayForm(FormModel):
    away: bool = True


class UndoRecordingForm(FormModel):
    recording: Whole


@router.get("")
def boxes_page(request: Request, club: TheClub) -> Response:
    sets = club.deal_sets(RECENT_SETS, put_away=False)
    return page(request, "boxes.html", boxes=club.boxes(), sets=sets, any_sets=bool(club.deal_sets(1)))


@router.post("")
def add_box(club: TheClub, by: TheDirector, form: Posted[BoxForm]) -> Response:
    (added,) = boxes.add_box(club, by, form.name, boxes.board_numbers(form.numbers))
    return done("The box is added.", go=f"/boxes/{added.subject}")


@router.get("/card-labels")
def print_card_labels(console: TheConsole) -> Response:
    return download(card_labels(console.settings.club.paper), "card labels.pdf")


@router.get("/{box_id}")
def box_page(request: Request, club: TheClub, box_id: int) -> Response:
    box = club.box(box_id)
    return page(
        request,
        "box.html",
        box=box,
        states=stock.tray_states(club, box_id),
        cautions=stock.box_cautions(club, box),
        recording=trays.last_recording(club, box_id),
        box_names=club.box_names(),
        sets=club.deal_sets(RECENT_SETS, put_away=False),
        Vulnerability=Vulnerability,
    )


@router.post("/{box_id}")
def describe_box(console: TheConsole, by: TheDirector, box_id: int, form: Posted[BoxForm]) -> Response:
    club, numbers = console.club, boxes.board_numbers(form.numbers)
    dropped = set(club.box(box_id).trays).difference(numbers)
    if dropped:
        console.desk.refuse_if_being_dealt(box_id)
    boxes.describe_box(club, by, box_id, form.name, numbers, form.copy_of)
    if dropped:
        return done(f"Saved, without {name_boards(dropped)}. A board that you put back keeps its record.")
    if form.copy_of and not club.box(box_id).copy_of:
        return done("Saved. It will count as a copy once the two boxes hold the same deals.")
    return done("Saved.")


@router.post("/{box_id}/put-away")
def put_box_away(console: TheConsole, by: TheDirector, box_id: int, form: Posted[PutAwayForm]) -> Response:
    if form.away:
        console.desk.refuse_if_being_dealt(box_id)
    boxes.put_box_away(console.club, by, box_id, away=form.away)
    return done("The box is put away." if form.away else "The box is back.")


@router.get("/{box_id}/labels")
def print_tray_labels(console: TheConsole, box_id: int) -> Response:
    box = console.club.box(box_id)
    return download(tray_labels(box.name, box.trays, console.settings.club.paper), f"{box.name} labels.pdf")


@router.get("/{box_id}/holds")
def holds_page(
    request: Request, console: TheConsole, box_id: int, form: Annotated[HoldsForm, Query()]
) -> Response:
    club, seen = console.club, console.club.journal.head()
    return page(
        request,
        "holds.html",
        set=club.deal_set(form.deal_set),
        effects=set_effects(club, form.deal_set, [box_id, *form.copies]),
        box_names=club.box_names(put_away=False),
        runs=console.desk.runs_to_resume(),
        seen=seen,
    )


@router.post("/{box_id}/holds")
def declare_dealt(console: TheConsole, by: TheDirector, box_id: int, form: Posted[HoldsForm]) -> Response:
    club, seen = console.club, console.club.journal.head() if form.seen is None else form.seen
    effects = set_effects(club, form.deal_set, [box_id, *form.copies])
    for effect in effects:
        console.desk.refuse_if_being_dealt(effect.box.id)
    if form.seen is None and any(effect.needs_asking for effect in effects):
        query = urlencode({"deal_set": form.deal_set, "copies": form.copies}, doseq=True)
        return done(go=f"/boxes/{box_id}/holds?{query}")
    trays.declare_dealt(club, by, box_id, form.deal_set, form.copies, seen=seen)
    advice = "Check one board before play, to be sure that it is the right set."
    return done(f"Recorded. {advice}", go=f"/boxes/{box_id}")


@router.post("/{box_id}/undo")
def undo_recording(club: TheClub, by: TheDirector, box_id: int, form: Posted[UndoRecordingForm]) -> Response:
    box = club.box(box_id)
    trays.undo_recording(club, by, form.recording)
    return done(f"Undone. The box {box.name} has its earlier records back.")


@router.post("/{box_id}/markings")
def mark_tray(club: TheClub, by: TheDirector, box_id: int, form: Posted[MarkingsForm]) -> Response:
    now = club.tray(box_id, form.board).markings
    markings = Markings(form.dealer or now.dealer, form.vulnerability or now.vulnerability)
    trays.mark_tray(club, by, box_id, form.board, markings)
    marked = f"dealer {markings.dealer.label}, {markings.vulnerability.label} vulnerable"
    return done(f"Board {form.board} will be scored as it is marked: {marked}.")
