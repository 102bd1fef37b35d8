"""Cutting small upright patches out of a picture, many at a time.

A place in the picture is a complex number, ``x + yj``. A patch has a `centre`, and a `step` that is one
unit along it, so that its point (u, v) lies at ``centre + (u + vj) * step``. Turning, scaling and moving a
patch are then plain arithmetic.
"""

import functools
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Points = NDArray[np.complexfloating[Any, Any]]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

_SMALLEST_SIDE = 12
_LONGEST_SIDE = 32_000  # OpenCV's remap counts pixels in 16 bits.


def halved(image: NDArray[Any]) -> NDArray[Any]:
    """The mean of each square of four pixels."""
    height, width = image.shape[0] // 2, image.shape[1] // 2
    return cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


@functools.cache
def spaced(reach: float, count: int) -> Floats:
    """`count` evenly spaced numbers from -`reach` to `reach`."""
    numbers = np.linspace(-reach, reach, count, dtype=np.float32)
    numbers.flags.writeable = False
    return numbers


class Pyramid:
    """A grey picture at full size, half size, quarter size and so on."""

    def __init__(self, grey: Grey) -> None:
        self.height, self.width = grey.shape
        self.levels: dict[int, Grey] = {}
        """By how many of the picture's pixels one of the level's is wide."""
        shrink = 1
        while min(grey.shape) >= _SMALLEST_SIDE:
            if max(grey.shape) <= _LONGEST_SIDE:
                self.levels[shrink] = grey
            grey, shrink = halved(grey), shrink * 2

    def holds(self, points: Points) -> Flags:
        """Which of these places are inside the picture."""
        x, y = points.real, points.imag
        inside: Flags = (x >= 0) & (x <= self.width - 1) & (y >= 0) & (y <= self.height - 1)
        return inside

    def patches(
        self,
        centre: Points,
        step: Points,
        us: Floats,
        vs: Floats,
        *,
        detail: float,
        height: Floats | float = 1,
        slant: Floats | float = 0,
    ) -> Floats:
        """Brightness by patch, v and u. Beyond the picture its border is repeated.

        Each patch is cut from the smallest level that has `detail` pixels to a step. One unit of v is
        `height` steps, and each row drops by `slant` steps for every one that it goes along.
        """
        across, down = step * (1 + 1j * slant), 1j * step * height
        grid = np.ones((3, len(vs), len(us)), np.float32)
        grid[1], grid[2] = us, vs[:, None]
        wanted = 2 ** np.floor(np.log2(np.maximum(np.abs(step) / detail, 1)) + 1e-6)
        shrinks = wanted.clip(min(self.levels), max(self.levels)).astype(int)
        patches = np.empty((len(centre), grid[0].size), np.float32)
        for shrink in set(shrinks.tolist()):
            chosen = shrinks == shrink
            origin = centre[chosen] - (shrink - 1) * (0.5 + 0.5j)
            axes = np.array([origin, across[chosen], down[chosen]]).T / shrink
            xs, ys = (part.astype(np.float32) @ grid.reshape(3, -1) for part in (axes.real, axes.imag))
            level = self.levels[shrink]
            patches[chosen] = cv2.remap(level, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return patches.reshape(len(centre), len(vs), len(us))


def lean(patches: Floats) -> Floats:
    """How far the stripes in each patch move to the right, in columns, for each row down."""
    across = patches[:, :, 1:] - patches[:, :, :-1]
    along = patches[:, 1:] - patches[:, :-1]
    across, along = across[:, 1:] + across[:, :-1], along[:, :, 1:] + along[:, :, :-1]
    # Each row's gradient is weighed by its neighbours', not its own, or noise would flatten the answer.
    beside = across[:, :-2] + across[:, 2:]
    moved = np.einsum("nvu,nvu->n", beside, along[:, 1:-1])
    slope: Floats = -moved / np.maximum(np.einsum("nvu,nvu->n", beside, across[:, 1:-1]), 1)
    return slope
