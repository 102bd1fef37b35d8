"""Where each tray is played next, and so which findings can still save a result."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from station.movement import Seating
from station.registry.whereabouts import place_of
from station.verify.findings import Finding
from station.verify.trays import TrayKey, by_tray, is_table_result
from station.workflows.play.room import current_round
from station.workflows.state.session import Session


@lru_cache(maxsize=4)
def next_plays(session: Session) -> Mapping[TrayKey, Seating]:
    """Return the next seating of each tray that some table has yet to play."""
    played = by_tray([*filter(is_table_result, session.lines.values())])
    plays: dict[TrayKey, Seating] = {}
    for section, progress in session.progress.items() if session.in_play else ():
        latest = max((line.round or 0 for line in progress.lines if is_table_result(line)), default=0)
        now, overdue = max(current_round(session, section), latest), set()
        for at, boards in progress.waiting.items():
            for tray in ((board, section, at.copy) for board in boards):
                if any((line.round or 0) > at.round for line in played.get(tray, ())):
                    continue
                # Paper travellers are typed long after play, when a missing line is no table to come.
                if at.round < now - 1:
                    overdue.add(tray)
                elif tray not in overdue or at.round > latest:
                    plays.setdefault(tray, at)
    return plays


def with_next_play(finding: Finding, plays: Mapping[TrayKey, Seating]) -> Finding:
    """Name the table that gets a suspect board next, if there is one."""
    at = plays.get((finding.board or 0, finding.section, finding.copy)) if finding.needs_restoring else None
    if at is None:
        return replace(finding, message=f"{finding.message} Look at it.") if finding.undecided else finding
    known = finding.probability in (None, 1.0) and not finding.undecided
    advice = f"Table {at.table} plays it next." if known else f"Look at it before table {at.table} plays it."
    return replace(finding, message=f"{finding.message} {advice}", next_play=at)


def whereabouts(session: Session, tray: TrayKey, due: Seating | None) -> str:
    """Say where a tray is now, and who gets it next. It is empty once play has ended."""
    board, section, copy = tray
    if section not in session.movements or not session.in_play:
        return ""
    # A quick table may be ahead of the room.
    lines = by_tray(session.travellers.get(board, ())).get(tray, ())
    round = max(
        [current_round(session, section), *(line.round or 0 for line in lines if is_table_result(line))]
    )
    now = f"In round {round} it is at {place_of(session.movements[section], board, round, copy).label}"
    if due is None:
        return f"{now}, and it will not be played again."
    if due.round <= round:
        return f"{now}, and table {due.table} has yet to enter its result."
    return f"{now}. It is next played in round {due.round}, at table {due.table}."
