"""Finding the marks in a picture: one look at all of it, and a closer one where the first suggests more."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from drivers.readers.barcode.card import CODE_HEIGHT, CODE_WIDTH, TWIN_ACROSS, TWIN_ALONG
from drivers.readers.barcode.marks import CodeMark, apart, places, read_marks
from drivers.readers.barcode.outlines import find_outlines, square_up
from drivers.readers.barcode.patterns import PatternBank
from drivers.readers.barcode.pyramid import Points, Pyramid
from drivers.readers.barcode.shadows import evenly_lit, shadow_crosses
from drivers.readers.barcode.stripes import find_stripes

_WHOLE = (2, 14, 56)
"""How many codes one card, one hand and a board show. With so many there is no more to find."""
_MOST_SEARCHED = 120
_MOST_LOOKS = 4
_CLEAN = 0.09
"""A mark with no worse a blemish than this is not in any shadow's way."""
_FEWEST_FOR_SHADOWS = 4
"""A mark that shows only in even light must have neighbours to vouch for its size."""
_SLANT_STEP = 0.3

_IN_COLUMN = np.array([way * along * 1j for way in (1, -1) for along in (7, 10, 13, 16, 19, 22, 26, 30)])
_AT_TWIN = np.array(
    [
        complex(across, way * TWIN_ALONG * share)
        for across in (TWIN_ACROSS, -TWIN_ACROSS)
        for way in (1, -1)
        for share in np.arange(0.85, 1.16, 0.03)
    ]
)


def find_marks(pyramid: Pyramid, bank: PatternBank) -> list[CodeMark]:
    """Everything in the picture that looks like a code, each once."""
    if not pyramid.levels:
        return []
    centre, step = find_stripes(pyramid)
    marks = apart(
        read_marks(pyramid, bank, find_outlines(pyramid, bank, centre, square_up(pyramid, centre, step)))
    )
    # A blurred or glared code hardly shows as stripes, but its neighbours give its place, size and angle.
    # Each one found has neighbours of its own.
    searched: set[CodeMark] = set()
    for _ in range(_MOST_LOOKS):
        sure = [mark for mark in marks if mark.doubt is None]
        fresh = [mark for mark in sure if mark not in searched]
        if not fresh or len(sure) in _WHOLE or len(sure) > _MOST_SEARCHED:
            break
        searched.update(fresh)
        for slant, alike in _by_slant(fresh).items():
            outlines = find_outlines(pyramid, bank, *_likely_places(pyramid, alike, sure), slant)
            marks += read_marks(pyramid, bank, outlines)
        marks = apart(marks)
    for _ in range(_MOST_LOOKS):
        before, marks = _count_sure(marks), _with_those_in_shadow(pyramid, bank, marks)
        if _count_sure(marks) in (before, *_WHOLE):
            break
    return marks


def _count_sure(marks: Sequence[CodeMark]) -> int:
    return sum(mark.doubt is None for mark in marks)


def _with_those_in_shadow(pyramid: Pyramid, bank: PatternBank, marks: list[CodeMark]) -> list[CodeMark]:
    """Look once more at and beside the sure marks, with the light evened out, wherever a shadow ends."""
    sure = [mark for mark in marks if mark.doubt is None]
    if not _FEWEST_FOR_SHADOWS <= len(sure) <= _MOST_SEARCHED:
        return marks
    centre, step = places([mark for mark in marks if mark.blemish > _CLEAN and mark.lead > 2])
    if len(sure) not in _WHOLE:
        beside, half_steps = _likely_places(pyramid, sure, sure)
        centre, step = np.append(centre, beside), np.append(step, 2.5 * half_steps)
    shaded = shadow_crosses(pyramid, centre, step)
    if not shaded.any():
        return marks
    even = evenly_lit(pyramid, centre[shaded], float(np.median(np.abs(step[shaded]))))
    found = read_marks(even, bank, find_outlines(even, bank, centre[shaded], step[shaded] / 2.5), nudges=5)
    found = [mark for mark in found if mark.doubt is None]
    bettered = {old for old in sure for new in found if _is_cleaner_copy(new, old)}
    return apart([mark for mark in marks if mark not in bettered] + found)


def _is_cleaner_copy(new: CodeMark, old: CodeMark) -> bool:
    same_place = abs(new.centre - old.centre) < 2 * old.size
    return same_place and new.facing(old.step).modules == old.modules and new.blemish < old.blemish


def _by_slant(marks: Sequence[CodeMark]) -> dict[float, list[CodeMark]]:
    """The marks that stand level, and those that slant each way."""
    groups = defaultdict(list)
    for mark in marks:
        groups[_SLANT_STEP * round(mark.slant / _SLANT_STEP)].append(mark)
    return groups


def _likely_places(
    pyramid: Pyramid, marks: Sequence[CodeMark], sure: Sequence[CodeMark]
) -> tuple[Points, Points]:
    """Places above and below these marks, and where a twin would be, at which nothing has been read."""
    (starts, start_steps), (known, steps) = places(marks), places(sure)
    ways = _IN_COLUMN if len(sure) > 2 else np.concatenate([_IN_COLUMN, _AT_TWIN])
    centre, step = (starts[:, None] + start_steps[:, None] * ways).ravel(), start_steps.repeat(len(ways))
    from_known = (centre[:, None] - known) * (1 / steps)
    taken = (np.abs(from_known.real) < CODE_WIDTH) & (np.abs(from_known.imag) < 0.9 * CODE_HEIGHT)
    free = np.flatnonzero(pyramid.holds(centre) & ~taken.any(axis=1))
    _, first_in_cell = np.unique(np.round(centre[free] / (2.5 * np.abs(steps).mean())), return_index=True)
    chosen = free[first_in_cell]
    return centre[chosen], step[chosen] / 2.5
