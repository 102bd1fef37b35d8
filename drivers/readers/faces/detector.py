"""Finds the places in one level of a picture that may be indices."""

import cv2
import numpy as np

from drivers.readers.faces.networks import WEIGHTS, Network
from drivers.readers.faces.poses import Array
from drivers.readers.faces.signals import CELL, detector_input, peaks

SHORTEST = 13
"""The detector finds indices from this many pixels tall to three times as many."""

_LEAST_ODDS = -2.0
_MOST_PLACES = 400
_STRIDE = 2 * CELL
_STRIP_PIXELS = 500_000
"""A larger level is searched in strips, which bounds the network's memory."""
_OVERLAP = 32

_DETECTOR = Network(WEIGHTS / "detector.onnx")


def likely_places(picture: Array) -> Array:
    """Return rough poses, the likeliest first."""
    rows, columns = picture.shape[:2]
    picture = cv2.copyMakeBorder(picture, 0, -rows % _STRIDE, 0, -columns % _STRIDE, cv2.BORDER_REPLICATE)
    step = max(8, _STRIP_PIXELS // columns // _STRIDE) * _STRIDE
    answers = []
    for top in range(0, rows, step):
        start = max(0, top - _OVERLAP)
        answer = _DETECTOR.answer(detector_input(picture[start : top + step + _OVERLAP])[None])[0]
        answers.append(answer[:, (top - start) // _STRIDE :][:, : step // _STRIDE])
    poses, odds = peaks(np.concatenate(answers, axis=1), _LEAST_ODDS)
    return poses[np.argsort(-odds)[:_MOST_PLACES]]
