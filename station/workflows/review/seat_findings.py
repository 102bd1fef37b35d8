"""Says which table can still save a match whose team-mates sit the same way."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from station.movement import Seating, name_boards
from station.movement.matches import team_number
from station.verify import keys
from station.verify.findings import Finding, FindingKind
from station.workflows.play.table_entry import reported_seats
from station.workflows.play.teams_seats import SeatClash, seat_clashes
from station.workflows.state.session import Session


def with_seats(session: Session, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Make the findings about seats urgent while a table can act, and add those that no line shows yet."""
    for finding in findings:
        is_open = finding.kind is FindingKind.SAME_WAY and finding.table and session.in_play
        yield from _with_next_table(session, finding) if is_open else [finding]
    for at, clash in seat_clashes(session).items():
        if clash.switched:
            yield _wrongly_seated(at, clash)


def _with_next_table(session: Session, finding: Finding) -> Iterator[Finding]:
    line = session.lines[finding.line_ids[0]]
    own = session.movements[line.section].meeting(line.board, line.ns, line.ew) if session.movements else None
    seatings = next((each.seatings for each in session.fixtures.segments if own in each.seatings), ())
    due = [at for at in seatings if at in session.progress[line.section].waiting]
    if finding.probability is not None or len(seatings) < 2:
        yield replace(finding, next_play=next(iter(due), None))
    elif other := next((at for at in due if at != own and at in seat_clashes(session)), None):
        advice = f"They play at table {other.table} in round {other.round}."
        if own and own in due and reported_seats(session, own) is None:
            rest = name_boards(session.progress[line.section].waiting[own])
            advice += f" See that table {own.table} sits as planned for {rest}."
        yield replace(finding, message=f"{finding.message} {advice}", next_play=other)


def _wrongly_seated(at: Seating, clash: SeatClash) -> Finding:
    hosts, visitors = map(team_number, at.pairs)
    return Finding(
        key=keys.same_way("seats", at.round, (hosts, visitors)),
        kind=FindingKind.SAME_WAY,
        boards=clash.boards,
        section=at.pairs[0].section,
        message=f"Round {at.round}, table {at.table}: team {visitors} are sitting North-South, as "
        f"their team-mates do at table {clash.other.table}. Have the pairs change seats before they play "
        f"{name_boards(clash.boards)}, and press “Put the pairs back as planned” on their phone.",
        round=at.round,
        table=at.table,
        next_play=at,
    )
