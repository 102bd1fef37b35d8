"""The ranking, for the notice board."""

from station.bridge import Results
from station.print.grid import Column, Row
from station.print.list_sheets import NoticeSheet
from station.print.match_sheets import listings
from station.print.ranking_lists import session_bulletin
from station.print.report import SessionReport
from station.print.wording import pair_text, phrases
from station.scoring import Scores, Standing


def ranking(results: Results, scores: Scores, paper: str = "A4") -> bytes:
    """Make a PDF with one list for each winner, and then any by handicap or stratum. No name is cut short."""
    report, further = SessionReport(results, scores), session_bulletin(results, scores)
    sheet = NoticeSheet(report.title, phrases(report.occasion, report.method), paper)
    lists = list(listings(report.matches)) if report.matches else []
    for heading, standings in report.fields().items():
        lists.append((heading, _columns(report), [_row(report, standing) for standing in standings]))
    row_height = sheet.row_height(sum(len(rows) for _, _, rows in lists) + further.rows)
    for each in lists:
        sheet.draw(*each, row_height)
    sheet.draw_lists(further.lists, row_height)
    notes = [*further.notes, *report.footnotes()]
    return sheet.finish(notes or ["There are no results yet."] * (not lists))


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
