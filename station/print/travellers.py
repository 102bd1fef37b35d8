"""Blank travellers, one to go in each tray, and result slips, one for each table and round."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from station.bridge import Markings
from station.errors import InputError
from station.movement import Movement
from station.print.document import GREEN, MUTED, Pdf, Rectangle
from station.print.grid import Column, Grid, Row
from station.print.wording import phrases

_HEAD = 40
_COLUMNS = (
    Column("Rd", 18, scale=0.75),
    Column("N-S", 24, bold=True),
    Column("E-W", 24, bold=True),
    Column("Contract", 42),
    Column("By", 20),
    Column("Lead", 27),
    Column("Tricks", 28),
    Column("N-S +", 38),
    Column("E-W +", 38),
)
_GRID = Grid(_COLUMNS, 11, 21, heading_size=8, ruled=True)
_SLIP_GRID = replace(_GRID, columns=(Column("Board", 28, bold=True), *_COLUMNS[1:]))
_Play = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Traveller:
    board: int
    copy: int | None
    """None where there is only one."""
    plays: list[_Play]
    """Each a round and its two pairs, which are blank until a Swiss round is drawn."""


def travellers(
    boards: Movement | Iterable[int],
    section: str = "",
    title: str = "",
    paper: str = "A4",
    markings: Mapping[int, Markings] | None = None,
) -> bytes:
    """Make a PDF of slips to cut apart. Given a movement, they list its pairs in order of play.

    `markings` is for trays not marked as their numbers imply. Raises `InputError` if there is no board.
    """
    wanted = (
        list(_planned(boards)) if isinstance(boards, Movement) else [_Traveller(n, None, []) for n in boards]
    )
    if not wanted:
        raise InputError("There are no boards to print travellers for.")
    document = Pdf(phrases("Travellers", title), paper)
    longest = max(len(traveller.plays) for traveller in wanted) + 1  # A spare line, for a slip of the pen.
    down = 2 if _lines_in(document.area.height / 2 - 10) >= longest else 1
    slips = document.slips(2, down)
    for traveller in wanted:
        marked = (markings or {}).get(traveller.board, Markings.for_board(traveller.board))
        where = phrases(section and f"Section {section}", traveller.copy and f"Copy {traveller.copy}", title)
        plays = traveller.plays
        while True:
            body = _head(document, next(slips), traveller.board, marked, where)
            plays = _lines(document, body, plays)
            if not plays:
                break
    return document.finish()


def result_slips(movement: Movement, section: str = "", title: str = "", paper: str = "A4") -> bytes:
    """Make a PDF of slips to cut apart, by round. A slip shows no other table's result."""
    document = Pdf(phrases("Result slips", title), paper)
    longest = movement.boards_per_round + 1
    down = next((n for n in (4, 3, 2) if _lines_in(document.area.height / n - 20) >= longest), 1)
    slips = document.slips(2, down)
    for at in (at for at in movement.seatings if at.is_played):
        plays = [(str(board), *(pair.number for pair in at.pairs)) for board in at.boards]
        while plays:
            head, body = next(slips).split(_HEAD)
            top, bottom = head.rows(2, 1)
            document.text(top, f"Round {at.round}, table {section}{at.table}", 18, bold=True, colour=GREEN)
            document.phrase(bottom, phrases("Keep it from the other tables", title), 9, colour=MUTED)
            plays = _lines(document, body, plays, _SLIP_GRID)
    return document.finish()


def _planned(movement: Movement) -> Iterator[_Traveller]:
    for copy in range(1, movement.copies + 1):
        for board in movement.boards:
            plays: list[_Play] = [
                (str(at.round), at.ns.number if at.ns else "", at.ew.number if at.ew else "")
                for at in movement.of_board(board)
                if at.copy == copy and (at.is_played or at.round > movement.drawn)
            ]
            if plays:
                yield _Traveller(board, copy if movement.copies > 1 else None, plays)


def _lines_in(slip_height: float) -> int:
    return int((slip_height - _HEAD - _GRID.heading_height) // _GRID.row_height)


def _head(document: Pdf, slip: Rectangle, board: int, markings: Markings, where: str) -> Rectangle:
    head, body = slip.split(_HEAD)
    top, bottom = head.rows(2, 1)
    number, marked = top.columns(3, 2)
    dealer, vulnerable = marked.cells(1, 2)
    document.text(number, f"Board {board}", 22, bold=True, colour=GREEN)
    document.text(dealer, f"{markings.dealer.label} deals", 10, "right")
    document.text(vulnerable, f"{markings.vulnerability.label} vulnerable", 10, "right")
    document.phrase(bottom, where, 9, colour=MUTED)
    return body


def _lines(document: Pdf, body: Rectangle, plays: list[_Play], grid: Grid = _GRID) -> list[_Play]:
    """Rule a slip from top to bottom, and return the plays that are left for another."""
    count = _lines_in(body.height + _HEAD)
    filled = [*plays, *[()] * count][:count]
    rows: list[Row] = [[*play, *[""] * (len(_COLUMNS) - len(play))] for play in filled]
    replace(grid, row_height=(body.height - grid.heading_height) / count).draw(document, body, rows)
    return plays[count:]
