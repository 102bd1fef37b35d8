"""The two codes of a card that shows its whole face.

They lie half a turn apart about the card's middle, each off to one side of its long axis, and each reads away
from that axis. So a pair settles its own direction, and whether it is seen in a mirror, without any edge.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from drivers.readers.barcode.card import MM, TWIN_ACROSS, TWIN_ALONG
from drivers.readers.barcode.marks import CodeMark, places

_CREDIBLE_LEAD = 3.0


@dataclass(frozen=True)
class _Leeway:
    """How far apart two codes may lie, in millimetres, and how much they may differ in angle and size."""

    across: tuple[float, float]
    along: tuple[float, float]
    degrees: float
    ratio: float

    def allows(self, one: CodeMark, other: CodeMark) -> bool:
        way = one.way_to(other) / MM
        return (
            self.across[0] < abs(way.real) < self.across[1]
            and self.along[0] < abs(way.imag) < self.along[1]
            and one.resembles(other, degrees=self.degrees, ratio=self.ratio)
        )


# The more that is known of two codes, the less their places need to prove.
_ANY_TWO = _Leeway((13, 34), (58, 115), 18, 1.4)
"""Enough for a card that is bowed, or tilted by 30 degrees."""
_AGREEING = _Leeway((13, 34), (48, 140), 28, 1.7)
"""Enough for a card seen at 50 degrees, or held close to the lens."""
_ONE_DOUBTED = _Leeway((3, 44), (48, 140), 28, 1.7)
_SAME_CARD = _Leeway((0, 56), (35, 165), 35, 1.9)
"""Nearly two cards' length. To count one card as two is a wrong card, so this errs the other way."""


@dataclass(frozen=True)
class Bearing:
    """Which way a code reads, and whether it is seen in a mirror (None if that is not known)."""

    direction: complex
    mirrored: bool | None


@dataclass(frozen=True)
class Twins:
    bearings: dict[CodeMark, Bearing]
    """For each sure mark that has a twin."""
    disputed: set[CodeMark]
    """Sure marks whose twin says something else."""


def could_be_twins(doubted: CodeMark, other: CodeMark) -> bool:
    """Whether the two lie roughly as the codes of one card do, whatever they say."""
    return _ONE_DOUBTED.allows(doubted, other)


def could_be_ends(one: CodeMark, other: CodeMark) -> bool:
    """Like `could_be_twins`, for marks already turned the right way. Movement can skew them a long way."""
    towards_far_side = one.way_to(other).real < 9 * MM
    return one.opposes(other) and towards_far_side and _SAME_CARD.allows(one, other)


def astray(one: CodeMark, other: CodeMark) -> float:
    """How far the other is from where a twin would be on a flat card, seen squarely."""
    way = one.way_to(other)
    return abs(complex(abs(way.real) - TWIN_ACROSS, abs(way.imag) - TWIN_ALONG))


def find_twins(marks: Sequence[CodeMark], run_lengths: Mapping[CodeMark, int]) -> Twins:
    """Pair the marks. `run_lengths` gives each sure mark the number that lie in a column with it, or 1."""
    twins, taken = Twins({}, set()), set[CodeMark]()
    for one, other in sorted(_possible_pairs(marks), key=lambda pair: _rank(*pair)):
        if one in taken or other in taken:
            continue
        if other.doubt is None and not _differences(one, other):
            twins.bearings.update({one: _bearing(one, other), other: _bearing(other, one)})
        elif _disputes(other, one, max(run_lengths[one], run_lengths.get(other, 1))):
            twins.disputed.update((one, other))
        elif _is_spoilt_twin(other, one):
            twins.bearings[one] = _bearing(one, other)
        else:
            continue
        taken.update((one, other))
    return twins


def _is_spoilt_twin(twin: CodeMark, mark: CodeMark) -> bool:
    """Whether a doubted mark is enough like a sure one to give its direction."""
    # Any smudge has a best pattern, which may be this one by chance: it must also stand out from the next.
    credible = twin.doubt is not None and twin.lead > _CREDIBLE_LEAD
    return credible and _differences(mark, twin) <= 2 and mark.resembles(twin, degrees=10, ratio=1.2)


def _disputes(twin: CodeMark, mark: CodeMark, run_length: int) -> bool:
    """Whether a twin that reads differently is reason to doubt a sure mark."""
    slight = _differences(mark, twin) <= 2
    if twin.doubt is None:
        # Where the foot of a column is covered, the code above it is simply another card's.
        # A column that is one short of a hand says so, however alike the two codes are.
        return run_length == 1 or (slight and run_length != 12)
    # Glare and wear take ink away, so a damaged twin counts only if it shows a bar that the mark lacks.
    more_ink = any(a < b for a, b in zip(mark.modules, twin.facing(-mark.step).modules, strict=True))
    return slight and more_ink and twin.lead > _CREDIBLE_LEAD


def _possible_pairs(marks: Sequence[CodeMark]) -> Iterator[tuple[CodeMark, CodeMark]]:
    """A sure mark and any other, placed as twins, with no other code on the face between them."""
    centre, step = places(marks)
    sure = np.flatnonzero([mark.doubt is None for mark in marks])
    ways = (centre - centre[sure, None]) / step[sure, None]
    across, along = np.abs(ways.real) / MM, np.abs(ways.imag) / MM
    shortest, longest = _AGREEING.along
    in_reach = (along > 0.8 * shortest) & (along < 1.2 * longest) & (across < 1.5 * _AGREEING.across[1])
    ones, others = np.nonzero(in_reach)
    to_twin, to_third = ways[ones, others, None], ways[:, sure][ones]
    share = to_third.imag / to_twin.imag
    between = (share > 0.04) & (share < 0.96) & (np.abs(to_third.real - to_twin.real / 2) < 24 * MM)
    clear = ~between.any(axis=1)
    for one, other in zip(sure[ones[clear]], others[clear], strict=True):
        agree = marks[other].doubt is None and not _differences(marks[one], marks[other])
        if (_AGREEING if agree else _ANY_TWO).allows(marks[one], marks[other]):
            yield marks[one], marks[other]


def _differences(one: CodeMark, other: CodeMark) -> int:
    return sum(a != b for a, b in zip(one.modules, other.facing(-one.step).modules, strict=True))


def _rank(one: CodeMark, other: CodeMark) -> tuple[bool, bool, float]:
    """Pairs that agree come first, and then those that lie most as they should."""
    return _differences(one, other) > 0, other.doubt is not None, astray(one, other)


def _bearing(mark: CodeMark, twin: CodeMark) -> Bearing:
    way = mark.way_to(twin)
    # Upright and unmirrored, the twin is below and to the left.
    return Bearing(mark.step if way.real < 0 else -mark.step, mirrored=way.real * way.imag > 0)
