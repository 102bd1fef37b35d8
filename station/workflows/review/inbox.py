"""The open findings as a page may show them, to a director who may be playing."""

from dataclasses import dataclass, replace

from station.bridge import Pair
from station.movement import name_boards
from station.registry.whereabouts import place_of
from station.workflows.play.room import current_round
from station.workflows.review.notices import Notice
from station.workflows.review.rulings import open_notices, reference
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight, director_has_yet_to_play, suggest_checker
from station.workflows.state.session import Session


@dataclass(frozen=True)
class Shown:
    reference: str
    notice: Notice
    """For a board that the director has yet to play, a stand-in that says only that it needs checking."""
    veiled: bool = False
    checker: Pair | None = None
    evidence_withheld: bool = False
    whereabouts: str = ""
    """Where a tray that should be scanned is now."""
    box_to_check: int | None = None


def is_veiled(sight: Sight, boards: tuple[int, ...]) -> bool:
    """Whether the director has yet to play one of these boards, and nobody has asked to see it."""
    return any(director_has_yet_to_play(sight.session, board) and not sight.cards(board) for board in boards)


def inbox(club: Club, sight: Sight) -> list[Shown]:
    """The sure ones first. Evidence is left out unless it has been asked for."""
    shown: dict[object, Shown] = {}
    for notice in open_notices(club, sight.session):
        if not is_veiled(sight, notice.boards):
            shown[notice.key] = _plain(sight, notice)
        elif notice.sure:
            # One stand-in for a board, since the number of its findings would say something too. A mere
            # doubt waits until the director has played it.
            shown.setdefault(notice.boards, _veiled(sight.session, notice))
    return list(shown.values())


def _plain(sight: Sight, notice: Notice) -> Shown:
    withheld = bool(notice.evidence) and not sight.cards(notice.board)
    shown = Shown(
        reference(notice), replace(notice, evidence=()) if withheld else notice, evidence_withheld=withheld
    )
    return (
        _with_tray(sight.session, shown, *notice.tray_to_restore)
        if notice.tray_to_restore and notice.board
        else shown
    )


def _veiled(session: Session, notice: Notice) -> Shown:
    needs = (
        "needs checking, and you have yet to play it"
        if notice.board
        else "need checking before you play them"
    )
    message = f"{name_boards(notice.boards).capitalize()} {needs}."
    stand_in = Notice(key="", kind="needs_checking", boards=notice.boards, message=message)
    shown = Shown(
        reference(notice), stand_in, veiled=True, checker=suggest_checker(session, notice.boards[0])
    )
    return _with_tray(session, shown, *(notice.tray_to_restore or (session.sections[0], 1)))


def _with_tray(session: Session, shown: Shown, section: str, copy: int) -> Shown:
    box = next((use.box for use in session.boxes if (use.section, use.copy) == (section, copy)), None)
    return replace(
        shown, whereabouts=_whereabouts(session, shown.notice.boards[0], section, copy), box_to_check=box
    )


def _whereabouts(session: Session, board: int, section: str, copy: int) -> str:
    movement = session.movements.get(section)
    if movement is None or not session.in_play:
        return ""
    round = current_round(session, section)
    now = f"In round {round} it is at {place_of(movement, board, round, copy).label}"
    waiting = session.progress[section].waiting
    coming = (at for at in movement.of_board(board) if at.round >= round and at.copy == copy)
    if due := next((at for at in coming if board in waiting.get(at, ())), None):
        if due.round == round:
            return f"{now}, and table {due.table} has yet to enter its result."
        return f"{now}. It is next played in round {due.round}, at table {due.table}."
    return f"{now}, and it will not be played again."
