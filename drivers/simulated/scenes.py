"""Pictures of a board laid out in columns, or of one card held up, with the truth about each.

A picture depends only on its cards, its kind and its seed. The kind names the difficulty; the seed
varies the cloth, the print, the spacing, the framing, the tilt, the light, the blur and the noise.
"""

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from drivers.readers.barcode.table import CodeTable
from drivers.simulated import optics
from drivers.simulated.faces import HEIGHT, STYLES, WIDTH, Pixels
from drivers.simulated.printing import CODE_CENTRE, CODE_WIDTH, LABEL_SIZE, MODULE, Pack
from drivers.simulated.stage import Point, Pose, Stage, project, shift, turn, zoom

Hands = Mapping[str, Sequence[str]]
_T = TypeVar("_T")


@dataclass(frozen=True)
class _Camera:
    size: optics.Size = (1920, 1080)
    brightness: tuple[float, float] = (0.8, 1.0)
    blur: tuple[float, float] = (0.5, 0.85)
    noise: tuple[float, float] = (1.5, 4.0)
    tilt: float = 0.1
    """How much nearer to the camera one side of the cards may be than their middle."""


_WEBCAM = _Camera()
_DIM = _Camera(brightness=(0.3, 0.5), blur=(0.6, 0.95), noise=(3.5, 6.0))
_HELD_UP = _Camera(size=(1280, 720), blur=(0.5, 1.3))
_SPOILT = ("other faces", "four indices", "glare", "bowed", "thumb", "mirror")
_BOARD_CAMERAS = {
    "webcam": _WEBCAM,
    "phone": _Camera(size=(2800, 2100), blur=(0.7, 1.5), tilt=0.14),
    "dim": _DIM,
    "720p": _Camera(size=(1280, 720), blur=(0.4, 0.65), tilt=0.06),
    **dict.fromkeys((*_SPOILT, "slanted", "pale table"), _WEBCAM),
}
_SINGLE_CAMERAS = {
    "single": _HELD_UP,
    "dim": replace(_DIM, size=(1280, 720)),
    **dict.fromkeys(_SPOILT, _HELD_UP),
}
BOARD_KINDS = tuple(_BOARD_CAMERAS)
SINGLE_KINDS = tuple(_SINGLE_CAMERAS)


@dataclass(frozen=True, eq=False)
class Picture:
    image: Pixels = field(repr=False)
    """BGR, as it looks after JPEG compression."""
    hands: Mapping[str, tuple[str, ...]] | None
    """The cards with a whole code in view, from the top of each column. None for a single card."""
    cards: tuple[str, ...]
    obscured: tuple[str, ...]
    """The other cards, whose code is wholly or partly under a thumb. To read one is not to misread."""
    pixels_per_module: float
    _file: bytes = field(repr=False)

    def jpeg(self) -> bytes:
        return self._file


def board_picture(
    hands: Hands,
    table: CodeTable,
    kind: str = "webcam",
    seed: int = 0,
    label: str | None = None,
    *,
    labelled: bool = False,
) -> Picture:
    """Lay the hands out in columns, in the order N, E, S, W. They need not make a deal.

    `label` is the text of a tray label beside them. `labelled` cards carry Code 128 instead.
    """
    camera, rng = _BOARD_CAMERAS[kind], _generator(kind, seed)
    pack = _pack(table, kind, labelled, rng)
    seats = sorted(hands, key="NESW".find)
    columns = _columns([len(hands[seat]) for seat in seats], kind, rng)
    poses = [pose for column in columns for pose in column]
    corners = [pose.locate((x, y)) for pose in poses or [Pose(0, 0)] for x in (0, WIDTH) for y in (0, HEIGHT)]
    label_pose = Pose(max(x for x, _ in corners) + 10 + LABEL_SIZE[0] / 2, 80, rng.uniform(-5, 5))
    if label is not None:
        corners.append((label_pose.x + LABEL_SIZE[0] / 2 + 3, label_pose.y))
    cloth = _pick(optics.PALE_TABLES if kind == "pale table" else optics.CLOTHS, rng)
    view = _view(corners, camera, rng.uniform(-4, 4), rng.uniform(0.86, 0.97), rng)
    stage = Stage(optics.surface(camera.size, cloth, rng), view)
    for seat, column in zip(seats, columns, strict=True):
        for card, pose in zip(hands[seat], column, strict=True):
            stage.lay_card(pack, card, pose, rng.uniform(0.94, 1))
    if label is not None:
        stage.lay_label(label, label_pose)
    covered = _cover_a_code(stage, columns, rng) if kind == "thumb" else set()
    laid = {
        seat: list(zip(hands[seat], column, strict=True)) for seat, column in zip(seats, columns, strict=True)
    }
    visible = {seat: tuple(card for card, pose in laid[seat] if pose not in covered) for seat in seats}
    obscured = tuple(card for seat in seats for card, pose in laid[seat] if pose in covered)
    image, file = _photograph(stage, camera, kind, _pick(poses or [label_pose], rng), rng)
    cards = tuple(card for hand in visible.values() for card in hand)
    return Picture(image, visible, cards, obscured, stage.scale * MODULE, file)


