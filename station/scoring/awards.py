"""Artificial adjusted scores (Law 12C2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from station.bridge import (
    AVERAGE,
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Artificial,
    Method,
    NotPlayed,
    Side,
    TravellerLine,
)
from station.scoring.display import points_text
from station.scoring.imps import imps_text
from station.scoring.marks import Mark, Rule
from station.scoring.matchpoints import top
from station.scoring.options import CrossImps, ScoringOptions

_NAMES = {AVERAGE_PLUS: "Average plus", AVERAGE: "Average", AVERAGE_MINUS: "Average minus"}


def void_awards(traveller: Sequence[TravellerLine]) -> set[tuple[int, Side]]:
    """Find the awards made to a pair that also has a result on the board, by index and side.

    An award stands in for a result, so these count for nothing. That is how one pair alone is given an
    award in any file format: it shares its line with a pair that played the board at another table.
    """
    awards = {
        (place, side)
        for place, line in enumerate(traveller)
        if isinstance(line.outcome, Adjusted)
        for side in Side
        if isinstance(line.outcome.award(side), Artificial)
    }
    if not awards:
        return awards
    numbers = {traveller[place].pair(side).number for place, side in awards}
    with_result = {
        line.pair(side)
        for place, line in enumerate(traveller)
        if (line.ns.number in numbers or line.ew.number in numbers)
        and not isinstance(line.outcome, NotPlayed)
        for side in Side
        if (place, side) not in awards
    }
    return {(place, side) for place, side in awards if traveller[place].pair(side) in with_result}


@dataclass(frozen=True, slots=True)
class AwardDue:
    """An award that cannot be valued until the pair's real results have been scored."""

    award: Artificial
    reason: str = ""
    """Why it is due, if not by the director's ruling."""

    def mark(self, usual: Fraction | None, expected: int, options: ScoringOptions) -> Mark:
        """Value the award for a pair that averages `usual` points on its real results, if it has any."""
        mark = _mark(self.award, usual, expected, options)
        return mark.noting(self.reason) if self.reason else mark


def _mark(award: Artificial, usual: Fraction | None, expected: int, options: ScoringOptions) -> Mark:
    standard = _standard(award, expected, options)
    name = _NAMES.get(award, "The director's award")

    def worth(points: Fraction) -> str:
        if options.method is not Method.MATCHPOINTS:
            return imps_text(points)
        full = top(expected, options)
        percent = 100 * points / full if full else award.percent
        return f"{points_text(percent)}% of the top ({points_text(points)} out of {points_text(full)})"

    if options.session_average and usual is not None:
        raised = award == AVERAGE_PLUS and usual > standard
        if raised or (award == AVERAGE_MINUS and usual < standard):
            return Mark(
                usual,
                Rule.SESSION_AVERAGE,
                lambda: (
                    f"{name} is at {'least' if raised else 'most'} {worth(standard)}. "
                    f"The pair gets what it averages on the boards that it played: {worth(usual)}."
                ),
            )
    return Mark(standard, Rule.AWARD, lambda: f"{name} is {worth(standard)}.")


def _standard(award: Artificial, expected: int, options: ScoringOptions) -> Fraction:
    if options.method is Method.MATCHPOINTS:
        return top(expected, options) * award.percent / 100
    # 60% is one award's worth of IMPs, and any other percentage is in proportion.
    each = Fraction(options.award_imps.value) * (award.percent - 50) / 10
    summed = options.cross_imps in (CrossImps.TOTAL, CrossImps.FACTORED_TOTAL)
    return each * (expected - 1) if options.method is Method.CROSS_IMPS and summed else each
