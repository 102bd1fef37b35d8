"""Hand records, eighteen boards to a page."""

from collections.abc import Iterable, Mapping

from station.bridge import SEATS, Board, Deal, Markings, Seat, Strain, Suit
from station.bridge.analysis import Makeable, Par, par
from station.errors import InputError
from station.movement import name_boards
from station.print.document import GREEN, INK, MUTED, RED, RULE, TINT, WHITE, Pdf, Rectangle
from station.print.wording import DECLARERS, ranks

_ACROSS, _DOWN = 3, 6
_HAIR_SPACE = "\u200a"


def hand_records(
    boards: Iterable[Board], makeable: Mapping[int, Makeable], title: str = "", paper: str = "A4"
) -> bytes:
    """Make a PDF of the boards in order. A board missing from `makeable` has no contracts or par.

    Raises `InputError` if there is no board.
    """
    ordered = sorted(boards, key=lambda board: board.number)
    if not ordered:
        raise InputError("There are no deals to print.")
    title = title or "Hand records"
    document = Pdf(title, paper)
    for first in range(0, len(ordered), _ACROSS * _DOWN):
        on_page = ordered[first : first + _ACROSS * _DOWN]
        head, body = document.page().split(22)
        left, right = head.split(16)[0].columns(3, 1)
        document.phrase(left, title, 14, bold=True, colour=GREEN)
        contents = name_boards(board.number for board in on_page).capitalize()
        document.phrase(right, contents, 10, "right", colour=MUTED)
        for board, cell in zip(on_page, body.cells(_ACROSS, _DOWN), strict=False):
            _board(document, cell, board, makeable.get(board.number))
    return document.finish()


def _board(document: Pdf, box: Rectangle, board: Board, makeable: Makeable | None) -> None:
    document.frame(box, MUTED, 0.6)
    parts = box.inset(4, 3).cells(3, 3)
    heading, north, par_corner, west, middle, east, points_corner, south, table_corner = parts
    _heading(document, heading, board)
    for seat, place in zip(SEATS, (north, east, south, west), strict=True):
        _hand(document, place, board.deal, seat)
    _compass(document, middle, board.markings)
    _points(document, points_corner, board.deal)
    if makeable:
        _par(document, par_corner, par(makeable, board.markings))
        _makeable(document, table_corner.split(2)[1], makeable)


def _heading(document: Pdf, box: Rectangle, board: Board) -> None:
    number, dealer, vulnerable, _ = box.rows(4, 2, 2, 0.6)
    document.text(number, str(board.number), 15, bold=True, colour=GREEN)
    document.text(dealer, f"{board.markings.dealer.label} deals", 7.5)
    document.text(vulnerable, f"{board.markings.vulnerability.label} vul.", 7.5)


def _hand(document: Pdf, box: Rectangle, deal: Deal, seat: Seat) -> None:
    for suit, line in zip(Suit, box.cells(1, 4), strict=True):
        size = 0.93 * line.height
        sign, holding, _ = line.columns(8.5, 46, 2)
        document.text(sign, suit.sign, size)
        document.text(holding, _HAIR_SPACE.join(ranks(deal, seat, suit)), size)


def _compass(document: Pdf, box: Rectangle, markings: Markings) -> None:
    """Draw the compass, with vulnerable pockets in red and the dealer's letter in bold."""
    side = box.height - 8
    square = Rectangle(box.left + 8.5, box.top + 4, side, side)
    document.fill(square, TINT)
    for seat, cell in zip(SEATS, _compass_points(square), strict=True):
        vulnerable = markings.vulnerability.includes(seat.side)
        if vulnerable:
            document.fill(cell, RED)
        colour = WHITE if vulnerable else INK
        document.text(cell, seat.value, 7, "centre", bold=seat is markings.dealer, colour=colour)
    document.frame(square, RULE)


def _points(document: Pdf, box: Rectangle, deal: Deal) -> None:
    square = Rectangle(box.left, box.top + 9, 39, box.height - 10)
    document.text(square, "pts", 5.5, "centre", colour=MUTED)
    for seat, cell in zip(SEATS, _compass_points(square), strict=True):
        document.text(cell, str(deal.points(seat)), 7.5, "centre", colour=MUTED)


def _compass_points(square: Rectangle) -> list[Rectangle]:
    cells = square.cells(3, 3)
    return [cells[place] for place in (1, 5, 7, 3)]


def _par(document: Pdf, box: Rectangle, result: Par) -> None:
    labels = [contract.label for contract in result.contracts]
    first, *lines = box.inset(0, 1).rows(*[1] * max(4, len(labels) + 1))
    size = min(7, first.height)
    document.text(first, f"Par: {result.score_label}", size, "right", bold=True, colour=MUTED)
    for label, line in zip(labels, lines, strict=False):
        document.text(line, label, size, "right", colour=MUTED)


def _makeable(document: Pdf, box: Rectangle, makeable: Makeable) -> None:
    """Draw the highest level that each declarer makes in each strain."""
    document.fill(box, TINT)
    head, *lines = box.inset(1, 0.5).cells(1, 5)
    shares = (1.1, 1, 1, 1, 1, 1.3)
    for strain, cell in zip(Strain, head.columns(*shares)[1:], strict=True):
        document.text(cell, strain.sign, 7, "centre")
    for seat, line in zip(DECLARERS, lines, strict=True):
        name, *cells = line.columns(*shares)
        document.text(name, seat.value, 7, "centre", colour=MUTED)
        for strain, cell in zip(Strain, cells, strict=True):
            level = makeable.level(seat, strain)
            document.text(cell, str(level or "·"), 7, "centre")
