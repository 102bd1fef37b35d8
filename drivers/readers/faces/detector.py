"""Finds the places in one copy of a picture that may be indices."""

from collections.abc import Iterator

import cv2
import numpy as np

from drivers.readers.faces.networks import WEIGHTS, Network
from drivers.readers.faces.poses import Array
from drivers.readers.faces.signals import CELL, DETECTOR_ANSWERS, detector_input, peaks

SHORTEST = 13
"""The detector finds indices from this many pixels tall to three times as many."""

_LEAST_ODDS = -2.0
_MOST_PLACES = 400
_BLOCK = 2 * CELL
"""The network has one column of answers for each square of this many pixels."""
_STRIP_PIXELS = 500_000
"""A larger part is searched in strips, which bounds the network's memory."""
_OVERLAP = 32
_FAINTEST_INK = 0.12
"""How much darker than its paper print must be, as a share. Under strong glare it is still 0.2."""
_GRAIN = 5
"""Grey levels that a camera's noise may add to that."""

_DETECTOR = Network(WEIGHTS / "detector.onnx")


def likely_places(picture: Array) -> Array:
    """Return rough poses, the likeliest first."""
    rows, columns = picture.shape[:2]
    picture = cv2.copyMakeBorder(picture, 0, -rows % _BLOCK, 0, -columns % _BLOCK, cv2.BORDER_REPLICATE)
    printed = _near_print(picture)
    answers = np.full((4 * DETECTOR_ANSWERS, *printed.shape), _LEAST_ODDS, np.float32)
    for (left, top, width, height), own in _parts(printed):
        answer = _answer(picture[_BLOCK * top :, _BLOCK * left :][: _BLOCK * height, : _BLOCK * width])
        window = np.s_[..., top : top + height, left : left + width]
        np.copyto(answers[window], answer, where=own[window])
    poses, odds = peaks(answers, _LEAST_ODDS)
    return poses[np.argsort(-odds)[:_MOST_PLACES]]


def _near_print(picture: Array) -> Array:
    """Say of each block whether it or a neighbour has any sharp mark. Bare cloth and blur have none."""
    grey = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), None, None, 0.5, 0.5, cv2.INTER_AREA)
    step, square = _BLOCK // 2, np.ones((5, 5), np.uint8)
    paper, ink = (extreme(grey, square)[2::step, 2::step] for extreme in (cv2.dilate, cv2.erode))
    marked = paper - ink > _FAINTEST_INK * paper + _GRAIN
    return cv2.dilate(marked.astype(np.uint8), square)


def _parts(printed: Array) -> Iterator[tuple[tuple[int, ...], Array]]:
    """Yield boxes that hold all the print, each with the blocks that it answers for."""
    count, parts, boxes, _ = cv2.connectedComponentsWithStats(printed)
    whole = cv2.boundingRect(printed)
    if (boxes[1:, 2] * boxes[1:, 3] + 20).sum() > whole[2] * whole[3]:  # A box costs 20 blocks to set up.
        yield tuple(whole), printed > 0
    else:
        yield from ((tuple(boxes[part, :4]), parts == part) for part in range(1, count))


def _answer(picture: Array) -> Array:
    rows, columns = picture.shape[:2]
    step = max(8, _STRIP_PIXELS // columns // _BLOCK) * _BLOCK
    strips = []
    for top in range(0, rows, step):
        start = max(0, top - _OVERLAP)
        answer = _DETECTOR.answer(detector_input(picture[start : top + step + _OVERLAP])[None])[0]
        strips.append(answer[:, (top - start) // _BLOCK :][:, : step // _BLOCK])
    return np.concatenate(strips, axis=1)
