"""The page on which a table gives its players' names. It is never told whether a name or number is known."""

from fastapi import APIRouter, Request, Response

from station.store.journal import By
from station.web.console import TheClub
from station.web.forms import FormModel, Posted, Several, Whole
from station.web.pages.table import TheLink
from station.web.replies import done, page
from station.workflows.play import table_names

router = APIRouter(prefix="/table/{token}")


@router.get("/names")
def names_page(request: Request, club: TheClub, link: TheLink, token: str, sent: bool = False) -> Response:
    session = club.session(link.session)
    return page(
        request,
        "table_names.html",
        session=session,
        table=f"{session.section(link.section)}{link.table}",
        link=f"/table/{token}",
        pairs=table_names.starting_pairs(session, link.section, link.table),
        sent=sent,
    )


class TableNamesForm(FormModel):
    pair: dict[Whole, Several[str]]


@router.post("/names")
def send_names(club: TheClub, link: TheLink, token: str, form: Posted[TableNamesForm]) -> Response:
    # No idempotency key is needed, since the same names sent again store nothing.
    table_names.send_names(club, By(f"table {link.table}"), link.session, link.section, link.table, form.pair)
    return done(go=f"/table/{token}/names?sent=yes")
