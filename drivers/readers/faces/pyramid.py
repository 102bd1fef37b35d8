"""A picture at its own size and at each half of the size before."""

import math

import cv2
import numpy as np

from drivers.readers.faces.poses import WHOLE_INDEX, Array, Window, cut_patch, heights, patch_maps

_SHORTEST_SIDE = 24
_MOST_SHRINKING = 1.6
"""A patch that would shrink more is cut from a smaller level, since sampling alone skips thin strokes."""


class ColourPyramid:
    """Level 0 is the picture, level 1 half its size, and so on."""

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

    def pixels(self, shrink: float) -> float:
        rows, columns = self._levels[0].shape[:2]
        return float(rows * columns / shrink**2)

    def picture(self, shrink: float) -> Array:
        """Return the picture so many times smaller, or enlarged if that is less than 1."""
        level = min(self.top, max(0, math.floor(math.log2(shrink))))
        zoom = 2**level / shrink
        method = cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_LINEAR if zoom > 0.7 else cv2.INTER_AREA
        return cv2.resize(self._levels[level], None, None, zoom, zoom, method)

    def patches(self, poses: Array, window: Window = WHOLE_INDEX) -> Array:
        """Cut an upright patch for each pose, from the level that suits its height."""
        patches = []
        for to_picture, height in zip(patch_maps(poses, window), heights(poses), strict=True):
            level = min(self.top, max(0, math.ceil(math.log2(height / window.scale / _MOST_SHRINKING))))
            to_picture[:, 2] -= (2**level - 1) / 2
            patches.append(cut_patch(self._levels[level], to_picture / 2**level, window))
        return np.stack(patches)


def at_full_size(poses: Array, shrink: float) -> Array:
    """Turn poses in a shrunken picture's pixels into poses in the picture's."""
    moved: Array = poses * (shrink, shrink, shrink, shrink, 1) + np.array((1, 1, 0, 0, 0)) * (shrink - 1) / 2
    return moved
