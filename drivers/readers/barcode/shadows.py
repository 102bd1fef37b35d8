"""Taking out the edge of a hard shadow, across which no one pattern of bars fits."""

import cv2
import numpy as np

from drivers.readers.barcode.pyramid import Flags, Grey, Points, Pyramid, spaced

_LEAST_SHADE = 0.12
"""The share of its light that the paper loses from one side of a code to the other."""
_MARGINS = np.array([-13, -11, -9, 9, 11, 13], np.float32)
_PAPER = 200
_REACH = 24
"""Modules round each place that are evened out."""
_LINE = 7
"""Modules each way along which to look for paper, which is enough to get clear of a code."""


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
    reach, lines = round(_REACH * module), _lines(round(_LINE * module))
    near = np.zeros_like(grey)
    for place in places.tolist():
        cv2.circle(near, (round(place.real), round(place.imag)), reach, (1,), -1)
    even = grey.copy()
    for outline in cv2.findContours(near, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        area = np.s_[y : y + height, x : x + width]
        smooth = cv2.GaussianBlur(grey[area], (0, 0), 0.2 * module)
        # Closing paints out print. Only along the shadow's own edge does it leave the right brightness.
        paper = np.max([cv2.morphologyEx(smooth, cv2.MORPH_CLOSE, line) for line in lines], axis=0)
        even[area] = cv2.divide(grey[area], paper, scale=_PAPER)
    return Pyramid(even)


def _lines(reach: int) -> list[Grey]:
    """Straight lines through the middle of a square, at every 15 degrees."""
    lines = []
    for angle in np.arange(12) * np.pi / 12:
        end = reach * np.array([np.cos(angle), np.sin(angle)])
        line = np.zeros((2 * reach + 1,) * 2, np.uint8)
        xs, ys = np.rint(np.outer(end, np.linspace(-1, 1, 2 * reach + 1))).astype(int) + reach
        line[ys, xs] = 1
        lines.append(line)
    return lines
