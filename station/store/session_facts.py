"""The facts of one session, in the stream ``evening/ID``.

Pairs are named by an internal id, so that renumbering them when the movement changes loses no result.
A section of "" is section A.
"""

import datetime
from collections.abc import Hashable, Iterable
from enum import StrEnum
from typing import Any

from station.bridge import Adjusted, Deal
from station.store.fact import Fact, NeedsReason, Outdates, Undoing
from station.store.values import (
    StoredBoard,
    StoredFraction,
    StoredMarkings,
    StoredMovement,
    StoredOutcome,
    StoredPair,
    StoredPlayer,
    StoredScan,
)


def session_stream(session: int) -> str:
    return f"evening/{session}"


class Phase(StrEnum):
    IN_PLAY = "in play"
    PROVISIONAL = "provisional"
    FINAL = "final"


class Described(Fact):
    """A session's first fact, repeated if it is renamed."""

    kind = "evening.described"
    undoing = Undoing.FORBIDS
    outdates = Outdates.RESULTS

    title: str
    date: datetime.date
    club: str = ""
    club_number: str = ""
    discarded: bool = False
    """It was started or imported by mistake. It is listed nowhere, and counts as never played."""


class PhaseSet(Fact):
    kind = "evening.phase"
    phase: Phase


class OptionsSet(Fact):
    kind = "evening.options"
    needs_reason = NeedsReason.ONCE_FINAL
    outdates = Outdates.RESULTS

    options: dict[str, Any]
    """Every scoring option, so that a later change of defaults leaves this session alone."""


class MovementChosen(Fact):
    """A section's movement from its first round: the first choice, or a file's."""

    kind = "evening.movement"
    needs_reason = NeedsReason.ONCE_FINAL
    undoing = Undoing.FORBIDS
    outdates = Outdates.RESULTS

    section: str
    movement: StoredMovement

    def settles(self) -> Iterable[Hashable]:
        return [("movement", self.section or "A")]


class MovementChanged(Fact):
    """A section follows another movement from some round on. The earlier rounds stay as they were."""

    kind = "evening.movement_changed"
    needs_reason = NeedsReason.ONCE_FINAL
    undoing = Undoing.ALLOWS
    outdates = Outdates.RESULTS

    section: str
    from_round: int
    """One more than the movement has, if rounds were only dropped."""
    movement: StoredMovement
    """Whole, from round 1, and numbered as in the `PairsNumbered` that comes next."""

    def settles(self) -> Iterable[Hashable]:
        return [("movement", self.section or "A")]


class PairLeft(Fact):
    kind = "evening.departure"
    needs_reason = NeedsReason.ONCE_FINAL
    undoing = Undoing.ALLOWS
    outdates = Outdates.RESULTS

    pair: int
    after_round: int
    """0 if they never came."""

    def settles(self) -> Iterable[Hashable]:
        return [("presence", self.pair)]


class PairArrived(Fact):
    """A pair came late, or came back. The `MovementChanged` of the same action gives it its seats."""

    kind = "evening.arrival"
    pair: int
    from_round: int

    def settles(self) -> Iterable[Hashable]:
        return [("presence", self.pair)]


class PairsKeptStill(Fact):
    """The pairs of a section that cannot move, which a change of movement must allow for."""

    kind = "evening.stationary"
    section: str
    pairs: tuple[int, ...]


class PairsNumbered(Fact):
    kind = "evening.pairs"
    routine = True

    pairs: dict[int, StoredPair]


class PairNamed(Fact):
    kind = "evening.names"
    outdates = Outdates.RESULTS

    pair: int
    players: tuple[StoredPlayer, ...]
    members: tuple[int | None, ...] = ()
    """Each player's member id, or None for a guest. Empty if the names were not looked up, as in a file."""


class DirectorSeated(Fact):
    kind = "evening.director"
    pair: int | None


class BoxChosen(Fact):
    kind = "evening.box"
    undoing = Undoing.FORBIDS

    section: str
    copy_number: int
    box: int | None
    predealt: bool
    """False if its boards are shuffled and dealt at the tables."""


class BoardsPinned(Fact):
    """The session's own hand records, which redealing a tray does not change."""

    kind = "evening.boards"
    undoing = Undoing.ALLOWS
    outdates = Outdates.RESULTS

    boards: tuple[StoredBoard, ...] = ()
    withdrawn: tuple[int, ...] = ()

    def mentions(self) -> Iterable[Deal]:
        return (board.deal for board in self.boards)

    def settles(self) -> Iterable[Hashable]:
        return [("deal", number) for number in (*(board.number for board in self.boards), *self.withdrawn)]


