"""The boards of a match at Swiss pairs, where each result is compared with the whole field."""

from collections.abc import Sequence
from fractions import Fraction
from math import sqrt

from station.bridge import Adjusted, Artificial, Contestant, Method, Results, Side
from station.bridge.redeals import numbered_by_deal
from station.scoring.matches.comparisons import BoardComparison, ComparisonState
from station.scoring.matches.tables import MatchBoard
from station.scoring.options import CrossImps, ScoringOptions
from station.scoring.scored_line import ScoredLine


def imp_worth(results: Results, options: ScoringOptions) -> Fraction:
    """Return what one of a pair's IMPs counts for on a scale that was made for teams.

    With A results on a board, the EBU divides the sum of a pair's cross-IMPs by the root of A(A-1)/2.
    """
    if options.method is not Method.CROSS_IMPS:
        return Fraction(1)
    tables = max([2, *map(len, numbered_by_deal(results).travellers().values())])
    divided_by = {CrossImps.PER_RESULT: tables, CrossImps.TOTAL: 1, CrossImps.FACTORED_TOTAL: 1}
    return Fraction(divided_by.get(options.cross_imps, tables - 1) / sqrt(tables * (tables - 1) / 2))


class FieldComparisons:
    """Looks up what each pair of a match earned against the field."""

    def __init__(self, lines: Sequence[ScoredLine], options: ScoringOptions) -> None:
        self._scored = {id(each.line): each for each in lines}
        self._options = options

    def compare(self, board: MatchBoard, home: Contestant) -> BoardComparison:
        if not board.lines:
            return BoardComparison(board.number, ComparisonState.WAITING)
        scored = self._scored[id(line := board.lines[0])]
        side = Side.NS if line.ns == home else Side.EW
        home_ns, home_ew = (line, None) if side is Side.NS else (None, line)
        awards = [_award(scored, each) for each in (side, side.other)]
        points = [
            self._points(scored, each, award) for each, award in zip((side, side.other), awards, strict=True)
        ]
        state = ComparisonState.AWARDED if any(awards) else ComparisonState.COMPARED
        if points[0] is None and points[1] is None:
            state = ComparisonState.NOT_PLAYED
        return BoardComparison(
            board.number, state, home_ns, home_ew, points[0], points[1], scored.top, awards[0], awards[1]
        )

    def _points(self, scored: ScoredLine, side: Side, award: Artificial | None) -> Fraction | None:
        points = scored.points(side)
        if points is not None and award:
            # At its face value, since in a Swiss it is the match that may raise it, and not the session.
            above = Fraction(self._options.award_imps.value) * (award.percent - 50) / 10
            return above if scored.top is None else scored.top * award.percent / 100
        return points


def _award(scored: ScoredLine, side: Side) -> Artificial | None:
    outcome = scored.line.outcome
    award = outcome.award(side) if isinstance(outcome, Adjusted) else None
    return award if isinstance(award, Artificial) else None
