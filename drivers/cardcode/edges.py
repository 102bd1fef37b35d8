"""What the card's own edges say about which way a code reads.

A code reads towards the nearer side of its card, which is 13 mm beyond its end; the other way there are 35 mm
of plain margin. That is as true in a mirror as out of one. Which end of the card the code is at then tells
whether the picture is a mirror image.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from drivers.cardcode.card import NEAR_SIDE
from drivers.cardcode.marks import Mark
from drivers.cardcode.sampling import Floats, Pyramid, spaced

_FAINTEST_EDGE = 0.05
"""As a share of the paper's brightness."""
_CLEARLY = 2.5
"""How many times stronger an edge must be than what lies at the same place on the other side."""
_ACROSS = spaced(36, 73)
_ALONG = spaced(20, 41)


@dataclass(frozen=True)
class Corner:
    """The way from a code to its card's near side and near end: 1, -1, or 0 where that cannot be seen."""

    side: int
    """1 is along the mark's step."""
    end: int
    """1 is a quarter turn clockwise from the mark's step."""


def side_votes(pyramid: Pyramid, marks: Sequence[Mark]) -> list[int]:
    """For each mark: 1 if its card seems to end on the side that it steps towards, -1 on the other, or 0."""
    lines = _surroundings(pyramid, marks, spaced(2, 5)).mean(axis=1)
    changes = _changes(lines)
    ahead, behind = (changes[:, _between(_ACROSS, way * 19, way * 33)].max(axis=1) for way in (1, -1))
    return [_clearer(one, other) for one, other in zip(ahead.tolist(), behind.tolist(), strict=True)]


def find_corner(pyramid: Pyramid, mark: Mark) -> Corner:
    """Look for both edges beside a code that has no twin or neighbour to go by."""
    [patch] = _surroundings(pyramid, [mark], _ALONG)

    def side_edge(way: int, start: float, stop: float, slack: float) -> float:
        line = patch[_between(_ALONG, start, stop)].mean(axis=0)
        return float(
            _changes(line)[_between(_ACROSS, way * NEAR_SIDE - slack, way * NEAR_SIDE + slack)].max()
        )

    def end_edge(way: int, start: float, stop: float) -> float:
        line = patch[:, _between(_ACROSS, start, stop)].mean(axis=1)
        near = _between(_ALONG, way * (mark.height / 2 - 1), way * (mark.height / 2 + 3))
        return float(_changes(line)[near].max())

    # A court card's frame runs just under the code, but unlike the card's end it stops short of the side.
    ends = {way: min(end_edge(way, -21, -17), end_edge(way, 17, 21)) for way in (1, -1)}
    end = _clearer(ends[1], ends[-1])
    for way in (1, -1):
        seen = side_edge(way, -2, 2, 2.5)
        plain = mark.centre - way * (NEAR_SIDE + 8) * mark.step
        if _clearer(seen, side_edge(-way, -2, 2, 8)) < 1 or not pyramid.holds(np.array(plain)):
            continue
        for towards in (end,) if end else (1, -1):
            runs_on = min(side_edge(way, -towards * v, -towards * (v + 5), 4) for v in (4, 9, 14))
            if min(runs_on, ends[towards]) > _FAINTEST_EDGE:
                return Corner(way, end)
    return Corner(0, end)


def _surroundings(pyramid: Pyramid, marks: Sequence[Mark], vs: Floats) -> Floats:
    """Brightness round each mark, as a share of that of the paper at its ends."""
    centre, step = np.array([mark.centre for mark in marks]), np.array([mark.step for mark in marks])
    patches = pyramid.patches(centre, step, _ACROSS, vs, detail=0.9)
    paper = patches[:, len(vs) // 2, _between(np.abs(_ACROSS), 8, 10)].mean(axis=1)
    relative: Floats = patches / (paper[:, None, None] + 1)
    return relative


def _changes(lines: Floats) -> Floats:
    changes = np.zeros_like(lines)
    changes[..., 1:-1] = np.abs(lines[..., 2:] - lines[..., :-2])
    return changes


def _between(places: Floats, one: float, other: float) -> list[int]:
    return [int(n) for n in np.flatnonzero((places >= min(one, other)) & (places <= max(one, other)))]


def _clearer(one: float, other: float) -> int:
    """1 or -1 for whichever is an edge where the other is not, or 0."""
    if max(one, other) < max(_FAINTEST_EDGE, _CLEARLY * min(one, other)):
        return 0
    return 1 if one > other else -1
