"""The first, cheap look at the whole picture: where is it striped, and which way?

Brightness changes a great deal across a code and hardly at all along its bars. So we add up the changes
between neighbouring pixels in four directions, over small cells, and look for places where one direction
stands far above the one at right angles to it. Noise and cloth change equally in all directions, and cancel.
"""

import cv2
import numpy as np

from drivers.readers.barcode.pyramid import Floats, Grey, Points, Pyramid, halved

_CELL = 4
_WINDOW = (3, 3)
_NEIGHBOURS = np.ones(_WINDOW, np.uint8)
_FAINTEST = 0.03
"""The least change from pixel to pixel, as a share of the brightness there."""
_MOST_PER_LEVEL = 500


def find_stripes(pyramid: Pyramid) -> tuple[Points, Points]:
    """Striped places, and for each a step across the stripes that is one pixel of the level that saw it."""
    centres, steps = [np.empty(0, complex)], [np.empty(0, complex)]
    for shrink, level in pyramid.levels.items():
        places, angles = _striped_places(level)
        centres.append((places + (0.5 + 0.5j)) * shrink - (0.5 + 0.5j))
        steps.append(shrink * np.exp(1j * angles))
    return np.concatenate(centres), np.concatenate(steps)


def _striped_places(level: Grey) -> tuple[Points, Floats]:
    here, right, below, beyond = level[:-1, :-1], level[:-1, 1:], level[1:, :-1], level[1:, 1:]
    changes = [
        halved(halved(cv2.absdiff(one, other)))
        for one, other in ((here, right), (here, below), (here, beyond), (right, below))
    ]
    # These two are the cosine and sine of twice the stripes' angle, times their strength.
    straight = cv2.blur(cv2.subtract(changes[0], changes[1], dtype=cv2.CV_32F), _WINDOW)
    slanting = cv2.blur(cv2.subtract(changes[2], changes[3], dtype=cv2.CV_32F), _WINDOW) * 0.75
    cells = halved(halved(here))
    brightness = cv2.boxFilter(cells, cv2.CV_32F, _WINDOW)
    # An edge changes one way only, where bars go down and up again: take the net change away.
    net = cv2.magnitude(*(cv2.Sobel(cells, cv2.CV_32F, dx, 1 - dx, scale=1 / 40) for dx in (0, 1)))
    strength = (cv2.magnitude(straight, slanting) - cv2.dilate(net, _NEIGHBOURS)) / (brightness + 20)
    strength = cv2.GaussianBlur(strength, (3, 3), 0)
    peaks = np.flatnonzero((strength >= cv2.dilate(strength, _NEIGHBOURS)) & (strength > _FAINTEST))
    if len(peaks) > _MOST_PER_LEVEL:
        # A striped cloth is striped all over, where a code stands out from what is round it.
        prominence = strength - 1.5 * cv2.blur(strength, (15, 15))
        peaks = peaks[np.argsort(-prominence.ravel()[peaks])[:_MOST_PER_LEVEL]]
    rows, columns = np.divmod(peaks, strength.shape[1])
    angles = np.arctan2(slanting[rows, columns], straight[rows, columns]) / 2
    return (columns + 0.5) * _CELL + (rows + 0.5) * _CELL * 1j, angles
