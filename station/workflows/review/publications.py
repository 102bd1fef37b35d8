"""Paper and files: what an evening can give, and whether what was given out is still true."""

import datetime
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from station.bridge.analysis import Makeable
from station.errors import NotFoundError
from station.formats.csv.writer import write_ranking
from station.formats.results_files import write_results
from station.print.hand_records import hand_records
from station.print.ranking import ranking
from station.print.results_page import results_page
from station.print.scorecards import scorecards
from station.print.table_cards import table_cards
from station.print.travellers import travellers
from station.scoring.display import date_text
from station.store import evening_facts as facts
from station.store.fact import Fact
from station.workflows.review.rulings import open_notices
from station.workflows.state.actions import SCORING, evening_action
from station.workflows.state.club import Club
from station.workflows.state.evening import Evening

_OUTDATING = (*SCORING, facts.PairNamed, facts.BoardsPinned, facts.BoardMarked, facts.Described)


@dataclass(frozen=True)
class PublicationOrder:
    """What a document is made from."""

    evening: Evening
    paper: str = "A4"
    section: str = ""
    makeable: Mapping[int, Makeable] = field(default_factory=dict)
    table_links: Mapping[int, str] = field(default_factory=dict)

    @property
    def heading(self) -> str:
        return f"{self.evening.title}, {date_text(self.evening.date)}"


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


def _table_cards(order: PublicationOrder) -> bytes:
    movement = order.evening.movement(order.section)
    return table_cards(
        movement, order.evening.section(order.section), order.table_links, order.heading, order.paper
    )


def _travellers(order: PublicationOrder) -> bytes:
    evening = order.evening
    section = evening.section(order.section)
    boards = evening.movements.get(section) or evening.board_numbers or range(1, 33)
    return travellers(boards, section, order.heading, order.paper, evening.markings)


def _export(format: str) -> Callable[[PublicationOrder], bytes]:
    return lambda order: write_results(order.evening.results, order.evening.scores, format)


DOCUMENTS: Mapping[str, Publication] = {
    "table-cards": Publication(
        "Table cards", "The movement, a page for each table", "pdf", _table_cards, False, False
    ),
    "travellers": Publication(
        "Blank travellers", "With the pairs filled in", "pdf", _travellers, False, False
    ),
    "hand-records": Publication(
        "Hand records",
        "With makeable contracts and par",
        "pdf",
        lambda o: hand_records(o.evening.results.boards.values(), o.makeable, o.heading, o.paper),
        is_result=False,
    ),
    "ranking": Publication(
        "Ranking",
        "For the notice board",
        "pdf",
        lambda o: ranking(o.evening.results, o.evening.scores, o.paper),
        False,
    ),
    "scorecards": Publication(
        "Scorecards",
        "One for each pair",
        "pdf",
        lambda o: scorecards(o.evening.results, o.evening.scores, o.paper),
    ),
    "results": Publication(
        "Results page",
        "One file to send round or put on the club's site",
        "html",
        lambda o: results_page(o.evening.results, o.evening.scores, o.makeable).encode(),
    ),
    "usebio": Publication(
        "USEBIO", "For the federation and results sites, with member numbers", "xml", _export("usebio")
    ),
    "pbn": Publication("PBN", "Hands and travellers", "pbn", _export("pbn")),
    "lines": Publication("Travellers as CSV", "For a spreadsheet", "csv", _export("csv")),
    "places": Publication(
        "Ranking as CSV",
        "For a spreadsheet",
        "csv",
        lambda o: write_ranking(o.evening.results, o.evening.scores),
        False,
    ),
}


def document(name: str) -> Publication:
    if name not in DOCUMENTS:
        raise NotFoundError(f"There is no document {name[:20]!r}. The choices are {', '.join(DOCUMENTS)}.")
    return DOCUMENTS[name]


def file_name(evening: Evening, name: str) -> str:
    """One that every system can save."""
    title = " ".join(re.sub(r'[<>:"/\\|?*]', " ", evening.title[:60]).split())
    return f"{evening.date} {title} {name}.{document(name).extension}"


@evening_action
def note_published(club: Club, evening: Evening, name: str, as_of: int) -> Iterator[Fact]:
    """Record that a document was given out, made from the evening as it stood at fact `as_of`."""
    if document(name).is_result:
        yield facts.Exported(what=name, as_of=as_of)


@dataclass(frozen=True)
class Published:
    at: datetime.datetime
    stale: bool


def published(evening: Evening) -> dict[str, Published]:
    """When each document was last given out, and whether the evening has changed since."""
    changed = max(record.seq for record in evening.records if isinstance(record.fact, _OUTDATING))
    return {r.fact.what: Published(r.at, r.fact.as_of < changed) for r in evening.standing(facts.Exported)}


@dataclass(frozen=True)
class Caution:
    text: str
    page: str
    """Where it is put right."""


def cautions(club: Club, evening: Evening) -> list[Caution]:
    """What the director should know before publishing."""
    findings = sum(notice.sure for notice in open_notices(club, evening))
    unnamed = sum(not players for players in evening.players.values())
    counts = (
        (findings, "findings", "finding is still open", "findings are still open"),
        (evening.awaited, "enter", "result has not been entered", "results have not been entered"),
        (unnamed, "pairs", "pair has no names", "pairs have no names"),
    )
    return [Caution(f"{n} {one if n == 1 else many}.", page) for n, page, one, many in counts if n]
