"""The card that lies on each table: who plays what there, and where everything goes next.

The move that follows most rounds is printed once, large. A round with another move says so on its own line.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from station.bridge import Pair, Side
from station.movement import Movement, Seating, name_all, spans
from station.print.document import GREEN, MUTED, TINT, Pdf, Rectangle
from station.print.grid import Column, Grid, Row
from station.print.wording import phrases
from station.registry.whereabouts import place_of

_Moves = dict[str, str]
"""What becomes of N-S, of E-W and of the boards after a round."""

_BOARDS = "Boards"
_HEAD = 128
_MOVE_HEIGHT = 29


def table_cards(
    movement: Movement,
    section: str = "",
    links: Mapping[int, str] | None = None,
    title: str = "",
    paper: str = "A4",
    noun: str = "pair",
) -> bytes:
    """Make a PDF with a page for each table. A table with an address in `links` gets it as a QR code."""
    document = Pdf(phrases("Table cards", title), paper)
    for table in range(1, movement.tables + 1):
        moves = {seating: _moves_after(movement, seating) for seating in movement.at_table(table)}
        if not moves:
            continue
        usual = _usual(list(moves.values()))
        rows = [_row(movement, seating, moves[seating], usual, noun) for seating in moves]
        details = [section and f"Section {section}", title, movement.name]
        room = document.area.split(_HEAD + _panel_height(usual))[1]
        pages = _pages(document, table, details, (links or {}).get(table), usual)
        _grid(rows, room).flow(document, pages, rows)
    return document.finish()


def _moves_after(movement: Movement, seating: Seating) -> _Moves:
    if seating.round == movement.rounds or movement.swiss:
        return {}
    moves = {seating.side_of(pair).label: _pair_move(movement, seating, pair) for pair in seating.pairs}
    return moves | ({_BOARDS: _boards_move(movement, seating)} if seating.boards else {})


def _pair_move(movement: Movement, seating: Seating, pair: Pair) -> str:
    seat = movement.seat(pair, seating.round + 1)
    if not seat:
        return "have finished" if movement.of_pair(pair)[-1] == seating else "sit out"
    table, direction = seat
    if table != seating.table:
        return f"go to table {table}, {direction.label}"
    return "stay here" if direction is seating.side_of(pair) else f"stay here, and sit {direction.label}"


def _boards_move(movement: Movement, seating: Seating) -> str:
    place = place_of(movement, seating.boards[0], seating.round + 1, seating.copy)
    return "stay here" if seating.table in place.tables else f"go to {place.label}"


def _usual(moves: Sequence[_Moves]) -> _Moves:
    """Pick out the moves that are made after most rounds."""
    usual: _Moves = {}
    for mover in (Side.NS.label, Side.EW.label, _BOARDS):
        counts = Counter(after[mover] for after in moves if mover in after)
        for move, times in counts.items():
            if 2 * times > counts.total():
                usual[mover] = move
    return usual


def _row(movement: Movement, seating: Seating, moves: _Moves, usual: _Moves, noun: str) -> Row:
    notes = []
    if seating.round > movement.drawn:
        notes.append("See the draw.")
    elif not seating.is_played:
        notes.append("Sit out." if seating.pairs else "No play.")
    if seating in movement.arrow_switched:
        notes.append("Arrow switch.")
    if others := movement.sharing_with(seating):
        notes.append(f"Share with {name_all('table', others)}.")
    ns, ew = (
        pair.number if pair else "–" * (seating.round <= movement.drawn) for pair in (seating.ns, seating.ew)
    )
    names = {Side.NS.label: f"{noun} {ns}", Side.EW.label: f"{noun} {ew}", _BOARDS: "boards"}
    if unusual := [f"{names[mover]} {move}" for mover, move in moves.items() if move != usual.get(mover)]:
        then = "Then skip:" if seating.round in movement.skips_after else "Then"
        notes.append(f"{then} {'; '.join(unusual)}.")
    copy = f" (copy {seating.copy})" if movement.copies > 1 and seating.boards else ""
    return [str(seating.round), ns, ew, spans(seating.boards) + copy, " ".join(notes)]


def _grid(rows: Sequence[Row], room: Rectangle) -> Grid:
    """Choose the largest type in which the rows fit one page and can be read across a table."""
    notes = 250 if any(row[-1] for row in rows) else 10
    boards = 130 if any("copy" in row[3] for row in rows) else 90
    for row_height in range(52, 14, -1):
        size = min(28, 0.72 * row_height)
        columns = [
            Column("Round", 50, scale=0.85),
            Column("N-S", 60, bold=True),
            Column("E-W", 60, bold=True),
            Column("Boards", boards),
            Column("", notes, "left", scale=min(0.9, 15 / size), overflow="wrap"),
        ]
        grid = Grid(columns, size, row_height, heading_size=13)
        if grid.fitting(rows, room) == len(rows):
            break
    return grid


def _pages(
    document: Pdf, table: int, details: list[str], link: str | None, usual: _Moves
) -> Iterator[Rectangle]:
    while True:
        head, body = document.page().split(_HEAD)
        words, code = head.columns(head.width - 130, 130) if link else (head, head)
        number, *lines, _ = words.rows(62, 20, 18, 18, 10)
        document.text(number, f"Table {table}", 60, bold=True, colour=GREEN)
        for line, text in zip(lines, filter(None, details), strict=False):
            document.phrase(line, text, 15, bold=text.startswith("Section"), colour=MUTED)
        if link:
            _qr_code(document, code, link)
        panel, body = body.split(_panel_height(usual))
        if usual:
            _panel(document, panel.split(panel.height - 8)[0], usual)
        yield body


def _qr_code(document: Pdf, box: Rectangle, link: str) -> None:
    square = Rectangle(box.right - 100, box.top, 100, 100)
    document.qr_code(square, link)
    caption = Rectangle(square.left, square.bottom + 11, square.width, 12)
    document.text(caption, "Scan to enter results", 10.5, "centre", colour=MUTED)


def _panel_height(usual: _Moves) -> float:
    return 40 + _MOVE_HEIGHT * len(usual) if usual else 0


def _panel(document: Pdf, box: Rectangle, usual: _Moves) -> None:
    document.fill(box, TINT)
    caption, body = box.inset(14, 6).split(20)
    document.text(caption, "After each round, unless its line says otherwise", 13, colour=MUTED)
    for (mover, move), line in zip(usual.items(), body.cells(1, len(usual)), strict=True):
        who, where = line.columns(1, 4)
        document.text(who, mover, 23, bold=True, colour=GREEN)
        document.text(where, move, 23)
