"""Scales of victory points: from a margin in IMPs, or at Swiss pairs from a percentage.

A scale is given by its name in `VP_SCALES`, or as a club's own table. That is either the largest margin that
earns each whole number of victory points from a draw upwards, such as ``0,2,4,7,10,13,17,21,26,32``, or bands
with their awards, such as ``2:15-15,7:16-14,11:17-13``, of which the last covers every greater margin.
"""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import ceil, floor, log, sqrt

from station.errors import InputError

CONTINUOUS = "wbf-continuous"
DISCRETE = "wbf-discrete"
NO_VPS = "none"

VP_SCALES: Mapping[str, str] = {
    CONTINUOUS: "WBF continuous, such as 12.77 to 7.23",
    DISCRETE: "WBF discrete, as the EBU uses: whole numbers",
    "wbf-25": "The WBF's former 25-point scale",
    "acbl-20": "ACBL 20-point",
    "acbl-30": "ACBL 30-point",
    NO_VPS: "No victory points",
}
"""The named scales and their labels. A name is stored with sessions, so it must never change."""

_ALIASES = {
    "continuous": CONTINUOUS,
    "wbf": CONTINUOUS,
    "discrete": DISCRETE,
    "ebu": DISCRETE,
    "imps": NO_VPS,
}
_RATIO = ((sqrt(5) - 1) / 2) ** 3
_NUMBER = r"\d{1,3}(?:\.\d{1,2})?"

# Each table of margins serves matches of up to so many boards, and the last serves all longer ones.
_ACBL_20 = {8: (0, 2, 4, 7, 10, 13, 16, 19, 23, 27), 11: (0, 2, 5, 9, 13, 17, 21, 25, 30, 35)}
_ACBL_30 = {
    8: (0, 1, 2, 3, 4, 6, 8, 10, 13, 16, 19, 23, 27),
    11: (0, 1, 2, 4, 6, 8, 11, 14, 17, 21, 25, 30, 35),
}
_WBF_25 = {16: (2, 7, 11, 15, 19, 23, 27, 31, 36, 41, 46, 52, 58, 64, 71)}
# The EBU's Swiss pairs scales (White Book 3.1.7), in hundredths of a per cent.
_SWISS_PAIRS = {
    4: (5092, 5280, 5471, 5670, 5880, 6108, 6363, 6661, 7036, 7595),
    6: (5078, 5239, 5402, 5572, 5751, 5945, 6162, 6417, 6737, 7213),
    9: (5065, 5198, 5333, 5474, 5623, 5783, 5964, 6175, 6440, 6835),
    13: (5054, 5165, 5278, 5395, 5519, 5653, 5804, 5980, 6201, 6530),
    19: (5045, 5138, 5232, 5330, 5434, 5545, 5671, 5818, 6003, 6278),
}
_SWISS_PAIRS_HALVES = {3: (5159, 5487, 5848, 6289, 6975), 4: (5132, 5403, 5703, 6070, 6638)}


@dataclass(frozen=True, slots=True)
class VpTable:
    """A scale for one length of match."""

    tops: tuple[Fraction, ...]
    """The largest margin of each band but the last."""
    awards: tuple[tuple[Fraction, Fraction], ...]
    """The winner's and the loser's victory points in each band."""

    def vps(self, margin: Fraction | int) -> Fraction:
        """Return what a side earns by this margin, which is negative if it lost."""
        winner, loser = self.awards[bisect_left(self.tops, abs(Fraction(margin)))]
        return winner if margin >= 0 else loser

    @property
    def shared(self) -> Fraction:
        """The victory points that a drawn match shares out."""
        return sum(self.awards[0], Fraction())

    def halved(self) -> "VpTable":
        return VpTable(self.tops, tuple((winner / 2, loser / 2) for winner, loser in self.awards))


def scale_name(text: str) -> str:
    """Return a scale's name, or a club's own table, as it is stored. Raises `InputError`."""
    name = re.sub(r"[\s_]+", "-", text.strip().lower())
    name = _ALIASES.get(name, name)
    if name in VP_SCALES:
        return name
    if not re.match(r"\s*\d", text):
        raise InputError(
            f"there is no scale of victory points {text[:40]!r}: use one of {', '.join(VP_SCALES)}, or list "
            "the largest margin for 10, 11 ... 19 victory points, such as 0,2,4,7,10,13,17,21,26,32"
        )
    table = ",".join(re.split(r"[\s,;]+", re.sub(r"\s*([:-])\s*", r"\1", text).strip(" ,;\r\n\t")))
    _own_table(table)
    return table


