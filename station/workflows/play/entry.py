"""Entering results, from paper or from a table, and correcting them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from station.bridge import Outcome, PassedOut, Played, Side, TravellerLine, parse_outcome
from station.errors import ConflictError, InputError, NotFoundError
from station.limits import MAX_BOX_BOARDS
from station.store import session_facts as facts
from station.store.fact import Fact
from station.store.session_facts import Phase
from station.workflows.play.pairs import Roster, find_pair
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club, tidy
from station.workflows.state.session import Session

_MOST_DISPUTES = 5
"""Of one line. More would tell the director nothing, and would let a table's link fill the disk."""


@dataclass(frozen=True)
class Typed:
    """A traveller line as somebody types it."""

    board: int
    ns: str
    ew: str
    result: str
    section: str = ""


def read_typed(session: Session, typed: Typed) -> TravellerLine:
    """Make sense of a typed line without entering it. Raises `InputError`."""
    section = session.section(typed.section)
    if section not in session.sections:
        raise InputError(f"There is no section {typed.section[:20]!r}.")
    known = typed.board in session.board_numbers or typed.board in session.boards
    if not known and (section in session.movements or not 1 <= typed.board <= MAX_BOX_BOARDS):
        raise InputError(f"There is no board {typed.board} in this session.")
    ns, ew = find_pair(session, section, typed.ns, Side.NS), find_pair(session, section, typed.ew, Side.EW)
    if ns == ew:
        raise InputError(f"Pair {ns.label} cannot play against itself.")
    outcome = parse_outcome(typed.result, session.markings_of(typed.board).vulnerability)
    return TravellerLine(typed.board, ns, ew, outcome, section)


def line_facts(session: Session, roster: Roster, line: TravellerLine) -> Iterator[Fact]:
    """Add a line under its id or, if the session has that id, record how it differs."""
    ns, ew = roster.id_of(line.ns), roster.id_of(line.ew)
    fields = {"board": line.board, "outcome": line.outcome, "table": line.table, "round": line.round}
    fields |= {"ns": ns, "ew": ew, "copy_number": line.copy, "group": line.group}
    old = session.lines.get(line.id)
    if old is None:
        yield facts.LineEntered.model_validate({"line": line.id, "section": line.section, **fields})
        return
    before = {"board": old.board, "outcome": old.outcome, "table": old.table, "round": old.round}
    before |= {"ns": roster.id_of(old.ns), "ew": roster.id_of(old.ew)}
    before |= {"copy_number": old.copy, "group": old.group}
    if changes := {name: value for name, value in fields.items() if value not in (before[name], None)}:
        yield facts.LineAmended.model_validate({"line": line.id, **changes})


def _written(session: Session, line: TravellerLine) -> Iterator[Fact]:
    roster = Roster(session)
    yield from line_facts(session, roster, line)
    yield from roster.facts()


def refuse_a_second_line(session: Session, line: TravellerLine) -> None:
    """Raise `ConflictError` if these pairs have another line on the board."""
    other = session.line_between(line.board, line.ns, line.ew)
    if other and other.id != line.id:
        raise ConflictError(
            f"Board {line.board} already has a line for pairs {line.ns.label} and {line.ew.label}. "
            "Correct that one on the board's traveller."
        )


@session_action
def enter_line(club: Club, session: Session, typed: Typed) -> Iterator[Fact]:
    """Enter what was played, whether or not the movement meant it to be."""
    line = read_typed(session, typed)
    refuse_a_second_line(session, line)
    yield from _written(session, replace(line, id=session.next_line_id))


@session_action
def correct_line(
    club: Club, session: Session, line_id: int, typed: Typed, group: int | None = None
) -> Iterator[Fact]:
    """Change a line's board, pairs, result or scoring group. An empty result keeps the one that it has."""
    old = session.line(line_id)
    new = read_typed(session, replace(typed, section=old.section, result=typed.result.strip() or "np"))
    outcome = _keeping_the_lead(new.outcome, old.outcome) if typed.result.strip() else old.outcome
    if new.board != old.board:
        outcome = rescored(session, outcome, new.board)
        group = 0 if group in (None, old.group) else group  # A scoring group belongs to its board.
    if group is not None and not 0 <= group <= 99:
        raise InputError("A scoring group is a number from 0 to 99.")
    line = replace(old, board=new.board, ns=new.ns, ew=new.ew, outcome=outcome)
    refuse_a_second_line(session, line)
    yield from _written(session, line if group is None else replace(line, group=group))


