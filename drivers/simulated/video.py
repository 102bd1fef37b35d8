"""Videos of cards being dealt and laid out, with which a file stands in for a live camera."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from drivers.errors import DriverError
from drivers.readers.barcode.table import CARD_NAMES, CodeTable
from drivers.simulated import optics
from drivers.simulated.faces import STYLES, Pixels
from drivers.simulated.packs import Pack
from drivers.simulated.photographer import Picture
from drivers.simulated.printed_pack import PrintedPack
from drivers.simulated.stage import Pose, Stage, shift, zoom

FRAMES_A_SECOND = 10
_CARD_FRAMES, _FACE_FRAMES, _UNREADABLE_FRAMES, _LABEL_FRAMES = 4, 6, 15, 6


def write_video(path: Path, frames: Iterable[Pixels]) -> Path:
    """Write BGR frames, one or more and all of a size, as MJPG. The name should end in ``.avi``."""
    rest = iter(frames)
    first = next(rest)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FRAMES_A_SECOND, first.shape[1::-1])
    if not writer.isOpened():
        raise DriverError(f"{path}: a video cannot be written there")
    try:
        for frame in chain([first], rest):
            writer.write(frame)
    finally:
        writer.release()
    return path


def dealing_frames(
    shown: Sequence[str],
    table: CodeTable | None,
    seed: int = 0,
    *,
    unreadable: Collection[str] = (),
    labelled: bool = False,
    design: Pack | None = None,
    size: optics.Size = (640, 480),
) -> Iterator[Pixels]:
    """Pass each card over an upward-facing camera, with blurred movement between one and the next.

    To show a card twice, list it twice; to lose one, leave it out. An `unreadable` card has its codes and
    corners worn away, and is held for longer. Anything in `shown` that is not a card is shown as a tray's
    label. Without a table the cards have no codes, and without a `design` they are in a fixed style.
    """
    rng = np.random.default_rng(seed)
    style = design or STYLES[seed % len(STYLES)]
    pack = PrintedPack(
        table.modules if table else {}, style, brown_reds=True, labelled=labelled, worn=frozenset(unreadable)
    )
    card_frames = _CARD_FRAMES if table else _FACE_FRAMES
    ceiling, light = cv2.convertScaleAbs(optics.room(size, rng), alpha=0.7), optics.lighting(size, 1, rng)
    view = shift(size[0] / 2, size[1] / 2) @ zoom(size[1] / 112)
    skin = optics.SKINS[seed % len(optics.SKINS)]

    def frame(item: str, pose: Pose, smear: float) -> Pixels:
        stage = Stage(ceiling.copy(), view)
        if item in CARD_NAMES:
            stage.lay_card(pack, item, pose)
        else:
            stage.lay_label(item, pose)
        stage.lay_finger(pose.locate((62, 48)), pose.degrees + 15, skin)
        smeared = cv2.blur(stage.image, (1 + round(smear * stage.scale), 1))
        return optics.expose(smeared, light, 0.6, 2.5, rng)

    for item in shown:
        held = Pose(rng.uniform(-8, 8), rng.uniform(-3, 3), rng.uniform(-20, 20) + 180 * rng.integers(2))
        frames = _UNREADABLE_FRAMES if item in unreadable else card_frames
        yield frame(item, replace(held, x=held.x + 85), 20)
        yield frame(item, replace(held, x=held.x + 12), rng.uniform(0.5, 5))
        for _ in range(frames if item in CARD_NAMES else _LABEL_FRAMES):
            yield frame(item, replace(held, x=held.x + rng.normal(0, 0.5)), rng.uniform(0, 0.3))
        yield frame(item, replace(held, x=held.x - 75), 20)


def layout_frames(pictures: Iterable[Picture], seconds: float = 1.0, seed: int = 0) -> Iterator[Pixels]:
    """Show each picture for `seconds`, with an arm sweeping over as one gives way to the next."""
    rng = np.random.default_rng(seed)
    for picture in pictures:
        light = np.full_like(picture.image, 255)
        yield from (_reach_over(picture.image, place, rng) for place in (0.5, 0.75))
        for _ in range(round(seconds * FRAMES_A_SECOND)):
            yield optics.expose(picture.image, light, 0.3, 2, rng)
        yield from (_reach_over(picture.image, place, rng) for place in (0.25, 0.45))


def _reach_over(image: Pixels, place: float, rng: Generator) -> Pixels:
    """Draw a moving arm and hand, `place` of the way across the picture."""
    height, width = image.shape[:2]
    stage = Stage(image.copy(), shift(width * place, height / 2) @ zoom(height / 270))
    skin, degrees = optics.SKINS[0], 90 + rng.uniform(-20, 20)
    for finger in (-30, -10, 10, 30):
        stage.lay_finger((finger, -85 + abs(finger) / 2), degrees, skin)
    stage.lay_finger((0, 10), degrees, skin, width=85, length=250)
    moving = cv2.blur(stage.image, (width // 80, 1))
    near = cv2.blur(cv2.absdiff(stage.image, image), (width // 80, 1))
    return np.where(near > 0, moving, image)
