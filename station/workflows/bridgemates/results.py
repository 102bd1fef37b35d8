"""What a Bridgemate's results and erasures do to the session, and which results it ought to hold.

A table may replace or erase its own result during play. A line that says anything else, because it was typed,
corrected or ruled on, stands: another version of it goes before the director, as one from a phone does.
"""

from collections.abc import Iterator
from dataclasses import replace

from station.bridge import Adjusted, NotPlayed, TravellerLine
from station.errors import ConflictError, InputError
from station.store.bridgemate_facts import KeyedAt, KeyedResult, ResultKeyed
from station.store.fact import Fact
from station.store.journal import Write
from station.store.session_facts import LineCancelled
from station.workflows.bridgemates.mirror import Mirror, Word
from station.workflows.bridgemates.notation import keyed_as, outcome_of, shows_the_seats
from station.workflows.bridgemates.rounds import boards_of
from station.workflows.play.entry import written
from station.workflows.play.table_entry import agrees, is_too_late, kept_for_director
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.session import Session


@session_action
def take_result(
    club: Club, session: Session, mirror: Mirror, word: Word, batch: int
) -> Iterator[Fact | Write]:
    """Store one item of the queue, whatever it says, with its effect."""
    (at, result), made, problem = word, [], ""
    try:
        if mirror.is_news(at, result):
            made = list(_entry(session, mirror, at, result) if result else _erasure(session, mirror, at))
    except (InputError, ConflictError) as error:
        problem = str(error)
    yield from made
    yield mirror.stream, ResultKeyed(at=at, result=result, batch=batch, problem=problem)


def _entry(session: Session, mirror: Mirror, at: KeyedAt, result: KeyedResult) -> Iterator[Fact]:
    line = _as_line(session, mirror, at, result)
    standing = session.line_between(at.board, line.ns, line.ew)
    if standing is None and not is_too_late(session, at.section, at.round):
        yield from written(session, replace(line, id=session.next_line_id))
    elif standing and _may_change(session, mirror, at, standing):
        yield from written(session, replace(standing, ns=line.ns, ew=line.ew, outcome=line.outcome))
    elif not (standing and agrees(line, standing)):
        yield kept_for_director(session, line)


def _erasure(session: Session, mirror: Mirror, at: KeyedAt) -> Iterator[Fact]:
    held = mirror.held[at]
    if held is None or not _who_played(mirror, at, held):
        return
    line = _as_line(session, mirror, at, held._replace(level=0))
    standing = session.line_between(at.board, line.ns, line.ew)
    if standing and mirror.is_being_deleted(at):  # The erasure may be Control Software's doing.
        raise ConflictError("it was erased just as the movement changed, and stands here until you remove it")
    if standing and not _may_change(session, mirror, at, standing):
        why = "it is not the table's own" if session.in_play else "play had ended"
        raise ConflictError(f"it was erased at the table, and stands here since {why}")
    if standing:
        yield LineCancelled(line=standing.id)


def _may_change(session: Session, mirror: Mirror, at: KeyedAt, standing: TravellerLine) -> bool:
    own = _as_line(session, mirror, at, mirror.keyed[at]) if at in mirror.keyed else None
    told = own and (own.ns, own.ew, own.outcome)
    return session.in_play and told == (standing.ns, standing.ew, standing.outcome)


def _who_played(mirror: Mirror, at: KeyedAt, keyed: KeyedResult) -> tuple[int, int, int] | None:
    """Return the ids of the pairs that were shown under these numbers, and their copy of the boards."""
    for row in mirror.rounds_at(at.section, at.table, at.round):
        if 0 < row.first_board <= at.board <= row.last_board:
            if (keyed.ns, keyed.ew) == (row.ns, row.ew):
                return row.ns_id, row.ew_id, row.copy
            if (keyed.ew, keyed.ns) == (row.ns, row.ew):
                return row.ew_id, row.ns_id, row.copy
    return None


def _as_line(session: Session, mirror: Mirror, at: KeyedAt, keyed: KeyedResult) -> TravellerLine:
    if not (shown := _who_played(mirror, at, keyed)):
        who = f"{session.kind.noun}s {keyed.ns} and {keyed.ew}"
        raise InputError(f"it sent a result for {who}, who were not to play it there")
    outcome = outcome_of(keyed, session.markings_of(at.board).vulnerability)
    ns, ew = map(session.pair, shown[1::-1] if keyed.switched else shown[:2])
    standing = session.line_between(at.board, ns, ew)
    if standing and not shows_the_seats(keyed) and not isinstance(outcome, Adjusted):
        ns, ew = standing.ns, standing.ew
    return TravellerLine(at.board, ns, ew, outcome, session.section(at.section), at.table, at.round, shown[2])


def wanted_results(session: Session, mirror: Mirror) -> Iterator[Word]:
    """Yield what each board of the movements that have arrived ought to hold.

    So that no table is kept waiting, a board that a pair has met already is "not played". So is a line that a
    Bridgemate cannot hold, such as a weighted score, unless the table has a result of its own for it.
    """
    for letters, sent in mirror.movements.items():
        movement = session.movements.get(session.section(letters))
        if movement is None or mirror.on_its_way(letters):
            continue
        met_again = {
            (at.table, at.round, n) for (at, _), boards in movement.met_again.items() for n in boards
        }
        for at, row in boards_of(sent):
            ns, ew = session.pair(row.ns_id), session.pair(row.ew_id)
            not_played = keyed_as(NotPlayed(), row.ns, row.ew)
            if line := session.line_between(at.board, ns, ew):
                own = mirror.keyed[at]._replace(ns=row.ns, ew=row.ew) if at in mirror.keyed else not_played
                yield at, keyed_as(line.outcome, row.ns, row.ew, switched=line.ns != ns) or own
            else:
                yield at, not_played if at[1:] in met_again else None
