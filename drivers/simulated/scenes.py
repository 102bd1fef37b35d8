"""Pictures of a board laid out in columns, or of one card held up, with the truth about each.

A picture depends only on its cards, its kind and its seed. The kind names the difficulty; the seed
varies the cloth, the print, the spacing, the framing, the tilt, the light, the blur and the noise.
"""

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from drivers.readers.barcode.table import CodeTable
from drivers.simulated import optics
from drivers.simulated.faces import HEIGHT, STYLES, WIDTH
from drivers.simulated.packs import Pack
from drivers.simulated.photographer import Lens, Picture, aim, photograph, pick
from drivers.simulated.printed_pack import CODE_CENTRE, CODE_WIDTH, LABEL_SIZE, MODULE, PrintedPack
from drivers.simulated.stage import Pose, Stage, project, shift, turn

Hands = Mapping[str, Sequence[str]]


_WEBCAM = Lens()
_DIM = Lens(brightness=(0.3, 0.5), blur=(0.6, 0.95), noise=(3.5, 6.0))
_HELD_UP = Lens(size=(1280, 720), blur=(0.5, 1.3))
_SPOILT = ("other faces", "four indices", "glare", "bowed", "thumb", "mirror")
_BOARD_CAMERAS = {
    "webcam": _WEBCAM,
    "phone": Lens(size=(2800, 2100), blur=(0.7, 1.5), tilt=0.14),
    "dim": _DIM,
    "720p": Lens(size=(1280, 720), blur=(0.4, 0.65), tilt=0.06),
    **dict.fromkeys((*_SPOILT, "slanted", "pale table", "shadow"), _WEBCAM),
}
_SINGLE_CAMERAS = {
    "single": _HELD_UP,
    "dim": replace(_DIM, size=(1280, 720)),
    **dict.fromkeys(_SPOILT, _HELD_UP),
}
BOARD_KINDS = tuple(_BOARD_CAMERAS)
SINGLE_KINDS = tuple(_SINGLE_CAMERAS)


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
    cloth = pick(optics.PALE_TABLES if kind == "pale table" else optics.CLOTHS, rng)
    view = aim(corners, camera, rng.uniform(-4, 4), rng.uniform(0.86, 0.97), rng)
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
    image, file = photograph(stage, camera, kind, pick(poses or [label_pose], rng), rng)
    cards = tuple(card for hand in visible.values() for card in hand)
    return Picture(image, visible, cards, obscured, stage.scale * MODULE, file)


def single_picture(
    card: str,
    table: CodeTable | None,
    kind: str = "single",
    seed: int = 0,
    *,
    labelled: bool = False,
    design: Pack | None = None,
) -> Picture:
    """Hold one card up at any angle. A thumb covers one code at most. Without a table it has none."""
    camera, rng = _SINGLE_CAMERAS[kind], _generator(kind, seed)
    pack = _pack(table, kind, labelled, rng)
    pack = replace(pack, style=design or pack.style)
    pose = Pose(0, 0, rng.uniform(0, 360), _bow(kind, rng))
    corners = [pose.locate((x, y)) for x in (0, WIDTH) for y in (0, HEIGHT)]
    stage = Stage(optics.room(camera.size, rng), aim(corners, camera, 0, rng.uniform(0.55, 0.95), rng))
    stage.lay_card(pack, card, pose)
    if kind == "thumb":
        tip = pose.locate((CODE_CENTRE[0] + rng.uniform(-12, 12), CODE_CENTRE[1]))
        stage.lay_finger(tip, pose.degrees - rng.uniform(50, 130), pick(optics.SKINS, rng))
    image, file = photograph(stage, camera, kind, pose, rng)
    return Picture(image, None, (card,), (), stage.scale * MODULE, file)


def _generator(kind: str, seed: int) -> Generator:
    return np.random.default_rng([zlib.crc32(kind.encode()), seed])


def _pack(table: CodeTable | None, kind: str, labelled: bool, rng: Generator) -> PrintedPack:
    style = pick(STYLES[1:], rng) if kind == "other faces" else STYLES[0]
    if kind == "four indices":
        style = replace(pick(STYLES, rng), four_indices=True)
    return PrintedPack(
        table.modules if table else {},
        style,
        rng.uniform(0.02, 0.2),
        rng.uniform(0.3, 1),
        rng.random() < 0.5,
        labelled,
    )


def _bow(kind: str, rng: Generator) -> float:
    return rng.uniform(0.8, 2.2) * pick((-1, 1), rng) if kind == "bowed" else 0.0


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


def _cover_a_code(stage: Stage, columns: Sequence[Sequence[Pose]], rng: Generator) -> set[Pose]:
    """Put a thumb on a code or on one end of it, and return the cards left without a whole code."""
    poses = [pose for column in columns for pose in column[:-1]]
    if not poses:
        return set()
    width, length, side = rng.uniform(14, 19), 30, pick((-1, 1), rng)
    reach = pick((0, width / 2 + rng.uniform(-3, 3.5)), rng)
    tip = pick(poses, rng).locate((CODE_CENTRE[0] + side * reach, CODE_CENTRE[1]))
    degrees = 90 - side * 90 + rng.uniform(-15, 15)
    stage.lay_finger(tip, degrees, pick(optics.SKINS, rng), width, length)
    to_thumb = turn(-degrees) @ shift(-tip[0], -tip[1])

    def touched(pose: Pose) -> bool:
        outline = [(x * CODE_WIDTH / 2, y) for x in (-1, -0.5, 0, 0.5, 1) for y in (-2.5, 0, 2.5)]
        points = [
            project(to_thumb, pose.locate((CODE_CENTRE[0] + x, CODE_CENTRE[1] + y))) for x, y in outline
        ]
        return any(math.hypot(x - min(max(x, 0), length), y) < width / 2 + 0.3 for x, y in points)

    return {pose for pose in poses if touched(pose)}
