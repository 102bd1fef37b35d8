"""From a striped place to the outline of a possible code: its middle, angle, width and height."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from drivers.readers.barcode.card import CODE_WIDTH
from drivers.readers.barcode.patterns import SAMPLES, PatternBank
from drivers.readers.barcode.pyramid import Flags, Floats, Indices, Points, Pyramid, lean, spaced

DETAIL = 3.0
"""A code is examined at no fewer pixels a module than this, where the picture has them."""

_REACH = 60
"""How far we look each way from a striped place, in the pixels of its level."""
_WIDEST_INK = 45
"""A dark stretch that is wider than this is the table."""
_WIDTHS = (15, 64)
"""How wide a code may be, in the pixels of one level. The ranges of neighbouring levels overlap."""
_INK_LEVELS = (0.24, 0.45)
"""Shares of the darkest ink. The lower finds a blurred end bar, and the higher ignores noise and shadows."""
_QUIET = 0.27
"""The plain paper beyond each end, as a share of the width: just over the widest gap inside a code."""
_BLURRED_ENDS = 0.2
"""Modules by which a dark run overstates a code's width."""
_LEAST_LIKENESS = 0.72
_MOST_SPANS = 1000
_ROWS = spaced(8, 17)
"""Where a code's height is measured: at every module."""
_BETWEEN_ENDS = 8
"""Modules from the bars at one end of a code to those at the other."""
_MOST_SLANT = 0.6


@dataclass(frozen=True)
class Outlines:
    """Possible codes. A step is one module across the bars, in either direction."""

    centre: Points
    step: Points
    height: Floats
    """In modules."""
    slant: Floats
    """Seen from a corner, the bars stand like a stair: it drops this many modules for each one across."""

    def rows(self, pyramid: Pyramid, us: Floats, vs: Floats) -> Floats:
        """Lines across each code's bars, with u in modules and v as a share of its height."""
        return pyramid.patches(
            self.centre, self.step, us, vs, detail=DETAIL, height=self.height, slant=self.slant
        )


def square_up(pyramid: Pyramid, centre: Points, step: Points) -> Points:
    """Turn rough steps until they lie square across the stripes."""
    return _squared(step, lean(pyramid.patches(centre, step, spaced(8, 17), spaced(3.5, 8), detail=1)))


def find_outlines(
    pyramid: Pyramid, bank: PatternBank, centre: Points, step: Points, slant: float = 0
) -> Outlines:
    """Outline what looks like a code through these places, each code once. A step is about half a module."""
    centre, step = _spans(pyramid, centre, step, slant)
    profiles = pyramid.patches(centre, step, SAMPLES, spaced(1, 3), detail=DETAIL, slant=slant).mean(axis=1)
    likeness = bank.likeness(profiles)
    kept = _distinct(centre, step, likeness)
    return _measured(pyramid, centre[kept], step[kept], slant)


def _squared(step: Points, slope: Floats) -> Points:
    """The step turned to lie square across stripes that lean by `slope`."""
    turned: Points = step * np.exp(-1j * np.arctan(slope.clip(-0.5, 0.5)))
    return turned


def _spans(pyramid: Pyramid, centre: Points, step: Points, slant: float) -> tuple[Points, Points]:
    """Every run of bars through these places that has plain paper at both ends."""
    if not len(centre):
        return centre, step
    ink = _ink(pyramid, centre, step, slant)
    darkest = ink[:, _REACH - 16 : _REACH + 17].max(axis=1, keepdims=True)
    line, start, end = _dark_runs(np.concatenate([ink - share * darkest - 0.01 for share in _INK_LEVELS]))
    first, last = _code_shaped(line, start, end)
    place = line[first] % len(centre)
    middle, width = (start[first] + end[last]) / 2 - _REACH, end[last] - start[first]
    return centre[place] + middle * (1 + 1j * slant) * step[place], step[place] * width / (
        CODE_WIDTH + _BLURRED_ENDS
    )


def _ink(pyramid: Pyramid, centre: Points, step: Points, slant: float) -> Floats:
    """Along a line through each place, how much darker it is than the paper on both sides, from 0 to 1."""
    us = spaced(_REACH, 2 * _REACH + 1)
    lines = pyramid.patches(centre, step, us, spaced(2, 5), detail=1, slant=slant).mean(axis=1)
    paper = cv2.morphologyEx(lines, cv2.MORPH_CLOSE, np.ones((1, _WIDEST_INK), np.uint8))
    ink: Floats = 1 - (lines + 1) / (paper + 1)
    return ink


