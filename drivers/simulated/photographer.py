"""Aiming a simulated camera at cards, and taking the picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from drivers.simulated import optics
from drivers.simulated.faces import WIDTH, Pixels
from drivers.simulated.stage import Point, Pose, Stage, project, shift, turn, zoom

_T = TypeVar("_T")


@dataclass(frozen=True)
class Lens:
    """A camera's size in pixels, and the ranges from which its faults are drawn."""

    size: optics.Size = (1920, 1080)
    brightness: tuple[float, float] = (0.8, 1.0)
    blur: tuple[float, float] = (0.5, 0.85)
    noise: tuple[float, float] = (1.5, 4.0)
    tilt: float = 0.1
    """How much nearer to the camera one side of the cards may be than their middle."""


@dataclass(frozen=True, eq=False)
class Picture:
    image: Pixels = field(repr=False)
    """BGR, as it looks after JPEG compression."""
    hands: Mapping[str, tuple[str, ...]] | None
    """The cards that can be read, from the lowest of each hand to the topmost. None for a single card."""
    cards: tuple[str, ...]
    obscured: tuple[str, ...]
    """The other cards, which are wholly or partly covered. To read one is not to misread."""
    pixels_per_module: float
    _file: bytes = field(repr=False)

    def jpeg(self) -> bytes:
        return self._file


def pick(choices: Sequence[_T], rng: Generator) -> _T:
    return choices[int(rng.integers(len(choices)))]


def aim(corners: Sequence[Point], camera: Lens, degrees: float, fill: float, rng: Generator) -> Pixels:
    """Aim the camera so that the corners span `fill` of the frame's width or height."""
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    tilt = np.eye(3)
    tilt[2, :2] = rng.uniform(-1, 1, 2) * (0.5, 1) * camera.tilt / (max(high - low) / 2)
    aimed = tilt @ turn(degrees) @ shift(*-(low + high) / 2)
    seen = np.array([project(aimed, corner) for corner in corners])
    span = np.ptp(seen, axis=0)
    scale = fill * min(camera.size / span)
    corner = (camera.size - scale * span) * rng.uniform(0.25, 0.75, 2) - scale * seen.min(axis=0)
    view: Pixels = shift(*corner) @ zoom(scale) @ aimed
    return view


def photograph(stage: Stage, camera: Lens, kind: str, shiny: Pose, rng: Generator) -> tuple[Pixels, bytes]:
    """Return the picture and its JPEG. The kinds "glare" and "shadow" spoil the light at `shiny`."""
    image = stage.image
    if kind == "glare":
        centre = project(stage.view, shiny.locate((rng.uniform(15, WIDTH), rng.uniform(0, 15))))
        image = optics.add_glare(image, centre, rng.uniform(15, 45) * stage.scale, rng.uniform(0.5, 0.9))
    if kind == "shadow":
        image = optics.add_shadow(image, project(stage.view, (shiny.x, shiny.y)), rng)
    light = optics.lighting(camera.size, rng.uniform(*camera.brightness), rng)
    image = optics.expose(image, light, rng.uniform(*camera.blur), rng.uniform(*camera.noise), rng)
    file = optics.jpeg(cv2.flip(image, 1) if kind == "mirror" else image, int(rng.integers(72, 93)))
    return np.asarray(cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_COLOR)), file
