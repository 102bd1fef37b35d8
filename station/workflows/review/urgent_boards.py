"""The boards that the director should see to at once, for the strip at the top of every page.

The words say only where to go, so they suit a director who has yet to play the board.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from station.verify.findings import Finding, FindingKind
from station.verify.wording import tray_name
from station.workflows.play.held_boards import held_trays
from station.workflows.state.session import Session


@dataclass(frozen=True)
class UrgentBoard:
    session: int
    board: int
    section: str
    copy: int
    text: str
    held: bool
    round: int | None = None
    """The round in which it is next played. None for a held board on which no finding is open."""
    may_hold: bool = True
    """False if the pairs need seeing to, and not the cards."""


def urgent_boards(session: Session, findings: Iterable[Finding]) -> tuple[UrgentBoard, ...]:
    """List each tray that can still be saved, and each that is held. `findings` is the viewer's inbox."""
    held, urgent, tables = held_trays(session), {}, {}
    for finding in findings:
        if at := finding.next_play:
            tray = finding.boards[0], finding.section, finding.copy
            if finding.kind is FindingKind.SAME_WAY:
                text = f"Team-mates are sitting the same way: see to table {at.table} in round {at.round}."
                tables[at] = UrgentBoard(session.id, *tray, text, False, at.round, may_hold=False)
                continue
            text = f"{tray_name(*tray)}: look at it before table {at.table} plays it. {finding.whereabouts}"
            urgent[tray] = UrgentBoard(session.id, *tray, text, tray in held, at.round)
    for tray in held:
        urgent.setdefault(tray, UrgentBoard(session.id, *tray, f"{tray_name(*tray)} is held.", held=True))
    return (*tables.values(), *urgent.values())
