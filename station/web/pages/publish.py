"""Paper and files."""

from fastapi import APIRouter, Request, Response

from station.errors import ConflictError
from station.store.journal import By
from station.web.access import TableLink
from station.web.console import Console, TheConsole, TheSight
from station.web.replies import download, evening_page
from station.workflows.review import publications
from station.workflows.state.evening import Evening

router = APIRouter(prefix="/evenings/{evening_id}")


def table_links(console: Console, evening: Evening, section: str) -> dict[int, str]:
    """Each table's address for phones. There are none unless the station serves the hall."""
    movement = evening.movements.get(section)
    if not (movement and console.hall_address):
        return {}
    links = (TableLink(evening.id, section, table) for table in range(1, movement.tables + 1))
    return {link.table: f"{console.hall_address}/table/{console.access.table_token(link)}" for link in links}


@router.get("/publish")
def publish_page(request: Request, console: TheConsole, sight: TheSight) -> Response:
    evening = sight.evening
    return evening_page(
        request,
        "publish.html",
        evening,
        sight=sight,
        documents=publications.DOCUMENTS,
        published=publications.published(evening),
        cautions=publications.cautions(console.club, evening),
        solved=len(console.analyst.makeable(evening.results.boards.values())),
        links={section: table_links(console, evening, section) for section in evening.movements},
    )


@router.get("/documents/{name}")
def get_document(console: TheConsole, sight: TheSight, name: str, section: str = "") -> Response:
    evening, document = sight.evening, publications.document(name)
    if document.secret and not sight.cards(None):
        raise ConflictError("That gives the cards away. End play first, or ask for it on the Publish page.")
    section = evening.section(section)
    order = publications.PublicationOrder(
        evening,
        console.settings.club.paper,
        section,
        console.analyst.makeable(evening.results.boards.values()),
        table_links(console, evening, section),
    )
    data = document.make(order)
    publications.note_published(console.club, By(), evening.id, name, evening.seq)
    return download(data, publications.file_name(evening, name))
