"""Sheets of labels to cut out: one for each tray, and two for each card of a deck that has no code."""

from collections.abc import Iterable, Iterator

from reportlab.lib.colors import HexColor
from reportlab.lib.units import mm

from drivers.code128 import code_128_bars
from station.bridge.cards import DECK, Card
from station.errors import InputError
from station.print.document import INK, Pdf, Rectangle
from station.registry.labels import tray_label

_CUT = HexColor(0xCCCCCC)
"""Too faint to be taken for a bar."""
_TRAY_WIDTH, _TRAY_HEIGHT = 90 * mm, 48 * mm
_FINEST_BAR = 0.19 * mm
"""What an ordinary scanner can still read."""
_QUIET_MODULES = 10

# The label leaves a bridge card's index showing, and fits in the 8 mm that a column uncovers.
_CARD_WIDTH, _CARD_HEIGHT = 49 * mm, 7.5 * mm
_CARD_ADVICE = (
    "Print at actual size, on matt sticky paper.",
    "Stick one label along each end of the face, clear of the index, with its bars at the card's edge.",
)


def tray_labels(box: str, boards: Iterable[int], paper: str = "A4") -> bytes:
    """Make a PDF with a label for each board: a QR code for cameras, and Code 128 for scanners.

    Raises `InputError`.
    """
    texts = [(board, tray_label(box, board)) for board in boards]
    if not texts:
        raise InputError("there are no boards to print labels for")
    document = Pdf(f"Tray labels: {box}", paper)
    for (board, text), place in zip(texts, _tray_places(document), strict=False):
        document.frame(place, _CUT, 0.25)
        document.qr_code(Rectangle(place.left + 5 * mm, place.top + 4 * mm, 28 * mm, 28 * mm), text)
        number, name = Rectangle(place.left + 38 * mm, place.top + 4 * mm, 48 * mm, 28 * mm).rows(5, 2)
        document.text(number, str(board), 48, "centre", bold=True)
        document.phrase(name, box, 14, "centre", bold=True)
        foot = Rectangle(place.left, place.bottom - 12 * mm, place.width, 9 * mm)
        if not _draw_bars(document, foot, text, 0.508 * mm):
            document.text(foot, "A shorter box name leaves room for a scanner's bar code.", 7, "centre")
    return document.finish()


def card_labels(paper: str = "A4") -> bytes:
    """Make a PDF with a Code 128 label for each end of each card. Raises `InputError`."""
    document = Pdf("Card labels", paper)
    for cards in (DECK[:26], DECK[26:]):
        heading, body = document.page().split(12 * mm)
        for line, advice in zip(heading.rows(1, 1, 1), _CARD_ADVICE, strict=False):
            document.text(line, advice, 9, "centre")
        places = [row for column in body.columns(1, 1) for row in column.rows(*[1] * 13)]
        for card, place in zip(cards, places, strict=True):
            _draw_card(document, place, card)
    return document.finish()


def _tray_places(document: Pdf) -> Iterator[Rectangle]:
    while True:
        page = document.page()
        yield from page.inset(page.width / 2 - _TRAY_WIDTH, (page.height - 5 * _TRAY_HEIGHT) / 2).cells(2, 5)


def _draw_card(document: Pdf, place: Rectangle, card: Card) -> None:
    document.text(Rectangle(place.left, place.top, 24 * mm, 17 * mm), card.label, 16, "right", bold=True)
    for drop in (0, _CARD_HEIGHT + 1.8 * mm):
        label = Rectangle(place.left + 28 * mm, place.top + drop, _CARD_WIDTH, _CARD_HEIGHT)
        document.frame(label, _CUT, 0.25)
        bars, name = label.inset(0, 0.2 * mm).split(5.4 * mm)
        _draw_bars(document, bars, card.name, 0.635 * mm)
        document.text(name, card.label, 4.5, "centre", bold=True)


def _draw_bars(document: Pdf, area: Rectangle, text: str, widest_module: float) -> bool:
    """Draw Code 128 in the middle of the area, unless it would be too fine to scan."""
    bars = code_128_bars(text)
    modules = bars[-1][1]
    module = min(widest_module, area.width / (modules + 2 * _QUIET_MODULES))
    if module < _FINEST_BAR:
        return False
    left = area.left + (area.width - modules * module) / 2
    for start, end in bars:
        document.fill(Rectangle(left + start * module, area.top, (end - start) * module, area.height), INK)
    return True
