"""Comparing the two tables of a teams match on one board (Laws 78B and 86)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from station.bridge import (
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Artificial,
    Assigned,
    NotPlayed,
    Pair,
    Side,
    TravellerLine,
)
from station.scoring.frequencies import parts
from station.scoring.imps import imps
from station.scoring.match_options import BoardScoring
from station.scoring.matches.tables import MatchBoard
from station.scoring.options import ScoringOptions

_AWARD_IMPS = 3


class ComparisonState(StrEnum):
    WAITING = "waiting"
    """A table's result has not come in."""
    COMPARED = "compared"
    AWARDED = "awarded"
    """The director gave an artificial score at one table or both, which stands for the board."""
    FOULED = "fouled"
    """The tables held different cards, so each side gets average plus (Law 86B2)."""
    SAME_WAY = "same-way"
    """Team-mates sat the same way at both tables, so each side gets average."""
    NOT_PLAYED = "not-played"


@dataclass(frozen=True, slots=True)
class BoardComparison:
    """What each side of a match earns on one board."""

    board: int
    state: ComparisonState
    home_ns: TravellerLine | None = None
    """The table where home sat North-South. If team-mates sat the same way, simply the first of the two."""
    home_ew: TravellerLine | None = None
    home: Fraction | None = None
    """Signed IMPs, board points, or at Swiss pairs the pair's points. None if the board does not count."""
    away: Fraction | None = None
    """After a split score or an award the two sides need not balance."""
    top: Fraction | None = None
    """What the board is played for. None at IMPs."""
    home_award: Artificial | None = None
    away_award: Artificial | None = None

    @property
    def lines(self) -> list[TravellerLine]:
        return [line for line in (self.home_ns, self.home_ew) if line]

    def at_own_averages(self, home: Fraction | None, away: Fraction | None) -> BoardComparison:
        """Raise average plus, and lower average minus, to what that side averages on other boards."""
        return replace(
            self,
            home=_at_own_average(self.home, self.home_award, home),
            away=_at_own_average(self.away, self.away_award, away),
        )


def _at_own_average(
    points: Fraction | None, award: Artificial | None, usual: Fraction | None
) -> Fraction | None:
    if points is None or usual is None or award not in (AVERAGE_PLUS, AVERAGE_MINUS):
        return points
    return max(points, usual) if award == AVERAGE_PLUS else min(points, usual)


def compare_tables(
    board: MatchBoard, is_home: Callable[[Pair], bool], options: ScoringOptions
) -> BoardComparison:
    """Compare a board's two lines. Any beyond the first in each direction are left out."""
    home_ns = next((line for line in board.lines if is_home(line.ns)), None)
    home_ew = next((line for line in board.lines if is_home(line.ew)), None)
    if not (home_ns and home_ew) and len({line.ns for line in board.lines}) > 1:
        home_ns = board.lines[0]
        home_ew = next(line for line in board.lines if line.ns != home_ns.ns)
    at_imps = options.matches.board_scoring is BoardScoring.IMPS
    top = None if at_imps else Fraction(2, options.scale.divisor)
    waiting = BoardComparison(board.number, ComparisonState.WAITING, home_ns, home_ew, top=top)
    seats = [(line, Side.NS if is_home(line.ns) else Side.EW) for line in waiting.lines]
    home = [_result(line, side) for line, side in seats]
    away = [_result(line, side.other) for line, side in seats]

    if any(isinstance(result, Artificial) for result in (*home, *away)):
        state, awards = ComparisonState.AWARDED, (_award(home), _award(away))
    elif None in home:
        return replace(waiting, state=ComparisonState.NOT_PLAYED)
    elif len(seats) < 2:
        return waiting
    elif seats[0][1] is seats[1][1]:
        state, awards = ComparisonState.SAME_WAY, (_award([]), _award([]))
    elif seats[0][0].group != seats[1][0].group:
        state, awards = ComparisonState.FOULED, (AVERAGE_PLUS, AVERAGE_PLUS)
    else:
        state, awards = ComparisonState.COMPARED, (None, None)
    points = [
        _award_points(award, top) if award else _earned(results, top)
        for award, results in zip(awards, (home, away), strict=True)
    ]
    return BoardComparison(board.number, state, home_ns, home_ew, points[0], points[1], top, *awards)


_Weighted = list[tuple[Fraction | int, int]]
"""Weights and scores, signed from one side."""
_SideResult = _Weighted | Artificial | None


def _result(line: TravellerLine, side: Side) -> _SideResult:
    outcome = line.outcome
    if isinstance(outcome, Adjusted):
        award = outcome.award(side)
        return parts(award, side) if isinstance(award, Assigned) else award
    return None if isinstance(outcome, NotPlayed) else parts(outcome.ns_score, side)


def _award(results: Sequence[_SideResult]) -> Artificial | None:
    """Return a side's artificial score for the board, or None if it has two scores to compare.

    The same award at both tables counts once, and average plus at one cancels average minus at the other.
    """
    above = [result.percent - 50 for result in results if isinstance(result, Artificial)]
    if not above and len(results) == 2 and None not in results:
        return None
    return Artificial(50 + max([Fraction(), *above]) + min([Fraction(), *above]))


def _award_points(award: Artificial, top: Fraction | None) -> Fraction:
    return _AWARD_IMPS * (award.percent - 50) / 10 if top is None else top * award.percent / 100


def _earned(results: Sequence[_SideResult], top: Fraction | None) -> Fraction:
    """Score each outcome at one table against each at the other, and then weight the points (Law 12C1)."""
    here, there = (result for result in results if isinstance(result, list))
    swings = [
        (weight * other_weight, score + other) for weight, score in here for other_weight, other in there
    ]
    if top is None:
        return Fraction(sum(weight * imps(swing) for weight, swing in swings))
    return top / 2 * sum(weight * (1 + (swing > 0) - (swing < 0)) for weight, swing in swings)
