"""The pictures on kings, queens and jacks."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from drivers.simulated.faces import Colour, Pixels, blank
from drivers.simulated.packs.design import Pack

_PAINTS = ((40, 40, 205), (50, 195, 240), (150, 75, 30), (30, 28, 28), (90, 140, 50), (215, 170, 70))


def court_picture(pack: Pack, width: int, height: int, rng: Generator) -> Pixels:
    """Return a double-headed figure on white: some of the pack's art repainted, or else made up."""
    if not pack.art:
        return cv2.resize(_made_up(rng), (width, height), interpolation=cv2.INTER_AREA)
    picture = cv2.resize(_load(pack.art[rng.integers(len(pack.art))]), (width, height))
    if rng.random() < 0.6:  # Line work is more often black than blue.
        blue, green, red = cv2.split(picture)
        picture = cv2.merge([cv2.min(blue, cv2.max(green, red)), green, red])
    return cv2.flip(picture, 1) if rng.random() < 0.5 else picture


@lru_cache(maxsize=32)
def _load(path: Path) -> Pixels:
    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise ValueError(f"{path} is not a picture")
    return picture


def _made_up(rng: Generator) -> Pixels:
    half = blank(200, 160, (255, 255, 255))
    line: Colour = _PAINTS[rng.integers(2, 4)]
    robe = np.array(
        [(0, 160), (rng.integers(0, 40), rng.integers(60, 110)), (100, 60), (190, 80), (200, 160)]
    )
    cv2.fillPoly(half, [robe.astype(np.int32)], _PAINTS[rng.integers(3)])
    for _ in range(26):
        corners = (rng.uniform((20, 85), (180, 160)) + rng.normal(0, 17, (4, 2))).astype(np.int32)
        cv2.fillPoly(half, [corners], (*_PAINTS, (255, 255, 255))[rng.integers(7)], cv2.LINE_AA)
        cv2.polylines(half, [corners], True, line, 1, cv2.LINE_AA)
    for x, y, radius, paint in rng.integers((10, 70, 2, 0), (190, 160, 9, 6), (22, 4)).tolist():
        cv2.circle(half, (x, y), radius, _PAINTS[paint], -1 if paint % 2 else 2, cv2.LINE_AA)
    x, staff = int(rng.integers(85, 120)), int(rng.integers(165, 195))
    cv2.ellipse(half, (x, 50), (32, 36), 0, 0, 360, _PAINTS[rng.integers(4)], -1, cv2.LINE_AA)
    cv2.ellipse(half, (x, 52), (20, 27), 0, 0, 360, (215, 228, 250), -1, cv2.LINE_AA)
    for left, y in ((-13, 45), (4, 45), (-4, 58), (-5, 67)):
        cv2.line(half, (x + left, y), (x + left + 9, y), line, 2)
    crown = np.array([(-25, 28), (-36, 2), (-14, 14), (0, 0), (14, 14), (36, 2), (25, 28)]) + np.array((x, 0))
    cv2.fillPoly(half, [crown.astype(np.int32)], _PAINTS[rng.integers(2)], cv2.LINE_AA)
    cv2.line(half, (staff, 8), (staff - 8, 130), _PAINTS[rng.integers(4)], 5, cv2.LINE_AA)
    return np.vstack([half, half[::-1, ::-1]])
