"""From outlines to marks: codes whose modules are known, or doubted, but not yet which way they read.

A code has no checksum, and most are one module from another, so this is where wrong cards are kept out. A
mark is sure only if one pattern explains all of it, top half and bottom half, far better than any other.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from drivers.readers.barcode.card import CODE_HEIGHT, CODE_WIDTH
from drivers.readers.barcode.outlines import Outlines
from drivers.readers.barcode.patterns import BLOT, SAMPLES, Fits, PatternBank
from drivers.readers.barcode.pyramid import Flags, Floats, Points, Pyramid, spaced
from drivers.readers.clues import Flaw

# For scale: a clean code has a misfit near 0.02, a blemish near 0.04 and a lead of 10 to 100.
_CODE_LIKE_MISFIT = 0.16
_MOST_MISFIT = 0.075
_MOST_BLEMISH = 0.22
_MOST_UNEVENNESS = 0.16
_LEAST_LEAD = 5.0
_MOST_BLUR = 0.8
_CONTRASTS = (0.12, 1.3)
"""Ink as a share of paper. It passes 1 where a camera sharpens its pictures."""
_LEAST_PIXELS_PER_MODULE = 1.2
_MOST_MARKS = 200
"""Twice what a whole pack shows. It bounds the time spent on a picture that is all stripes."""
_HEIGHTS = (0.45 * CODE_HEIGHT, 1.5 * CODE_HEIGHT)


@dataclass(frozen=True, eq=False)
class CodeMark:
    """Something that looks like a code."""

    centre: complex
    step: complex
    """One module, in the direction in which `modules` is spelt."""
    height: float
    slant: float
    """As in `Outlines`."""
    modules: str = field(repr=False)
    """The best pattern, which is only a guess if there is a `doubt`."""
    lead: float
    """How many times better it fits than the next best."""
    blemish: float
    """The most that any one module is too dark or too pale, as a share of the ink."""
    doubt: Flaw | None

    @property
    def size(self) -> float:
        """Pixels to a module."""
        return abs(self.step)

    def turned(self) -> CodeMark:
        """The same mark, read from its other end."""
        return replace(self, step=-self.step, modules=self.modules[::-1])

    def opposes(self, other: CodeMark) -> bool:
        return (self.step / other.step).real < 0

    def facing(self, direction: complex) -> CodeMark:
        """The same mark, read whichever way is nearer to this direction."""
        return self if (self.step / direction).real > 0 else self.turned()

    def doubted(self, doubt: Flaw) -> CodeMark:
        return replace(self, doubt=doubt)

    def way_to(self, other: CodeMark) -> complex:
        """Where the other lies, in modules across and along the bars, by the two marks' mean step."""
        sign = -1 if self.opposes(other) else 1
        return (other.centre - self.centre) / ((self.step + sign * other.step) / 2)

    def resembles(self, other: CodeMark, *, degrees: float, ratio: float) -> bool:
        """Whether the two differ by no more than this in angle and in size."""
        change = other.step / self.step
        return 1 / ratio < abs(change) < ratio and abs(change.imag) < abs(change) * degrees / 57.3


def read_marks(pyramid: Pyramid, bank: PatternBank, outlines: Outlines, nudges: int = 2) -> list[CodeMark]:
    """Fit each outline, after nudging it into place so many times, and return those that look like codes."""
    for _ in range(nudges):
        shift, stretch = bank.align(outlines.rows(pyramid, SAMPLES, spaced(0.32, 3)).mean(axis=1))
        centre, step = outlines.centre + shift * outlines.step, outlines.step * (1 + stretch)
        outlines = replace(outlines, centre=centre, step=step)
    rows = outlines.rows(pyramid, SAMPLES, spaced(0.32, 10))
    fits = bank.fit(rows.mean(axis=1))
    uneven = (rows[:, :4].mean(axis=1) - rows[:, 6:].mean(axis=1)).std(axis=1) / fits.ink
    doubts = _doubts(fits, uneven, np.abs(step), outlines.height)
    code_like = (uneven < 1.5 * _MOST_UNEVENNESS) & (fits.ink < _CONTRASTS[1] * fits.paper)
    code_like &= (fits.misfit < _CODE_LIKE_MISFIT) & (fits.pattern != bank.patterns.index(BLOT))
    return [
        CodeMark(
            complex(centre[n]),
            complex(step[n]),
            float(outlines.height[n]),
            float(outlines.slant[n]),
            bank.patterns[fits.pattern[n]],
            float(fits.lead[n]),
            float(fits.blemish[n]),
            doubts[n],
        )
        for n in np.flatnonzero(code_like)
    ]


def doubt_cut_off(pyramid: Pyramid, marks: Sequence[CodeMark]) -> list[CodeMark]:
    """Flaw the marks that have no room at one end to show that no more bars follow."""
    centre, step = places(marks)
    reach = (CODE_WIDTH / 2 + 3.5) * step
    whole = pyramid.holds(centre - reach) & pyramid.holds(centre + reach)
    return [mark if whole[n] else mark.doubted(Flaw.CUT_OFF) for n, mark in enumerate(marks)]


def places(marks: Sequence[CodeMark]) -> tuple[Points, Points]:
    """The marks' centres and steps."""
    return np.array([mark.centre for mark in marks], complex), np.array(
        [mark.step for mark in marks], complex
    )


def _doubts(fits: Fits, uneven: Floats, size: Floats, height: Floats) -> list[Flaw | None]:
    spoilt = (fits.blemish > _MOST_BLEMISH) | (uneven > _MOST_UNEVENNESS)
    flawed = spoilt | (fits.misfit > _MOST_MISFIT)
    faint = fits.ink < _CONTRASTS[0] * fits.paper
    unclear = (fits.lead < _LEAST_LEAD) | (fits.blur > _MOST_BLUR)
    small, low = size < _LEAST_PIXELS_PER_MODULE, height < _HEIGHTS[0]
    doubted = flawed | faint | unclear | small | low | (height > _HEIGHTS[1])
    likeliest_causes: list[tuple[Flags, Flaw | None]] = [
        (~doubted, None),
        (size < np.where(spoilt, 1.7, 2.0), Flaw.SMALL),
        (fits.paper < np.where(spoilt, 50, 90), Flaw.DARK),
        (faint | (fits.paper > 248), Flaw.GLARE),
        (low, Flaw.TIGHT),
        (fits.blur > 0.65, Flaw.BLURRED),
    ]
    return [
        next((cause for applies, cause in likeliest_causes if applies[n]), Flaw.COVERED)
        for n in range(len(size))
    ]


def apart(marks: list[CodeMark]) -> list[CodeMark]:
    """Of marks that overlap keep one: a sure one before a doubted, and the whole of a code before a part."""
    ranked = sorted(marks, key=lambda mark: (mark.doubt is not None, -mark.size * mark.lead**0.1))
    centre, step = places(ranked)
    ways = (centre - centre[:, None]) / step[:, None]
    covers = (np.abs(ways.real) < 0.6 * CODE_WIDTH) & (np.abs(ways.imag) < 0.6 * CODE_HEIGHT)
    kept, hidden = [], np.zeros(len(ranked), bool)
    for n, mark in enumerate(ranked):
        if not hidden[n]:
            kept.append(mark)
            hidden |= covers[n]
    return kept[:_MOST_MARKS]
