"""Handicaps, strata and split ties: a session's facts, and the members' figures in the stream ``grades``."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Literal

from station.store.fact import Fact, NeedsReason, Outdates, Undoing
from station.store.values import StoredFraction, StoredPlayer

GRADES_STREAM = "grades"


class MemberGraded(Fact):
    """What has been typed for a member. Sessions take it when they start."""

    kind = "grades.member"
    member: int
    handicap: StoredFraction | None
    holding: StoredFraction | None
    """Their masterpoints."""


class _ChangesPlaces(Fact):
    needs_reason = NeedsReason.ONCE_FINAL
    outdates = Outdates.RESULTS


class HandicapsSet(_ChangesPlaces):
    """Whether a session has handicaps, and the whole scheme, so that a later default leaves it alone."""

    kind = "evening.handicaps"
    source: Literal["none", "typed", "rolling"]
    par: StoredFraction = Fraction(50)
    share: StoredFraction = Fraction(100)
    months: int = 12
    least_sessions: int = 3
    partners_added: bool = False


class StrataSet(_ChangesPlaces):
    kind = "evening.strata"
    strata: tuple[tuple[str, str], ...]
    """Each one's label and limit, from the top down. Empty if there are none."""
    basis: Literal["average", "higher"]


class GradesPinned(_ChangesPlaces):
    """Everybody's handicap or holding as it stood for this session, since names may come after the start."""

    kind = "evening.grades"
    what: Literal["handicaps", "holdings"]
    players: tuple[StoredPlayer, ...]
    members: tuple[int | None, ...]
    figures: tuple[StoredFraction, ...]


class PairGraded(_ChangesPlaces):
    """What the director, or a file, says of one pair in place of what follows from its players."""

    kind = "evening.pair_graded"
    undoing = Undoing.ALLOWS

    pair: int
    handicap: StoredFraction | None = None
    stratum: int | None = None
    eligible: bool = True

    def settles(self) -> Iterable[Hashable]:
        return [("grade", self.pair)]


class TiesSet(_ChangesPlaces):
    kind = "evening.ties"
    split_down_to: int


class LotDrawn(_ChangesPlaces):
    kind = "evening.lot"
    undoing = Undoing.ALLOWS

    pairs: tuple[int, ...]
    """Those who drew, the winner first."""
