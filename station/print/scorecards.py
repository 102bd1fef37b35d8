"""A scorecard for each pair or team to take home."""

from dataclasses import replace

from station.bridge import Results
from station.errors import InputError
from station.print.document import GREEN, MUTED, Pdf, Rectangle
from station.print.grid import Column, Grid, Row
from station.print.match_sheets import scorecard_columns, scorecard_rows
from station.print.report import Entry, SessionReport
from station.print.wording import pair_text, phrases
from station.scoring import Scores

_HEAD = 44
_TIGHTEST_ROW = 10.5


def scorecards(results: Results, scores: Scores, paper: str = "A4") -> bytes:
    """Make a PDF of scorecards, two to a page if they fit. Raises `InputError` without results."""
    report = SessionReport(results, scores)
    cards = _cards(report)
    if not cards:
        raise InputError("There are no results to print yet.")
    document = Pdf(f"Scorecards: {report.title}", paper)
    columns = scorecard_columns(report.matches) if report.matches else _columns(report)
    grid, to_a_page = _layout(columns, list(cards.values()), document.area)
    slips = document.slips(1, to_a_page)
    for (who, summary), rows in cards.items():
        grid.flow(document, (_head(document, slip, report, who, summary) for slip in slips), rows)
    return document.finish()


def _cards(report: SessionReport) -> dict[tuple[str, str], list[Row]]:
    """Return each card's rows, by whose it is and their result."""
    if matches := report.matches:
        return {
            (
                phrases(f"{matches.noun} {row.contestant.label}", row.name, row.players),
                matches.summary(row),
            ): rows
            for row in matches.in_order()
            if matches.started and (rows := scorecard_rows(matches, row.contestant))
        }
    return {
        (phrases(f"Pair {each.pair.label}", report.results.names(each.pair)), report.summary(each)): _rows(
            report, report.scorecard(each.pair)
        )
        for each in report.standings_by_pair()
    }


def _layout(columns: list[Column], cards: list[list[Row]], page: Rectangle) -> tuple[Grid, int]:
    """Choose the roomiest grid in which every card fits half a page, or else one for whole pages."""
    half = page.split(page.height / 2 - 10 - _HEAD)[0]
    for row_height in (18, 16, 14, 13, 12, 11.5, 11, _TIGHTEST_ROW):
        grid = Grid(columns, min(10.5, row_height - 2), row_height, heading_size=8)
        if all(grid.height(rows, half) <= half.height for rows in cards):
            return grid, 2
    return replace(grid, size=10.5, row_height=18 if max(map(len, cards)) <= 36 else 13), 1


def _head(document: Pdf, slip: Rectangle, report: SessionReport, who: str, result: str) -> Rectangle:
    head, body = slip.split(_HEAD)
    names, summary, event = head.rows(18, 14, 12)
    document.phrase(names, who, 14, bold=True, colour=GREEN)
    document.phrase(summary, result, 11)
    document.phrase(event, phrases(report.title, report.occasion, report.method), 8.5, colour=MUTED)
    return body


def _columns(report: SessionReport) -> list[Column]:
    return [
        Column("Board", 32, bold=True),
        Column("Sat", 28),
        Column("Against", 180, "left", overflow="cut"),
        Column("Contract", 84, "left", overflow="wrap"),
        *[Column("Lead", 32, "left")] * report.has_leads,
        Column("Score", 40, "right"),
        Column(report.unit, 44, "right", bold=True),
        *[Column("%", 28, "right")] * report.at_matchpoints,
        Column("", 6),
        Column("Rule", 82, "left", scale=0.85),
    ]


def _rows(report: SessionReport, entries: list[Entry]) -> list[Row]:
    rows: list[Row] = []
    for entry, before in zip(entries, [None, *entries], strict=False):
        new_round = not before or (before.opponents, before.sat) != (entry.opponents, entry.sat)
        opponents = pair_text(entry.opponents, entry.sat.other), report.results.names(entry.opponents)
        rows.append(
            [
                str(entry.board),
                entry.sat.label * new_round,
                phrases(*opponents) * new_round,
                entry.contract,
                *[entry.lead] * report.has_leads,
                entry.score,
                entry.points,
                *[entry.percentage] * report.at_matchpoints,
                "",
                entry.note,
            ]
        )
    return rows
