"""Paper and files: what a session can give, and whether what was given out is still true."""

import datetime
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from station.bridge import EventKind
from station.bridge.analysis import Makeable
from station.errors import NotFoundError
from station.formats.csv.writer import write_ranking
from station.formats.results import usebio_writer
from station.formats.results.usebio_writer import Submission
from station.formats.results_files import write_results
from station.movement import name_all
from station.print.hand_records import hand_records
from station.print.ranking import ranking
from station.print.results_page import results_page
from station.print.scorecards import scorecards
from station.print.table_cards import table_cards
from station.print.travellers import result_slips, travellers
from station.scoring.display import date_text
from station.settings import ClubSettings
from station.store import session_facts as facts
from station.store.fact import Fact, Outdates
from station.store.federation_facts import TermsSet
from station.workflows.play.change_effects import DIRECTIONS_APART
from station.workflows.play.pair_names import in_two_pairs
from station.workflows.play.setup import under_club
from station.workflows.review.rulings import open_findings
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.secrecy import as_compared
from station.workflows.state.session import Session


@dataclass(frozen=True)
class PublicationOrder:
    """What a document is made from."""

    session: Session
    paper: str = "A4"
    section: str = ""
    makeable: Mapping[int, Makeable] = field(default_factory=dict)
    table_links: Mapping[int, str] = field(default_factory=dict)
    submission: Submission = field(default_factory=Submission)

    @property
    def compared(self) -> Session:
        """The session for a ranking, which may be given out during play."""
        return as_compared(self.session)

    @property
    def heading(self) -> str:
        return f"{self.session.title}, {date_text(self.session.date)}"


def order_for(session: Session, ours: ClubSettings) -> PublicationOrder:
    """Order documents under the club's name, number and contact as they are now."""
    terms = session.latest(TermsSet)
    submission = Submission(terms.charge_code if terms else "", ours.contact, ours.telephone, ours.email)
    return PublicationOrder(under_club(session, ours.name, ours.number), ours.paper, submission=submission)


@dataclass(frozen=True)
class Publication:
    title: str
    purpose: str
    extension: str
    make: Callable[[PublicationOrder], bytes]
    secret: bool = True
    """It gives away cards or results, so during play it has to be asked for."""
    is_result: bool = True
    """A later correction makes it stale."""
    is_seating: bool = False
    """It is printed for one section, and a change of who sits where makes it stale."""


def _table_cards(order: PublicationOrder) -> bytes:
    session = order.session
    movement, section = session.movement(order.section), session.section(order.section)
    return table_cards(movement, section, order.table_links, order.heading, order.paper, session.kind.noun)


def _travellers(order: PublicationOrder) -> bytes:
    session = order.session
    section = session.section(order.section)
    if session.kind is EventKind.TEAMS and section in session.movements:
        return result_slips(session.movements[section], section, order.heading, order.paper)
    boards = session.movements.get(section) or session.board_numbers or range(1, 33)
    return travellers(boards, section, order.heading, order.paper, session.markings)


def _export(format: str) -> Callable[[PublicationOrder], bytes]:
    return lambda order: write_results(order.session.results, order.session.scores, format)


DOCUMENTS: Mapping[str, Publication] = {
    "table-cards": Publication(
        "Table cards", "The movement, a page for each table", "pdf", _table_cards, False, False, True
    ),
    "travellers": Publication(
        "Blank travellers",
        "With the pairs filled in. At teams, a slip for each table and round",
        "pdf",
        _travellers,
        False,
        False,
        True,
    ),
    "hand-records": Publication(
        "Hand records",
        "With makeable contracts and par",
        "pdf",
        lambda o: hand_records(o.session.results.boards.values(), o.makeable, o.heading, o.paper),
        is_result=False,
    ),
    "ranking": Publication(
        "Ranking",
        "For the notice board",
        "pdf",
        lambda o: ranking(o.compared.results, o.compared.scores, o.paper),
        False,
    ),
    "scorecards": Publication(
        "Scorecards",
        "One for each pair or team",
        "pdf",
        lambda o: scorecards(o.session.results, o.session.scores, o.paper),
    ),
    "results": Publication(
        "Results page",
        "One file to send round or put on the club's site",
        "html",
        lambda o: results_page(o.session.results, o.session.scores, o.makeable).encode(),
    ),
    "usebio": Publication(
        "USEBIO",
        "For the federation and results sites, with member numbers",
        "xml",
        lambda o: usebio_writer.write(o.session.results, o.session.scores, o.submission),
    ),
    "pbn": Publication("PBN", "Hands and travellers", "pbn", _export("pbn")),
    "lines": Publication("Travellers as CSV", "For a spreadsheet", "csv", _export("csv")),
    "places": Publication(
        "Ranking as CSV",
        "For a spreadsheet",
        "csv",
        lambda o: write_ranking(o.compared.results, o.compared.scores),
        False,
    ),
}


