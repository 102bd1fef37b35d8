"""Scoring lines that share a top: a whole event, or one section of it.

The real results come first, and then the awards, since average plus and minus depend on how the pair did
elsewhere. Every fraction is worked out once for each different result on a board. What is left to do for each
line is to look its marks up, and to add whole numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, repeat
from math import lcm
from typing import cast

from station.bridge import Adjusted, Method, Outcome, Pair, Played, Side, TravellerLine
from station.scoring.awards import AwardDue, void_awards
from station.scoring.marks import Mark
from station.scoring.matchpoints import top
from station.scoring.options import ScoringOptions
from station.scoring.scored_line import ScoredLine
from station.scoring.totals import Earnings
from station.scoring.traveller import Marked, mark_side

_Entry = int | tuple[int, Outcome]
"""What sets a line apart on its board: an ordinary score, or else its group and its outcome."""
_ByNumber = defaultdict[tuple[str, Side | None], defaultdict[str, list[int]]]


@dataclass(frozen=True, slots=True)
class ScoredField:
    lines: list[ScoredLine]
    earnings: dict[Pair, Earnings]
    boards: set[int]
    """Those that have a score."""
    without_points: set[Pair]
    """The pairs of the lines on which a side earned nothing."""


def score_field(lines: Sequence[TravellerLine], options: ScoringOptions) -> ScoredField:
    field = _Field(lines)
    void = field.void_awards()
    # An award to one pair alone is no further table, and must not raise the top.
    spare = Counter(lines[place].board for place in {place for place, _ in void})
    expected = max(tables - spare[board] for board, tables in field.tables().items())
    full = top(expected, options)
    distinct = {side: field.marks(side, expected, options) for side in Side}
    marks = {side: list(map(distinct[side].__getitem__, field.kinds)) for side in Side}
    earnings = _add_up(field, distinct, full)

    for place, side in void:
        marks[side][place] = None
    unusual = field.places_of({kind for side in Side for kind in _not_marks(distinct[side])})
    due = [(place, side, award) for place in unusual for side in Side if (award := marks[side][place])]
    # All are valued before any is added, so that one award is no part of the average behind another.
    awarded = []
    for place, side, award in due:
        if isinstance(award, AwardDue):
            earned = earnings.get(pair := lines[place].pair(side))
            usual = earned.points / earned.boards if earned else None
            marks[side][place] = mark = award.mark(usual, expected, options)
            awarded.append((pair, Earnings(mark.points, 1, full)))
    for pair, more in awarded:
        earnings[pair] = earnings[pair] + more if pair in earnings else more

    ns, ew = (cast(list[Mark | None], marks[side]) for side in Side)
    shown_top = full if options.method is Method.MATCHPOINTS else None
    blank = [lines[place] for place in unusual if not (ns[place] and ew[place])]
    idle = Counter(lines[place].board for place in unusual if not (ns[place] or ew[place]))
    return ScoredField(
        list(map(ScoredLine, lines, ns, ew, repeat(shown_top))),
        earnings,
        {board for board, tables in field.tables().items() if tables > idle[board]},
        {pair for line in blank for pair in (line.ns, line.ew)},
    )


class _Field:
    """The lines, sorted into kinds. Those of one kind have the same result on the same board."""

    def __init__(self, lines: Sequence[TravellerLine]) -> None:
        self.lines = lines
        new_kind = count().__next__
        self._boards: defaultdict[int, dict[_Entry, int]] = defaultdict(lambda: defaultdict(new_kind))
        boards = self._boards
        self.kinds = [
            boards[line.board][
                outcome.ns_score
                if type(outcome := line.outcome) is Played and not line.group
                else (line.group, outcome)
            ]
            for line in lines
        ]
        """Each line's, numbered from 0."""
        self._times = Counter(self.kinds)

    def tables(self) -> dict[int, int]:
        """Count each board's lines."""
        return {board: sum(self._times[kind] for kind in its.values()) for board, its in self._boards.items()}

    def places_of(self, kinds: set[int]) -> list[int]:
        return [place for place, kind in enumerate(self.kinds) if kind in kinds] if kinds else []

    def void_awards(self) -> list[tuple[int, Side]]:
        """List the awards that count for nothing, by their place among the lines and their side."""
        ruled = (
            kinds.values()
            for kinds in self._boards.values()
            if any(isinstance(entry, tuple) and isinstance(entry[1], Adjusted) for entry in kinds)
        )
        travellers: defaultdict[int, list[int]] = defaultdict(list)
        for place in self.places_of(set().union(*ruled)):
            travellers[self.lines[place].board].append(place)
        return [
            (places[at], side)
            for places in travellers.values()
            for at, side in void_awards([self.lines[place] for place in places])
        ]

    def marks(self, side: Side, expected: int, options: ScoringOptions) -> list[Marked]:
        """Return what one side earns on each kind of line."""
        marks: list[Marked] = [None] * len(self._times)
        for kinds in self._boards.values():
            results: list[tuple[int, Outcome | int, int]] = [
                (0, entry, self._times[kind]) if isinstance(entry, int) else (*entry, self._times[kind])
                for entry, kind in kinds.items()
            ]
            for kind, mark in zip(kinds.values(), mark_side(results, side, expected, options), strict=True):
                marks[kind] = mark
        return marks


def _not_marks(marks: Sequence[Marked]) -> list[int]:
    return [kind for kind, mark in enumerate(marks) if not isinstance(mark, Mark)]


def _add_up(field: _Field, distinct: dict[Side, list[Marked]], full: Fraction) -> dict[Pair, Earnings]:
    """Add up each pair's real results, in whole numbers over one common denominator."""
    unit = lcm(
        *{mark.points.denominator for its in distinct.values() for mark in its if isinstance(mark, Mark)}
    )
    # Hashing a pair is slow and hashing its number is not, and most share the last one's section and side.
    won: _ByNumber = defaultdict(lambda: defaultdict(list))
    for side, pairs in (
        (Side.NS, [line.ns for line in field.lines]),
        (Side.EW, [line.ew for line in field.lines]),
    ):
        units = [_in_units(mark, unit) for mark in distinct[side]]
        numbers = won[section := pairs[0].section, camp := pairs[0].side]
        for pair, kind in zip(pairs, field.kinds, strict=True):
            if pair.side is not camp or pair.section is not section:
                numbers = won[section := pair.section, camp := pair.side]
            if (points := units[kind]) is not None:
                numbers[pair.number].append(points)
    return {
        Pair(number, camp, section): Earnings(Fraction(sum(its), unit), len(its), full)
        for (section, camp), numbers in won.items()
        for number, its in numbers.items()
    }


def _in_units(mark: Marked, unit: int) -> int | None:
    return mark.points.numerator * (unit // mark.points.denominator) if isinstance(mark, Mark) else None
