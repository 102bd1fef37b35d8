"""Handicaps: working one out from a player's record, a pair's from its players', and ranking with them."""

import calendar
import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from station.bridge import Pair, Side
from station.scoring.display import place_text, rounded
from station.scoring.places import best_first, places
from station.scoring.ranking import Standing


class HandicapSource(StrEnum):
    NONE = "none"
    TYPED = "typed"
    ROLLING = "rolling"


@dataclass(frozen=True, slots=True)
class HandicapScheme:
    """A club's way of working out handicaps. The defaults are those of Bridgewebs' rolling handicap."""

    par: Fraction = Fraction(50)
    """The percentage that a handicap brings an average result up or down to."""
    share: Fraction = Fraction(100)
    """How much of the gap to par is given, in per cent."""
    months: int = 12
    least_sessions: int = 3
    """A player with fewer results in those months plays off scratch."""
    partners_added: bool = False
    """Whether a pair has the sum of its players' handicaps, and not their mean."""

    def rolling(self, percentages: Sequence[Fraction]) -> Fraction | None:
        """Return the handicap for a player's recent scratch results, to 0.01. None if they are too few."""
        if len(percentages) < max(1, self.least_sessions):
            return None
        average = Fraction(sum(percentages), len(percentages))
        return Fraction(rounded((self.par - average) * self.share / 100))

    def of_pair(self, players: Sequence[Fraction]) -> Fraction:
        """Return a pair's handicap. A player who has yet to be named counts as scratch."""
        mean = Fraction(sum(players), max(2, len(players)))
        return Fraction(rounded(2 * mean if self.partners_added else mean, 3))


def months_before(date: datetime.date, months: int) -> datetime.date:
    """Return the first day of a rolling handicap's record."""
    year, month = divmod(max(12, 12 * date.year + date.month - 1 - months), 12)
    return datetime.date(year, month + 1, min(date.day, calendar.monthrange(year, month + 1)[1]))


@dataclass(frozen=True, slots=True)
class HandicapStanding:
    scratch: Standing
    handicap: Fraction
    result: Fraction
    """The percentage, or at IMPs the total, with the handicap added."""
    place: int
    tied: bool

    @property
    def place_label(self) -> str:
        return place_text(self.place, self.tied)


def rank_with_handicaps(
    ranking: Sequence[Standing], handicaps: Mapping[Pair, Fraction]
) -> dict[Side | None, list[HandicapStanding]]:
    """Rank each field again with the handicaps added. Without any, there is no such ranking."""

    def handicap(standing: Standing) -> Fraction:
        return handicaps.get(standing.pair, Fraction(0))

    def result(standing: Standing) -> Fraction:
        return (standing.total if standing.percentage is None else standing.percentage) + handicap(standing)

    rows = best_first(ranking, result) if handicaps else []
    placed = places(list(map(result, rows)), [row.field for row in rows])
    fields: dict[Side | None, list[HandicapStanding]] = {each.field: [] for each in ranking if rows}
    for row, place in zip(rows, placed, strict=True):
        fields[row.field].append(HandicapStanding(row, handicap(row), result(row), *place))
    return fields
