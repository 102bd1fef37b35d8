"""Which pictures each table is asked for.

Only the table that played a board last is ever asked, since its players have seen the cards. A task ends when
its picture has come, whatever that showed, or when another table has played the board.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from station.bridge import Seat, TravellerLine
from station.errors import ConflictError
from station.store.fact import Fact
from station.store.picture_facts import PictureAsked, PicturesOffered, PictureTaken
from station.store.session_facts import Phase, TimerSet
from station.verify.deprived import was_played
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.played_boards import has_yet_to_play
from station.workflows.state.session import Session


@dataclass(frozen=True)
class PictureTask:
    line: TravellerLine
    """The play after which the picture is taken."""
    for_record: bool
    """The board has no hand record, so the picture must give all 52 cards."""
    asked: int | None = None
    """The director's action that asked for it. None if it is only for the hand record."""
    seat: Seat | None = None
    """The one hand that is wanted, or None for all four."""

    @property
    def board(self) -> int:
        return self.line.board


def tasks_at(session: Session, section: str, table: int) -> list[PictureTask]:
    """Return the pictures that a table may send, the director's requests first."""
    if session.phase is Phase.FINAL:
        return []
    place = session.section(section), table
    asked = [task for task in open_requests(session) if (task.line.section, task.line.table) == place]
    unasked = (task for task in _for_records(session, *place) if all(task.board != a.board for a in asked))
    return [*asked, *unasked]


def tasks_to_show(session: Session, section: str, table: int) -> list[PictureTask]:
    """The same without the offers of a round that has been called, whose boards have moved on."""
    timer = session.latest(TimerSet)
    called = timer.round if timer else 0
    return [
        task for task in tasks_at(session, section, table) if task.asked or (task.line.round or 0) >= called
    ]


def task_for(session: Session, section: str, table: int, board: int) -> PictureTask:
    """Raises `ConflictError` if no picture of the board is wanted from the table."""
    if task := next((task for task in tasks_at(session, section, table) if task.board == board), None):
        return task
    raise ConflictError(f"No picture of board {board} is needed from this table now. Put the cards back.")


def open_requests(session: Session) -> list[PictureTask]:
    answered = {record.fact.line: record.seq for record in session.standing(PictureTaken)}
    latest = {record.fact.line: record for record in session.standing(PictureAsked)}
    return [
        PictureTask(line, line.board not in session.boards, record.action, record.fact.seat)
        for line_id, record in latest.items()
        if answered.get(line_id, 0) < record.seq
        if (line := session.lines.get(line_id)) in last_plays(session, record.fact.board)
        if line is not None
    ]


def last_plays(session: Session, board: int) -> list[TravellerLine]:
    """Return the latest line of each of the board's trays, if its table is known."""
    played = sorted(filter(was_played, session.travellers.get(board, ())), key=lambda line: line.round or 0)
    latest = {(line.section, line.copy): line for line in played}
    return [line for line in latest.values() if line.table and line.round]


def are_offered(session: Session) -> bool:
    chosen = session.latest(PicturesOffered)
    return chosen is None or chosen.offered


def _for_records(session: Session, section: str, table: int) -> Iterator[PictureTask]:
    """Yield the boards of the table's latest round that have been played there and have no hand record."""
    movement = session.movements.get(section)
    if movement is None or not are_offered(session):
        return
    taken = {fact.line for fact in session.every(PictureTaken)}
    for round in range(movement.rounds, 0, -1):
        at = movement.seating(round, table)
        if at and at.ns and at.ew:
            lines = [line for board in at.boards if (line := session.line_between(board, at.ns, at.ew))]
            wanted = (line for line in lines if line.board not in session.boards and line.id not in taken)
            for line in wanted:
                # A line in the wrong round is no sign that its board is on the table.
                if line in last_plays(session, line.board) and not has_yet_to_play(
                    session, line.ns, line.board
                ):
                    yield PictureTask(line, for_record=True)
            if lines:
                return


@session_action
def ask_for_picture(club: Club, session: Session, line_id: int, seat: Seat | None) -> Iterator[Fact]:
    """Ask the table that has just played a board for a picture of it, or of one hand."""
    line = session.line(line_id)
    if session.phase is Phase.FINAL:
        raise ConflictError("The result is final, so the tables can send no more pictures.")
    if line not in last_plays(session, line.board):
        raise ConflictError(f"Another table has played board {line.board} since. Ask that one.")
    if seat and line.board not in session.boards:
        raise ConflictError(f"Board {line.board} has no hand record to check one hand by. Ask for all four.")
    yield PictureAsked(line=line.id, board=line.board, seat=seat)


@session_action
def offer_pictures(club: Club, session: Session, offered: bool) -> Iterator[Fact]:
    if offered != are_offered(session):
        yield PicturesOffered(offered=offered)


def picture_requests(session: Session, board: int) -> list[tuple[TravellerLine, PictureTask | None]]:
    """Return the lines whose tables could be asked for a picture of a board, each with its open request."""
    if session.phase is Phase.FINAL:
        return []
    asked = {task.line.id: task for task in open_requests(session)}
    return [(line, asked.get(line.id)) for line in last_plays(session, board)]
