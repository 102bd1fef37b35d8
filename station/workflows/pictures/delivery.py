"""What comes of a table's picture: a hand record if the board has none, and otherwise evidence.

Nothing here tells the caller which, nor whether the cards matched, since the caller is a table.
"""

from collections.abc import Iterator

from station.bridge import Board, Scan
from station.errors import InputError
from station.registry.trays import Origin
from station.store.club_facts import TrayChecked, tray_stream
from station.store.fact import Fact, fingerprint
from station.store.journal import Write
from station.store.picture_facts import PictureTaken
from station.store.session_facts import BoardInspected, BoardsPinned
from station.workflows.boxes import trays
from station.workflows.pictures.tasks import PictureTask, task_for
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.session import Session


@session_action
def deliver(
    club: Club, session: Session, task: PictureTask, scan: Scan, read: Scan, file: str
) -> Iterator[Fact | Write]:
    """Store a picture's cards. `read` holds those that the station read, and `scan` those placed as well."""
    line = task_for(session, task.line.section, task.line.table or 0, task.board).line
    yield PictureTaken(line=line.id, board=line.board, read=read, file=file)
    boxes = (
        club.box(use.box) for use in session.boxes if (use.section, use.copy) == (line.section, line.copy)
    )
    tray = next((box.trays.get(line.board) for box in boxes), None)
    if line.board in session.boards:
        after = line.round or 0
        yield BoardInspected(
            board=line.board, section=line.section, copy_number=line.copy, scan=scan, after_round=after
        )
        if tray:
            yield tray_stream(tray.box, tray.number), TrayChecked(scan=scan, origin=Origin.SCAN)
    elif not scan.complete:
        raise InputError("A hand record needs 13 cards in each hand. Place the rest, or call the director.")
    elif _is_another_board(session, scan):
        return  # The wrong board was on the table, so the next table is asked.
    elif tray:
        yield from trays.fill_facts(
            club, tray, trays.filling(line.board, scan, Origin.SCAN, read=read), session.id
        )
    else:
        yield BoardsPinned(boards=(Board(line.board, scan.deal(), session.markings_of(line.board)),))


def _is_another_board(session: Session, scan: Scan) -> bool:
    seen = fingerprint(scan.deal())
    return any(fingerprint(board.deal) == seen for board in session.boards.values())
