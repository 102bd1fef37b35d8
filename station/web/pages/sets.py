"""Sets of deals: dealt at random, typed or read from a file, and written for a machine or for paper."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from station.bridge import SEATS, Card, Seat, Suit, Vulnerability
from station.errors import InputError
from station.formats.deal_files import BLIND_FORMATS, DEAL_FORMATS, losses
from station.formats.deals.hands import holding
from station.formats.values import at
from station.movement import name_boards
from station.print.hand_records import hand_records
from station.store.club_facts import CardsRevealed, set_stream
from station.store.journal import By
from station.web.console import Console, TheClub, TheConsole, TheDirector
from station.web.forms import FormModel, Posted, Whole
from station.web.pages.boxes import PutAwayForm
from station.web.replies import done, download, page
from station.workflows.boxes import deal_sets, trays
from station.workflows.boxes.boxes import board_numbers
from station.workflows.state.club import Club

router = APIRouter(prefix="/sets")


class RandomSetForm(FormModel):
    name: str = Field(title="The set's name")
    numbers: str = Field(title="The list of boards")


class ExportForm(FormModel):
    format: str
    blind: bool = False
    numbers: str = ""


class TypedBoardForm(FormModel):
    name: str = ""
    """Of a set that is new."""
    numbers: str = Field(title="The board's number")
    cards: dict[str, str] = Field({}, max_length=16)
    """Each holding, by its seat and suit: ``NS`` is North's spades."""
    dealer: Seat | None = None
    vulnerability: Vulnerability | None = None
    editing: Whole | None = None
    """The board whose hands the page showed."""
    replacing: bool = False

    def hand(self, seat: Seat) -> list[Card]:
        with at(seat.label):
            return [card for suit in Suit for card in holding(suit, self.cards.get(seat + suit, ""))]


class EditBoardForm(FormModel):
    board: Whole


class UndoEditForm(FormModel):
    edit: Whole


@router.get("")
def sets_page(request: Request, club: TheClub) -> Response:
    away = club.streams_put_away()
    sets = [(deal_set, set_stream(deal_set.id) in away) for deal_set in club.deal_sets()]
    return page(request, "sets.html", sets=sets)


@router.post("")
def deal_at_random(club: TheClub, by: TheDirector, form: Posted[RandomSetForm]) -> Response:
    (made,) = deal_sets.make_set(club, by, form.name, deal_sets.random_boards(board_numbers(form.numbers)))
    return done("The deals are made. Nobody has seen them.", go=f"/sets/{made.subject}")


@router.get("/typed")
def new_typed_set_page(request: Request) -> Response:
    return page(request, "typed_board.html", set=None, number=1, board=None, Vulnerability=Vulnerability)


@router.post("/typed")
def type_a_set(club: TheClub, by: TheDirector, form: Posted[TypedBoardForm]) -> Response:
    numbers, deal = board_numbers(form.numbers), deal_sets.typed_deal({s: form.hand(s) for s in SEATS})
    (made,) = deal_sets.type_board(club, by, form.name, numbers, deal, form.dealer, form.vulnerability)
    return done(f"Saved {name_boards(numbers)}.", go=f"/sets/{made.subject}")


@router.get("/{set_id}")
def set_page(request: Request, console: TheConsole, set_id: int) -> Response:
    return _set_page(request, console, set_id)


def _set_page(request: Request, console: Console, set_id: int, export_error: str = "") -> Response:
    club, deal_set = console.club, console.club.deal_set(set_id)
    return page(
        request,
        "set.html",
        set=deal_set,
        gaps=deal_sets.gaps(deal_set.numbers),
        edit=deal_sets.last_edit(club, set_id),
        is_put_away=set_stream(set_id) in club.streams_put_away(),
        boxes=club.box_names(put_away=False),
        formats=DEAL_FORMATS,
        losses={format: losses(deal_set.boards, format) for format in DEAL_FORMATS},
        export_error=export_error,
        solved=len(console.analyst.makeable(deal_set.boards)),
        reveals=[r for r in club.journal.read(set_stream(set_id)) if isinstance(r.fact, CardsRevealed)],
    )


@router.post("/{set_id}/put-away")
def put_set_away(club: TheClub, by: TheDirector, set_id: int, form: Posted[PutAwayForm]) -> Response:
    deal_sets.put_set_away(club, by, set_id, away=form.away)
    return done("The set is put away." if form.away else "The set is back.")


@router.post("/{set_id}/reveal")
def ask_to_edit(club: TheClub, by: TheDirector, set_id: int, form: Posted[EditBoardForm]) -> Response:
    ticket = deal_sets.ask_for_board(club, by, set_id, form.board)
    return done(go=f"/sets/{set_id}/typed?board={form.board}" + (f"&show={ticket}" if ticket else ""))


@router.get("/{set_id}/typed")
def typed_board_page(
    request: Request, club: TheClub, set_id: int, board: int | None = None, show: int | None = None
) -> Response:
    deal_set = club.deal_set(set_id)
    number = board or deal_set.numbers[-1] + 1
    shown = deal_sets.shown_board(club, deal_set, number, show)
    return page(
        request, "typed_board.html", set=deal_set, number=number, board=shown, Vulnerability=Vulnerability
    )


@router.post("/{set_id}/typed")
def type_a_board(club: TheClub, by: TheDirector, set_id: int, form: Posted[TypedBoardForm]) -> Response:
    numbers, deal = board_numbers(form.numbers), deal_sets.typed_deal({s: form.hand(s) for s in SEATS})
    replacing = numbers if form.replacing else [form.editing] if form.editing else []
    deal_sets.type_board(
        club, by, set_id, numbers, deal, form.dealer, form.vulnerability, replacing=replacing
    )
    return done(f"Saved {name_boards(numbers)}.", go=f"/sets/{set_id}")


@router.post("/{set_id}/undo")
def undo_edit(club: TheClub, by: TheDirector, set_id: int, form: Posted[UndoEditForm]) -> Response:
    deal_sets.undo_edit(club, by, set_id, form.edit)
    return done("Undone.")


@router.get("/{set_id}/deals")
def write_a_file(
    request: Request, console: TheConsole, set_id: int, form: Annotated[ExportForm, Query()]
) -> Response:
    deal_set, format = console.club.deal_set(set_id), form.format
    try:
        chosen = deal_sets.chosen_boards(deal_set, board_numbers(form.numbers) if form.numbers else ())
        blind = form.blind and format in BLIND_FORMATS
        data = deal_sets.deal_file(chosen, format, blind=blind, title=deal_set.name)
    except InputError as error:
        refusal = _set_page(request, console, set_id, str(error))
        refusal.status_code = 422
        return refusal
    _note_reveal(console.club, set_id, f"a {format.upper()} file")
    return download(data, f"{deal_set.name.removesuffix(f'.{format}')}.{format}")


@router.get("/{set_id}/hand-records")
def print_hand_records(console: TheConsole, set_id: int) -> Response:
    deal_set = console.club.deal_set(set_id)
    makeable = console.analyst.makeable(deal_set.boards)
    data = hand_records(deal_set.boards, makeable, deal_set.name, console.settings.club.paper)
    _note_reveal(console.club, set_id, "hand records")
    return download(data, f"{deal_set.name} hand records.pdf")


def _note_reveal(club: Club, set_id: int, what: str) -> None:
    club.journal.now_or_later(partial(trays.note_reveal, club, By(), set_stream(set_id), what))
