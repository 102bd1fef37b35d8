"""Taking out the edge of a hard shadow, across which no one pattern of bars fits."""

import cv2
import numpy as np

from drivers.readers.barcode.card import CODE_WIDTH
from drivers.readers.barcode.pyramid import Flags, Points, Pyramid, spaced

_LEAST_SHADE = 0.12
"""The share of its light that the paper loses from one side of a code to the other."""
_MARGINS = np.array([-13, -11, -9, 9, 11, 13], np.float32)
_PAPER = 200
_REACH = 34
"""Modules round a place that are evened out."""


def shadow_crosses(pyramid: Pyramid, centre: Points, step: Points) -> Flags:
    """Return which of these places have brighter paper on one side than on another."""
    # Only the margins are looked at, so that a glint on the code itself is not taken for a shadow.
    patches = pyramid.patches(centre, step, _MARGINS, spaced(3.5, 6), detail=1)
    paper = patches.reshape(len(centre), 2, 3, 2, 3).max(axis=(2, 4))
    shaded: Flags = paper.min(axis=(1, 2)) < (1 - _LEAST_SHADE) * paper.max(axis=(1, 2))
    return shaded


def evenly_lit(pyramid: Pyramid, places: Points, module: float) -> Pyramid:
    """Return the picture with its paper equally bright round these places. A module is in pixels."""
    grey = pyramid.levels[min(pyramid.levels)]
    margin = round(_REACH * module)
    xs, ys = places.real.astype(int), places.imag.astype(int)
    area = np.s_[max(0, ys.min() - margin) : ys.max() + margin, max(0, xs.min() - margin) : xs.max() + margin]
    # Closing paints out whatever is dark and narrower than its square, and leaves the edge of a shadow.
    square = np.ones((round(0.45 * CODE_WIDTH * module) | 1,) * 2, np.uint8)
    paper = cv2.morphologyEx(cv2.GaussianBlur(grey[area], (0, 0), 0.25 * module), cv2.MORPH_CLOSE, square)
    even = grey.copy()
    even[area] = cv2.divide(grey[area], cv2.GaussianBlur(paper, (0, 0), 0.4 * module), scale=_PAPER)
    return Pyramid(even)
