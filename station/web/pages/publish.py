"""Paper and files."""

from dataclasses import replace
from functools import partial

from fastapi import APIRouter, Request, Response

from station.errors import ConflictError
from station.masterpoint_scales import masterpoint_scales
from station.store.federation_facts import TermsSet
from station.store.journal import By
from station.web.access import TableLink
from station.web.console import Console, TheConsole, TheSight
from station.web.replies import download, session_page
from station.workflows.competitions.definition import competitions_of
from station.workflows.play.federation_terms import ORDINARY_TERMS, usual_terms
from station.workflows.review import publications, website
from station.workflows.review.ebu_gaps import ebu_gaps
from station.workflows.review.rulings import open_findings
from station.workflows.state.secrecy import reveal
from station.workflows.state.session import Session

router = APIRouter(prefix="/evenings/{evening_id}")


def table_links(console: Console, session: Session, section: str) -> dict[int, str]:
    """Return each table's address for phones. There are none unless the station serves the hall."""
    movement = session.movements.get(section)
    if not (movement and console.hall_address):
        return {}
    links = (TableLink(session.id, section, table) for table in range(1, movement.tables + 1))
    return {link.table: f"{console.hall_address}/table/{console.access.table_token(link)}" for link in links}


@router.get("/publish")
def publish_page(request: Request, console: TheConsole, sight: TheSight) -> Response:
    session, settings = sight.session, console.settings
    order = publications.order_for(session, settings.club)
    return session_page(
        request,
        "publish.html",
        session,
        sight=sight,
        documents=publications.DOCUMENTS,
        published={section: publications.published(session, section) for section in session.sections},
        competitions=competitions_of(console.club, session.id),
        cautions=publications.cautions(console.club, session),
        doubts=0 if session.in_play else len(open_findings(console.club, session)),
        solved=len(console.analyst.makeable(session.results.boards.values())),
        links={section: table_links(console, session, section) for section in session.movements},
        terms=session.latest(TermsSet),
        ordinary_terms=ORDINARY_TERMS,
        usual_terms=usual_terms(console.club),
        scales=masterpoint_scales(),
        gaps=ebu_gaps(order.session, order.submission),
        club_code=settings.bridgewebs.club,
        sent=website.uploaded(session),
        held_back=website.held_back(console.club, session),
    )


@router.get("/documents/{name}")
def get_document(
    console: TheConsole, sight: TheSight, name: str, section: str = "", disk_is_full: bool = False
) -> Response:
    session, document = sight.session, publications.document(name)
    club = console.club
    if document.secret and not sight.cards(None):
        # On a full disk play cannot be ended and no ticket can be stored, so the link itself is the asking.
        if not (disk_is_full and club.journal.failure):
            raise ConflictError(
                "That gives the cards away. End play first, or ask for it on the Publish page."
            )
        club.journal.now_or_later(partial(reveal, club, By(), session.id, None, cards=True))
    section = session.section(section)
    order = replace(
        publications.order_for(session, console.settings.club),
        section=section,
        makeable=console.analyst.makeable(session.results.boards.values()),
        table_links=table_links(console, session, section),
    )
    data = document.make(order)
    club.journal.now_or_later(
        partial(publications.note_published, club, By(), session.id, name, session.seq, section)
    )
    return download(data, publications.file_name(session, name))
