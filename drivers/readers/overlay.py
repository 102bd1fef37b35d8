"""A picture with its trouble spots ringed."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from drivers.readers.reading import Reading

_LONGEST_SIDE = 1600
_WIDEST_PRINT = 48
"""Millimetres across a court card's picture."""
_RING, _HALO, _READ = (0, 60, 255), (255, 255, 255), (70, 140, 30)


def mark_spots(image: NDArray[Any], reading: Reading, *, sharp: bool = False) -> bytes:
    """Return a JPEG of the grey or BGR picture with a ring round each problem's spot.

    Unless `sharp` is asked for it gives no card away: only where they lie, with a dot for each one read.
    """
    scale = min(1.0, _LONGEST_SIDE / max(image.shape[:2]))
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    shown = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    if not sharp:
        shown = _veiled(shown, [one.pixels_per_mm * scale for one in reading.placed])
    if shown.ndim == 2:
        shown = cv2.cvtColor(shown, cv2.COLOR_GRAY2BGR)
    stroke = max(1, max(size) // 400)
    for x, y, _ in () if sharp else (one.spot for one in reading.placed):
        cv2.circle(shown, (round(x * scale), round(y * scale)), 2 * stroke, _READ, -1, cv2.LINE_AA)
    for problem in reading.problems:
        if problem.spot:
            x, y, radius = (round(length * scale) for length in problem.spot)
            cv2.circle(shown, (x, y), radius, _HALO, 2 * stroke + 1, cv2.LINE_AA)
            cv2.circle(shown, (x, y), radius, _RING, stroke, cv2.LINE_AA)
    return cv2.imencode(".jpg", shown, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()


def _veiled(image: NDArray[Any], pixels_per_mm: list[float]) -> NDArray[Any]:
    """The picture with all print painted out. A blur alone would still tell a king from a two."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image
    width = _WIDEST_PRINT * max(pixels_per_mm) if pixels_per_mm else max(grey.shape) / 4
    # Closing fills whatever is dark and narrower than its square with the paper round it.
    side = round(width) | 1
    paper = cv2.morphologyEx(np.pad(grey, side, "edge"), cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    return cv2.blur(paper[side:-side, side:-side], (side // 6 | 1,) * 2)
