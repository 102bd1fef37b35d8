"""The scores that one side made on a board, and how often each was made."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate

from station.bridge import Assigned, Side

Result = int | Assigned
"""What is compared: a table's score or the director's, signed from North-South's side."""

Frequency = int | Fraction
"""A weighted score counts in part towards each of its scores."""


def parts(result: Result, side: Side) -> list[tuple[Frequency, int]]:
    """Return a result's weights and scores, the scores signed from the given side."""
    sign = 1 if side is Side.NS else -1
    if isinstance(result, Assigned):
        return [(weight, sign * ns_score) for weight, ns_score in result.parts]
    return [(1, sign * result)]


class Frequencies:
    """One side's frequency table. Its scores are signed from that side, so higher is always better."""

    def __init__(self, results: Mapping[Result, int], side: Side) -> None:
        self.count = sum(results.values())
        self._results = results
        self._side = side
        table: dict[int, Frequency] = {}
        for result, times in results.items():
            for weight, score in parts(result, side):
                table[score] = table.get(score, 0) + weight * times
        self._scores = sorted(table)
        self._running = list(accumulate((table[score] for score in self._scores), initial=0))

    def below(self, score: int) -> Frequency:
        return self._running[bisect_left(self._scores, score)]

    def at_most(self, score: int) -> Frequency:
        return self._running[bisect_right(self._scores, score)]

    def mean(self, dropped: int) -> Fraction:
        """Average the scores, dropping so many at each end.

        A weighted result counts as its weighted score.
        """
        values = sorted(
            (sum(weight * score for weight, score in parts(result, self._side)), times)
            for result, times in self._results.items()
        )
        last = self.count - dropped
        total = sum(
            value * max(0, min(end, last) - max(end - times, dropped))
            for (value, times), end in zip(values, accumulate(times for _, times in values), strict=True)
        )
        return Fraction(total, last - dropped)
