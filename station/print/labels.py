"""Sheets of labels to cut out: one for each tray, and two for each card of a deck that has no code."""

import io
from collections.abc import Iterable
from pathlib import Path

import segno
from reportlab.graphics.barcode.code128 import Code128
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from station.bridge.cards import DECK, Card
from station.errors import InputError
from station.registry.labels import tray_label

_FONT = "Label"
_TRAY_WIDTH, _TRAY_HEIGHT = 90 * mm, 48 * mm
_TRAYS_ACROSS, _TRAYS_DOWN = 2, 5
_QR_SIDE = 28 * mm
_FINEST_BAR = 0.19 * mm
"""What an ordinary scanner can still read."""
_QUIET_MODULES = 10

# The label leaves a bridge card's index showing, and fits in the 8 mm that a column uncovers.
_CARD_WIDTH, _CARD_HEIGHT = 49 * mm, 7.5 * mm
_CARD_MODULE = 0.635 * mm


def tray_labels(box: str, boards: Iterable[int], paper: str = "A4") -> bytes:
    """A PDF with a label for each board: a QR code for cameras, and Code 128 for scanners.

    Raises `InputError`.
    """
    texts = [(board, tray_label(box, board)) for board in boards]
    if not texts:
        raise InputError("there are no boards to print labels for")
    output = io.BytesIO()
    canvas, (width, height) = _canvas(output, f"Tray labels: {box}", paper)
    left, top = (width - _TRAYS_ACROSS * _TRAY_WIDTH) / 2, (height + _TRAYS_DOWN * _TRAY_HEIGHT) / 2
    for index, (board, text) in enumerate(texts):
        row, column = divmod(index % (_TRAYS_ACROSS * _TRAYS_DOWN), _TRAYS_ACROSS)
        if index and row == column == 0:
            canvas.showPage()
        _draw_tray(canvas, left + column * _TRAY_WIDTH, top - (row + 1) * _TRAY_HEIGHT, box, board, text)
    canvas.save()
    return output.getvalue()


def card_labels(paper: str = "A4") -> bytes:
    """A PDF with two Code 128 labels for each of the 52 cards, one for each end. Raises `InputError`."""
    output = io.BytesIO()
    canvas, (width, height) = _canvas(output, "Card labels", paper)
    for cards in (DECK[:26], DECK[26:]):
        canvas.setFont(_FONT, 9)
        for offset, line in (
            (18, "Print at actual size, on matt sticky paper."),
            (
                23,
                "Stick one label along each end of the face, clear of the index, with its bars at the edge.",
            ),
        ):
            canvas.drawCentredString(width / 2, height - offset * mm, line)
        for index, card in enumerate(cards):
            column, row = divmod(index, 13)
            _draw_card(canvas, width / 2 + (column * 85 - 60) * mm, height - (46 + row * 17.5) * mm, card)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def _canvas(output: io.BytesIO, title: str, paper: str) -> tuple[Canvas, tuple[float, float]]:
    size = {"a4": A4, "letter": LETTER}.get(paper.casefold())
    if size is None:
        raise InputError(f"{paper[:20]!r} is not a paper size: give A4 or Letter")
    if _FONT not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(
            TTFont(_FONT, Path(__file__).parent / "fonts" / "DejaVuSansCondensed-Bold.ttf")
        )
    canvas = Canvas(output, size, invariant=True)
    canvas.setTitle(title)
    return canvas, size


def _draw_tray(canvas: Canvas, x: float, y: float, box: str, board: int, text: str) -> None:
    _draw_outline(canvas, x, y, _TRAY_WIDTH, _TRAY_HEIGHT)
    _draw_qr(canvas, x + 5 * mm, y + 16 * mm, text)
    middle, room = x + 62 * mm, 48 * mm
    canvas.setFont(_FONT, 48)
    canvas.drawCentredString(middle, y + 27 * mm, str(board))
    name = box if len(box) <= 40 else box[:39] + "…"
    canvas.setFont(_FONT, min(15, room / max(1, pdfmetrics.stringWidth(name, _FONT, 1))))
    canvas.drawCentredString(middle, y + 18 * mm, name)
    module = min(
        0.508 * mm, _TRAY_WIDTH / (Code128(text, barWidth=1, quiet=False).width + 2 * _QUIET_MODULES)
    )
    if module >= _FINEST_BAR:
        bars = Code128(text, barWidth=module, barHeight=9 * mm, quiet=False)
        bars.drawOn(canvas, x + (_TRAY_WIDTH - bars.width) / 2, y + 3 * mm)
    else:
        canvas.setFont(_FONT, 7)
        canvas.drawCentredString(
            x + _TRAY_WIDTH / 2, y + 6 * mm, "A shorter box name leaves room for a bar code."
        )


def _draw_qr(canvas: Canvas, x: float, y: float, text: str) -> None:
    matrix = segno.make_qr(text).matrix
    side = _QR_SIDE / len(matrix)
    # Filled as one path, the squares have no seams between them.
    path = canvas.beginPath()
    for row, cells in enumerate(matrix):
        for column, dark in enumerate(cells):
            if dark:
                path.rect(x + column * side, y + _QR_SIDE - (row + 1) * side, side, side)
    canvas.drawPath(path, stroke=0, fill=1)


def _draw_card(canvas: Canvas, x: float, y: float, card: Card) -> None:
    canvas.setFont(_FONT, 16)
    canvas.drawRightString(x - 4 * mm, y + 5.5 * mm, card.label)
    bars = Code128(card.name, barWidth=_CARD_MODULE, barHeight=5.4 * mm, quiet=False)
    for bottom in (y, y + _CARD_HEIGHT):
        _draw_outline(canvas, x, bottom, _CARD_WIDTH, _CARD_HEIGHT)
        bars.drawOn(canvas, x + (_CARD_WIDTH - bars.width) / 2, bottom + 1.8 * mm)
        canvas.setFont(_FONT, 4.5)
        canvas.drawCentredString(x + _CARD_WIDTH / 2, bottom + 0.3 * mm, card.label)


def _draw_outline(canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
    """A line to cut along, too faint to be taken for a bar."""
    canvas.setStrokeGray(0.8)
    canvas.setLineWidth(0.25)
    canvas.rect(x, y, width, height)
