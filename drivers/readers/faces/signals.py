"""What goes into the networks and what comes out, which training and reading must agree on."""

import cv2
import numpy as np

from drivers.readers.faces.poses import Array

CELL = 4
"""The detector answers for each square of this many pixels."""
DETECTOR_ANSWERS = 6
"""The log-odds of an index; its x and y, in cells from this one; its direction's x and y; its size."""
USUAL_HEIGHT = 24.0
"""The detector gives a size as the logarithm of the height over this."""

SIGNS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "T", "1", "V", "D", "R", "B")
"""The ranks as they may be printed."""
RANKS = "A23456789TJQKTAJQKJ"
"""The rank that each of `SIGNS` stands for."""
SUITS = "SHDC"

# The columns of the classifier's answer. All but the move are log-odds.
IS_INDEX, IS_MIRRORED = 0, 1
MOVE = slice(2, 7)
SUIT = slice(7, 11)
SIGN = slice(11, 11 + len(SIGNS))
MOVE_UNIT = 0.1

_LOGARITHMS = (np.log((np.arange(256) + 16) / 110) * 1.5).astype(np.float32)


def detector_input(picture: Array) -> Array:
    """Return a picture's planes as logarithms, in which dim or tinted light is only an offset."""
    return np.stack([cv2.LUT(plane, _LOGARITHMS) for plane in cv2.split(picture)])


def classifier_input(patches: Array) -> Array:
    """Return patches of whole indices as planes of ink."""
    return _as_ink(patches, slice(6, 42, 2), slice(8, 24, 2))


def suit_input(patches: Array) -> Array:
    """Return patches of suit signs as planes of ink."""
    return _as_ink(patches, slice(2, 26, 2), slice(3, 26, 2))


def _as_ink(patches: Array, rows: slice, columns: slice) -> Array:
    """Return 0 for paper in any light, and about 2 for the darkest print in these rows and columns."""
    planes = np.ascontiguousarray(patches.transpose(0, 3, 1, 2), np.float32) + 4
    middle = np.sort(planes[:, :, rows, columns].reshape(len(planes), 3, -1), axis=2)
    paper, darkest = middle[:, :, -18], middle[:, :, 5]
    contrast = (1 - darkest / paper).max(axis=1).clip(0.15)
    ink: Array = (1 - planes / paper[:, :, None, None]) * (2 / contrast)[:, None, None, None]
    return ink.clip(-2, 3)


def peaks(answer: Array, least: float) -> tuple[Array, Array]:
    """Return the poses at which the detector's log-odds peak above `least`, and those log-odds.

    The detector's answer has a row and a column for every two cells, and four cells' answers in its planes.
    """
    rows, columns = answer.shape[1:]
    planes = answer.reshape(DETECTOR_ANSWERS, 2, 2, rows, columns)
    odds = np.ascontiguousarray(planes[0].transpose(2, 0, 3, 1)).reshape(2 * rows, 2 * columns)
    y, x = np.nonzero((odds > least) & (odds >= cv2.dilate(odds, np.ones((3, 3), np.uint8))))
    _, across, down, up_x, up_y, size = planes[:, y % 2, x % 2, y // 2, x // 2]
    stretch = USUAL_HEIGHT * np.exp(size.clip(-1, 1)) / np.hypot(up_x, up_y).clip(1e-6)
    centre = (x + 0.5 + across) * CELL - 0.5, (y + 0.5 + down) * CELL - 0.5
    return np.column_stack([*centre, up_x * stretch, up_y * stretch, np.zeros(len(x))]), odds[y, x]
