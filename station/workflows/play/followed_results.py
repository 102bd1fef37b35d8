"""Merging a results file that nobody has looked at, because the station reads it by itself."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from string import ascii_uppercase

from station.bridge import Pair
from station.errors import ConflictError, InputError
from station.scoring.display import counted
from station.store import session_facts as facts
from station.store.fact import Fact
from station.workflows.play.imports import ResultsFile, merged_facts
from station.workflows.state.actions import session_action
from station.workflows.state.club import Club
from station.workflows.state.session import Session

# A table erases one result at a time. More means a file cut short, or another night's under the same name.
_CANCELLED_UNASKED = 2
_CHANGED_UNASKED = 10


@dataclass(frozen=True)
class Upheaval:
    """How many of the session's lines a reading would cancel, and how many it would change."""

    cancelled: int
    changed: int

    def __str__(self) -> str:
        parts = [(self.cancelled, "cancel"), (self.changed, "change")]
        return " and ".join(f"{verb} {counted(count, 'result')}" for count, verb in parts if count)


class UpheavalError(ConflictError):
    """A reading would cancel or change many lines, so the director must decide."""

    def __init__(self, name: str, upheaval: Upheaval) -> None:
        super().__init__(f"{name} would now {upheaval}. It may be cut short, or be another session's file.")
        self.upheaval = upheaval


@session_action
def merge_followed(
    club: Club, session: Session, file: ResultsFile, seen: Upheaval | None = None, *, keep_ours: bool = False
) -> Iterator[Fact]:
    """Merge a file. Raises `UpheavalError` if that disturbs more lines than usual, or than have been `seen`.

    With `keep_ours` the session's lines stay as they are, and the same rows are not asked about again.
    """
    made = list(merged_facts(session, file))
    cancelled = sum(isinstance(fact, facts.LineCancelled) for fact in made)
    changed = sum(isinstance(fact, facts.LineAmended) for fact in made)
    allowed = seen or Upheaval(_CANCELLED_UNASKED, _CHANGED_UNASKED)
    if cancelled > allowed.cancelled or changed > allowed.changed:
        raise UpheavalError(file.name, Upheaval(cancelled, changed))
    disturbing = (facts.LineCancelled, facts.LineAmended)
    yield from (fact for fact in made if not (keep_ours and isinstance(fact, disturbing)))


def as_section(file: ResultsFile, letter: str) -> ResultsFile:
    """Return a file of one section with that section under another letter. Raises `InputError`."""
    if not (len(letter) == 1 and letter in ascii_uppercase):
        raise InputError("A section is one letter, from A to Z.")
    if len(file.sections) > 1:
        raise InputError(f"{file.name} has several sections of its own. Leave the section empty.")

    def moved(pair: Pair) -> Pair:
        return replace(pair, section=letter)

    results = replace(
        file.results,
        lines=tuple(
            replace(line, ns=moved(line.ns), ew=moved(line.ew), section=letter) for line in file.results.lines
        ),
        players={moved(pair): players for pair, players in file.results.players.items()},
    )
    movement = next(iter(file.movements.values()), None)
    movements = {letter: movement.in_section(letter)} if movement else {}
    return replace(file, results=results, movements=movements, keeps_its_letter=True)
