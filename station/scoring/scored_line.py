"""A traveller line with what each side earned against the field."""

from dataclasses import dataclass
from fractions import Fraction

from station.bridge import NotPlayed, Side, TravellerLine
from station.scoring.marks import Mark, Rule


# One is made for every line and never changed. Freezing it would make that several times slower.
@dataclass(slots=True, unsafe_hash=True)
class ScoredLine:
    line: TravellerLine
    ns: Mark | None
    """None if the board was not played, or the pair has its result on another line."""
    ew: Mark | None
    top: Fraction | None
    """None at IMPs."""

    @property
    def points_ns(self) -> Fraction | None:
        return self.points(Side.NS)

    @property
    def points_ew(self) -> Fraction | None:
        return self.points(Side.EW)

    @property
    def datum(self) -> int | None:
        """At Butler, what North-South's score was compared with."""
        return self.ns.datum if self.ns else None

    def points(self, side: Side) -> Fraction | None:
        mark = self._mark(side)
        return mark.points if mark else None

    def percentage(self, side: Side) -> Fraction | None:
        """Return the side's share of the top. It is None at IMPs, if not played, or while the top is 0."""
        mark = self._mark(side)
        return 100 * mark.points / self.top if mark and self.top else None

    def rule(self, side: Side) -> Rule:
        mark = self._mark(side)
        if mark:
            return mark.rule
        return Rule.NOT_PLAYED if isinstance(self.line.outcome, NotPlayed) else Rule.SCORED_ELSEWHERE

    def explain(self, side: Side) -> str:
        """Answer "why did we get 7.33?". Scores are signed from the side that asks, and no card is named."""
        if mark := self._mark(side):
            return mark.explain()
        if self.rule(side) is Rule.SCORED_ELSEWHERE:
            return "This pair has its own result on the board, which stands, so it takes no award."
        return "The board was not played, so it does not count for either pair."

    def _mark(self, side: Side) -> Mark | None:
        return self.ns if side is Side.NS else self.ew
