"""Rows and columns of text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from station.print.document import GREEN, MUTED, TINT, Align, Pdf, Rectangle
from station.print.lettering import shortened, wrapped

Row = Sequence[str]

_PADDING = 3
_LEADING = 1.2


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    share: float
    """Of the width, against the other columns."""
    align: Align = "centre"
    bold: bool = False
    scale: float = 1
    """Its type, against the grid's."""
    overflow: Literal["squeeze", "wrap", "cut"] = "squeeze"
    """What becomes of text that is too wide. A figure must never be cut."""


@dataclass(frozen=True, slots=True)
class Grid:
    columns: Sequence[Column]
    size: float
    """Of the type."""
    row_height: float
    """The least. A row grows to hold text that wraps."""
    heading_size: float = 9
    ruled: bool = False
    """Whether each cell has a frame to write in. Otherwise every second row is tinted."""

    @property
    def heading_height(self) -> float:
        return 1.8 * self.heading_size

    def height(self, rows: Sequence[Row], box: Rectangle) -> float:
        """Return the height of the heading and these rows, at the width of a box."""
        return self.heading_height + sum(self._height_of(row, box) for row in rows)

    def fitting(self, rows: Sequence[Row], box: Rectangle) -> int:
        """Count the rows that fit in a box."""
        room = box.height - self.heading_height
        for count, row in enumerate(rows):
            room -= self._height_of(row, box)
            if room < -0.01:
                return count
        return len(rows)

    def draw(self, document: Pdf, box: Rectangle, rows: Sequence[Row]) -> Rectangle:
        """Draw the heading and every row from the top of a box, and return what is left of it."""
        band, box = box.split(self.heading_height)
        for column, cell in self._cells(band):
            size = self.heading_size
            document.text(cell.inset(_PADDING), column.heading, size, column.align, bold=True, colour=MUTED)
        edge = Rectangle(box.left, box.top, box.width, 0)
        for place, row in enumerate(rows):
            band, box = box.split(self._height_of(row, box))
            if place % 2 and not self.ruled:
                document.fill(band, TINT)
            for (column, cell), text in zip(self._cells(band), row, strict=True):
                self._draw_cell(document, column, cell, text)
        document.line(edge, GREEN, 1)
        document.line(Rectangle(box.left, box.top, box.width, 0))
        return box

    def flow(self, document: Pdf, boxes: Iterator[Rectangle], rows: Sequence[Row]) -> Rectangle:
        """Draw the rows in as many of the boxes as they need, and return what is left of the last."""
        while True:
            box = next(boxes)
            count = max(1, self.fitting(rows, box))
            rest = self.draw(document, box, rows[:count])
            rows = rows[count:]
            if not rows:
                return rest

    def _draw_cell(self, document: Pdf, column: Column, cell: Rectangle, text: str) -> None:
        if self.ruled:
            document.frame(cell)
        size, lines = self.size * column.scale, self._lines(column, cell, text)
        block = cell.inset(_PADDING, (cell.height - len(lines) * size * _LEADING) / 2)
        for line, place in zip(lines, block.cells(1, len(lines)), strict=True):
            document.text(place, line, size, column.align, bold=column.bold)

    def _cells(self, band: Rectangle) -> Iterator[tuple[Column, Rectangle]]:
        return zip(self.columns, band.columns(*(column.share for column in self.columns)), strict=True)

    def _lines(self, column: Column, cell: Rectangle, text: str) -> list[str]:
        fit = (cell.width - 2 * _PADDING, self.size * column.scale, column.bold)
        if column.overflow == "wrap":
            return wrapped(text, *fit)
        return [shortened(text, *fit) if column.overflow == "cut" else text]

    def _height_of(self, row: Row, box: Rectangle) -> float:
        blocks = (
            len(lines) * self.size * column.scale * _LEADING + _PADDING
            for (column, cell), text in zip(self._cells(box), row, strict=True)
            if len(lines := self._lines(column, cell, text)) > 1
        )
        return max(self.row_height, max(blocks, default=0))