def _code_shaped(line: Indices, start: Floats, end: Floats) -> tuple[Indices, Indices]:
    """The first and last of each group of dark runs that could be a code through its line's middle."""
    gap = np.where(line[1:] == line[:-1], start[1:] - end[:-1], np.inf)
    before, after = np.append(np.inf, gap), np.append(gap, np.inf)
    firsts, lasts, widest = [line[:0]], [line[:0]], np.zeros(len(line))
    # Blur may run any of the bars together, so a code is one dark run and up to six more.
    for more in range(min(7, len(line))):
        count = len(line) - more
        widest = np.maximum(widest[:count], before[more:]) if more else widest
        left, right = start[:count], end[more:]
        width = right - left
        fits = (width >= _WIDTHS[0]) & (width <= _WIDTHS[1]) & (left < _REACH + 3) & (right > _REACH - 3)
        fits &= (np.minimum(before[:count], after[more:]) > _QUIET * width) & (widest < 0.45 * width)
        firsts.append(np.flatnonzero(fits))
        lasts.append(firsts[-1] + more)
    return np.concatenate(firsts), np.concatenate(lasts)


def _dark_runs(excess: Floats) -> tuple[Indices, Floats, Floats]:
    """The row, start and end of each run of positive values, to a fraction of a column."""
    excess[:, [0, -1]] = -1
    flat = excess.ravel()
    dark = flat > 0
    edges = np.flatnonzero(dark[1:] != dark[:-1])
    row, column = np.divmod(edges, excess.shape[1])
    crossing = column + flat[edges] / (flat[edges] - flat[edges + 1])
    return row[::2], crossing[::2], crossing[1::2]


def _distinct(centre: Points, step: Points, likeness: Floats) -> Indices:
    """The most code-like of each set of spans that have the same two ends."""
    order = np.argsort(-likeness)[: min(int((likeness > _LEAST_LIKENESS).sum()), _MOST_SPANS)]
    centre, step = centre[order].astype(np.complex64), step[order].astype(np.complex64)
    apart = (centre[:, None] - centre) * (1 / step)
    size = np.abs(step)
    same = (np.abs(apart.real) < 0.8) & (np.abs(apart.imag) < 3.5)
    same &= np.abs(size[:, None] - size) < 0.1 * size
    return order[np.flatnonzero(~np.tril(same, -1).any(axis=1))]


def _measured(pyramid: Pyramid, centre: Points, step: Points, slant: float) -> Outlines:
    """Find where the bars begin and end, move to their middle, and square up to their whole length."""
    patches = pyramid.patches(centre, step, spaced(7, 22), _ROWS, detail=DETAIL, slant=slant)
    bars = patches[:, :, 1:] - patches[:, :, :-1]
    in_view = pyramid.holds(centre[:, None] + 1j * step[:, None] * _ROWS)
    drop, height = _extent(bars, in_view)
    (left, _), (right, _) = _extent(bars[:, :, :9], in_view), _extent(bars[:, :, -9:], in_view)
    slants = (slant + (right - left) / _BETWEEN_ENDS).clip(-_MOST_SLANT, _MOST_SLANT)
    kept = (height > 2.5) & (height < 12.5)
    outlines = Outlines((centre + 1j * drop * step)[kept], step[kept], height[kept], slants[kept])
    us, vs = spaced(7, 36), spaced(0.35, 8)
    for _ in range(2):
        slope = lean(outlines.rows(pyramid, us, vs)) * (us[1] - us[0]) / ((vs[1] - vs[0]) * outlines.height)
        outlines = replace(outlines, step=_squared(outlines.step, slope))
    return outlines


def _extent(bars: Floats, in_view: Flags) -> tuple[Floats, Floats]:
    """How far below the middle row the bars' own middle is, and their height, in modules."""
    middle = len(_ROWS) // 2
    model = (bars[:, middle - 1] + bars[:, middle + 1]) / 4 + bars[:, middle] / 2
    alike = np.einsum("nvu,nu->nv", bars, model) / np.maximum((model * model).sum(axis=1), 1)[:, None]
    alike *= in_view
    above, below = _reach(alike[:, middle::-1]), _reach(alike[:, middle:])
    return (below - above) / 2, above + below


def _reach(alike: Floats) -> Floats:
    """How many rows it takes each line of values to fall to a half."""
    alike = np.pad(alike, ((0, 0), (0, 1)))
    beyond = np.maximum((alike < 0.5).argmax(axis=1), 1)
    each = np.arange(len(alike))
    inside, outside = alike[each, beyond - 1], alike[each, beyond]
    rows: Floats = beyond - 1 + ((inside - 0.5) / np.maximum(inside - outside, 1e-3)).clip(0, 1)
    return rows
