"""From each pair's points to its total and percentage, allowing for sit-outs and fines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from station.bridge import Fine, Method, Pair, Side
from station.scoring.options import ScoringOptions, SitOuts

_NONE = Fraction()


@dataclass(slots=True)
class Earnings:
    """What a pair won on the boards on which it has a score."""

    points: Fraction
    boards: int
    top: Fraction
    """What it could have won at matchpoints on a board, on average."""

    def __add__(self, other: Earnings) -> Earnings:
        boards = self.boards + other.boards
        top = (self.top * self.boards + other.top * other.boards) / boards
        return Earnings(self.points + other.points, boards, top)


@dataclass(slots=True)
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
    in_order = sorted(earnings.items(), key=lambda each: each[0].order)
    full = _boards_scaled_to(in_order, boards_in_play, options)
    return [
        _total(pair, earned, boards, fined.get(pair) if fined else None, options)
        for (pair, earned), boards in zip(in_order, full, strict=True)
    ]


def _boards_scaled_to(
    earnings: Sequence[tuple[Pair, Earnings]], boards_in_play: int, options: ScoringOptions
) -> list[int]:
    """Return the number of boards that each pair's total is scaled to."""
    if options.sit_outs is SitOuts.UNSCALED:
        return [earned.boards for _, earned in earnings]
    if options.sit_outs is SitOuts.ALL_BOARDS:
        return [boards_in_play] * len(earnings)
    sections = [pair.section if options.separate_sections else "" for pair, _ in earnings]
    played = {(section, earned.boards) for section, (_, earned) in zip(sections, earnings, strict=True)}
    most = dict(sorted(played))
    return [most[section] for section in sections]


def _total(pair: Pair, earned: Earnings, full: int, fined: Fraction | None, options: ScoringOptions) -> Total:
    """Work in numerators and denominators, since each operation on a fraction is slow."""
    field = None if options.one_ranking else pair.side
    at_matchpoints = options.method is Method.MATCHPOINTS
    total = earned.points if full == earned.boards else earned.points * full / earned.boards
    fines = _NONE
    if fined:
        fines = earned.top * fined / 100 if at_matchpoints else fined
        total -= fines
    points, unit = total.as_integer_ratio()
    if not at_matchpoints:
        merit = total if options.sit_outs is SitOuts.UNSCALED else Fraction(points, unit * full)
        return Total(pair, field, earned.boards, fines, total, None, merit)
    top, top_unit = earned.top.as_integer_ratio()
    # Until some board has been played twice the top is 0, and everybody is average.
    percentage = Fraction(100 * points * top_unit, unit * top * full) if top else Fraction(50)
    return Total(pair, field, earned.boards, fines, total, percentage, percentage)
