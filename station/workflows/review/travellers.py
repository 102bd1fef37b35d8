"""Boards as the director reads them: one traveller in order of play, and all of them at a glance."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from station.bridge import Pair, Side, TravellerLine
from station.movement import Seating
from station.registry.progress import Status
from station.registry.whereabouts import place_of
from station.scoring import ScoredLine
from station.verify.findings import CheckKind
from station.workflows.play.entry import Typed
from station.workflows.play.pairs import find_pair, pair_text
from station.workflows.play.room import current_round
from station.workflows.review.findings import verification
from station.workflows.review.inbox import inbox
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight
from station.workflows.state.session import Session


@dataclass(frozen=True)
class TravellerRow:
    """A line of a traveller, or the place where one is due or would have been."""

    round: int | None
    table: int | None
    ns: Pair | None
    ew: Pair | None
    status: Status
    scored: ScoredLine | None = None


def traveller(session: Session, board: int, section: str, *, by_pair: bool = False) -> list[TravellerRow]:
    """One section's rows for a board, in order of play or else by North-South pair."""
    rows = [
        TravellerRow(line.round, line.table, line.ns, line.ew, Status.of(line), scored)
        for scored in session.scores.lines
        if (line := scored.line).board == board and line.section == section
    ]
    if progress := session.progress.get(section):
        visits = [at for at in progress.movement.of_board(board) if at.pairs and not progress.line(at, board)]
        rows += [TravellerRow(at.round, at.table, at.ns, at.ew, progress.status(at, board)) for at in visits]
    if by_pair:
        return sorted(rows, key=lambda row: (row.ns is None, row.ns and row.ns.order))
    return sorted(rows, key=lambda row: (row.round is None, row.round or 0, row.table or 0))


def match_points(session: Session, board: int) -> dict[int, tuple[Fraction | None, Fraction | None]]:
    """Return what North-South's team and East-West's earn in their match, by the id of each line."""
    points = {}
    for scored in session.scores.matches.matches if session.scores.matches else ():
        for each in (each for each in scored.boards if each.board == board):
            for line in each.lines:
                at_home = session.fixtures.team_of(line.ns) == scored.match.home
                points[line.id] = (each.home, each.away) if at_home else (each.away, each.home)
    return points


def _owed(session: Session, section: str, *, by_pair: bool) -> list[tuple[Seating, int]]:
    """Each line that is still to be entered, with its board, in the order of typing."""
    waiting = session.progress[section].waiting if section in session.progress else {}

    def order(item: tuple[Seating, int]) -> tuple[object, ...]:
        at, number = item
        return number, at.pairs[0].order if by_pair else (at.round, at.table)

    return sorted(((at, number) for at, numbers in waiting.items() for number in numbers), key=order)


def next_due(
    session: Session, section: str, board: int, *, by_pair: bool = False
) -> tuple[Seating | None, int]:
    """The next line to type, and its board: the first that is owed on this board, or else on a later one."""
    owed = _owed(session, section, by_pair=by_pair)
    return min(owed, key=lambda item: item[1] < board, default=(None, board))


def next_on_slips(session: Session, section: str, last: TravellerLine | None) -> tuple[Seating | None, int]:
    """The next line to type, and its board: the rest of the last line's slip, and then the next table's."""
    owed = _owed(session, section, by_pair=False)
    begun = (last.round or 0, last.table or 0) if last else (0, 0)

    def order(item: tuple[Seating, int]) -> tuple[bool, int, int]:
        at, _ = item
        return (at.round, at.table) < begun, at.round, at.table

    return min(owed, key=order, default=(None, last.board if last else 1))


def due_north_south(session: Session, typed: Typed, steps: int, *, by_pair: bool) -> str:
    """Of the N-S pairs that the board awaits, the one so many steps from the typed one or the first."""
    owed = _owed(session, session.section(typed.section), by_pair=by_pair)
    due = [pair_text(at.pairs[0], Side.NS) for at, board in owed if board == typed.board]
    if not due:
        return typed.ns
    start = due.index(typed.ns) if typed.ns in due else -1 if typed.ns and steps > 0 else 0
    return due[(start + steps) % len(due)]


def opponents(session: Session, typed: Typed) -> str | None:
    """Whom the typed N-S pair were due to meet on the board. Raises `InputError` for an unknown pair."""
    section = session.section(typed.section)
    if section not in session.movements:
        return None
    ns = find_pair(session, section, typed.ns, Side.NS)
    meetings = (at for at in session.movements[section].of_pair(ns) if typed.board in at.boards)
    return next((pair_text(other, Side.EW) for at in meetings for other in at.pairs if other != ns), None)


@dataclass(frozen=True)
class BoardCopy:
    """One copy of a board."""

    section: str
    copy: int
    box: int | None
    place: str
    """Where it is now. Empty once play has ended."""


@dataclass(frozen=True)
class Tile:
    board: int
    recorded: bool
    """There is a hand record."""
    scan: str
    """``passed``, ``failed``, or empty if there is none that may be spoken of."""
    entered: int
    awaited: int
    needs_attention: bool
    trays: list[BoardCopy]


def overview(club: Club, sight: Sight) -> list[Tile]:
    session = sight.session
    flagged = {board for finding in inbox(club, sight) if finding.pressing for board in finding.boards}
    awaited = Counter(
        b for progress in session.progress.values() for boards in progress.waiting.values() for b in boards
    )
    checks = verification(session).checks
    tiles = []
    for board in session.board_numbers:
        made = checks.get(board)
        scan = "passed" if made and CheckKind.SCAN in made.passed else ""
        if made and CheckKind.SCAN in made.failed and sight.remarks(board):
            scan = "failed"
        entered = len(session.travellers.get(board, ()))
        tiles.append(
            Tile(
                board,
                board in session.boards,
                scan,
                entered,
                awaited[board],
                board in flagged,
                _trays(session, board),
            )
        )
    return tiles


def _trays(session: Session, board: int) -> list[BoardCopy]:
    uses = {(use.section, use.copy): use for use in session.boxes}
    places = {
        (section, copy): place_of(movement, board, current_round(session, section), copy).label
        if session.in_play
        else ""
        for section, movement in session.movements.items()
        for copy in sorted({at.copy for at in movement.of_board(board)})
    }
    return [
        BoardCopy(*tray, uses[tray].box if tray in uses else None, places.get(tray, ""))
        for tray in places or uses
    ]
