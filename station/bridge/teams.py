"""Teams, and the matches of a teams event or a Swiss.

Traveller lines stay between pairs. A team says which pairs are its own, a match says who meets whom on which
boards, and every figure is worked out from the lines.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

from station.bridge.pairs import Pair, Player


class EventKind(StrEnum):
    PAIRS = "pairs"
    TEAMS = "teams"
    """Head-to-head matches, round robins and multiple teams."""
    SWISS_TEAMS = "swiss-teams"
    SWISS_PAIRS = "swiss-pairs"

    @property
    def label(self) -> str:
        return self.value.replace("swiss-", "Swiss ")

    @property
    def has_teams(self) -> bool:
        return self in (EventKind.TEAMS, EventKind.SWISS_TEAMS)

    @property
    def noun(self) -> str:
        """What a number in the movement stands for: at teams, both pairs go by the team's."""
        return "team" if self.has_teams else "pair"

    @property
    def has_matches(self) -> bool:
        return self is not EventKind.PAIRS

    @property
    def is_swiss(self) -> bool:
        return self in (EventKind.SWISS_TEAMS, EventKind.SWISS_PAIRS)


@dataclass(frozen=True, slots=True)
class Team:
    """A team within an event. Two are equal when their numbers are."""

    number: str
    pairs: tuple[Pair, ...] = field(default=(), compare=False)
    """Every partnership that plays for it: two, or more where the line-up changes."""
    name: str = field(default="", compare=False)
    others: tuple[Player, ...] = field(default=(), compare=False)
    """Players who are listed for the team, but in none of its pairs."""

    @property
    def label(self) -> str:
        return self.number

    @property
    def order(self) -> tuple[str, bool, str]:
        """A sort key that puts team 9 before team 10."""
        return Pair(self.number).order


Contestant = Team | Pair
"""One side of a match: a team, or at Swiss pairs a pair."""


@dataclass(frozen=True, slots=True)
class Match:
    """A meeting of two contestants, as it was planned or reported."""

    round: int
    """The round in which it starts, or 0 if that is not known."""
    home: Contestant
    """Sits North-South at the first table, or in the open room."""
    away: Contestant
    boards: tuple[int, ...] = ()
    """Those to be played, whose count chooses the scale of victory points. Empty leaves it to the lines."""
    later_rounds: tuple[int, ...] = ()
    """Its other rounds: further segments, or the return half at multiple teams."""
    half: bool = False
    """Whether it is for half the victory points, as in a short triangle."""
    triangle: bool = False
    """Whether it is one of three among three contestants, who therefore each play two at once."""
    points: tuple[Fraction, Fraction] | None = None
    """What home and away won, where only the totals are known. Lines take precedence."""
    vps: tuple[Fraction, Fraction] | None = None
    """Victory points that stand whatever the lines say: the director's award, or all that a file gives."""
    length: int = 0
    """The number of boards, where that is known and their numbers are not."""

    @property
    def contestants(self) -> tuple[Contestant, Contestant]:
        return self.home, self.away

    @property
    def rounds(self) -> tuple[int, ...]:
        return self.round, *self.later_rounds

    def opponent_of(self, contestant: Contestant) -> Contestant:
        return self.away if contestant == self.home else self.home


@dataclass(frozen=True, slots=True)
class Bye:
    """A round for which a contestant has no opponent, and is given a score."""

    round: int
    contestant: Contestant
    score: Fraction | None = None
    """In the unit of the ranking. None leaves it to the scoring options."""