class EarlierDealsNoted(Fact):
    """The deals that the trays held when last played, for noticing a board that was not redealt."""

    kind = "evening.earlier_deals"
    boards: tuple[StoredBoard, ...]


class BoardMarked(Fact):
    kind = "evening.markings"
    undoing = Undoing.ALLOWS
    outdates = Outdates.RESULTS

    board: int
    markings: StoredMarkings

    def settles(self) -> Iterable[Hashable]:
        return [("markings", self.board)]


class BoardInspected(Fact):
    kind = "evening.inspection"
    routine = True

    board: int
    section: str
    copy_number: int
    scan: StoredScan
    after_round: int
    """The last round in which the tray had been played, or 0."""


class TraySighted(Fact):
    """A tray was seen at a table."""

    kind = "evening.sighting"
    routine = True

    board: int
    section: str
    copy_number: int
    round: int
    table: int


class LineEntered(Fact):
    kind = "line.entered"
    needs_reason = NeedsReason.ONCE_FINAL
    undoing = Undoing.ALLOWS
    outdates = Outdates.RESULTS

    line: int
    board: int
    ns: int
    ew: int
    outcome: StoredOutcome
    section: str = ""
    table: int | None = None
    round: int | None = None
    copy_number: int = 1
    group: int = 0

    def is_routine(self) -> bool:
        return not isinstance(self.outcome, Adjusted)

    def amended(self, amendment: "LineAmended") -> "LineEntered":
        return self.model_copy(update={name: value for name, value in amendment if value is not None})


# Fields that make sense only together are one part: a score is worked out for its board's vulnerability.
_PART_OF_LINE = {"board": "result", "outcome": "result", "ns": "pairs", "ew": "pairs", "group": "group"}


class LineAmended(Fact):
    """A correction to a line. It holds only what changed, so that undoing it leaves others standing."""

    kind = "line.amended"
    needs_reason = NeedsReason.AFTER_PLAY
    undoing = Undoing.ALLOWS
    outdates = Outdates.RESULTS

    line: int
    board: int | None = None
    ns: int | None = None
    ew: int | None = None
    outcome: StoredOutcome | None = None
    table: int | None = None
    round: int | None = None
    copy_number: int | None = None
    group: int | None = None

    def settles(self) -> Iterable[Hashable]:
        return {(_PART_OF_LINE[name], self.line) for name in _PART_OF_LINE if getattr(self, name) is not None}


class LineCancelled(Fact):
    kind = "line.cancelled"
    needs_reason = NeedsReason.AFTER_PLAY
    undoing = Undoing.ALLOWS
    outdates = Outdates.RESULTS

    line: int

    def settles(self) -> Iterable[Hashable]:
        return {(part, self.line) for part in _PART_OF_LINE.values()}


class LineDisputed(Fact):
    """A file gave another result for a line, which stands until the director rules.

    Older stations stored a table's second result so too.
    """

    kind = "line.disputed"
    line: int
    outcome: StoredOutcome
    ns: int
    """Which of the line's two pairs sat North-South, by this account."""


class RowImported(Fact):
    """What a row of another program's file said, so that reading the file again can tell what is new."""

    kind = "line.imported"
    routine = True

    row: str
    line: int
    board: int
    ns: int
    ew: int
    outcome: StoredOutcome | None
    """None once the row has gone from the file."""
    source: str


class Fined(Fact):
    kind = "evening.fine"
    needs_reason = NeedsReason.ONCE_FINAL
    undoing = Undoing.ALLOWS
    outdates = Outdates.RESULTS

    pair: int
    amount: StoredFraction
    reason: str


class FindingSettled(Fact):
    """A finding was accepted or dismissed. A ruling's effect is in the other facts of the same action."""

    kind = "evening.finding"
    undoing = Undoing.ALLOWS

    key: str
    accepted: bool
    boards: tuple[int, ...]
    message: str
    lines: tuple[int, ...] = ()
    """Those that it was about at the time."""


class Undone(Fact):
    kind = "evening.undone"
    needs_reason = NeedsReason.AFTER_PLAY
    outdates = Outdates.RESULTS

    action: int


class Exported(Fact):
    kind = "evening.exported"
    what: str
    as_of: int
    """The newest fact that it took into account."""
    section: str = ""
    """For table cards and blank travellers, which are printed for one section."""


class Revealed(Fact):
    """Somebody asked to see what is secret during play."""

    kind = "evening.revealed"
    board: int | None
    """None for every board."""
    cards: bool
    """False if only results were shown."""


class TimerSet(Fact):
    kind = "evening.timer"
    round: int
    round_seconds: int
    on_break: bool
    seconds_left: float
    running_since: float | None
    """Unix time at which `seconds_left` was true, or None while the timer is paused."""
