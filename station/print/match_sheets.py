"""The rows and columns of the printed ranking and scorecards, at teams and in a Swiss."""

from collections.abc import Iterator

from station.bridge import Contestant, Side
from station.print.grid import Column, Row
from station.print.match_report import BoardRow, MatchReport
from station.print.wording import phrases

Listing = tuple[str, list[Column], list[Row]]
"""A heading, and the table under it."""


def listings(report: MatchReport) -> Iterator[Listing]:
    """Yield the ranking, and then every match."""
    if not report.started:
        return
    awards = bool(report.masterpoint_unit)
    columns = [
        Column("Place", 42, bold=True),
        Column(report.noun, 40),
        Column("Players", 290, "left", scale=0.9, overflow="wrap"),
        Column("Played", 42),
        Column("Won", 36),
        *[Column("IMPs", 46, "right")] * report.has_net,
        Column(report.unit, 62, "right", bold=True),
        *[Column(report.masterpoint_unit, 74, "right")] * awards,
    ]
    rows: list[Row] = [
        [
            row.place,
            row.contestant.label,
            ": ".join(filter(None, (row.name, row.players))),
            str(row.played),
            row.wins,
            *[row.net] * report.has_net,
            row.total,
            *[row.masterpoints] * awards,
        ]
        for row in report.ranking
    ]
    yield "Ranking", columns, rows
    sides = Column(report.noun, 170, "left", overflow="cut"), Column("Against", 170, "left", overflow="cut")
    figures = Column(report.points_unit, 80), *[Column("VPs", 96, bold=True)] * report.by_vps
    rows = [
        [
            heading * (row is matches[0]),
            *(phrases(one.label, report.name(one)) for one in (row.own, row.opponents)),
            row.points,
            *[row.vps] * report.by_vps,
        ]
        for heading, matches in report.rounds().items()
        for row in matches
    ]
    yield "Matches", [Column("", 84, "left", scale=0.85), *sides, *figures], rows


def scorecard_columns(report: MatchReport) -> list[Column]:
    tables = ["Sitting N-S", "Sitting E-W"] if report.at_teams else ["Contract"]
    return [
        Column("Match", 150, "left", overflow="cut"),
        Column("Board", 32, bold=True),
        *(
            column
            for heading in tables
            for column in (Column(heading, 70, "left"), Column("Score", 38, "right"), Column("", 8))
        ),
        Column("IMPs +" if report.at_imps else "Points", 36, "right", bold=True),
        Column("IMPs −" if report.at_imps else "Theirs", 36, "right", bold=True),
        Column("", 6),
        Column("", 54, "left", scale=0.85),
    ]


def scorecard_rows(report: MatchReport, contestant: Contestant) -> list[Row]:
    """List a contestant's boards by match. The first column names each match, and gives its result."""
    rows: list[Row] = []
    blank = [""] * (len(scorecard_columns(report)) - 1)
    for card in report.scorecard(contestant):
        opponents = card.row.opponents
        about = [phrases(f"v {opponents.label}", report.name(opponents)), card.outcome]
        for place in range(max(len(about), len(card.boards))):
            figures = _figures(report, card.boards[place]) if place < len(card.boards) else blank
            rows.append([about[place] if place < len(about) else "", *figures])
    return rows


def _figures(report: MatchReport, board: BoardRow) -> list[str]:
    cells = []
    for table, usual in zip(board.tables, Side, strict=False):
        sat = f" ({table.sat.label})" if table and (table.sat is not usual or not report.at_teams) else ""
        cells += [table.contract + sat, table.score, ""] if table else ["", "", ""]
    return [str(board.board), *cells, board.won, board.lost, "", board.note]
