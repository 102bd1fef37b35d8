"""From each pair's points to its total and percentage, allowing for sit-outs and fines."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from station.bridge import Fine, Method, Pair, Side
from station.scoring.options import ScoringOptions, SitOuts


@dataclass(frozen=True, slots=True)
class Earnings:
    """What a pair won on the boards on which it has a score."""

    points: Fraction
    boards: int
    tops: Fraction
    """What it could have won at matchpoints."""

    def __add__(self, other: Earnings) -> Earnings:
        return Earnings(self.points + other.points, self.boards + other.boards, self.tops + other.tops)


@dataclass(frozen=True, slots=True)
class Total:
    pair: Pair
    field: Side | None
    boards: int
    fines: Fraction
    total: Fraction
    percentage: Fraction | None
    merit: Fraction
    """What the pair is ranked on: comparable between sections whose tops or numbers of boards differ."""


def totals(
    earnings: Mapping[Pair, Earnings], fines: Iterable[Fine], boards_in_play: int, options: ScoringOptions
) -> list[Total]:
    """Work out each pair's total, in order of pair."""
    fined: defaultdict[Pair, Fraction] = defaultdict(Fraction)
    for fine in fines:
        fined[fine.pair] += fine.amount
    full = _boards_scaled_to(earnings, boards_in_play, options)
    return [
        _total(pair, earnings[pair], full[pair], fined[pair], options)
        for pair in sorted(earnings, key=lambda pair: pair.order)
    ]


def _boards_scaled_to(
    earnings: Mapping[Pair, Earnings], boards_in_play: int, options: ScoringOptions
) -> dict[Pair, int]:
    """Return the number of boards that each pair's total is scaled to."""
    if options.sit_outs is SitOuts.UNSCALED:
        return {pair: earned.boards for pair, earned in earnings.items()}
    if options.sit_outs is SitOuts.ALL_BOARDS:
        return dict.fromkeys(earnings, boards_in_play)
    sections = {pair: pair.section if options.separate_sections else "" for pair in earnings}
    most: Counter[str] = Counter()
    for pair, section in sections.items():
        most[section] = max(most[section], earnings[pair].boards)
    return {pair: most[section] for pair, section in sections.items()}


def _total(pair: Pair, earned: Earnings, full: int, fined: Fraction, options: ScoringOptions) -> Total:
    field = None if options.one_ranking else pair.side
    scaled = earned.points * full / earned.boards
    if options.method is not Method.MATCHPOINTS:
        total = scaled - fined
        merit = total if options.sit_outs is SitOuts.UNSCALED else total / full
        return Total(pair, field, earned.boards, fined, total, None, merit)
    top = earned.tops / earned.boards
    fines = top * fined / 100
    total = scaled - fines
    # Until some board has been played twice the top is 0, and everybody is average.
    percentage = 100 * total / (top * full) if top else Fraction(50)
    return Total(pair, field, earned.boards, fines, total, percentage, percentage)