def _keeping_the_lead(new: Outcome, old: Outcome) -> Outcome:
    """The lead is a card, and so is not put before a director who is only mending the tricks."""
    if isinstance(new, Played) and isinstance(old, Played) and new.contract and not new.lead:
        return replace(new, lead=old.lead)
    return new


def rescored(session: Session, outcome: Outcome, board: int) -> Outcome:
    """The same contract and tricks, scored at this board's vulnerability."""
    if not isinstance(outcome, Played):
        return outcome
    ns_score = outcome.expected_ns_score(session.markings_of(board).vulnerability)
    return outcome if ns_score is None else replace(outcome, ns_score=ns_score)


@session_action
def swap_pairs(club: Club, session: Session, line_id: int) -> Iterator[Fact]:
    """The pairs sat the other way round. The cards did not move, so the board is not fouled."""
    line = session.line(line_id)
    yield from _written(session, replace(line, ns=line.ew, ew=line.ns))


@session_action
def cancel_line(club: Club, session: Session, line_id: int) -> Iterator[Fact]:
    yield facts.LineCancelled(line=session.line(line_id).id)


@session_action
def fine(club: Club, session: Session, pair_id: int, amount: Fraction, reason: str) -> Iterator[Fact]:
    """Deduct a percentage of a top at matchpoints, and otherwise IMPs."""
    session.pair(pair_id)
    if not 0 < amount <= 1000:
        raise InputError("A fine is more than 0 and at most 1000.")
    yield facts.Fined(pair=pair_id, amount=amount, reason=tidy(reason, "The reason for the fine"))


@dataclass(frozen=True)
class TableResult:
    """A result that East has confirmed at the table."""

    section: str
    table: int
    round: int
    board: int
    result: str
    switched: bool = False
    """The pairs sat the other way from the movement."""


@session_action
def enter_at_table(club: Club, session: Session, sent: TableResult) -> Iterator[Fact]:
    """Enter a table's own result. A table never overwrites: a second, different one goes to the director.

    The caller must answer alike in every case, or a table could learn a result by guessing at it.
    """
    if session.phase is Phase.FINAL:
        raise ConflictError("The result is final. Please see the director.")
    section = session.section(sent.section)
    movement = session.movements.get(section)
    seating = movement.seating(sent.round, sent.table) if movement else None
    if not (seating and seating.ns and seating.ew and sent.board in seating.boards):
        raise NotFoundError(
            f"Table {sent.table} does not play board {sent.board} in round {sent.round}. Call the director."
        )
    outcome = parse_outcome(sent.result, session.markings_of(sent.board).vulnerability)
    if not isinstance(outcome, Played | PassedOut):
        raise InputError("Only the director can give an award or cancel a board.")
    ns, ew = (seating.ew, seating.ns) if sent.switched else (seating.ns, seating.ew)
    if entered := session.line_between(sent.board, ns, ew):
        yield from dispute_facts(session, entered, outcome, switched=entered.ns != ns)
        return
    line = TravellerLine(sent.board, ns, ew, outcome, section, sent.table, sent.round, seating.copy)
    yield from _written(session, replace(line, id=session.next_line_id))


def dispute_facts(
    session: Session, line: TravellerLine, outcome: Outcome, *, switched: bool
) -> Iterator[Fact]:
    """Put a second version of a line before the director, unless it says nothing new."""
    ns = session.pair_ids[line.ew if switched else line.ns]
    known = [(fact.outcome, fact.ns) for fact in session.every(facts.LineDisputed) if fact.line == line.id]
    known.append((line.outcome, session.pair_ids[line.ns]))
    is_new = not any(same_result(outcome, other) and ns == sat_ns for other, sat_ns in known)
    if is_new and len(known) <= _MOST_DISPUTES:
        yield facts.LineDisputed(line=line.id, outcome=outcome, ns=ns)


def same_result(one: Outcome, other: Outcome) -> bool:
    """Two accounts of the lead are no disagreement about the result."""
    if isinstance(one, Played) and isinstance(other, Played):
        return replace(one, lead=None) == replace(other, lead=None)
    return one == other
