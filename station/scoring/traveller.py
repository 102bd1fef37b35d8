"""Scoring one board for one side.

Each side has its own frequency table, because a split score gives the two sides different results. A fouled
board has a table for each group (Law 87). Awards cannot be valued until the pair's other boards are scored,
so they are handed back as due.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction

from station.bridge import (
    AVERAGE_PLUS,
    Adjusted,
    Artificial,
    Assigned,
    Method,
    NotPlayed,
    Outcome,
    Side,
)
from station.scoring.awards import AwardDue
from station.scoring.display import counted, points_text
from station.scoring.frequencies import Frequencies, Result, parts
from station.scoring.imps import Butler, CrossImping
from station.scoring.marks import Mark, Rule
from station.scoring.matchpoints import Matchpoints
from station.scoring.options import ScoringOptions, SmallGroups

Marked = Mark | AwardDue | None
"""What a side gets from one line. None if the board was not played."""

_LONE_RESULT = AwardDue(AVERAGE_PLUS, "The board was fouled, and no other table played it this way.")


def mark_side(
    outcomes: Sequence[tuple[int, Outcome | int, int]], side: Side, expected: int, options: ScoringOptions
) -> list[Marked]:
    """Mark one side of each different outcome of a board, which would have `expected` lines if it were full.

    Each is given as its group, the outcome or just its score, and the number of lines that have it.
    """
    entries = [(group, _entry(outcome, side), times) for group, outcome, times in outcomes]
    groups: defaultdict[int, Counter[Result]] = defaultdict(Counter)
    marks: defaultdict[int, dict[Result | Artificial | None, Marked]] = defaultdict(dict)
    for group, entry, times in entries:
        if isinstance(entry, int | Assigned):
            groups[group][entry] += times
        else:
            marks[group][entry] = AwardDue(entry) if entry else None
    sizes = sorted(results.total() for results in groups.values())
    for group, results in groups.items():
        marks[group].update(_mark_group(results, side, sizes, expected, options))
    return [marks[group][entry] for group, entry, _ in entries]


def _entry(outcome: Outcome | int, side: Side) -> Result | Artificial | None:
    if isinstance(outcome, int):
        return outcome
    if isinstance(outcome, Adjusted):
        return outcome.award(side)
    return None if isinstance(outcome, NotPlayed) else outcome.ns_score


def _mark_group(
    results: Counter[Result], side: Side, sizes: Sequence[int], expected: int, options: ScoringOptions
) -> list[tuple[Result, Marked]]:
    """Mark one scoring group. `sizes` are the sizes of all the board's groups, rising."""
    table = Frequencies(results, side)
    fouled = len(sizes) > 1
    small = fouled and _is_small(table.count, sizes, expected, options.small_groups)
    # The ACBL gives a lone result a flat 60%, which the formula for small groups yields by itself.
    flat = options.method is Method.MATCHPOINTS and options.small_groups is SmallGroups.ACBL
    if small and table.count == 1 and not flat:
        return [(result, _LONE_RESULT) for result in results]
    compare = _comparison(table, small, expected, options)
    marks = ((result, _mark_result(result, side, compare)) for result in results)
    note = f"The board was fouled, and this group has {counted(table.count, 'result')}."
    return [(result, mark.noting(note) if fouled else mark) for result, mark in marks]


def _is_small(size: int, sizes: Sequence[int], expected: int, rule: SmallGroups) -> bool:
    if size > 3:
        return False
    match rule:
        case SmallGroups.EBU:  # White Book 4.2.3.3
            return size == 1 or expected >= 3 * size
        case SmallGroups.ACBL:
            return size < 3 or sizes[-2] >= 3  # Three are small unless they outnumber every other group.
        case _:
            return rule is SmallGroups.WBF


def _comparison(
    table: Frequencies, small: bool, expected: int, options: ScoringOptions
) -> Callable[[int], Mark]:
    match options.method:
        case Method.MATCHPOINTS:
            matchpoints = Matchpoints(table, expected, options)
            return matchpoints.small_group_mark if small else matchpoints.mark
        case Method.BUTLER:
            return Butler(table, options).mark
        case Method.CROSS_IMPS:
            return CrossImping(table, expected, options).mark


def _mark_result(result: Result, side: Side, compare: Callable[[int], Mark]) -> Mark:
    """Mark one result. A weighted score weights the points earned, never the scores (Law 12C1)."""
    if isinstance(result, int):
        return compare(result if side is Side.NS else -result)
    marks = [(weight, score, compare(score)) for weight, score in parts(result, side)]
    first = marks[0][2]
    if len(marks) == 1:
        return first.noting("The director assigned this score.")
    points = Fraction(sum(weight * mark.points for weight, _, mark in marks))

    def explain() -> str:
        shares = (
            f"{points_text(100 * weight)}% of the {points_text(mark.points)} that {score:+} earns"
            for weight, score, mark in marks
        )
        return f"The director weighted this score: {' and '.join(shares)} make {points_text(points)}."

    return Mark(points, Rule.WEIGHTED, explain, first.datum)
