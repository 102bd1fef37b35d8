"""Who did what to a session, what it changed, and undoing it."""

import datetime
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from station.errors import ConflictError, NotFoundError
from station.movement import name_boards
from station.scoring import PlaceChange, place_changes
from station.store import session_facts as facts
from station.store.fact import Fact, NeedsReason, Undoing
from station.store.journal import Record
from station.workflows.play.room_changes import undoing_facts
from station.workflows.review.history_steps import Step, Teller
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight, as_compared
from station.workflows.state.session import Session


@dataclass(frozen=True)
class Change:
    """One action."""

    action: int
    at: datetime.datetime
    who: str
    reason: str
    steps: tuple[Step, ...]
    undone: bool
    undoable: bool
    routine: bool
    """It is an ordinary entry or scan during play, and not a correction, an award or a decision."""
    after_play: bool
    """It could change the ranking, and was made after play had ended."""

    def steps_about(self, board: int) -> list[Step]:
        return [step for step in self.steps if board in step.boards]


def history(session: Session) -> list[Change]:
    """List the actions that a director would care about, the newest first."""
    teller, changes, in_play, overtaken = Teller(session), [], True, _overtaken(session)
    for action, group in groupby(session.records, key=lambda record: record.action):
        records = list(group)
        steps = tuple(step for record in records if (step := teller.tell(record)))
        made = [record.fact for record in records]
        in_play = next(
            (f.phase is facts.Phase.IN_PLAY for f in made if isinstance(f, facts.PhaseSet)), in_play
        )
        if steps:
            first, undone = records[0], action in session.undone
            routine = all(fact.is_routine() for fact in made) and not first.reason
            scoring = any(fact.needs_reason is not NeedsReason.NEVER for fact in made)
            after_play = not in_play and not routine and scoring
            undoable = not undone and action not in overtaken and _can_be_undone(made)
            changes.append(
                Change(
                    action, first.at, first.who, first.reason, steps, undone, undoable, routine, after_play
                )
            )
    return changes[::-1]


def visible_history(sight: Sight) -> list[Change]:
    """Return the history for a page, saying of the director's unplayed boards only that they changed."""
    veiled = {board for board in sight.unplayed() if not sight.remarks(board)}
    return [_veiled(change, veiled) for change in history(sight.session)]


def _veiled(change: Change, veiled: set[int]) -> Change:
    secret = [step for step in change.steps if step.remark and veiled.intersection(step.boards)]
    if not secret:
        return change
    boards = tuple(sorted({board for step in secret for board in step.boards}))
    text = f"{name_boards(boards).capitalize()}: a change that is hidden until the director has played"
    # What follows in the same action, such as a corrected hand record, is that change's effect.
    first = change.steps.index(secret[0])
    others = (step for step in change.steps[first:] if step.boards and veiled.isdisjoint(step.boards))
    steps = (*change.steps[:first], Step(text, other_boards=boards), *others)
    return replace(change, steps=steps, reason="")


def effect_of(session: Session, action: int) -> tuple[PlaceChange, ...]:
    """Return the places that an action changed when it was made."""
    seqs = [record.seq for record in _records_of(session, action)]
    if seqs[0] == session.records[0].seq:
        return ()
    before, after = session.before(seqs[0]), session.before(seqs[-1] + 1)
    if session.in_play:
        before, after = as_compared(before), as_compared(after)
    return place_changes(before.scores, after.scores)


@session_action
def undo(club: Club, session: Session, action: int) -> Iterator[Fact]:
    """Take back an entry, a correction, a fine, a ruling or a change of seating. Later actions stand."""
    records = _records_of(session, action)
    if not _can_be_undone([record.fact for record in records]):
        raise ConflictError("That cannot be undone. To put it right, change it again under Set-up.")
    if action in session.undone:
        return
    if later := _overtaken(session).get(action):
        raise ConflictError(
            f"A later change, made at {later.at:%H:%M}, has replaced this one. Undo that first."
        )
    undone = facts.Undone(action=action)
    if doubled := _entered_twice(session.supposing([undone])) - _entered_twice(session):
        raise ConflictError(
            f"Those two pairs now have another line on board {min(doubled)[0]}. Remove that first."
        )
    yield undone
    yield from undoing_facts(session, records)


def _overtaken(session: Session) -> dict[int, Record[Fact]]:
    """Map each action that a later one has overwritten, in whole or part, to that later fact."""
    overtaken: dict[int, Record[Fact]] = {}
    last_word: dict[Hashable, Record[Fact]] = {}
    for record in reversed(session.records):
        for subject in () if record.action in session.undone else record.fact.settles():
            if (later := last_word.setdefault(subject, record)).action != record.action:
                overtaken[record.action] = later
    return overtaken


def _entered_twice(session: Session) -> set[tuple[int, str]]:
    """Return each board on which two pairs have more than one line, with one of the pairs."""
    met = Counter((line.board, frozenset((line.ns, line.ew))) for line in session.lines.values())
    return {(board, min(pair.label for pair in pairs)) for (board, pairs), lines in met.items() if lines > 1}


def _records_of(session: Session, action: int) -> list[Record[Fact]]:
    records = [record for record in session.records if record.action == action]
    if not records:
        raise NotFoundError(f"{session.title} has no change {action}.")
    return records


def _can_be_undone(made: list[Fact]) -> bool:
    said = {fact.undoing for fact in made}
    return Undoing.ALLOWS in said and Undoing.FORBIDS not in said
