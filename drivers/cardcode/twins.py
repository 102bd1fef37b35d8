"""The two codes of a card that shows its whole face.

They lie half a turn apart about the card's middle, each off to one side of its long axis, and each reads away
from that axis. So a pair settles its own direction, and whether it is seen in a mirror, without any edge.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from drivers.cardcode.card import MM, TWIN_ACROSS, TWIN_ALONG
from drivers.cardcode.marks import Mark, places

_ACROSS = (13 * MM, 34 * MM)
_ALONG = (58 * MM, 115 * MM)
"""Wide enough for a card that is bowed, or tilted by 40 degrees."""
_CREDIBLE_LEAD = 3.0


@dataclass(frozen=True)
class Bearing:
    """Which way a code reads, and whether it is seen in a mirror (None if that is not known)."""

    direction: complex
    mirrored: bool | None


@dataclass(frozen=True)
class Twins:
    bearings: dict[Mark, Bearing]
    """For each sure mark that has a twin."""
    disputed: set[Mark]
    """Sure marks whose twin says something else."""


def could_be_twins(one: Mark, other: Mark, *, slack: float = 0) -> bool:
    """Whether the two lie as the codes of one card do, whatever they say, give or take `slack` across."""
    way = one.way_to(other)
    placed = _ACROSS[0] - slack < abs(way.real) < _ACROSS[1] + slack and _ALONG[0] < abs(way.imag) < _ALONG[1]
    return placed and one.resembles(other, degrees=18, ratio=1.4)


def could_be_ends(one: Mark, other: Mark) -> bool:
    """Like `could_be_twins`, for marks already turned the right way. Movement can skew them a long way."""
    towards_far_side = one.way_to(other).real < 9 * MM
    return one.opposes(other) and towards_far_side and could_be_twins(one, other, slack=22 * MM)


def find_twins(marks: Sequence[Mark], in_columns: set[Mark]) -> Twins:
    """Pair the marks. `in_columns` are those that have a close neighbour above or below."""
    twins, taken = Twins({}, set()), set[Mark]()
    for one, other in sorted(_possible_pairs(marks), key=lambda pair: _rank(*pair)):
        if one in taken or other in taken:
            continue
        differences = _differences(one, other)
        if other.doubt is None and not differences:
            twins.bearings.update({one: _bearing(one, other), other: _bearing(other, one)})
        elif _disputes(other, one, alone=in_columns.isdisjoint((one, other))):
            twins.disputed.update((one, other))
        elif other.doubt is not None and differences <= 2 and one.resembles(other, degrees=10, ratio=1.2):
            twins.bearings[one] = _bearing(one, other)
        else:
            continue
        taken.update((one, other))
    return twins


def _disputes(twin: Mark, mark: Mark, *, alone: bool) -> bool:
    """Whether a twin that reads differently is reason to doubt a sure mark."""
    slight = _differences(mark, twin) <= 2
    if twin.doubt is None:
        # Where the foot of a column is covered, the code above it is simply another card's.
        return alone or slight
    # Glare and wear take ink away, so a damaged twin counts only if it shows a bar that the mark lacks.
    more_ink = any(a < b for a, b in zip(mark.modules, twin.facing(-mark.step).modules, strict=True))
    return slight and more_ink and twin.lead > _CREDIBLE_LEAD


def _possible_pairs(marks: Sequence[Mark]) -> Iterator[tuple[Mark, Mark]]:
    """A sure mark and any other, placed as twins, with no other code on the face between them."""
    centre, step = places(marks)
    sure = np.flatnonzero([mark.doubt is None for mark in marks])
    ways = (centre - centre[sure, None]) / step[sure, None]
    across, along = np.abs(ways.real), np.abs(ways.imag)
    in_reach = (along > 0.8 * _ALONG[0]) & (along < 1.2 * _ALONG[1]) & (across < 1.3 * _ACROSS[1])
    ones, others = np.nonzero(in_reach)
    to_twin, to_third = ways[ones, others, None], ways[:, sure][ones]
    share = to_third.imag / to_twin.imag
    between = (share > 0.04) & (share < 0.96) & (np.abs(to_third.real - to_twin.real / 2) < 24 * MM)
    clear = ~between.any(axis=1)
    for one, other in zip(sure[ones[clear]], others[clear], strict=True):
        if could_be_twins(marks[one], marks[other]):
            yield marks[one], marks[other]


def _differences(one: Mark, other: Mark) -> int:
    return sum(a != b for a, b in zip(one.modules, other.facing(-one.step).modules, strict=True))


def _rank(one: Mark, other: Mark) -> tuple[bool, bool, float]:
    """Pairs that agree come first, and then those that lie most as they should."""
    way = one.way_to(other)
    astray = abs(complex(abs(way.real) - TWIN_ACROSS, abs(way.imag) - TWIN_ALONG))
    return _differences(one, other) > 0, other.doubt is not None, astray


def _bearing(mark: Mark, twin: Mark) -> Bearing:
    way = mark.way_to(twin)
    # Upright and unmirrored, the twin is below and to the left.
    return Bearing(mark.step if way.real < 0 else -mark.step, mirrored=way.real * way.imag > 0)
