"""The four suit signs, drawn from curves that differ from pack to pack."""

import cv2
import numpy as np
from numpy.random import Generator

from drivers.simulated.faces import Pixels
from drivers.simulated.packs.masks import curve, trim

_SIZE = 96
# For each rank, the heights of the pips down each side of the card, and of those down its middle.
_ROWS: dict[str, tuple[tuple[float, ...], tuple[float, ...]]] = {
    "A": ((), (0,)),
    "2": ((), (-1, 1)),
    "3": ((), (-1, 0, 1)),
    "4": ((-1, 1), ()),
    "5": ((-1, 1), (0,)),
    "6": ((-1, 0, 1), ()),
    "7": ((-1, 0, 1), (-0.5,)),
    "8": ((-1, 0, 1), (-0.5, 0.5)),
    "9": ((-1, -1 / 3, 1 / 3, 1), (0,)),
    "T": ((-1, -1 / 3, 1 / 3, 1), (-2 / 3, 2 / 3)),
}


def pip_places(rank: str) -> list[tuple[float, float]]:
    """Return where the pips of a number card stand, as (across, down) from -1 to 1."""
    sides, middle = _ROWS[rank]
    return [(across, down) for across, column in ((-1, sides), (0, middle), (1, sides)) for down in column]


def draw_pip(suit: str, rng: Generator) -> Pixels:
    """Draw a suit sign. Each is a right half, from 0 to 0.5 across and 0 to 1 down, and its reflection."""
    mask = np.zeros((_SIZE + 8, _SIZE + 8), np.uint8)
    for half in {"S": _spade, "H": _heart, "D": _diamond, "C": _club}[suit](rng):
        for side in (1, -1):
            outline = (half * (side, 1) + (0.5, 0)) * _SIZE + 4
            cv2.fillPoly(mask, [(outline * 8).astype(np.int32)], (255,), cv2.LINE_AA, 3)
    return trim(mask)


def _diamond(rng: Generator) -> list[Pixels]:
    hollow = rng.choice((0, rng.uniform(-0.01, 0.09)))
    upper = curve(np.array([(0, 0), (0.25 - hollow, 0.25 + hollow), (0.5, 0.5)]))
    return [np.concatenate([upper, upper[::-1] * (1, -1) + (0, 1)])]


def _heart(rng: Generator) -> list[Pixels]:
    cleft, widest, crown = rng.uniform((0.14, 0.22, 0.22), (0.32, 0.34, 0.29))
    shoulder, waist_x, waist_y = rng.uniform((0.18, 0.08, 0.66), (0.34, 0.22, 0.82))
    sides = (
        [(0, cleft), (0.04, 0), (crown, 0)],
        [(crown, 0), (0.49, 0), (0.5, widest)],
        [(0.5, widest), (0.5, widest + shoulder), (waist_x, waist_y), (0, 1)],
    )
    return [np.concatenate([curve(np.array(side)) for side in sides])]


def _spade(rng: Generator) -> list[Pixels]:
    blade = rng.uniform(0.72, 0.9)
    return [(_heart(rng)[0] * (1, -1) + (0, 1)) * (1, blade), _stalk(0.5, rng)]


def _club(rng: Generator) -> list[Pixels]:
    radius, level, neck = rng.uniform((0.19, 0.52, 0.025), (0.255, 0.63, 0.1))
    turn = np.linspace(0, 2 * np.pi, 28)
    leaf = np.stack([np.cos(turn), np.sin(turn) * rng.uniform(0.92, 1.08)], axis=1) * radius
    centre = np.array([(0, 0.3), (neck * 1.5, 0.3), (neck, level - neck * 1.3), (0.3, level - neck * 1.3)])
    centre = np.concatenate([centre, [(0.3, level + neck), (0, level + neck)]])
    return [np.add(leaf, (0, radius)), np.add(leaf, (0.5 - radius, level)), centre, _stalk(0.45, rng)]


def _stalk(top: float, rng: Generator) -> Pixels:
    neck, foot, flare = rng.uniform((0.012, 0.08, 0.78), (0.05, 0.25, 0.98))
    side = curve(np.array([(neck, top), (neck, flare), (foot, 1)]))
    return np.concatenate([[(0, top)], side, [(0, 1)]])
