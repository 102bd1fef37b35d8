"""The facts of a competition or a ladder, in the stream ``competition/ID``.

A contestant is named by its session's id and its own id there, which outlast any correction.
"""

import datetime
from fractions import Fraction
from typing import Literal

from station.store.fact import Fact
from station.store.values import StoredFraction

IN_FULL = Fraction(100)


def competition_stream(competition: int) -> str:
    return f"competition/{competition}"


class CompetitionNamed(Fact):
    """The first fact, repeated if it is renamed or put away."""

    kind = "competition.named"
    name: str
    is_ladder: bool
    put_away: bool = False


class CombiningSet(Fact):
    kind = "competition.combining"
    combine: Literal["boards", "sessions"]
    split_down_to: int


class LadderRulesSet(Fact):
    kind = "competition.ladder_rules"
    of: Literal["players", "partnerships"]
    best: int
    minimum: int
    points: tuple[StoredFraction, ...]
    most_with_a_partner: int
    with_handicaps: bool
    split_down_to: int


class FeedSet(Fact):
    """Every session of a regular session between two dates counts, without being added."""

    kind = "competition.feed"
    regulars: tuple[int, ...]
    first: datetime.date | None
    last: datetime.date | None


class SessionLinked(Fact):
    kind = "competition.session"
    session: int
    weight: StoredFraction
    """In per cent. 0 takes the session out, even if it is fed."""


class EntrantSettled(Fact):
    """The director's word on which earlier entry a contestant continues."""

    kind = "competition.entrant"
    attendance: tuple[int, int]
    earlier: tuple[int, int] | None
    """None for a new entry."""
    withdrawn: bool = False
    """The word is taken back, so that the names decide again."""


class CarryOverSet(Fact):
    kind = "competition.carry_over"
    attendance: tuple[int, int]
    amount: StoredFraction


class OverallLotDrawn(Fact):
    kind = "competition.lot"
    drew: tuple[tuple[int, int], ...]
    """The winner first. Empty takes back every earlier draw."""


class CompetitionExported(Fact):
    kind = "competition.exported"
    what: str
    fingerprint: str
    """Of the names, places and exact figures that it gave."""
