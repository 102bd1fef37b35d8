"""Sets of deals: dealt at random or read from a file, and written for a dealing machine or for paper."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from station.formats.deal_files import BLIND_FORMATS, DEAL_FORMATS, losses, read_deals, write_deals
from station.print.hand_records import hand_records
from station.store.club_facts import set_stream
from station.store.journal import By
from station.web.console import TheClub, TheConsole, TheDirector
from station.web.fields import optional_number
from station.web.replies import done, download, page, uploaded
from station.workflows.boxes import deal_sets, trays
from station.workflows.boxes.boxes import board_numbers

router = APIRouter(prefix="/sets")


@router.post("")
def deal_at_random(
    club: TheClub, by: TheDirector, name: Annotated[str, Form()] = "", numbers: Annotated[str, Form()] = ""
) -> Response:
    (made,) = deal_sets.make_set(club, by, name, deal_sets.random_boards(board_numbers(numbers)))
    return done("The deals are made. Nobody has seen them.", go=f"/sets/{made.subject}")


@router.post("/file")
def read_a_file(
    club: TheClub, by: TheDirector, file: UploadFile, first_board: Annotated[str, Form()] = ""
) -> Response:
    data, name = uploaded(file)
    deals = read_deals(data, name, optional_number(first_board, "The first board"))
    (made,) = deal_sets.make_set(club, by, name, deals.boards, name)
    return done(
        " ".join([f"Read {len(deals.boards)} deals.", *deals.warnings[:3]]), go=f"/sets/{made.subject}"
    )


@router.get("/{set_id}")
def set_page(request: Request, console: TheConsole, set_id: int) -> Response:
    deal_set = console.club.deal_set(set_id)
    return page(
        request,
        "set.html",
        set=deal_set,
        boxes=console.club.box_names(),
        formats=DEAL_FORMATS,
        blind_formats=BLIND_FORMATS,
        losses={format: losses(deal_set.boards, format) for format in DEAL_FORMATS},
        solved=len(console.analyst.makeable(deal_set.boards)),
        reveals=console.club.journal.read(set_stream(set_id))[1:],
    )


@router.get("/{set_id}/deals")
def write_a_file(club: TheClub, set_id: int, format: str, blind: bool = False) -> Response:
    deal_set = club.deal_set(set_id)
    data = write_deals(deal_set.boards, format, blind=blind and format in BLIND_FORMATS, title=deal_set.name)
    trays.note_reveal(club, By(), set_stream(set_id), f"a {format.upper()} file")
    return download(data, f"{deal_set.name.removesuffix(f'.{format}')}.{format}")


@router.get("/{set_id}/hand-records")
def print_hand_records(console: TheConsole, set_id: int) -> Response:
    deal_set = console.club.deal_set(set_id)
    makeable = console.analyst.makeable(deal_set.boards)
    data = hand_records(deal_set.boards, makeable, deal_set.name, console.settings.club.paper)
    trays.note_reveal(console.club, By(), set_stream(set_id), "hand records")
    return download(data, f"{deal_set.name} hand records.pdf")
