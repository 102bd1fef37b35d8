"""Adding up a pair's points, exactly and quickly."""

from fractions import Fraction
from math import lcm


class Tally:
    """A running sum of fractions. It reduces only when asked, which is several times quicker than `sum`."""

    __slots__ = ("_denominator", "_numerator", "boards")

    def __init__(self) -> None:
        self.boards = 0
        self._numerator = 0
        self._denominator = 1

    def add(self, points: Fraction) -> None:
        numerator, denominator = points.as_integer_ratio()
        if self._denominator % denominator:
            common = lcm(self._denominator, denominator)
            self._numerator *= common // self._denominator
            self._denominator = common
        self._numerator += numerator * (self._denominator // denominator)
        self.boards += 1

    @property
    def points(self) -> Fraction:
        return Fraction(self._numerator, self._denominator)

    @property
    def average(self) -> Fraction | None:
        return Fraction(self._numerator, self._denominator * self.boards) if self.boards else None
