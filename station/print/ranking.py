"""The ranking, for the notice board."""

from collections.abc import Iterator

from station.bridge import Results
from station.print.document import GREEN, MUTED, Pdf, Rectangle
from station.print.grid import Column, Grid, Row
from station.print.lettering import wrapped
from station.print.match_sheets import listings
from station.print.report import SessionReport
from station.print.wording import pair_text, phrases
from station.scoring import Scores, Standing

_HEADING = 34


def ranking(results: Results, scores: Scores, paper: str = "A4") -> bytes:
    """Make a PDF with one list for each winner. Names are never cut short."""
    report = SessionReport(results, scores)
    document = Pdf(report.title, paper)
    pages = _pages(document, report)
    room = next(pages)
    # A small field gets larger type, and one that nearly fits a page is made to.
    lists = list(listings(report.matches)) if report.matches else []
    for heading, standings in report.fields().items():
        lists.append((heading, _columns(report), [_row(report, standing) for standing in standings]))
    row_height = min(28, max(18, (room.height - 150) / max(1, sum(len(rows) for _, _, rows in lists))))
    for heading, columns, rows in lists:
        grid = Grid(columns, min(14, row_height * 0.6), row_height)
        if grid.fitting(rows, room.split(_HEADING)[1]) < min(len(rows), 8):
            room = next(pages)
        room = grid.flow(document, _headed(document, heading, room, pages), rows)
    room = room.split(8)[1]
    for note in report.footnotes() or ["There are no results yet."] * (not lists):
        for text in wrapped(note, room.width, 10):
            line, room = (room if room.height >= 14 else next(pages)).split(14)
            document.text(line, text, 10, colour=MUTED)
    return document.finish()


def _pages(document: Pdf, report: SessionReport) -> Iterator[Rectangle]:
    while True:
        head, body = document.page().split(48)
        title, details = head.rows(5, 3)
        document.phrase(title, report.title, 22, bold=True, colour=GREEN)
        document.phrase(details, phrases(report.occasion, report.method), 12, colour=MUTED)
        yield body


def _headed(document: Pdf, heading: str, room: Rectangle, pages: Iterator[Rectangle]) -> Iterator[Rectangle]:
    """Yield the rest of this page and then further pages, drawing the list's heading on each."""
    text = heading
    while True:
        head, body = room.split(_HEADING)
        document.text(head.split(12)[1], text, 15, bold=True)
        yield body
        room, text = next(pages), f"{heading}, continued"


def _columns(report: SessionReport) -> list[Column]:
    labels = (pair_text(standing.pair, standing.field) for standing in report.scores.ranking)
    return [
        Column("Place", 42, bold=True),
        Column("Pair", min(90, 24 + 7 * max(map(len, labels), default=0))),
        Column("Players", 290, "left", overflow="wrap"),
        *[Column("In section", 54)] * report.has_sections,
        Column("Boards", 44),
        Column(report.unit, 66, "right", bold=not report.at_matchpoints),
        *[Column("%", 56, "right", bold=True)] * report.at_matchpoints,
        *[Column(report.masterpoint_unit, 74, "right")] * bool(report.masterpoint_unit),
    ]


def _row(report: SessionReport, standing: Standing) -> Row:
    return [
        standing.place_label,
        pair_text(standing.pair, standing.field),
        report.results.names(standing.pair),
        *[standing.section_place_label] * report.has_sections,
        str(standing.boards),
        report.total(standing),
        *[report.percentage(standing)] * report.at_matchpoints,
        *[report.masterpoints(standing)] * bool(report.masterpoint_unit),
    ]
