"""Finds and names the corner indices in a picture.

The picture is searched from its smallest level to its largest, since a level costs four times the one before.
The search stops once several indices are found, so tall that any others like them would have shown already.
"""

import math

import cv2
import numpy as np

from drivers.readers.faces import classifier
from drivers.readers.faces.classifier import Looks
from drivers.readers.faces.detector import SHORTEST, likely_places
from drivers.readers.faces.index import Index, Sighted
from drivers.readers.faces.names import BEYOND_DOUBT, SURE, is_mirrored, name_cards
from drivers.readers.faces.poses import Array, heights
from drivers.readers.faces.pyramid import ColourPyramid, at_full_size

_ENOUGH_TO_STOP = 8
"""Fewer indices than this may be mistakes, or one card held nearer than the rest."""
_CHEAP_PIXELS = 400_000
"""A level this small is searched whatever has been found."""
_MOST_PIXELS, _MOST_ENLARGED_PIXELS = 5_500_000, 1_500_000
_SURELY_AN_INDEX = 2.5
"""The log-odds at which an index is reported even though it cannot be named."""


def find_indices(picture: Array, *, least_height: float = 0) -> Sighted:
    """Return the indices in a BGR or grey picture. Threads may call this at once.

    Indices much shorter than `least_height` pixels are not looked for, which saves most of the time.
    """
    pyramid = ColourPyramid(picture if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR))
    looks = _search(pyramid, least_height)
    mirrored = is_mirrored(looks.answers)
    if mirrored:
        looks = classifier.look(pyramid, looks.poses, mirrored)
    doubtful = name_cards(looks.answers)[1] < BEYOND_DOUBT
    looks.answers[doubtful] = classifier.glance_again(pyramid, looks[doubtful], mirrored)
    cards, chances = name_cards(looks.answers)
    indices = [
        _index(card if chance >= SURE else None, pose, chance)
        for card, chance, pose, odds in zip(cards, chances, looks.poses, looks.odds, strict=True)
        if chance >= SURE or odds >= _SURELY_AN_INDEX
    ]
    return Sighted(tuple(indices), mirrored)


def _search(pyramid: ColourPyramid, least_height: float) -> Looks:
    looks = classifier.NO_LOOKS
    for level in range(pyramid.top, -2, -1):
        if not _worth_searching(pyramid, level, looks, least_height):
            break
        looks = classifier.examine(pyramid, at_full_size(likely_places(pyramid.picture(level)), level), looks)
    return looks


def _worth_searching(pyramid: ColourPyramid, level: int, found: Looks, least_height: float) -> bool:
    pixels = pyramid.pixels(level)
    covered = SHORTEST * 2.0 ** (level + 1)  # Anything taller has shown in the levels before.
    if least_height >= covered:
        return False
    if pixels > (_MOST_PIXELS if level >= 0 else _MOST_ENLARGED_PIXELS):
        return False
    sure = heights(found.poses[found.odds > _SURELY_AN_INDEX])
    if not len(sure) or (level >= 0 and (len(sure) < _ENOUGH_TO_STOP or pixels < _CHEAP_PIXELS)):
        return True
    # The detector misses some of the shortest that it can find, and in a slanting view far cards are smaller.
    return bool(min(0.8 * np.min(sure), 0.62 * np.median(sure)) < covered)


def _index(card: str | None, pose: Array, chance: float) -> Index:
    x, y, up_x, up_y, _ = pose.tolist()
    return Index(
        card, x, y, math.degrees(math.atan2(up_x, -up_y)) % 360, math.hypot(up_x, up_y), float(chance)
    )