@lru_cache(maxsize=256)
def imp_table(scale: str, boards: int, half: bool = False) -> VpTable:
    """Return the table for a match at IMPs. A half match, as in a short triangle, shares half the points."""
    if scale == DISCRETE:
        return _whole_numbers(_discrete_tops(boards / 2, 5) if half else _discrete_tops(boards, 10))
    if half:
        return imp_table(scale, boards).halved()
    match scale:
        case "wbf-continuous":
            return _continuous(boards)
        case "wbf-25":
            return _table(_for_length(_WBF_25, boards), [(min(15 + k, 25), 15 - k) for k in range(16)])
        case "acbl-20":
            return _whole_numbers(_for_length(_ACBL_20, boards))
        case "acbl-30":
            return _table(_for_length(_ACBL_30, boards), [(won, 30 - won) for won in (15, *range(18, 31))])
        case _:
            return _own_table(scale)


@lru_cache(maxsize=256)
def percentage_table(scale: str, boards: int, half: bool = False) -> VpTable:
    """Return the table for a match at matchpoints, whose margin is the percentage less 50.

    Every named scale stands for the EBU's. A club's own table lists percentages.
    """
    if scale in VP_SCALES:
        hundredths = _for_length(_SWISS_PAIRS_HALVES if half else _SWISS_PAIRS, boards)
        return _whole_numbers([Fraction(top, 100) - 50 for top in hundredths])
    own = _own_table(scale)
    table = VpTable(tuple(top - 50 if own.tops[0] >= 50 else top for top in own.tops), own.awards)
    return table.halved() if half else table


def _for_length(tables: Mapping[int, tuple[int, ...]], boards: int) -> tuple[int, ...]:
    return tables[min((most for most in tables if most >= boards), default=max(tables))]


def _table(
    tops: Sequence[Fraction | int], awards: Sequence[tuple[Fraction | int, Fraction | int]]
) -> VpTable:
    return VpTable(tuple(map(Fraction, tops)), tuple((Fraction(won), Fraction(lost)) for won, lost in awards))


def _whole_numbers(tops: Sequence[Fraction | int]) -> VpTable:
    """Build a table in which each band moves one victory point from the loser to the winner."""
    draw = len(tops)
    return _table(tops, [(draw + band, draw - band) for band in range(draw + 1)])


def _continuous(boards: int) -> VpTable:
    blitz = 15 * sqrt(boards)
    hundredths = [
        min(2000, floor(1000.5 + 1000 * (1 - _RATIO ** (margin / blitz)) / (1 - _RATIO)))
        for margin in range(ceil(blitz) + 1)
    ]
    # Rounding can make one IMP worth more than the one before it, which the WBF smooths away.
    at = 1
    while at < len(hundredths) - 1:
        dips = hundredths[at + 1] - hundredths[at] > hundredths[at] - hundredths[at - 1]
        hundredths[at] += dips
        at = max(1, at - 1) if dips else at + 1
    awards = [(Fraction(won, 100), Fraction(2000 - won, 100)) for won in hundredths]
    return _table(range(len(awards) - 1), awards)


def _discrete_tops(boards: float, bands: int) -> list[int]:
    blitz = 15 * sqrt(boards)
    tops = [floor(blitz * log(1 - (1 - _RATIO) * (k + 0.5) / bands) / log(_RATIO)) for k in range(bands)]
    while True:
        # No band may be wider than the next. The first lies on both sides of a draw.
        widths = [2 * tops[0] + 1, *(upper - lower for lower, upper in pairwise(tops))]
        wide = next((k for k, (this, after) in enumerate(pairwise(widths)) if this > after and tops[k]), None)
        if wide is None:
            return tops
        tops[wide] -= 1


def _own_table(text: str) -> VpTable:
    bands = [re.fullmatch(rf"({_NUMBER})(?::({_NUMBER})-({_NUMBER}))?", band) for band in text.split(",")]
    read = [band for band in bands if band]
    if len(read) < max(len(bands), 2) or len({band[2] is None for band in read}) > 1:
        raise InputError(
            f"{text[:40]!r} is not a table of victory points: list the largest margin for 10, 11 ... 19, "
            "such as 0,2,4,7,10,13,17,21,26,32, or give each band its award, such as 0:10-10,2:11-9,4:12-8"
        )
    tops = [Fraction(band[1]) for band in read]
    for lower, upper in pairwise(tops):
        if upper <= lower:
            raise InputError(
                f"the margins in a table of victory points must rise, but {float(upper):g} "
                f"follows {float(lower):g}"
            )
    if read[0][2] is None:
        return _whole_numbers(tops)
    return _table(tops[:-1], [(Fraction(band[2]), Fraction(band[3])) for band in read])
