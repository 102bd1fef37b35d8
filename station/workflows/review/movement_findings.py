"""Findings from holding a session's results and trays against its movements."""

from collections.abc import Iterator

from station.bridge import TravellerLine
from station.movement import Movement
from station.registry.progress import seating_for
from station.store import session_facts as facts
from station.verify.findings import Finding
from station.verify.misplay import misplays, stray_tray
from station.workflows.state.session import Session


def movement_findings(session: Session) -> Iterator[Finding]:
    for section, progress in session.progress.items():
        yield from misplays(
            progress,
            earlier=_played_as_formerly(session, section),
            markings=session.markings_of,
            identity=session.pair_ids.get,
        )
    last_seen = {
        (session.section(f.section), f.board, f.copy_number): f for f in session.every(facts.TraySighted)
    }
    for (section, board, copy), seen in last_seen.items():
        if section in session.progress and session.in_play:
            stray = stray_tray(
                session.progress[section], board, table=seen.table, round=seen.round, copy=copy
            )
            yield from filter(None, [stray])


def _played_as_formerly(session: Session, section: str) -> set[int]:
    """The lines that a former movement explains better than the present one, whenever they were typed."""
    *former, present = session.movement_history(section)

    def fit(movement: Movement, line: TravellerLine) -> int:
        seating = seating_for(movement, line)
        return 0 if seating is None else 1 + (seating.ns == line.ns)

    lines = session.progress[section].lines
    return {line.id for movement in former for line in lines if fit(movement, line) > fit(present, line)}
