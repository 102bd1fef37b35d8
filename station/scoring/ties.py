"""Splitting a tie where a trophy needs one winner, by the steps of the EBU's White Book.

The steps are tried in order until one tells the tied contestants apart. Any who are still level then start
again from the first step, among themselves. A tie that no step splits waits for the director to draw lots.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from itertools import combinations, groupby
from typing import Generic, TypeVar

from station.scoring.display import points_text

K = TypeVar("K", bound=Hashable)


class TieStep(StrEnum):
    MUTUAL = "mutual"
    MUTUAL_POINTS = "mutual-points"
    OPPONENTS = "opponents"
    POINTS = "points"
    COUNT_BACK = "count-back"
    BEST_RESULTS = "best-results"
    LOT = "lot"

    @property
    def label(self) -> str:
        return _STEP_LABELS[self]


_STEP_LABELS = {
    TieStep.MUTUAL: "the result against each other",
    TieStep.MUTUAL_POINTS: "the points won against each other",
    TieStep.OPPONENTS: "the opponents' average final score",
    TieStep.POINTS: "the points behind the victory points",
    TieStep.COUNT_BACK: "the percentage of boards won, a drawn board counting half",
    TieStep.BEST_RESULTS: "the best single result that they do not share",
    TieStep.LOT: "drawing lots",
}

TieTest = Callable[[Sequence[K]], Sequence[Fraction] | None]
"""Gives a figure for each of the tied, the highest winning, or None if the step does not apply to them."""


@dataclass(frozen=True, slots=True)
class PlayRecord(Generic[K]):
    """What the steps need to know of one contestant's play."""

    margins: Mapping[K, Fraction] = field(default_factory=dict)
    """Against each opponent, what it won less what they won, in the unit of the ranking."""
    boards_won: Fraction = Fraction(0)
    """A drawn board is a half."""
    boards: int = 0
    point_margins: Mapping[K, Fraction] = field(default_factory=dict)
    """Where the ranking is by victory points, the margins in the IMPs or matchpoints behind them."""

    def renamed(self, name_of: Callable[[K], int]) -> "PlayRecord[int]":
        """Return it with a number for each opponent."""
        margins, point_margins = (
            {name_of(one): margin for one, margin in its.items()}
            for its in (self.margins, self.point_margins)
        )
        return PlayRecord(margins, self.boards_won, self.boards, point_margins)


@dataclass(frozen=True, slots=True)
class TieSplit(Generic[K]):
    """How one tie was decided, or that it has yet to be."""

    place: int
    step: TieStep | None
    """None while lots have to be drawn."""
    tied: tuple[K, ...]
    """The best first."""
    figures: tuple[Fraction, ...] = ()

    def sentence(self, name_of: Callable[[K], str]) -> str:
        names = list(map(name_of, self.tied))
        opening = f"The tie for place {self.place}"
        if self.step is None:
            return f"{opening} is level at every step, so lots must be drawn: {'; '.join(names)}."
        if self.step is TieStep.LOT:
            return f"{opening} was split by {self.step.label}, which {names[0]} won."
        signed = self.step in (TieStep.MUTUAL, TieStep.MUTUAL_POINTS, TieStep.POINTS)
        shown = (points_text(figure, signed=signed) for figure in self.figures)
        told = "; ".join(f"{name}, {figure}" for name, figure in zip(names, shown, strict=True))
        return f"{opening} was split by {self.step.label}: {told}."


def tests_of_play(
    records: Mapping[K, PlayRecord[K]], finals: Mapping[K, Fraction]
) -> dict[TieStep, TieTest[K]]:
    """Return the White Book's steps, in order, given everybody's record and final score.

    The opponents' scores are averaged, which is the same as adding them unless somebody met fewer. Where all
    played all, that step cannot split a tie.
    """

    def mutual(margins_of: Callable[[K], Mapping[K, Fraction]]) -> TieTest[K]:
        def test(tied: Sequence[K]) -> list[Fraction] | None:
            if not all(other in margins_of(one) for one, other in combinations(tied, 2)):
                return None
            return [Fraction(sum(margins_of(one).get(other, 0) for other in tied)) for one in tied]

        return test

    def opponents(one: K) -> Fraction:
        met = [finals[other] for other in records[one].margins if other in finals]
        return Fraction(sum(met), len(met) or 1)

    return {
        TieStep.MUTUAL: mutual(lambda one: records[one].margins),
        TieStep.MUTUAL_POINTS: mutual(lambda one: records[one].point_margins),
        TieStep.OPPONENTS: lambda tied: list(map(opponents, tied)),
        TieStep.POINTS: lambda tied: [Fraction(sum(records[one].point_margins.values())) for one in tied],
        TieStep.COUNT_BACK: lambda tied: [
            100 * records[one].boards_won / (records[one].boards or 1) for one in tied
        ],
    }


def lots_test(lots: Sequence[Sequence[K]]) -> TieTest[K]:
    """Return the last step. Each lot lists those who drew, the winner first, and decides no other tie."""

    def test(tied: Sequence[K]) -> list[Fraction] | None:
        drawn = next((lot for lot in reversed(lots) if set(lot) == set(tied)), None)
        return [Fraction(one == drawn[0]) for one in tied] if drawn else None

    return test


def split_ties(
    ranked: Sequence[tuple[K, int]], tests: Mapping[TieStep, TieTest[K]], down_to: int
) -> tuple[dict[K, tuple[int, bool]], list[TieSplit[K]]]:
    """Split the ties for places 1 to `down_to` of one list, which is given with its places, the best first.

    Returns each contestant's place and whether it is still shared, in the new order, and how each tie went.
    """
    splits: list[TieSplit[K]] = []

    def placed(tied: Sequence[K], place: int) -> Iterator[tuple[K, tuple[int, bool]]]:
        split = _first_to_decide(tied, place, tests) if len(tied) > 1 and place <= down_to else None
        if split:
            splits.append(split)
        if split is None or split.step is None:
            yield from ((one, (place, len(tied) > 1)) for one in tied)
            return
        for _, level in groupby(zip(split.tied, split.figures, strict=True), key=lambda each: each[1]):
            still_tied = [one for one, _ in level]
            yield from placed(still_tied, place)
            place += len(still_tied)

    places: dict[K, tuple[int, bool]] = {}
    for place, sharing in groupby(ranked, key=lambda each: each[1]):
        places.update(placed([one for one, _ in sharing], place))
    return places, splits


def _first_to_decide(tied: Sequence[K], place: int, tests: Mapping[TieStep, TieTest[K]]) -> TieSplit[K]:
    for step, test in tests.items():
        if (figures := test(tied)) and len(set(figures)) > 1:
            best_first = sorted(zip(tied, figures, strict=True), key=lambda each: -each[1])
            return TieSplit(place, step, *map(tuple, zip(*best_first, strict=True)))
    return TieSplit(place, None, tuple(tied))
