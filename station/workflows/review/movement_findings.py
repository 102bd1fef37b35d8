"""Findings from holding a session's results and trays against its movements."""

from collections.abc import Iterator

from station.bridge import TravellerLine
from station.movement import Movement, name_boards, name_pairs
from station.registry.progress import Progress, seating_for
from station.store import session_facts as facts
from station.verify import deprived, keys
from station.verify.findings import Finding, FindingKind
from station.verify.misplay import misplays, stray_tray
from station.workflows.state.session import Session

_WRONG_WAY = (FindingKind.WRONG_WAY, FindingKind.MISSED_ARROW_SWITCH)


def movement_findings(session: Session) -> Iterator[Finding]:
    for section, progress in session.progress.items():
        found = misplays(
            progress,
            earlier=_played_as_formerly(session, section),
            markings=session.markings_of,
            identity=session.pair_ids.get,
            in_matches=session.kind.has_matches,
        )
        # At teams the wrong way round is not harmless, and `verify.same_way` reports it.
        yield from (each for each in found if not (session.kind.has_teams and each.kind in _WRONG_WAY))
        if not any(finding.kind is FindingKind.MOVEMENT_CHANGED for finding in found):
            yield from _boards_met_again(progress, section)
    last_seen = {
        (session.section(f.section), f.board, f.copy_number): f for f in session.every(facts.TraySighted)
    }
    for (section, board, copy), seen in last_seen.items():
        if section in session.progress and session.in_play:
            stray = stray_tray(
                session.progress[section], board, table=seen.table, round=seen.round, copy=copy
            )
            yield from filter(None, [stray])


def _boards_met_again(progress: Progress, section: str) -> Iterator[Finding]:
    """Offer awards to those whose opponents have played the board before a change of movement."""
    movement = progress.movement
    boards = {board for again in movement.met_again.values() for board in again}
    lines = sorted(
        (line for line in progress.lines if line.board in boards), key=lambda line: line.round or 0
    )
    lost = [
        loss
        for loss in deprived.losses(movement, lines, boards)
        if loss.board not in movement.playable(loss.seating)
    ]
    if lost and (remedy := deprived.remedy(lines, lost, at_fault=())):
        affected, numbers = deprived.pairs_in(lost), tuple(sorted({loss.board for loss in lost}))
        yield Finding(
            key=keys.movement_changed(section),
            kind=FindingKind.MOVEMENT_CHANGED,
            section=section,
            message=f"Some pairs played {name_boards(numbers)} before the movement was changed, and cannot "
            f"play them again. That leaves {name_pairs(affected)} without opponents.",
            affected=affected,
            remedies=(remedy,),
        )


def _played_as_formerly(session: Session, section: str) -> set[int]:
    """Return the ids of lines that another seating of the night explains better than the present one.

    That is a former movement, or a round of the plan that a pair missed and has played late.
    """
    schedule = session.schedules[section]
    present = schedule.movement
    former = [*(each.movement for each in schedule.former), schedule.plan] if schedule.former else []

    def fit(movement: Movement, line: TravellerLine) -> int:
        seating = seating_for(movement, line)
        return 0 if seating is None else 1 + (seating.ns == line.ns)

    lines = session.progress[section].lines
    return {line.id for movement in former for line in lines if fit(movement, line) > fit(present, line)}
