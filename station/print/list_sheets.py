"""Lists of places on paper, and as one HTML or CSV file."""

from collections.abc import Iterator, Sequence

from station.formats.csv.rows import as_label, as_text, write_sheet
from station.print.document import GREEN, MUTED, Pdf, Rectangle
from station.print.grid import Column, Grid, Row
from station.print.lettering import width_of, wrapped
from station.print.ranking_lists import Bulletin, Holds, ListColumn, RankingList

_HEADING = 34
_ROWS_KEPT_WITH_A_HEADING = 8


class NoticeSheet:
    """A PDF of lists and notes under one title, which run on from page to page."""

    def __init__(self, title: str, details: str, paper: str) -> None:
        self._document = Pdf(title, paper)
        self._pages = self._headed_pages(title, details)
        self.room = next(self._pages)
        """What is left of the present page."""

    def row_height(self, rows: int) -> float:
        """A small field gets larger type, and one that nearly fits a page is made to."""
        return min(28, max(18, (self.room.height - 150) / max(1, rows)))

    def draw(self, heading: str, columns: Sequence[Column], rows: Sequence[Row], row_height: float) -> None:
        grid = Grid(columns, min(14, row_height * 0.6), row_height)
        if grid.fitting(rows, self.room.split(_HEADING)[1]) < min(len(rows), _ROWS_KEPT_WITH_A_HEADING):
            self.room = next(self._pages)
        self.room = grid.flow(self._document, self._under(heading), rows)

    def draw_lists(self, lists: Sequence[RankingList], row_height: float) -> None:
        for each in lists:
            self.draw(each.heading, list(map(_column, each.columns)), each.rows, row_height)

    def finish(self, notes: Sequence[str]) -> bytes:
        room = self.room.split(8)[1]
        for note in notes:
            for text in wrapped(note, room.width, 10):
                line, room = (room if room.height >= 14 else next(self._pages)).split(14)
                self._document.text(line, text, 10, colour=MUTED)
        return self._document.finish()

    def _headed_pages(self, title: str, details: str) -> Iterator[Rectangle]:
        while True:
            head, body = self._document.page().split(48)
            first, second = head.rows(5, 3)
            self._document.phrase(first, title, 22, bold=True, colour=GREEN)
            self._document.phrase(second, details, 12, colour=MUTED)
            yield body

    def _under(self, heading: str) -> Iterator[Rectangle]:
        """Yield the rest of this page and then further pages, drawing the list's heading on each."""
        room, text = self.room, heading
        while True:
            head, body = room.split(_HEADING)
            self._document.text(head.split(12)[1], text, 15, bold=True)
            yield body
            room, text = next(self._pages), f"{heading}, continued"


def _column(column: ListColumn) -> Column:
    heading = column.heading
    match column.holds:
        case Holds.NAMES:
            return Column(heading, 240, "left", overflow="wrap")
        case Holds.PLACE | Holds.LABEL:
            is_place = column.holds is Holds.PLACE
            return Column(heading, 38 if is_place else 56, bold=is_place)
        case holds:
            return Column(
                heading, max(56, 12 + width_of(heading, 9, True)), "right", bold=holds is Holds.RESULT
            )


def bulletin_pdf(title: str, details: str, bulletin: Bulletin, paper: str = "A4") -> bytes:
    sheet = NoticeSheet(title, details, paper)
    widest = max((len(each.columns) for each in bulletin.lists), default=0)
    row_height = sheet.row_height(bulletin.rows)
    sheet.draw_lists(bulletin.lists, row_height if widest < 8 else min(row_height, 20))
    return sheet.finish(bulletin.notes)


def bulletin_csv(bulletin: Bulletin) -> bytes:
    """Write each list under its own headings, with its name in the first column."""
    rows: list[list[str]] = []
    for each in bulletin.lists:
        rows.append(["List", *(as_text(column.heading) for column in each.columns)])
        words = [column.holds.is_text for column in each.columns]
        for row in each.rows:
            cells = zip(row, words, strict=True)
            rows.append([each.heading, *(as_label(cell) if is_text else cell for cell, is_text in cells)])
    return write_sheet(rows)
