"""What the card's own edges say about which way a code reads.

A code reads towards the nearer side of its card, which is 13 mm beyond its end; the other way there are 35 mm
of plain margin. That is as true in a mirror as out of one. Which end of the card the code is at then tells
whether the picture is a mirror image.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from drivers.readers.barcode.card import NEAR_SIDE
from drivers.readers.barcode.marks import CodeMark, places
from drivers.readers.barcode.pyramid import Flags, Floats, Pyramid, spaced

_FAINTEST_EDGE = 0.05
"""As a share of the paper's brightness."""
_CLEARLY = 2.5
"""How many times stronger an edge must be than what lies at the same place on the other side."""
_REACH = 36
_ACROSS = spaced(_REACH, 2 * _REACH + 1)
_ALONG = spaced(20, 41)


@dataclass(frozen=True)
class Corner:
    """The way from a code to its card's near side and near end: 1, -1, or 0 where that cannot be seen."""

    side: int
    """1 is along the mark's step."""
    end: int
    """1 is a quarter turn clockwise from the mark's step."""


def side_votes(pyramid: Pyramid, marks: Sequence[CodeMark]) -> list[int]:
    """For each mark: 1 if its card seems to end on the side that it steps towards, -1 on the other, or 0."""
    # One mark's slant is too rough to follow as far as the card's side, but a column's is not.
    slant = median(mark.slant for mark in marks) if len(marks) > 3 else 0
    lines = _surroundings(pyramid, marks, spaced(2, 5), slant).mean(axis=1)
    changes = _changes(lines)
    ahead, behind = (changes[:, _around(_ACROSS, way * 26, 7)].max(axis=1) for way in (1, -1))
    return [_clearer(one, other) for one, other in zip(ahead.tolist(), behind.tolist(), strict=True)]


def find_corner(pyramid: Pyramid, mark: CodeMark) -> Corner:
    """Look for both edges beside a code that has no twin or neighbour to go by."""
    [patch] = _surroundings(pyramid, [mark], _ALONG)
    # A court card's frame runs just under the code, but unlike the card's end it stops short of the side.
    ends = {way: min(_end_edge(patch, mark, way, u) for u in (-19, -10, 10, 19)) for way in (1, -1)}
    end = _clearer(ends[1], ends[-1])
    for side in (1, -1):
        margin_in_view = pyramid.holds(np.array(mark.centre - side * _REACH * mark.step))
        if margin_in_view and any(_is_corner(patch, mark, side, way) for way in ((end,) if end else (1, -1))):
            return Corner(side, end)
    return Corner(0, end)


def _is_corner(patch: Floats, mark: CodeMark, side: int, end: int) -> bool:
    """Whether the card stops on this side and goes on at the other, as something lying over it would not."""
    near, far = _side_edge(patch, side, 0, slack=2.5), _side_edge(patch, -side, 0, slack=8)
    if _clearer(near, far) < 1 or far > 2 * _FAINTEST_EDGE:
        return False
    down_the_side = [_side_edge(patch, side, -end * v, slack=4) for v in (6, 11, 16)]
    along_the_end = [_end_edge(patch, mark, end, side * u) for u in (19, -19, 4 - _REACH)]
    return min(down_the_side + along_the_end) > _FAINTEST_EDGE and along_the_end[2] > along_the_end[1] / 2


def _side_edge(patch: Floats, side: int, v: float, *, slack: float) -> float:
    """The strongest edge where the card's near side would be, level with `v`."""
    line = patch[_around(_ALONG, v, 2)].mean(axis=0)
    return float(_changes(line)[_around(_ACROSS, side * NEAR_SIDE, slack)].max())


def _end_edge(patch: Floats, mark: CodeMark, end: int, u: float) -> float:
    """The strongest edge where the card's end would be, at `u` along it."""
    line = patch[:, _around(_ACROSS, u, 2)].mean(axis=1)
    return float(_changes(line)[_around(_ALONG, end * (mark.height / 2 + 1), max(2, abs(u) / 9))].max())


def _surroundings(pyramid: Pyramid, marks: Sequence[CodeMark], vs: Floats, slant: float = 0) -> Floats:
    """Brightness round each mark, as a share of that of the paper at its ends."""
    centre, step = places(marks)
    patches = pyramid.patches(centre, step, _ACROSS, vs, detail=0.9, slant=slant)
    paper = patches[:, len(vs) // 2, _around(np.abs(_ACROSS), 9, 1)].mean(axis=1)
    relative: Floats = patches / (paper[:, None, None] + 1)
    return relative


def _changes(lines: Floats) -> Floats:
    changes = np.zeros_like(lines)
    changes[..., 1:-1] = np.abs(lines[..., 2:] - lines[..., :-2])
    return changes


def _around(values: Floats, middle: float, reach: float) -> Flags:
    near: Flags = np.abs(values - middle) <= reach
    return near


def _clearer(one: float, other: float) -> int:
    """1 or -1 for whichever is an edge where the other is not, or 0."""
    if max(one, other) < max(_FAINTEST_EDGE, _CLEARLY * min(one, other)):
        return 0
    return 1 if one > other else -1