def document(name: str) -> Publication:
    if name not in DOCUMENTS:
        raise NotFoundError(f"There is no document {name[:20]!r}. The choices are {', '.join(DOCUMENTS)}.")
    return DOCUMENTS[name]


def file_name(session: Session, name: str) -> str:
    """Name a document's file so that every system can save it."""
    title = " ".join(re.sub(r'[<>:"/\\|?*]', " ", session.title[:60]).split())
    return f"{session.date} {title} {name}.{document(name).extension}"


@session_action
def note_published(club: Club, session: Session, name: str, as_of: int, section: str = "") -> Iterator[Fact]:
    """Record that a document was given out, made from the session as it stood at fact `as_of`."""
    if document(name).is_result:
        yield facts.Exported(what=name, as_of=as_of)
    elif document(name).is_seating:
        yield facts.Exported(what=name, as_of=as_of, section=section)


@dataclass(frozen=True)
class Published:
    at: datetime.datetime
    stale: bool


def _last_change(session: Session) -> int:
    return max(record.seq for record in session.records if Outdates.RESULTS in record.fact.outdates)


def results_changed(session: Session, as_of: int, given_out: int) -> bool:
    """Say whether results made from fact `as_of`, and given out at fact `given_out`, are now stale."""
    return as_of < _last_change(session) or _renamed_since(session, given_out)


def _renamed_since(session: Session, seq: int) -> bool:
    """Say whether the list of members has changed any of the session's names since a fact."""
    return Session(session.id, session.records, session.members.before(seq)).names != session.names


def published(session: Session, section: str = "") -> dict[str, Published]:
    """Say when each document was last given out, and whether it is stale. Seating is that of one section."""
    changed = _last_change(session)
    section = session.section(section)
    latest = {
        record.fact.what: record
        for record in session.standing(facts.Exported)
        if not document(record.fact.what).is_seating or session.section(record.fact.section) == section
    }

    def is_stale(given: facts.Exported) -> bool:
        if given.as_of >= changed or not document(given.what).is_seating:
            return given.as_of < changed
        return session.before(given.as_of + 1).movements.get(section) != session.movements.get(section)

    return {
        name: Published(
            record.at,
            is_stale(record.fact) or (document(name).is_result and _renamed_since(session, record.seq)),
        )
        for name, record in latest.items()
    }


@dataclass(frozen=True)
class Caution:
    text: str
    page: str
    """Where it is put right."""


def cautions(club: Club, session: Session) -> list[Caution]:
    """List what the director should know before publishing."""
    findings = sum(finding.sure for finding in open_findings(club, session))
    unnamed = sum(not players for players in session.players.values())
    counts = (
        (findings, "findings", "finding is still open", "findings are still open"),
        (session.awaited, "enter", "result has not been entered", "results have not been entered"),
        (unnamed, "pairs", "pair has no names", "pairs have no names"),
        (
            len(in_two_pairs(session, session.people)),
            "pairs",
            "player is in two pairs",
            "players are in two pairs",
        ),
    )
    found = [Caution(f"{n} {one if n == 1 else many}.", page) for n, page, one, many in counts if n]
    for movement in session.movements.values():
        if undrawn := range(movement.drawn + 1, movement.rounds + 1):
            found.append(Caution(f"No draw was released for {name_all('round', undrawn)}.", "draw"))
    if session.scores.matches and not session.in_play:
        found += [Caution(problem, "results") for problem in session.scores.matches.problems]
    if not session.has_scores and not session.awaited:
        found.append(Caution("No result has been entered.", "enter"))
    if not session.kind.has_matches and any(
        movement.directions_apart for movement in session.movements.values()
    ):
        found.append(Caution(DIRECTIONS_APART, "setup"))
    return found
