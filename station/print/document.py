"""A PDF to draw on. Distances are in points, measured from the top left of the page."""

from __future__ import annotations

import io
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import segno
from reportlab.lib.colors import Color, HexColor
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from station.errors import InputError
from station.print.lettering import font, printable, shortened, width_of

Align = Literal["left", "centre", "right"]

# Each colour also prints clearly in grey.
INK = HexColor(0x111111)
MUTED = HexColor(0x4A524E)
GREEN = HexColor(0x14533C)
RED = HexColor(0xB71C1C)
RULE = HexColor(0x9AA39E)
TINT = HexColor(0xEDF2EF)
WHITE = HexColor(0xFFFFFF)

_PAPERS = {"a4": A4, "letter": LETTER}
_MARGIN = 28
_CAPITAL_HEIGHT = 0.73
_USING_FONT_FILES = threading.Lock()
"""Held to load or embed a font, since ReportLab shares one reader of each among all documents."""


@dataclass(frozen=True, slots=True)
class Rectangle:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def inset(self, across: float, down: float = 0) -> Rectangle:
        return Rectangle(self.left + across, self.top + down, self.width - 2 * across, self.height - 2 * down)

    def split(self, height: float) -> tuple[Rectangle, Rectangle]:
        """Split into a band of this height at the top, and the rest below it."""
        below = Rectangle(self.left, self.top + height, self.width, self.height - height)
        return Rectangle(self.left, self.top, self.width, height), below

    def rows(self, *shares: float) -> list[Rectangle]:
        unit = self.height / sum(shares)
        return [
            Rectangle(self.left, self.top + unit * sum(shares[:place]), self.width, unit * share)
            for place, share in enumerate(shares)
        ]

    def columns(self, *shares: float) -> list[Rectangle]:
        unit = self.width / sum(shares)
        return [
            Rectangle(self.left + unit * sum(shares[:place]), self.top, unit * share, self.height)
            for place, share in enumerate(shares)
        ]

    def cells(self, across: int, down: int) -> list[Rectangle]:
        """Divide into equal parts, in reading order."""
        return [cell for row in self.rows(*[1] * down) for cell in row.columns(*[1] * across)]


class Pdf:
    def __init__(self, title: str, paper: str) -> None:
        """Begin a document. Raises `InputError` unless the paper is A4 or Letter."""
        if paper.lower() not in _PAPERS:
            raise InputError(f"the paper is A4 or Letter, not {paper[:20]!r}")
        width, self._height = _PAPERS[paper.lower()]
        self.area = Rectangle(0, 0, width, self._height).inset(_MARGIN, _MARGIN)
        """The part of a page that every printer reaches."""
        self._pages = 0
        self._file = io.BytesIO()
        with _USING_FONT_FILES:
            for bold in (False, True):
                font(bold)
        self._canvas = Canvas(self._file, (width, self._height), invariant=True, lang="en")
        self._canvas.setTitle(printable(title))
        self._canvas.setAuthor("")
        self._canvas.setSubject("")
        self._canvas.setCreator("bridge-station")

    def page(self) -> Rectangle:
        """Begin a page, and return its area."""
        if self._pages:
            self._canvas.showPage()
        self._pages += 1
        return self.area

    def slips(self, across: int, down: int) -> Iterator[Rectangle]:
        """Yield equal parts of pages endlessly, drawing dashed lines to cut along."""
        gap = 10
        while True:
            cells = self.page().inset(-gap, -gap).cells(across, down)
            for cell in cells[1:across]:
                self.line(Rectangle(cell.left, self.area.top, 0, self.area.height), dashed=True)
            for cell in cells[across::across]:
                self.line(Rectangle(self.area.left, cell.top, self.area.width, 0), dashed=True)
            yield from (cell.inset(gap, gap) for cell in cells)

    def text(
        self,
        box: Rectangle,
        text: str,
        size: float,
        align: Align = "left",
        *,
        bold: bool = False,
        colour: Color = INK,
    ) -> None:
        """Draw one line midway down its box, squeezed if it is too wide. Hearts and diamonds are red."""
        text = printable(text)
        natural = width_of(text, size, bold)
        if not natural:
            return
        width = min(natural, box.width)
        left = box.left + (box.width - width) * {"left": 0, "centre": 0.5, "right": 1}[align]
        baseline = box.top + (box.height + size * _CAPITAL_HEIGHT) / 2
        line = self._canvas.beginText()
        line.setTextTransform(width / natural, 0, 0, 1, left, self._height - baseline)
        line.setFont(font(bold).fontName, size)
        for run in filter(None, re.split("([♥♦])", text)):
            line.setFillColor(RED if run in "♥♦" else colour)
            line.textOut(run)
        self._canvas.drawText(line)

    def phrase(
        self,
        box: Rectangle,
        text: str,
        size: float,
        align: Align = "left",
        *,
        bold: bool = False,
        colour: Color = INK,
    ) -> None:
        """Draw a line as `text` does, cutting off what cannot be squeezed in legibly."""
        self.text(box, shortened(text, box.width, size, bold), size, align, bold=bold, colour=colour)

    def fill(self, box: Rectangle, colour: Color) -> None:
        self._canvas.setFillColor(colour)
        self._canvas.rect(box.left, self._height - box.bottom, box.width, box.height, stroke=0, fill=1)

    def frame(self, box: Rectangle, colour: Color = RULE, weight: float = 0.5) -> None:
        self._canvas.setStrokeColor(colour)
        self._canvas.setLineWidth(weight)
        self._canvas.rect(box.left, self._height - box.bottom, box.width, box.height)

    def line(
        self, box: Rectangle, colour: Color = RULE, weight: float = 0.5, *, dashed: bool = False
    ) -> None:
        """Draw a line from a box's top left to its bottom right."""
        self._canvas.setStrokeColor(colour)
        self._canvas.setLineWidth(weight)
        self._canvas.setDash([3, 4] if dashed else [])
        self._canvas.line(box.left, self._height - box.top, box.right, self._height - box.bottom)
        self._canvas.setDash([])

    def qr_code(self, square: Rectangle, text: str) -> None:
        """Draw a QR code that fills the square. The caller leaves a clear margin round it."""
        matrix = segno.make_qr(text, error="m").matrix
        unit = square.width / len(matrix)
        for down, row in enumerate(matrix):
            for run in re.finditer(b"\x01+", row):
                bar = Rectangle(
                    square.left + unit * run.start(), square.top + unit * down, unit * len(run[0]), unit
                )
                self.fill(bar.inset(0, -0.05), INK)  # Overlapping, or a viewer shows hairlines between rows.

    def finish(self) -> bytes:
        with _USING_FONT_FILES:
            self._canvas.save()
        return self._file.getvalue()
