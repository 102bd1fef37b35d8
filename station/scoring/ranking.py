"""From each pair's points to totals, percentages and places."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from station.bridge import Fine, Method, Pair, Side
from station.scoring.display import place_text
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
class Standing:
    pair: Pair
    place: int
    """Within its field, over all sections. Equal scores share a place, and the next is skipped."""
    tied: bool
    total: Fraction
    """Scaled for sit-outs, and then less any fines."""
    percentage: Fraction | None
    """None at IMPs."""
    boards: int
    """Those with a result or an award."""
    fines: Fraction
    """The matchpoints or IMPs deducted."""
    section_place: int
    section_tied: bool
    field: Side | None
    """The list that it is ranked in. None where there is one winner."""

    @property
    def place_label(self) -> str:
        return place_text(self.place, self.tied)

    @property
    def section_place_label(self) -> str:
        return place_text(self.section_place, self.section_tied)


@dataclass(frozen=True, slots=True)
class _Total:
    pair: Pair
    field: Side | None
    boards: int
    fines: Fraction
    total: Fraction
    percentage: Fraction | None
    merit: Fraction
    """What the pair is ranked on: comparable between sections whose tops or numbers of boards differ."""


def rank(
    earnings: Mapping[Pair, Earnings], fines: Iterable[Fine], boards_in_play: int, options: ScoringOptions
) -> tuple[Standing, ...]:
    """The N-S field, then the E-W field, then the pairs of neither, each from its winner down."""
    fined: defaultdict[Pair, Fraction] = defaultdict(Fraction)
    for fine in fines:
        fined[fine.pair] += fine.amount
    full = _full_sessions(earnings, boards_in_play, options)
    totals = [
        _total(pair, earnings[pair], full[pair], fined[pair], options)
        for pair in sorted(earnings, key=lambda pair: pair.order)
    ]
    # The float settles nearly every comparison quickly, and the fraction settles the rest exactly.
    totals.sort(key=lambda total: (float(total.merit), total.merit), reverse=True)
    totals.sort(key=lambda total: (Side.NS, Side.EW, None).index(total.field))
    overall = _places(totals, [total.field for total in totals])
    in_section = _places(totals, [(total.field, total.pair.section) for total in totals])
    return tuple(
        Standing(
            row.pair, *place, row.total, row.percentage, row.boards, row.fines, *section_place, row.field
        )
        for row, place, section_place in zip(totals, overall, in_section, strict=True)
    )


def _full_sessions(
    earnings: Mapping[Pair, Earnings], boards_in_play: int, options: ScoringOptions
) -> dict[Pair, int]:
    """The number of boards that each pair's total is scaled to."""
    if options.sit_outs is SitOuts.UNSCALED:
        return {pair: earned.boards for pair, earned in earnings.items()}
    if options.sit_outs is SitOuts.ALL_BOARDS:
        return dict.fromkeys(earnings, boards_in_play)
    sections = {pair: pair.section if options.separate_sections else "" for pair in earnings}
    most: Counter[str] = Counter()
    for pair, section in sections.items():
        most[section] = max(most[section], earnings[pair].boards)
    return {pair: most[section] for pair, section in sections.items()}


def _total(pair: Pair, earned: Earnings, full: int, fined: Fraction, options: ScoringOptions) -> _Total:
    field = None if options.one_ranking else pair.side
    scaled = earned.points * full / earned.boards
    if options.method is not Method.MATCHPOINTS:
        total = scaled - fined
        merit = total if options.sit_outs is SitOuts.UNSCALED else total / full
        return _Total(pair, field, earned.boards, fined, total, None, merit)
    top = earned.tops / earned.boards
    fines = top * fined / 100
    total = scaled - fines
    # Until some board has been played twice the top is 0, and everybody is average.
    percentage = 100 * total / (top * full) if top else Fraction(50)
    return _Total(pair, field, earned.boards, fines, total, percentage, percentage)


def _places(totals: Sequence[_Total], lists: Sequence[Hashable]) -> list[tuple[int, bool]]:
    """Each total's place in the list that it belongs to, and whether that is shared. The best come first."""
    keys = [(name, total.merit.as_integer_ratio()) for name, total in zip(lists, totals, strict=True)]
    seen: Counter[Hashable] = Counter()
    places: dict[Hashable, int] = {}
    for name, key in zip(lists, keys, strict=True):
        seen[name] += 1
        places.setdefault(key, seen[name])
    sharing = Counter(keys)
    return [(places[key], sharing[key] > 1) for key in keys]
