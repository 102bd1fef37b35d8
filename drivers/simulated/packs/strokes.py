"""Ranks drawn with a pen, since card makers draw their own and no font has their queens or tens.

A shape is strokes separated by ";". A stroke is points "x,y" from 0 to 10, with y downwards. A point
marked "~" pulls the line towards it, as a Bézier control point. A stroke that starts with "s" is a serif, and
may be left out.
"""

import cv2
import numpy as np
from numpy.random import Generator

from drivers.simulated.faces import Pixels
from drivers.simulated.packs.masks import curve, trim

_OVAL = "5,0 ~10,0 10,5 ~10,10 5,10 ~0,10 0,5 ~0,0 5,0"
_CAPSULE = "5,0 ~10,0 10,2.6 10,7.4 ~10,10 5,10 ~0,10 0,7.4 0,2.6 ~0,0 5,0"
_BOX = "3,0 7,0 ~10,0 10,1.8 10,8.2 ~10,10 7,10 3,10 ~0,10 0,8.2 0,1.8 ~0,0 3,0"
_TAILS = (
    "5,6.5 11,11",
    "6,7.5 10.5,10.3",
    "-2,6.2 ~6,6 ~4,10.4 12,10.2",
    "0,7.5 ~6,4.5 ~6,11.5 12,10",
    "2,8 ~7,5 ~7,13 11.5,10.5",
    "5,10 ~6,12.4 11,11.8",
    "4,7 ~7,7 ~7,11.6 11,11.4",
    "5,7.5 5.5,11.8",
    "0,11.2 ~4,9 ~7,12.6 11.5,11",
    "5,10 12.5,10",
    "3,6.5 ~6,9.5 12,9.8",
    "1,8.6 ~3,6 ~8,6.5 8,10 ~8.5,12 11,11",
)
_SIXES = (
    "8,0 ~0,0.5 0,6.6 ~0,10 5,10 ~10,10 10,6.8 ~10,3.7 5,3.7 ~0.5,3.7 0,6.6",
    "9.5,1.6 ~9,0 5,0 ~0,0 0,3 0,7 ~0,10 5,10 ~10,10 10,7.4 10,6.4 ~10,4 5,4 ~1,4 0,5.8",
    "7,0 1,5 ~-2,10 5,10 ~10,10 10,6.8 ~10,3.8 5,3.8 ~2,3.8 1,5",
    "9,1 ~2,-2 ~0,2 0,5.5 ~0,10 5,10 ~10,10 10,7 ~10,4 5.5,4 ~1,4 0.2,6.5",
)
_STEM = "1.5,0 1.5,10;s -0.5,0 1.5,0;s -0.5,10 1.5,10"
_SHAPES = {
    "0": (_OVAL, _CAPSULE, _BOX),
    "1": ("5,0 5,10", "5,0 5,10;s 3,0 7,0;s 3,10 7,10", "2,2 5,0 5,10;s 2,10 8,10", "3,0.6 5,0 5,10"),
    "2": (
        "0.4,2.6 ~0.4,0 5,0 ~10,0 9.7,2.8 ~9.4,4.6 5,6 ~0,7.6 0,10 10,10;s 10,10 10,8.2",
        "0.4,2.4 ~0.8,0 5,0 ~11,0 9.3,3.8 0,10 10,10;s 10,10 10,8.4",
        "2,3.2 ~-2,1.6 ~2,0 5,0 ~12,0 ~12,4 4,6.6 ~0,8 0,10 ~3,7.4 ~8,12.4 10,8.4",
    ),
    "3": (
        "0.5,0 9.5,0 4,4 ~10,3.6 10,7 ~10,10 5,10 ~0.6,10 0,8;s 0.5,0 0.5,1.8",
        "0.5,2 ~1,0 5,0 ~9.4,0 9.4,2.4 ~9.4,4.7 4,4.7 ~10,4.7 10,7.3 ~10,10 5,10 ~0.4,10 0,7.8",
        "0.5,0 9.5,0 3.5,4.2 ~10,3 10,6.2 10,7.6 ~10,10 5,10 ~1,10 0,8.6;s 0.5,0 0.5,1.8",
    ),
    "4": (
        "7.4,10 7.4,0 0,7 10,7;s 5,10 9.8,10",
        "7.4,10 7.4,0 0,6.6 10.4,6.6;s 5,10 9.8,10;s 10.4,5.8 10.4,7.4",
        "7.4,10 7.4,0 ~5,4 0,7.4 10,7.4;s 5,10 9.8,10",
        "5,0 0,7 10,7;7.5,3.6 7.5,10",
    ),
    "5": (
        "9,0 1.4,0 0.8,4.6 ~2.6,3.4 5,3.4 ~10,3.4 10,6.7 ~10,10 5,10 ~1,10 0,8",
        "9.4,0 0.6,0 0.6,4.4 ~2,3.5 5,3.5 ~10,3.5 10,6 10,7.5 ~10,10 5,10 ~0.4,10 0,8;s 9.4,0 9.4,1.2",
        "9,0 2,0 1,4 ~13,2 ~13,12 0,9.4",
    ),
    "6": _SIXES,
    "9": _SIXES,
    "7": (
        "0,0 10,0 3.4,10;s 0,0 0,2",
        "0,0 10,0 ~4,4.6 4,10;s 0,0 0,2",
        "0,0 10,0 ~5,5 4.4,10;s 0,0 0,2;s 2,10 7,10",
    ),
    "8": (
        "5,4.6 ~0.7,4.6 0.7,2.3 ~0.7,0 5,0 ~9.3,0 9.3,2.3 ~9.3,4.6 5,4.6 "
        "~0,4.6 0,7.3 ~0,10 5,10 ~10,10 10,7.3 ~10,4.6 5,4.6",
        "5,0 ~-1,0 ~-1,3.4 5,4.7 ~12,6.2 ~11.6,10 5,10 ~-1.6,10 ~-2,6.2 5,4.7 ~11,3.4 ~11,0 5,0",
    ),
    "A": (
        "0.5,10 5,0 9.5,10;2,6.8 8,6.8;s -1.3,10 2.8,10;s 7.2,10 11.3,10",
        "0.5,10 4.4,0 5.6,0 9.5,10;1.6,7.4 8.4,7.4;s -1.3,10 2.8,10;s 7.2,10 11.3,10",
    ),
    "J": (
        "8,0 8,7.4 ~8,10 4,10 ~0,10 0,7;s 5,0 11,0",
        "7,0 7,7.6 ~7,10 3.5,10 ~0,10 0,8;3.4,0 10,0",
        "7,0 7,8 ~7,10.6 1,9.8;s 3,0 10,0",
        "7.4,0 7.4,7 ~7.4,10 3.6,10 ~-1,10 0,7 ~2,6 2,7.8;s 4,0 10.6,0",
    ),
    "Q": tuple(f"{bowl};{tail}" for bowl in (_OVAL, _CAPSULE, _BOX) for tail in _TAILS),
    "K": (
        _STEM + ";9,0 1.5,6;4.2,4 9.5,10;s 1.5,0 3.6,0;s 1.5,10 3.6,10;s 6.6,0 10.8,0;s 7,10 11.2,10",
        _STEM + ";9,0 2,5 9.5,10;s 1.5,0 3.6,0;s 1.5,10 3.6,10;s 6.6,0 10.8,0;s 7,10 11.2,10",
    ),
    "T": ("0,0 10,0;5,0 5,10;s 0,0 0,2;s 10,0 10,2;s 2.6,10 7.4,10",),
    "R": (_STEM + ";1.5,0 5,0 ~9.4,0 9.4,2.6 ~9.4,5.2 5,5.2 1.5,5.2;5.4,5.2 9.6,10;s 8.4,10 11,10",),
    "D": (_STEM + ";1.5,0 4.6,0 ~10,0 10,5 ~10,10 4.6,10 1.5,10",),
    "V": ("0.5,0 5,10 9.5,0;s -1.3,0 2.8,0;s 7.2,0 11.3,0",),
    "B": (
        _STEM + ";1.5,0 5,0 ~9.2,0 9.2,2.4 ~9.2,4.7 5,4.7 1.5,4.7 5,4.7 ~10,4.7 10,7.3 ~10,10 5,10 1.5,10",
    ),
}


