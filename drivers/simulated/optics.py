"""What lies behind the cards, and what light, a lens and a sensor do to the picture."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from drivers.simulated.faces import Colour, Pixels, blank

Size = tuple[int, int]
"""Width and height in pixels."""

CLOTHS = (
    (52, 98, 30),
    (40, 70, 28),
    (105, 58, 28),
    (42, 34, 104),
    (38, 38, 42),
    (58, 92, 134),
    (96, 98, 100),
)
PALE_TABLES = ((214, 220, 224), (170, 202, 224), (232, 232, 230), (190, 194, 192))
SKINS = ((150, 175, 225), (115, 150, 200), (80, 112, 160), (52, 72, 108))


def surface(size: Size, colour: Colour, rng: Generator) -> Pixels:
    """Cloth, or wood with a grain."""
    grain = (rng.integers(3, 12), size[1] // 5) if rng.random() < 0.35 else (size[0] // 6, size[1] // 6)
    texture = rng.normal(240, rng.uniform(2, 7), grain[::-1]).clip(0, 255).astype(np.uint8)
    return cv2.multiply(
        blank(*size, colour), cv2.cvtColor(cv2.resize(texture, size), cv2.COLOR_GRAY2BGR), scale=1 / 240
    )


def room(size: Size, rng: Generator) -> Pixels:
    """A ceiling or a room, out of focus, with a lamp in it."""
    small = surface((96, 54), (rng.integers(70, 190, 1) + rng.integers(-20, 20, 3)).tolist(), rng)
    for colour in [*rng.integers(30, 190, (4, 3)).tolist(), [255, 255, 255]]:
        x, y = rng.integers(0, (96, 54)).tolist()
        cv2.rectangle(small, (x, y), (x + int(rng.integers(4, 24)), y + int(rng.integers(2, 9))), colour, -1)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), 1.5), size)


def lighting(size: Size, brightness: float, rng: Generator) -> Pixels:
    """Uneven, tinted light with a soft shadow across it; 255 is full light."""
    x, y = np.meshgrid(np.linspace(-1, 1, 64), np.linspace(-1, 1, 36))
    slope, edge = rng.uniform(-0.08, 0.08, 2), rng.normal(size=3)
    light = 0.95 + slope[0] * x + slope[1] * y - rng.uniform(0, 0.12) * (x**2 + y**2)
    light *= 1 - rng.uniform(0, 0.3) * (1 + np.tanh(4 * (edge[0] * x + edge[1] * y + edge[2]))) / 2
    tint = (rng.uniform(0.82, 1), rng.uniform(0.93, 1), rng.uniform(0.94, 1))
    levels: Pixels = (255 * brightness * light[..., None] * tint).clip(0, 255).astype(np.uint8)
    return cv2.resize(levels, size)


def add_glare(image: Pixels, centre: tuple[float, float], radius: float, strength: float) -> Pixels:
    """Wash out a round patch; at the centre, `strength` of the contrast is lost."""
    height, width = image.shape[:2]
    x, y = np.meshgrid(np.arange(4, width, 8) - centre[0], np.arange(4, height, 8) - centre[1])
    kept = (255 * (1 - strength * np.exp(-(x**2 + y**2) / radius**2))).astype(np.uint8)
    veil = cv2.cvtColor(cv2.resize(kept, (width, height)), cv2.COLOR_GRAY2BGR)
    return cv2.bitwise_not(cv2.multiply(cv2.bitwise_not(image), veil, scale=1 / 255))


def add_shadow(image: Pixels, through: tuple[float, float], rng: Generator) -> Pixels:
    """Darken one side of a straight line through this point, as an arm or a phone does under one lamp."""
    height, width = image.shape[:2]
    angle, depth, softness = (
        rng.uniform(0, 2 * np.pi),
        rng.uniform(0.4, 0.65),
        width * rng.uniform(0.001, 0.006),
    )
    x, y = np.meshgrid(np.arange(1, width, 2) - through[0], np.arange(1, height, 2) - through[1], sparse=True)
    shade = (1 + np.tanh((x * np.cos(angle) + y * np.sin(angle)) / softness)) / 2
    light = cv2.resize((255 * (1 - depth * shade)).astype(np.uint8), (width, height))
    return cv2.multiply(image, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), scale=1 / 255)


def expose(image: Pixels, light: Pixels, blur: float, noise: float, rng: Generator) -> Pixels:
    """Light the scene, blur it by `blur` pixels and add `noise` grey levels of sensor noise."""
    lit = cv2.GaussianBlur(cv2.multiply(image, light, scale=1 / 255), (0, 0), blur)
    height, width = image.shape[:2]
    top, left = rng.integers(0, 256, 2)
    grain = _grain(width + 256, height + 256)[top : top + height, left : left + width]
    return cv2.addWeighted(lit, 1, grain, noise / 32, -128 * noise / 32)


@lru_cache(maxsize=2)
def _grain(width: int, height: int) -> Pixels:
    """Noise of deviation 32 about 128, mostly in brightness. Pictures cut it at different places."""
    rng = np.random.default_rng(0)
    tile = rng.normal(128, 28, (509, 509, 1)) + rng.normal(0, 15, (509, 509, 3))
    return cv2.repeat(tile.clip(0, 255).astype(np.uint8), height // 509 + 1, width // 509 + 1)


def jpeg(image: Pixels, quality: int) -> bytes:
    return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()
