"""Lasting table cards: printing and withdrawing them, and the page that their codes open."""

from functools import partial
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from station.errors import ConflictError, InputError
from station.limits import MAX_TABLES
from station.print.lasting_cards import LastingCard, lasting_cards
from station.store.journal import By
from station.web.access import TableLink, own_name
from station.web.console import TheConsole, TheDirector
from station.web.forms import FormModel, Posted
from station.web.replies import done, download, page
from station.workflows.play import lasting_cards as cards

router = APIRouter()

_Table = Annotated[int, Field(ge=1, le=MAX_TABLES)]


class CardSection(FormModel):
    section: Annotated[str, Field(pattern="^[A-Z]{1,2}$")] = "A"


class CardRange(CardSection):
    first_table: _Table = 1
    last_table: _Table


class OneCard(CardSection):
    table: _Table
    agreed: str = ""


@router.get("/card/{token}")
def open_card(request: Request, console: TheConsole, token: str) -> Response:
    """Go to this table's page in the session that is being played, asking which if there are several."""
    section, table, edition = console.access.lasting_card(token)
    links = {
        session: f"/table/{console.access.table_token(TableLink(session.id, section, table, edition))}"
        for session in cards.sessions_at_table(console.club, section, table)
    }
    if len(links) == 1:
        return RedirectResponse(next(iter(links.values())), 303)
    return page(request, "lasting_card.html", table=_label(section, table), links=links)


@router.get("/table-cards")
def cards_page(request: Request) -> Response:
    return page(request, "lasting_cards.html")


@router.get("/table-cards/print")
def print_cards(console: TheConsole, wanted: Annotated[CardRange, Query()]) -> Response:
    address, club = console.hall_address, console.settings.club
    if not address:
        raise ConflictError(
            "Phones are switched off, so the cards would have no address. Switch them on first."
        )
    if wanted.last_table < wanted.first_table:
        raise InputError("The last table comes before the first.")
    tables = range(wanted.first_table, wanted.last_table + 1)
    by_name = f"http://{own_name()}:{urlsplit(address).port}"
    paths = {table: f"/card/{console.access.card_token(wanted.section, table)}" for table in tables}
    made = (
        LastingCard(_label(wanted.section, n), address + path, by_name + path) for n, path in paths.items()
    )
    data = lasting_cards(made, club.name, club.paper)
    console.club.journal.now_or_later(
        partial(cards.note_printed, console.club, By(), address, wanted.section, tables)
    )
    console.access.read_cards(console.club.journal)
    return download(data, "lasting-table-cards.pdf")


@router.post("/table-cards/withdraw")
def withdraw_card(console: TheConsole, by: TheDirector, form: Posted[OneCard]) -> Response:
    cards.withdraw(console.club, by, form.section, form.table, form.agreed)
    console.access.read_cards(console.club.journal)
    return done("The card is withdrawn. Print its replacement.")


@router.post("/table-cards/reinstate")
def reinstate_card(console: TheConsole, by: TheDirector, form: Posted[OneCard]) -> Response:
    cards.reinstate(console.club, by, form.section, form.table)
    console.access.read_cards(console.club.journal)
    return done("The earlier card works again.")


def _label(section: str, table: int) -> str:
    return str(table) if section == "A" else f"{section}{table}"