def draw_character(character: str, aspect: float, weight: float, serifs: bool, rng: Generator) -> Pixels:
    """Draw one of the character's shapes, a little bent. Its width and its pen's are shares of its height."""
    shapes = _SHAPES[character]
    pen = rng.choice((1.0, rng.uniform(1, 1.9)))  # A broad pen makes uprights heavier than bars.
    waist, bend = rng.normal(0, 0.3), rng.normal(0, 0.2)
    mask = np.zeros((120, 140), np.uint8)
    for stroke in shapes[rng.integers(len(shapes))].split(";"):
        if stroke.startswith("s") and not serifs:
            continue
        points = _trace(stroke.removeprefix("s"))
        points = points + np.sin(points[:, ::-1] * np.pi / 10) * (bend * 0.5, 0)
        points[:, 1] += waist * np.sin(points[:, 1] * np.pi / 10)
        if character == "9":
            points = 10 - points
        line = ((points * (6.4 * aspect / pen, 6.4) + (30, 18)) * 8).astype(np.int32)
        width = 64 * weight / pen * (0.8 if stroke.startswith("s") else 1)
        cv2.polylines(mask, [line], False, (255,), max(2, round(width - 1)), cv2.LINE_AA, 3)
    return trim(cv2.resize(mask, None, fx=float(pen), fy=1))


def _trace(stroke: str) -> Pixels:
    pieces, pending = [], []
    for word in stroke.split():
        pending.append([float(number) for number in word.lstrip("~").split(",")])
        if len(pending) > 1 and not word.startswith("~"):
            pieces.append(curve(np.array(pending)))
            pending = pending[-1:]
    return np.concatenate(pieces)