def single_picture(
    card: str, table: CodeTable, kind: str = "single", seed: int = 0, *, labelled: bool = False
) -> Picture:
    """Hold one card up at any angle. A thumb covers one of its codes at most."""
    camera, rng = _SINGLE_CAMERAS[kind], _generator(kind, seed)
    pack = _pack(table, kind, labelled, rng)
    pose = Pose(0, 0, rng.uniform(0, 360), _bow(kind, rng))
    corners = [pose.locate((x, y)) for x in (0, WIDTH) for y in (0, HEIGHT)]
    stage = Stage(optics.room(camera.size, rng), _view(corners, camera, 0, rng.uniform(0.55, 0.95), rng))
    stage.lay_card(pack, card, pose)
    if kind == "thumb":
        tip = pose.locate((CODE_CENTRE[0] + rng.uniform(-12, 12), CODE_CENTRE[1]))
        stage.lay_finger(tip, pose.degrees - rng.uniform(50, 130), _pick(optics.SKINS, rng))
    image, file = _photograph(stage, camera, kind, pose, rng)
    return Picture(image, None, (card,), (), stage.scale * MODULE, file)


def _generator(kind: str, seed: int) -> Generator:
    return np.random.default_rng([zlib.crc32(kind.encode()), seed])


def _pick(choices: Sequence[_T], rng: Generator) -> _T:
    return choices[int(rng.integers(len(choices)))]


def _pack(table: CodeTable, kind: str, labelled: bool, rng: Generator) -> Pack:
    style = _pick(STYLES[1:], rng) if kind == "other faces" else STYLES[0]
    if kind == "four indices":
        style = replace(_pick(STYLES, rng), four_indices=True)
    return Pack(
        table.modules, style, rng.uniform(0.02, 0.2), rng.uniform(0.3, 1), rng.random() < 0.5, labelled
    )


def _bow(kind: str, rng: Generator) -> float:
    return rng.uniform(0.8, 2.2) * _pick((-1, 1), rng) if kind == "bowed" else 0.0


def _columns(lengths: Sequence[int], kind: str, rng: Generator) -> list[list[Pose]]:
    """Lay columns side by side, each card showing 8 mm or more, and no column touching the next."""
    untidy = 2.5 if kind == "slanted" else 1.0
    usual_step, lean, left = rng.uniform(10, 13), rng.uniform(-3, 3) * (untidy - 1) * 2, 0.0
    columns: list[list[Pose]] = []
    for length in lengths:
        along = shift(0, rng.uniform(-5, 5) * untidy) @ turn(lean + rng.uniform(-1.5, 1.5) * untidy)
        degrees = math.degrees(math.atan2(along[1, 0], along[0, 0]))
        step, drift = usual_step + rng.uniform(-1, 1) * untidy, rng.uniform(-0.3, 0.3) * untidy
        x, y, column = 0.0, HEIGHT / 2, []
        for _ in range(length):
            centre = project(along, (x + rng.normal(0, 0.7 * untidy), y))
            column.append(Pose(*centre, degrees + rng.uniform(-1.5, 1.5) * untidy, _bow(kind, rng)))
            x, y = x + drift, y + max(8.5, step + rng.uniform(-2, 2) * untidy)
        if columns and columns[-1] and column:
            beside = [(a, b) for a in columns[-1] for b in column if abs(a.y - b.y) < HEIGHT]
            left = max((a.x - b.x for a, b in beside), default=left)
        left += WIDTH + rng.uniform(7, 20)
        columns.append([replace(pose, x=pose.x + left) for pose in column])
    return columns


def _view(corners: Sequence[Point], camera: _Camera, degrees: float, fill: float, rng: Generator) -> Pixels:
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


def _cover_a_code(stage: Stage, columns: Sequence[Sequence[Pose]], rng: Generator) -> set[Pose]:
    """Put a thumb on a code or on one end of it, and return the cards left without a whole code."""
    poses = [pose for column in columns for pose in column[:-1]]
    if not poses:
        return set()
    width, length, side = rng.uniform(14, 19), 30, _pick((-1, 1), rng)
    reach = _pick((0, width / 2 + rng.uniform(-3, 3.5)), rng)
    tip = _pick(poses, rng).locate((CODE_CENTRE[0] + side * reach, CODE_CENTRE[1]))
    degrees = 90 - side * 90 + rng.uniform(-15, 15)
    stage.lay_finger(tip, degrees, _pick(optics.SKINS, rng), width, length)
    to_thumb = turn(-degrees) @ shift(-tip[0], -tip[1])

    def touched(pose: Pose) -> bool:
        outline = [(x * CODE_WIDTH / 2, y) for x in (-1, -0.5, 0, 0.5, 1) for y in (-2.5, 0, 2.5)]
        points = [
            project(to_thumb, pose.locate((CODE_CENTRE[0] + x, CODE_CENTRE[1] + y))) for x, y in outline
        ]
        return any(math.hypot(x - min(max(x, 0), length), y) < width / 2 + 0.3 for x, y in points)

    return {pose for pose in poses if touched(pose)}


def _photograph(
    stage: Stage, camera: _Camera, kind: str, shiny: Pose, rng: Generator
) -> tuple[Pixels, bytes]:
    image = stage.image
    if kind == "glare":
        centre = project(stage.view, shiny.locate((rng.uniform(15, WIDTH), rng.uniform(0, 15))))
        image = optics.add_glare(image, centre, rng.uniform(15, 45) * stage.scale, rng.uniform(0.5, 0.9))
    light = optics.lighting(camera.size, rng.uniform(*camera.brightness), rng)
    image = optics.expose(image, light, rng.uniform(*camera.blur), rng.uniform(*camera.noise), rng)
    file = optics.jpeg(cv2.flip(image, 1) if kind == "mirror" else image, int(rng.integers(72, 93)))
    return np.asarray(cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_COLOR)), file
