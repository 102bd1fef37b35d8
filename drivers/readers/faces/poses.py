"""Where an index lies in a picture, and the upright patch that is cut from there.

A pose is five numbers: the centre's x and y, the x and y of the step from the index's foot to its top,
and the shear that a slanting view gives it. Poses travel as the rows of an array.
"""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Window(NamedTuple):
    """The part of an index that a patch shows."""

    width: int
    height: int
    scale: int
    """The patch's pixels to an index height."""
    drop: float
    """Index heights from the index's centre down to the patch's."""


WHOLE_INDEX = Window(32, 48, 35, 0)
SUIT_SIGN = Window(28, 28, 42, 0.29)


def heights(poses: Array) -> Array:
    lengths: Array = np.hypot(poses[:, 2], poses[:, 3])
    return lengths


def axes(poses: Array) -> Array:
    """Return each pose's 2 x 2 matrix, which takes (across, down) in index heights to pixels."""
    down = -poses[:, 2:4]
    across = down[:, ::-1] * (1, -1) + poses[:, 4:5] * down
    return np.stack([across, down], axis=2)


def corrections(poses: Array, true: Array) -> Array:
    """Return how each pose must move to become the true one, as its patch shows it."""
    inverse = np.linalg.inv(axes(poses))
    shift = np.einsum("nij,nj->ni", inverse, true[:, :2] - poses[:, :2])
    up = np.einsum("nij,nj->ni", inverse, true[:, 2:4]) + np.array((0, 1))
    return np.column_stack([shift, up, true[:, 4] - poses[:, 4]])


def corrected(poses: Array, moves: Array) -> Array:
    """Apply `corrections`."""
    frame = axes(poses)
    centre = poses[:, :2] + np.einsum("nij,nj->ni", frame, moves[:, :2])
    up = np.einsum("nij,nj->ni", frame, moves[:, 2:4] - np.array((0, 1)))
    return np.column_stack([centre, up, (poses[:, 4] + moves[:, 4]).clip(-1, 1)])


def patch_maps(poses: Array, window: Window = WHOLE_INDEX) -> Array:
    """Return each pose's 2 x 3 matrix, which takes a pixel of its patch to a pixel of the picture."""
    linear = axes(poses) / window.scale
    centre = (window.width - 1) / 2, (window.height - 1) / 2 - window.drop * window.scale
    origin = poses[:, :2] - linear @ np.array(centre)
    return np.concatenate([linear, origin[:, :, None]], axis=2)


def cut_patch(picture: Array, patch_map: Array, window: Window = WHOLE_INDEX) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    size = (window.width, window.height)
    return cv2.warpAffine(picture, patch_map, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
