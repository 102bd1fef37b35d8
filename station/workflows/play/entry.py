"""Entering results from paper, correcting them, and fining pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

from station.bridge import Outcome, Pair, Played, Side, TravellerLine, parse_outcome
from station.errors import ConflictError, InputError
from station.limits import MAX_BOX_BOARDS
from station.registry.progress import seating_for
from station.store import session_facts as facts
from station.store.fact import Fact
from station.workflows.play.pairs import Roster, find_pair
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club, tidy
from station.workflows.state.secrecy import director_has_yet_to_play
from station.workflows.state.session import Session

_T = TypeVar("_T")
_CHANGED_MEANWHILE = "This line has been changed elsewhere since you opened it. Close it, and open it again."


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
    ns, ew = find_pair(session, section, typed.ns, Side.NS), find_pair(session, section, typed.ew, Side.EW)
    _check_place(session, section, typed.board, ns, ew)
    outcome = parse_outcome(typed.result, session.markings_of(typed.board).vulnerability)
    return TravellerLine(typed.board, ns, ew, outcome, section)


def _check_place(session: Session, section: str, board: int, ns: Pair, ew: Pair) -> None:
    known = board in session.board_numbers or board in session.boards
    if not known and (section in session.movements or not 1 <= board <= MAX_BOX_BOARDS):
        raise InputError(f"There is no board {board} in this session.")
    if ns == ew:
        raise InputError(f"{session.kind.noun.capitalize()} {ns.label} cannot play against itself.")


def sat_as_planned(session: Session, line: TravellerLine) -> bool:
    """Whether the movement, if there is one, has these pairs play this board this way round."""
    movement = session.movements.get(line.section)
    seating = seating_for(movement, line) if movement else None
    return movement is None or (seating is not None and seating.ns == line.ns)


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


def written(session: Session, line: TravellerLine) -> Iterator[Fact]:
    """Yield the facts that add or change one line, with any pair that is new."""
    roster = Roster(session)
    yield from line_facts(session, roster, line)
    yield from roster.facts()


def refuse_a_second_line(session: Session, line: TravellerLine) -> None:
    """Raise `ConflictError` if these pairs have another line on the board."""
    other = session.line_between(line.board, line.ns, line.ew)
    if other and other.id != line.id:
        message = (
            f"Board {line.board} already has a line for {session.kind.noun}s {line.ns.label} and "
            f"{line.ew.label}. Correct that one on the board's traveller."
        )
        if session.kind.has_teams and not line.id and line.ns.side is Side.NS:
            pairs = f"{line.ns.number}ew and {line.ew.number}ns"
            message += f" If this is their other table, which sat the wrong way, type {pairs}."
        raise ConflictError(message)


@session_action
def enter_line(club: Club, session: Session, typed: Typed) -> Iterator[Fact]:
    """Enter what was played, whether or not the movement meant it to be."""
    line = read_typed(session, typed)
    refuse_a_second_line(session, line)
    yield from written(session, replace(line, id=session.next_line_id))


@dataclass(frozen=True)
class Correction:
    """What is typed over a line. A part that is None, or an empty result, stays as it is."""

    board: int | None = None
    ns: str | None = None
    ew: str | None = None
    result: str = ""


@session_action
def correct_line(
    club: Club,
    session: Session,
    line_id: int,
    typed: Correction,
    group: int | None = None,
    *,
    switched: bool = False,
    seen: int | None = None,
) -> Iterator[Fact]:
    """Change a line's board, pairs, result or scoring group. With `switched` the pairs also swap seats.

    `seen` is the newest fact that the director's page showed. Only what differs from the line as it stood
    then is changed, and that is refused if somebody else has since made it something else.

    A director who has yet to play the board is answered alike whether or not what they typed stood already.
    """
    now, names_a_secret = session.line(line_id), bool(typed.result.strip()) or group is not None
    then = session.before(seen + 1) if seen and seen < session.seq else session
    was = session.as_line(then.entered[line_id]) if line_id in then.entered else now

    def merged(old: _T, new: _T, current: _T) -> _T:
        if new != old and current not in (old, new):
            raise ConflictError(_CHANGED_MEANWHILE)
        return current if new == old else new

    def pair(text: str | None, side: Side) -> Pair:
        if text is None:
            return was.pair(side)
        found = find_pair(then, then.section(now.section), text, side)  # It may have been renumbered since.
        return session.roster[then.pair_ids[found]] if found in then.pair_ids else found

    ns, ew = pair(typed.ns, Side.NS), pair(typed.ew, Side.EW)
    ns, ew = merged((was.ns, was.ew), (ew, ns) if switched else (ns, ew), (now.ns, now.ew))
    board = merged(was.board, was.board if typed.board is None else typed.board, now.board)
    _check_place(session, now.section, board, ns, ew)
    outcome = now.outcome if board == now.board else rescored(session, now.outcome, board)
    if typed.result.strip():
        new = parse_outcome(typed.result, session.markings_of(board).vulnerability)
        if not any(same_result(now.outcome, other) for other in (was.outcome, new)):
            raise ConflictError(_CHANGED_MEANWHILE)
        outcome = _with_lead_of(now.outcome, new)
    group = merged(was.group, was.group if group is None else group, now.group)
    if not 0 <= group <= 99:
        raise InputError("A scoring group is a number from 0 to 99.")
    if board != now.board and group == now.group:
        group = 0  # A scoring group belongs to its board.
    line = replace(now, board=board, ns=ns, ew=ew, outcome=outcome, group=group)
    refuse_a_second_line(session, line)
    made = list(written(session, line))
    if not made and names_a_secret and director_has_yet_to_play(session, now.board):
        made = [facts.LineAmended(line=line_id)]
    yield from made


def last_change(session: Session, board: int) -> int:
    """Return a value for `seen` that stays the same while only other boards' results are entered."""
    return max(
        record.seq
        for record in session.records
        if not (isinstance(record.fact, facts.LineEntered) and record.fact.board != board)
    )


