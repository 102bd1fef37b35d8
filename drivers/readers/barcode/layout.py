"""From runs of codes to physical cards and columns.

Everything is measured in the cards' own frame: to the right is the way that a code reads, and down is towards
the fully visible card. So neither a turned picture nor a mirror changes which column is North's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from drivers.readers.barcode.card import MM, TWIN_ACROSS, TWIN_ALONG
from drivers.readers.barcode.direction import MarkRun
from drivers.readers.barcode.marks import CodeMark
from drivers.readers.barcode.twins import astray, could_be_ends


@dataclass(frozen=True)
class CodeLayout:
    """One mark for each physical card."""

    columns: list[list[CodeMark]]
    """Left to right, each from top to bottom. Empty unless they stand side by side."""
    loose: list[CodeMark]
    mirrored: bool

    @property
    def marks(self) -> list[CodeMark]:
        return [mark for column in self.columns for mark in column] + self.loose

    def way(self, start: CodeMark, end: CodeMark) -> complex:
        """How many modules `end` lies to the right of `start`, and how many below it."""
        way = start.way_to(end)
        return way.conjugate() if self.mirrored else way


def lay_out(runs: Sequence[MarkRun], mirrored: bool | None) -> CodeLayout:
    """Count each card once and find the columns. `mirrored` is used only where the picture does not say."""
    seen = sum((1 if run.mirrored else -1) * (1 + run.whole) for run in runs if run.mirrored is not None)
    frame = CodeLayout([], [], seen > 0 if seen else bool(mirrored))
    piles = _joined(frame, _each_card_once(frame, runs))
    columns = _side_by_side([list(pile.marks) for pile in piles if len(pile.marks) > 1])
    loose = [mark for pile in piles if len(pile.marks) == 1 or not columns for mark in pile.marks]
    return CodeLayout(columns, loose, frame.mirrored)


def _each_card_once(frame: CodeLayout, runs: Sequence[MarkRun]) -> list[MarkRun]:
    """The runs from top to bottom, less each code that is the other end of a card already counted."""
    counted: dict[str, list[CodeMark]] = {}
    kept = []
    for run in sorted(runs, key=lambda run: (-len(run.marks), run.marks[0].centre.imag)):
        marks = []
        for mark in sorted(run.marks, key=lambda mark: frame.way(run.marks[0], mark).imag):
            same = counted.setdefault(mark.modules, [])
            if twins := [other for other in same if could_be_ends(mark, other)]:
                same.remove(min(twins, key=lambda other: astray(mark, other)))
            else:
                same.append(mark)
                marks.append(mark)
        if marks:
            kept.append(replace(run, marks=tuple(marks)))
    return kept


def _joined(frame: CodeLayout, runs: list[MarkRun]) -> list[MarkRun]:
    """Join the parts of a column that unread cards have split, the closest first."""
    while True:
        joins = [
            (gap, upper, lower, marks)
            for upper in runs
            if not upper.whole
            for lower in runs
            if lower is not upper
            for marks in [_as_continuing(frame, upper, lower)]
            if (gap := _gap(frame, upper.marks[-1], marks[0])) is not None
        ]
        if not joins:
            return runs
        _, upper, lower, marks = min(joins, key=lambda join: join[0])
        joined = MarkRun(upper.marks + marks, upper.mirrored, whole=lower.whole or marks is not lower.marks)
        runs = [joined, *(run for run in runs if run is not upper and run is not lower)]


def _as_continuing(frame: CodeLayout, upper: MarkRun, lower: MarkRun) -> tuple[CodeMark, ...]:
    """The lower run's marks, or for a card read only by its bottom code, the place of its top one."""
    mark = lower.marks[0]
    if len(lower.marks) > 1 or len(upper.marks) == 1 or not mark.opposes(upper.marks[-1]):
        return lower.marks
    way = complex(-TWIN_ACROSS, -TWIN_ALONG if frame.mirrored else TWIN_ALONG)
    return (replace(mark, centre=mark.centre + way * mark.step, step=-mark.step),)


def _gap(frame: CodeLayout, above: CodeMark, below: CodeMark) -> float | None:
    """How far it is from one to the other, if they could be in one column."""
    if above.opposes(below) or not above.resembles(below, degrees=30, ratio=1.4):
        return None
    way = frame.way(above, below)
    in_line = -8 * MM < way.imag < 90 * MM and abs(way.real) < min(24 * MM + 0.2 * way.imag, 34 * MM)
    return abs(way) if in_line else None


def _side_by_side(columns: list[list[CodeMark]]) -> list[list[CodeMark]]:
    """The columns from left to right, or none if they do not all stand in one row, the same way up."""
    if not columns:
        return []
    steps = [sum(mark.step for mark in column) / len(column) for column in columns]
    right = sum(steps) / len(steps)
    if any((step * right.conjugate()).real <= 0.75 * abs(step * right) for step in steps):
        return []

    def middle(column: list[CodeMark]) -> complex:
        return sum(mark.centre for mark in column) / len(column) / right

    ordered = sorted(columns, key=lambda column: middle(column).real)
    ways = [middle(second) - middle(first) for first, second in pairwise(ordered)]
    return ordered if all(way.real > 30 * MM and abs(way.imag) < 150 * MM for way in ways) else []
