"""A Swiss round's draw, for the notice board."""

from collections.abc import Iterator, Sequence

from station.print.document import GREEN, MUTED, Pdf, Rectangle
from station.print.grid import Column, Grid, Row
from station.print.wording import phrases


def draw_sheet(round: int, noun: str, rows: Sequence[Row], title: str = "", paper: str = "A4") -> bytes:
    """Make a PDF. Each row has a contestant's number, names, opponents, seat and boards."""
    heading = f"Draw for round {round}"
    document = Pdf(phrases(heading, title), paper)
    columns = (
        Column(noun.capitalize(), 36, bold=True),
        Column("Players", 190, "left", scale=0.85, overflow="wrap"),
        Column("Against", 50),
        Column("Seat", 120, "left", bold=True),
        Column("Boards", 120, "left", scale=0.7, overflow="wrap"),
    )
    row_height = min(32, max(22, (document.area.height - 80) / max(1, len(rows))))
    Grid(columns, min(15, row_height * 0.55), row_height, 11).flow(
        document, _pages(document, heading, title), rows
    )
    return document.finish()


def _pages(document: Pdf, heading: str, title: str) -> Iterator[Rectangle]:
    while True:
        head, body = document.page().split(56)
        first, second = head.rows(5, 3)
        document.text(first, heading, 26, bold=True, colour=GREEN)
        document.phrase(second, title, 12, colour=MUTED)
        yield body