def _with_lead_of(old: Outcome, new: Outcome) -> Outcome:
    """Keep the old lead if none is typed. A director who mends the tricks is not shown that card."""
    if isinstance(new, Played) and isinstance(old, Played) and new.contract and not new.lead:
        return replace(new, lead=old.lead)
    return new


def rescored(session: Session, outcome: Outcome, board: int) -> Outcome:
    """Score the same contract and tricks at this board's vulnerability."""
    if not isinstance(outcome, Played):
        return outcome
    ns_score = outcome.expected_ns_score(session.markings_of(board).vulnerability)
    return outcome if ns_score is None else replace(outcome, ns_score=ns_score)


@session_action
def swap_pairs(club: Club, session: Session, line_id: int) -> Iterator[Fact]:
    """Record that the pairs sat the other way round. The cards did not move, so the board is not fouled."""
    line = session.line(line_id)
    yield from written(session, replace(line, ns=line.ew, ew=line.ns))


@session_action
def cancel_line(club: Club, session: Session, line_id: int, *, seen: int | None = None) -> Iterator[Fact]:
    """Remove a line, unless it has been changed since the fact `seen`."""
    session.line(line_id)
    if seen and session.before(seen + 1).entered.get(line_id) != session.entered[line_id]:
        raise ConflictError(_CHANGED_MEANWHILE)
    yield facts.LineCancelled(line=line_id)


@session_action
def fine(club: Club, session: Session, pair_id: int, amount: Fraction, reason: str) -> Iterator[Fact]:
    """Deduct a percentage of a top at matchpoints, and otherwise IMPs."""
    session.pair(pair_id)
    if not 0 < amount <= 1000:
        raise InputError("A fine is more than 0 and at most 1000.")
    yield facts.Fined(pair=pair_id, amount=amount, reason=tidy(reason, "The reason for the fine"))


def dispute_facts(
    session: Session, line: TravellerLine, outcome: Outcome, *, switched: bool
) -> Iterator[Fact]:
    """Put a file's version of a line before the director, unless it stands or is waiting already."""
    ns = session.pair_ids[line.ew if switched else line.ns]
    ruled = max(
        (r.seq for r in session.standing(facts.FindingSettled) if line.board in r.fact.boards), default=0
    )
    disputes = [
        r.fact for r in session.standing(facts.LineDisputed) if r.fact.line == line.id and r.seq > ruled
    ]
    known = [(line.outcome, session.pair_ids[line.ns]), *((fact.outcome, fact.ns) for fact in disputes)]
    if not any(same_result(outcome, other) and ns == sat_ns for other, sat_ns in known):
        yield facts.LineDisputed(line=line.id, outcome=outcome, ns=ns)


def same_result(one: Outcome, other: Outcome) -> bool:
    """Whether two outcomes are the same, leads apart."""
    if isinstance(one, Played) and isinstance(other, Played):
        return replace(one, lead=None) == replace(other, lead=None)
    return one == other
