"""A competition's or a ladder's paper and files, and whether what was given out is still true."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from station.errors import ConflictError, NotFoundError
from station.formats.results.usebio_sessions import write_sessions
from station.print.list_sheets import bulletin_csv, bulletin_pdf
from station.print.results_page import bulletin_page
from station.print.wording import phrases
from station.settings import ClubSettings
from station.workflows.competitions.standings import Standings
from station.workflows.review.publications import Published, order_for
from station.workflows.state.club import Club


@dataclass(frozen=True)
class StandingsDocument:
    title: str
    noun: str
    purpose: str
    extension: str
    make: Callable[[Club, Standings, ClubSettings], bytes]


def _details(standings: Standings, ours: ClubSettings) -> str:
    return phrases(ours.name, not standings.is_final and "Provisional")


def _usebio(club: Club, standings: Standings, ours: ClubSettings) -> bytes:
    orders = [order_for(club.session(each.key), ours) for each in standings.overall.sessions]
    sessions = [(order.session.results, order.session.scores) for order in orders]
    return write_sessions(standings.competition.name, sessions, standings.overall, orders[-1].submission)


_DOCUMENTS: Mapping[str, StandingsDocument] = {
    "ranking": StandingsDocument(
        "Print",
        "printed ranking",
        "For the notice board",
        "pdf",
        lambda _, its, ours: bulletin_pdf(
            its.competition.name, _details(its, ours), its.bulletin, ours.paper
        ),
    ),
    "results": StandingsDocument(
        "Save as a web page",
        "web page",
        "One file to send round or put on the club's site",
        "html",
        lambda _, its, ours: bulletin_page(its.competition.name, _details(its, ours), its.bulletin).encode(),
    ),
    "places": StandingsDocument(
        "Save as CSV", "CSV file", "For a spreadsheet", "csv", lambda _, its, __: bulletin_csv(its.bulletin)
    ),
    "usebio": StandingsDocument(
        "Save as USEBIO",
        "USEBIO file",
        "Every session's travellers, with the overall ranking. It awards no masterpoints",
        "xml",
        _usebio,
    ),
}


def documents_of(standings: Standings) -> dict[str, StandingsDocument]:
    """List what can be given out. USEBIO is for a competition of more than one session."""
    if not standings.bulletin.lists:
        return {}
    has_usebio = not standings.competition.is_ladder and len(standings.overall.sessions) > 1
    return {name: document for name, document in _DOCUMENTS.items() if has_usebio or name != "usebio"}


def make_document(club: Club, standings: Standings, name: str, ours: ClubSettings) -> tuple[bytes, str]:
    """Return a document, and a name for its file that every system can save."""
    if not (offered := documents_of(standings)):
        raise ConflictError("Nothing counts yet. A session counts once its play has ended.")
    if name not in offered:
        raise NotFoundError(f"There is no document {name[:20]!r}. The choices are {', '.join(offered)}.")
    title = " ".join(re.sub(r'[<>:"/\\|?*]', " ", standings.competition.name[:60]).split())
    return offered[name].make(club, standings, ours), f"{title} {name}.{offered[name].extension}"


def given_out(standings: Standings) -> dict[str, Published]:
    exported = standings.competition.exported
    return {name: Published(at, said != standings.fingerprint) for name, (at, said) in exported.items()}
