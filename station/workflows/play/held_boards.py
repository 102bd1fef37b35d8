"""Holding a board, so that the tables that have yet to play it are told to call the director first.

A hold lasts until the director lets the board go, a scan shows it lying right, or play ends.
"""

from collections.abc import Iterator

from station.errors import ConflictError, NotFoundError
from station.movement import Seating
from station.store.fact import Fact
from station.store.hold_facts import BoardHeld
from station.store.session_facts import BoardInspected
from station.verify.scans import compare
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.session import Session

HeldTray = tuple[int, str, int]
"""Board, section and copy."""


@session_action
def hold_board(
    club: Club, session: Session, board: int, section: str = "", copy: int = 1, *, held: bool = True
) -> Iterator[Fact]:
    """Hold a board, or let it go. Raises `NotFoundError` for one that the movement lacks."""
    section = session.section(section)
    if not any(at.copy == copy for at in session.movement(section).of_board(board)):
        raise NotFoundError(f"There is no such copy of board {board} in this session.")
    if held and not session.in_play:
        raise ConflictError("Play has ended, so no table will play the board again.")
    if held != ((board, section, copy) in held_trays(session)):
        yield BoardHeld(board=board, section=section, copy_number=copy, held=held)


def held_trays(session: Session) -> list[HeldTray]:
    latest = {
        (record.fact.board, session.section(record.fact.section), record.fact.copy_number): record
        for record in session.standing(BoardHeld)
    }
    return [
        tray
        for tray, record in sorted(latest.items())
        if session.in_play and record.fact.held and not _seen_right_since(session, tray, record.seq)
    ]


def _seen_right_since(session: Session, tray: HeldTray, seq: int) -> bool:
    record = session.boards.get(tray[0])
    verdicts = (
        compare(scan.fact.scan, record.deal)
        for scan in session.standing(BoardInspected)
        if record and scan.seq > seq
        if (scan.fact.board, session.section(scan.fact.section), scan.fact.copy_number) == tray
    )
    return any(verdict.tells_turns and not verdict.faulty for verdict in verdicts)


def hold_notes(session: Session, at: Seating) -> tuple[str, ...]:
    """Tell a table to call the director before each held board that it has yet to play."""
    return tuple(
        f"Call the director before board {board}."
        for board, section, copy in held_trays(session)
        if at.ns and at.ew and (section, copy) == (at.ns.section, at.copy) and board in at.boards
        if not session.line_between(board, at.ns, at.ew)
    )
