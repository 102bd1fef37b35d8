"""Finds and names the corner indices in a picture.

The picture is searched as ever larger copies, each costing up to four times the one before. Once several
indices are found, their height says how large a copy is needed to show any others like them.
"""

import math

import cv2
import numpy as np

from drivers.readers.faces import classifier
from drivers.readers.faces.classifier import Looks
from drivers.readers.faces.detector import SHORTEST, likely_places
from drivers.readers.faces.index import Index, Sighted
from drivers.readers.faces.names import BEYOND_DOUBT, SURE, chances_of_rank, is_mirrored, name_cards
from drivers.readers.faces.poses import Array, heights
from drivers.readers.faces.pyramid import ColourPyramid, at_full_size
from drivers.readers.faces.suit_reader import with_suits_checked

_ENOUGH_TO_STOP = 8
"""Fewer indices than this may be mistakes, or one card held nearer than the rest."""
_EASILY_FOUND = 15
"""The last search makes the shortest index that is expected this many pixels tall."""
_CHEAP_PIXELS = 400_000
"""A copy this small is searched whatever has been found."""
_MOST_PIXELS, _MOST_ENLARGED_PIXELS = 5_500_000, 1_500_000
_SURELY_AN_INDEX = 2.5
"""The log-odds at which an index is reported even though it cannot be named."""


def find_indices(picture: Array, *, least_height: float = 0) -> Sighted:
    """Return the indices in a BGR or grey picture. Threads may call this at once.

    Give a `least_height` for one card held up to a camera. Indices much shorter than so many pixels are
    not looked for, and the search ends when its far corners are found.
    """
    pyramid = ColourPyramid(picture if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR))
    looks = _search(pyramid, least_height)
    mirrored = is_mirrored(looks.answers)
    if mirrored:
        looks = classifier.look(pyramid, looks.poses, mirrored)
    looks = looks[looks.odds > 0]
    for enough in (BEYOND_DOUBT, SURE):
        doubtful = chances_of_rank(looks.answers) < enough
        looks = looks[~doubtful] + classifier.glance_again(pyramid, looks[doubtful], mirrored)
    cards, chances = name_cards(with_suits_checked(pyramid, looks).answers)
    indices = [
        _index(card if chance >= SURE else None, pose, chance)
        for card, chance, pose, odds in zip(cards, chances, looks.poses, looks.odds, strict=True)
        if chance >= SURE or odds >= _SURELY_AN_INDEX
    ]
    return Sighted(tuple(indices), mirrored)


def _search(pyramid: ColourPyramid, least_height: float) -> Looks:
    looks = classifier.NO_LOOKS
    shrink: float | None = max(2.0**pyramid.top, least_height / _EASILY_FOUND)
    while shrink:
        places = at_full_size(likely_places(pyramid.picture(shrink)), shrink)
        looks = classifier.examine(pyramid, places, looks)
        shrink = _next_shrink(pyramid, shrink, looks, least_height)
    return classifier.examine(pyramid, classifier.as_neighbours_lie(places, looks), looks)


def _next_shrink(pyramid: ColourPyramid, shrink: float, found: Looks, least_height: float) -> float | None:
    """Return how far the picture is to be shrunk for the next search, or None if it needs no more."""
    sure = heights(found.poses[found.odds > _SURELY_AN_INDEX])
    if least_height and _span_one_card(found[found.odds > 2 * _SURELY_AN_INDEX]):
        return None
    plenty = len(sure) >= _ENOUGH_TO_STOP and pyramid.pixels(shrink / 2) > _CHEAP_PIXELS
    if plenty or (len(sure) and shrink <= 1):
        # The shortest so far may not be the shortest of all, and in a slanting view far cards are smaller.
        least_height = max(least_height, min(0.8 * np.min(sure), 0.62 * np.median(sure)))
    closer = max(shrink / 2, least_height / _EASILY_FOUND, 1 if shrink > 1 else 0.5)
    affordable = pyramid.pixels(closer) <= (_MOST_PIXELS if closer >= 1 else _MOST_ENLARGED_PIXELS)
    return closer if least_height < SHORTEST * shrink and closer < shrink and affordable else None


def _span_one_card(looks: Looks) -> bool:
    """Whether the indices name one card, and lie as far apart as its corners. False ones lie closer."""
    if len(set(name_cards(looks.answers)[0])) != 1:
        return False
    apart = np.linalg.norm(looks.poses[:, None, :2] - looks.poses[:, :2], axis=2)
    return bool(apart.max() > 2.5 * heights(looks.poses).max())


def _index(card: str | None, pose: Array, chance: float) -> Index:
    x, y, up_x, up_y, _ = pose.tolist()
    return Index(
        card, x, y, math.degrees(math.atan2(up_x, -up_y)) % 360, math.hypot(up_x, up_y), float(chance)
    )
