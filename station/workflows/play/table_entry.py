"""What a table's phone sends: results, and which way round its pairs sat.

Nothing that a table can have been shown is refused or dropped. A board's first result becomes a line. Any
other is kept as it came, and `review.table_results` puts it before the director. So is one that comes once
the result is final, or for a round that has been dropped.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from station.bridge import Outcome, Pair, PassedOut, Played, TravellerLine, parse_outcome
from station.errors import ConflictError, InputError, NotFoundError
from station.movement import Seating
from station.store import session_facts as facts
from station.store.fact import Fact
from station.store.session_facts import Phase
from station.store.table_facts import ResultSent, SeatsReported
from station.workflows.play.entry import same_result, written
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.session import Session

MOST_VERSIONS = 20
"""Of one board's result, or one round's seats, at one table. A table's link must not fill the disk."""

PairIds = tuple[int, int]
"""The internal ids of the pairs that a phone showed, North-South first."""


@dataclass(frozen=True)
class TableResult:
    """A result that East has confirmed at the table."""

    section: str
    table: int
    round: int
    board: int
    result: str
    switched: bool = False
    """Also report that the pairs sat the other way from the movement."""
    pairs: PairIds | None = None
    """None for those that the movement has there now."""


@session_action
def enter_at_table(club: Club, session: Session, sent: TableResult) -> Iterator[Fact]:
    """Store a table's result, for the pairs that its phone showed. It never overwrites a line.

    The caller must answer alike whether or not it agrees with one, or a table could guess at a result.
    """
    section = session.section(sent.section)
    seating = _seating(session, section, sent.round, sent.table, sent.pairs, sent.board)
    outcome = parse_outcome(sent.result, session.markings_of(sent.board).vulnerability)
    if not isinstance(outcome, Played | PassedOut):
        raise InputError("Only the director can give an award or cancel a board.")
    ns, ew = map(session.pair, sent.pairs) if sent.pairs else seating.pairs
    if sent.switched:
        reported = list(_seats_facts(session, seating, seating.pairs[::-1], but_for=sent.board))
        yield from reported
        session = session.supposing(reported)
    ns, ew = reported_seats(session, seating) or (ns, ew)
    line = TravellerLine(sent.board, ns, ew, outcome, section, sent.table, sent.round, seating.copy)
    if session.line_between(sent.board, ns, ew) or is_too_late(session, section, sent.round):
        yield kept_for_director(session, line)
    else:
        yield from written(session, replace(line, id=session.next_line_id))


def is_too_late(session: Session, section: str, round: int) -> bool:
    """Whether a table's result for this round has to wait for the director before it counts."""
    movement = session.movements.get(session.section(section))
    return session.phase is Phase.FINAL or movement is None or round > movement.drawn


@session_action
def report_seats(
    club: Club, session: Session, section: str, table: int, round: int, pairs: PairIds
) -> Iterator[Fact]:
    """Say which way round a table's pairs sat. It holds for the whole round, and for every phone."""
    seating = _seating(session, session.section(section), round, table, pairs)
    yield from _seats_facts(session, seating, tuple(map(session.pair, pairs)))


def reported_seats(session: Session, seating: Seating) -> tuple[Pair, Pair] | None:
    """Return North-South and East-West as the table last reported them, if it has."""
    reports = _reports(session, seating)
    return (session.roster[reports[-1].ns], session.roster[reports[-1].ew]) if reports else None


def _reports(session: Session, seating: Seating) -> list[SeatsReported]:
    return [
        fact
        for fact in session.every(SeatsReported)
        if (fact.round, fact.table) == (seating.round, seating.table)
        and {session.roster[fact.ns], session.roster[fact.ew]} == set(seating.pairs)
    ]


def _seats_facts(session: Session, at: Seating, pairs: tuple[Pair, ...], but_for: int = 0) -> Iterator[Fact]:
    """Yield a report, and turn round the lines that are in.

    Only the table's own, untouched lines of its latest round are turned. The director decides on the others.
    At teams, pairs that go back to their proper seats have really moved, so what they played stays as it is.
    """
    ns, ew = pairs
    if reported_seats(session, at) == pairs:
        return
    if len(_reports(session, at)) >= MOST_VERSIONS:
        raise ConflictError("The seats have been changed too often. Please call the director.")
    ids = {"ns": session.pair_ids[ns], "ew": session.pair_ids[ew]}
    yield SeatsReported(section=ns.section, table=at.table, round=at.round, **ids)
    for board in () if session.kind.has_teams and ns == at.ns else at.boards:
        line = session.line_between(board, ns, ew)
        if line and line.ns != ns and board != but_for:
            turned = replace(line, ns=ns, ew=ew, table=at.table, round=at.round)
            yield from (
                written(session, turned)
                if _may_turn(session, line, at)
                else [kept_for_director(session, turned)]
            )


def _may_turn(session: Session, line: TravellerLine, at: Seating) -> bool:
    own = {record.action for record in session.standing(SeatsReported)}
    corrected = any(
        r.fact.line == line.id and r.action not in own for r in session.standing(facts.LineAmended)
    )
    imported = any(row.line == line.id for row in session.every(facts.RowImported))
    moved_on = any(
        (other.section, other.table) == (line.section, at.table) and (other.round or 0) > at.round
        for other in session.lines.values()
    )
    from_the_table = session.entered[line.id].table == at.table and not imported
    return session.in_play and from_the_table and not corrected and not moved_on


def kept_for_director(session: Session, line: TravellerLine) -> ResultSent:
    place = (line.section, line.table, line.round, line.board)
    sent = [
        f
        for f in session.every(ResultSent)
        if (session.section(f.section), f.table, f.round, f.board) == place
    ]
    if len(sent) >= MOST_VERSIONS:
        raise ConflictError(f"Board {line.board} has been sent too often. Please call the director.")
    standing = session.line_between(line.board, line.ns, line.ew)
    return ResultSent(
        section=line.section,
        table=line.table or 0,
        round=line.round or 0,
        copy_number=line.copy,
        board=line.board,
        ns=session.pair_ids[line.ns],
        ew=session.pair_ids[line.ew],
        outcome=line.outcome,
        agreed=standing is not None and agrees(line, standing),
    )


def agrees(sent: TravellerLine, standing: TravellerLine) -> bool:
    """Whether a version says nothing new about a line. Leaving the lead out does not contradict it."""
    same = sent.ns == standing.ns and same_result(sent.outcome, standing.outcome)
    return same and _lead(sent.outcome) in (None, _lead(standing.outcome))


def _lead(outcome: Outcome) -> object:
    return outcome.lead if isinstance(outcome, Played) else None


def _seating(
    session: Session, section: str, round: int, table: int, pairs: PairIds | None, board: int | None = None
) -> Seating:
    """Find the seating that a phone showed: in the movement as it is, or else in any that there has been."""
    shown = pairs and {session.roster.get(pair_id) for pair_id in pairs}

    def seatings() -> Iterator[Seating | None]:
        if section in session.movements:
            yield session.movements[section].seating(round, table)
            yield from (plan.seating(round, table) for plan in reversed(session.every_plan(section)))

    for at in seatings():
        if at and at.is_played and board in (None, *at.boards) and shown in (None, set(at.pairs)):
            return at
    what = f"does not play board {board}" if board is not None and not pairs else "has no such play"
    raise NotFoundError(f"Table {table} {what} in round {round}. Call the director.")
