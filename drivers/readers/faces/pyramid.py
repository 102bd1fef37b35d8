"""A picture at its own size and at each half of the size before."""

import math

import cv2
import numpy as np

from drivers.readers.faces.poses import Array, cut_patch, heights, patch_maps

_SHORTEST_SIDE = 24
_TALLEST_UNSHRUNK = 56
"""A taller index is cut from a smaller level, since sampling alone would skip its thin strokes."""


class ColourPyramid:
    """Level 0 is the picture, level 1 half its size, and so on. Level -1 is twice its size."""

    def __init__(self, picture: Array) -> None:
        self._levels = [picture]
        while min(picture.shape[:2]) >= 2 * _SHORTEST_SIDE:
            rows, columns = picture.shape[0] // 2, picture.shape[1] // 2
            even = picture[: 2 * rows, : 2 * columns]
            picture = cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA)
            self._levels.append(picture)

    @property
    def top(self) -> int:
        """The smallest level's number."""
        return len(self._levels) - 1

    def pixels(self, level: int) -> float:
        rows, columns = self._levels[0].shape[:2]
        return float(rows * columns / 4.0**level)

    def picture(self, level: int) -> Array:
        if level < 0:
            return cv2.resize(self._levels[0], None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
        return self._levels[level]

    def patches(self, poses: Array) -> Array:
        """Cut an upright patch for each pose, from the level that suits its height."""
        patches = []
        for to_picture, height in zip(patch_maps(poses), heights(poses), strict=True):
            level = min(self.top, max(0, math.ceil(math.log2(height / _TALLEST_UNSHRUNK))))
            to_picture[:, 2] -= (2**level - 1) / 2
            patches.append(cut_patch(self._levels[level], to_picture / 2**level))
        return np.stack(patches)


def at_full_size(poses: Array, level: int) -> Array:
    """Turn poses in a level's pixels into poses in the picture's."""
    size = 2.0**level
    moved: Array = poses * (size, size, size, size, 1) + np.array(((size - 1) / 2, (size - 1) / 2, 0, 0, 0))
    return moved
