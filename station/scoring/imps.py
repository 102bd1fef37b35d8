"""The IMP scale (Law 78B), and the two ways of using it at pairs."""

from bisect import bisect_right
from fractions import Fraction

from station.scoring.display import counted, points_text, rounded
from station.scoring.frequencies import Frequencies
from station.scoring.marks import Mark, Rule
from station.scoring.options import CrossImps, Datum, DatumRounding, ScoringOptions

_STEPS = (20, 50, 90, 130, 170, 220, 270, 320, 370, 430, 500, 600, 750, 900, 1100, 1300, 1500, 1750)
_SCALE = (*_STEPS, 2000, 2250, 2500, 3000, 3500, 4000)


def imps(difference: int) -> int:
    """Convert a difference in points to IMPs, keeping its sign."""
    reached = bisect_right(_SCALE, abs(difference))
    return reached if difference >= 0 else -reached


def imps_text(points: Fraction | int) -> str:
    return f"{points_text(points, signed=True)} IMP{'' if abs(points) == 1 else 's'}"


class Butler:
    """Compares a score with the datum: the rounded average of its table."""

    def __init__(self, table: Frequencies, options: ScoringOptions) -> None:
        wanted = {
            Datum.DROP_SCORES: options.butler_drop,
            Datum.DROP_FIVE_PER_CENT: (table.count + 10) // 20,
            Datum.MEDIAN: table.count,
        }[options.butler_datum]
        self._count = table.count
        self._dropped = min(wanted, (table.count - 1) // 2)
        self._mean = table.mean(self._dropped)
        tens = self._mean / 10
        to_even = options.butler_rounding is DatumRounding.TO_EVEN
        self._datum = 10 * (round(tens) if to_even else int(rounded(tens, 0)))

    def mark(self, score: int) -> Mark:
        if self._count == 1:
            return _only_result(score, self._datum)
        points = Fraction(imps(score - self._datum))

        def explain() -> str:
            dropped = f", less {self._dropped} at each end," if self._dropped else ""
            return (
                f"The {self._count} results{dropped} average {points_text(self._mean, signed=True)} for this "
                f"side, so its datum is {self._datum:+}. {score:+} differs from that by "
                f"{abs(score - self._datum)}: {imps_text(points)}."
            )

        return Mark(points, Rule.BUTLER, explain, self._datum)


class CrossImping:
    """Compares a score with every other in its table."""

    def __init__(self, table: Frequencies, expected: int, options: ScoringOptions) -> None:
        self._table = table
        count = table.count
        self._times, self._divisor = {
            CrossImps.PER_COMPARISON: (1, count - 1),
            CrossImps.PER_RESULT: (1, count),
            CrossImps.FACTORED_AVERAGE: (expected, count * (expected - 1)),
            CrossImps.TOTAL: (1, 1),
            CrossImps.FACTORED_TOTAL: (expected - 1, count - 1),
        }[options.cross_imps]

    def mark(self, score: int) -> Mark:
        table = self._table
        if table.count == 1:
            return _only_result(score)
        # Each step of the scale wins an IMP from every result at least that far below, and loses one to every
        # result that far above. So the cost does not grow with the field. The table's own result adds
        # nothing: even the parts of a weighted one cancel out.
        total = sum(
            table.at_most(score - step) - (table.count - table.below(score + step)) for step in _SCALE
        )
        points = Fraction(total * self._times, self._divisor)

        def explain() -> str:
            against = f"Against the {counted(table.count - 1, 'other result')}, {score:+} comes to"
            if self._times == self._divisor:
                return f"{against} {imps_text(total)}."
            scaling = f"Divided by {self._divisor}"
            if self._times != 1:
                scaling = f"Multiplied by {self._times}/{self._divisor}"
            return f"{against} {imps_text(total)} in all. {scaling}, that is {imps_text(points)}."

        return Mark(points, Rule.CROSS_IMPS, explain)


def _only_result(score: int, datum: int | None = None) -> Mark:
    return Mark(
        Fraction(0),
        Rule.ONLY_RESULT,
        lambda: f"There is no other result to compare {score:+} with, so it gets 0 IMPs.",
        datum,
    )
