"""A surface seen by a camera, on which cards, labels and fingers are laid one over another."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from drivers.simulated.faces import HEIGHT, WIDTH, Colour, Pixels, blank
from drivers.simulated.printed_pack import PrintedPack, tray_label

Point = tuple[float, float]

_SHADOW = 2
"""Millimetres round a card that its shadow may reach."""


@dataclass(frozen=True)
class Pose:
    """Where a card's centre lies on the surface, in millimetres, and how it lies."""

    x: float
    y: float
    degrees: float = 0.0
    bow: float = 0.0
    """How far its short edges seem to curve, in millimetres."""

    def matrix(self, width: float = WIDTH, height: float = HEIGHT) -> Pixels:
        """From the card's own millimetres to the surface's."""
        return np.asarray(shift(self.x, self.y) @ turn(self.degrees) @ shift(-width / 2, -height / 2))

    def locate(self, point: Point) -> Point:
        return project(self.matrix(), point)


def shift(x: float, y: float) -> Pixels:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1.0]])


def turn(degrees: float) -> Pixels:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1.0]])


def zoom(factor: float) -> Pixels:
    return np.diag([factor, factor, 1.0])


def project(matrix: Pixels, point: Point) -> Point:
    x, y, depth = matrix @ (*point, 1)
    return float(x / depth), float(y / depth)


class Stage:
    """`view` maps the surface's millimetres to the pixels of `image`, which is drawn on."""

    def __init__(self, image: Pixels, view: Pixels) -> None:
        self.image = image
        self.view = view
        self.scale = math.dist(project(view, (0, 0)), project(view, (1, 0)))
        """Pixels a millimetre, at the middle of the surface."""
        # Artwork a little finer than the picture neither blurs nor aliases when it is warped.
        self._detail = next((fine for fine in (4, 6, 9) if fine >= 1.25 * self.scale), 12)

    def lay_card(self, pack: PrintedPack, card: str, pose: Pose, shade: float = 1.0) -> None:
        self._lay(cv2.convertScaleAbs(pack.card(card, self._detail), alpha=shade), pose)

    def lay_label(self, text: str, pose: Pose) -> None:
        self._lay(tray_label(text, self._detail), pose)

    def lay_finger(
        self, tip: Point, degrees: float, skin: Colour, width: float = 19, length: float = 90
    ) -> None:
        """Draw a finger whose rounded tip is centred on `tip`, and which runs off towards `degrees`."""
        along = shift(*tip) @ turn(degrees)
        start, nail, end = (
            tuple(round(value) for value in project(self.view @ along, (reach, 0)))
            for reach in (0, width / 4, length)
        )
        for stop, share, light in ((end, 1.0, 0.75), (end, 0.88, 0.9), (end, 0.7, 1.0), (nail, 0.55, 1.12)):
            colour = [min(255, channel * light) for channel in skin]
            cv2.line(self.image, start, stop, colour, round(width * share * self.scale), cv2.LINE_AA)

    def _lay(self, artwork: Pixels, pose: Pose) -> None:
        fine, edge = self._detail, _SHADOW * self._detail
        height, width = artwork.shape[:2]
        inside, clear = _outline(width, height, fine)
        sprite = cv2.multiply(
            cv2.copyMakeBorder(artwork, edge, edge, edge, edge, cv2.BORDER_REPLICATE), inside, scale=1 / 255
        )
        if pose.bow:
            sprite, clear = _bowed(sprite, clear, pose.bow, fine)
        matrix = (
            self.view @ pose.matrix(width / fine, height / fine) @ shift(-_SHADOW, -_SHADOW) @ zoom(1 / fine)
        )
        corners = np.array(
            [project(matrix, (x, y)) for x in (0, clear.shape[1]) for y in (0, clear.shape[0])]
        )
        left, top = np.maximum(corners.min(axis=0), 0).astype(int)
        right, bottom = np.minimum(corners.max(axis=0) + 1, self.image.shape[1::-1]).astype(int)
        if left >= right or top >= bottom:
            return
        matrix, size = shift(-left, -top) @ matrix, (int(right - left), int(bottom - top))
        through = cv2.cvtColor(
            cv2.warpPerspective(clear, matrix, size, borderValue=(255,)), cv2.COLOR_GRAY2BGR
        )
        area = self.image[top:bottom, left:right]
        area[:] = cv2.add(
            cv2.multiply(area, through, scale=1 / 255), cv2.warpPerspective(sprite, matrix, size)
        )


@lru_cache(maxsize=8)
def _outline(width: int, height: int, fine: int) -> tuple[Pixels, Pixels]:
    """A card with rounded corners: how much it covers, and how much it and its shadow let through."""
    margin, radius = _SHADOW * fine, 3.5 * fine
    across = np.abs(np.arange(width + 2 * margin) - (width - 1) / 2 - margin) - width / 2 + radius
    down = np.abs(np.arange(height + 2 * margin) - (height - 1) / 2 - margin) - height / 2 + radius
    outside = np.hypot(across.clip(0), down.clip(0)[:, None]) - radius
    inside = (0.5 - outside).clip(0, 1)
    shadow = 0.3 * np.exp(-outside.clip(0) / (0.35 * fine))
    cover, clear = (np.rint(255 * share).astype(np.uint8) for share in (inside, (1 - inside) * (1 - shadow)))
    return cv2.cvtColor(cover, cv2.COLOR_GRAY2BGR), clear


def _bowed(sprite: Pixels, clear: Pixels, bow: float, fine: int) -> tuple[Pixels, Pixels]:
    """Curl a card about its long axis: its ends curve, and its sides foreshorten and darken."""
    height, width = clear.shape
    across = np.linspace(-1, 1, width, dtype=np.float32)
    xs = np.tile((across + 0.03 * abs(bow) * across**3 + 1) * (width - 1) / 2, (height, 1))
    ys = np.arange(height, dtype=np.float32)[:, None] + bow * fine * (across**2 - 0.5)
    light = blank(width, 1, (255, 255, 255)) * (1 - 0.04 * abs(bow) * (across - 0.3) ** 2)[:, None]
    lit = cv2.multiply(sprite, cv2.repeat(light.astype(np.uint8), height, 1), scale=1 / 255)
    return cv2.remap(lit, xs, ys, cv2.INTER_LINEAR), cv2.remap(
        clear, xs, ys, cv2.INTER_LINEAR, borderValue=(255,)
    )
