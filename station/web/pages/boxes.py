"""Boxes, and every tray's state at a glance."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from station.bridge import Markings, Seat, Vulnerability
from station.print.labels import card_labels, tray_labels
from station.web.console import TheClub, TheConsole, TheDirector
from station.web.fields import optional_number
from station.web.replies import done, download, page
from station.workflows.boxes import boxes, stock, trays

router = APIRouter(prefix="/boxes")

_RECENT_SETS = 12


@router.get("")
def boxes_page(request: Request, club: TheClub) -> Response:
    return page(request, "boxes.html", boxes=club.boxes(), sets=club.deal_sets(_RECENT_SETS))


@router.post("")
def add_box(
    club: TheClub, by: TheDirector, name: Annotated[str, Form()] = "", numbers: Annotated[str, Form()] = ""
) -> Response:
    (added,) = boxes.add_box(club, by, name, boxes.board_numbers(numbers))
    return done("The box is added.", go=f"/boxes/{added.subject}")


@router.get("/card-labels")
def print_card_labels(console: TheConsole) -> Response:
    return download(card_labels(console.settings.club.paper), "card labels.pdf")


@router.get("/{box_id}")
def box_page(request: Request, club: TheClub, box_id: int) -> Response:
    return page(
        request,
        "box.html",
        box=club.box(box_id),
        states=stock.tray_states(club, box_id),
        box_names=club.box_names(),
        sets=club.deal_sets(_RECENT_SETS),
        Vulnerability=Vulnerability,
    )


@router.post("/{box_id}")
def describe_box(
    club: TheClub,
    by: TheDirector,
    box_id: int,
    name: Annotated[str, Form()] = "",
    numbers: Annotated[str, Form()] = "",
    copy_of: Annotated[str, Form()] = "",
) -> Response:
    boxes.describe_box(
        club, by, box_id, name, boxes.board_numbers(numbers), optional_number(copy_of, "The original")
    )
    return done("Saved.")


@router.get("/{box_id}/labels")
def print_tray_labels(console: TheConsole, box_id: int) -> Response:
    box = console.club.box(box_id)
    return download(tray_labels(box.name, box.trays, console.settings.club.paper), f"{box.name} labels.pdf")


@router.post("/{box_id}/holds")
def declare_dealt(club: TheClub, by: TheDirector, box_id: int, deal_set: Annotated[int, Form()]) -> Response:
    trays.declare_dealt(club, by, box_id, deal_set)
    return done("Recorded. Check one board before play, to be sure that it is the right set.")


@router.post("/{box_id}/markings")
def mark_tray(
    club: TheClub,
    by: TheDirector,
    box_id: int,
    board: Annotated[int, Form()],
    dealer: Annotated[Seat, Form()],
    vulnerability: Annotated[Vulnerability, Form()],
) -> Response:
    trays.mark_tray(club, by, box_id, board, Markings(dealer, vulnerability))
    return done(f"Board {board} will be scored as it is marked.")
