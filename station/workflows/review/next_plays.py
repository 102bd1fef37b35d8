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
        # Paper travellers are typed long after play, when a missing line is no sign of a table to come.
        latest = max((line.round or 0 for line in progress.lines if is_table_result(line)), default=0)
        earliest = max(current_round(session, section), latest) - 1
        for at, boards in progress.waiting.items():
            for tray in ((board, section, at.copy) for board in boards if at.round >= earliest):
                if all(at.round >= (line.round or 0) for line in played.get(tray, ())):
                    plays.setdefault(tray, at)
    return plays


def with_next_play(finding: Finding, plays: Mapping[TrayKey, Seating]) -> Finding:
    """Name the table that gets a suspect board next, if there is one."""
    at = plays.get((finding.board or 0, finding.section, finding.copy)) if finding.needs_restoring else None
    if at is None:
        return replace(finding, message=f"{finding.message} Look at it.") if finding.undecided else finding
    message = f"{finding.message} Look at it before table {at.table} plays it."
    return replace(finding, message=message, next_play=at)


def whereabouts(session: Session, tray: TrayKey, due: Seating | None) -> str:
    """Say where a tray is now, and who gets it next. It is empty once play has ended."""
    board, section, copy = tray
    if section not in session.movements or not session.in_play:
        return ""
    round = current_round(session, section)
    now = f"In round {round} it is at {place_of(session.movements[section], board, round, copy).label}"
    if due is None:
        return f"{now}, and it will not be played again."
    if due.round <= round:
        return f"{now}, and table {due.table} has yet to enter its result."
    return f"{now}. It is next played in round {due.round}, at table {due.table}."
