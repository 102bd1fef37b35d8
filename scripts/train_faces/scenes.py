"""Renders the training scenes: cards of one pack in fans, spreads and heaps, with every index labelled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from drivers.readers.faces.signals import SIGNS, SUITS
from drivers.simulated.faces import HEIGHT, WIDTH, Pixels
from drivers.simulated.optics import SKINS
from drivers.simulated.packs import IndexPlace, Pack, draw_face, random_pack
from scripts.train_faces import clutter
from scripts.train_faces.camera import photograph

SIZE = 352
POSE, SIGN, SUIT, SHOWING = slice(0, 5), 5, 6, 7
"""The columns of a label. What is showing is the lesser of the rank's and the suit's uncovered shares."""

_RANKS = "A23456789TJQKAJQQK"  # Courts and aces come in several alphabets, so they are dealt more often.
_PROBES = np.reshape(np.meshgrid(np.linspace(-0.42, 0.42, 7), np.linspace(0.08, 0.92, 5)), (2, -1))


@dataclass(frozen=True)
class Materials:
    """The fonts and court pictures that packs are made from."""

    fonts: tuple[Path, ...]
    art: tuple[Path, ...]
    sign_fonts: tuple[Path, ...] = ()
    """Fonts that have the suit signs."""


@dataclass
class _Scene:
    image: Pixels
    owner: Pixels
    """Which of the things laid down is uppermost at each pixel."""
    laid: int = 0


def render_scene(seed: int, materials: Materials) -> tuple[Pixels, Pixels, float]:
    """Return a picture, a label for each index in it, and about how tall its indices are."""
    rng = np.random.default_rng([seed, 1])
    pack = random_pack(
        seed, materials.fonts if rng.random() < 0.55 else (), materials.art if rng.random() < 0.7 else ()
    )
    if rng.random() < 0.3:
        pack = replace(pack, four_indices=pack.rank_height < 9.5)
    height = (
        float(np.exp(rng.uniform(np.log(16), np.log(56)))) if rng.random() < 0.93 else rng.uniform(56, 130)
    )
    zoom = height / (pack.rank_height + pack.gap + pack.suit_height)
    scale = zoom * (1.6 if height < 36 else 1.1)
    squeeze = rng.uniform(0.45, 0.8) if rng.random() < 0.25 and height > 22 else rng.uniform(0.8, 1)
    view = _turn(rng.uniform(0, 7)) @ np.diag((zoom, zoom * squeeze)) @ _turn(rng.uniform(0, 7))
    scene = _Scene(clutter.table(SIZE, rng), np.zeros((SIZE, SIZE), np.uint8))
    coded, worn, poker = rng.random() < 0.2, rng.random() < 0.2, rng.uniform(0.97, 1.12)
    edge, shade = rng.uniform(0.05, 0.5), rng.uniform(0.03, 0.4)
    placed = []
    for corner, turn, kind in _arrangement(pack, SIZE / zoom, rng):
        linear = view @ _turn(turn) @ np.diag((poker, 1)) / scale
        to_scene = np.column_stack([linear, view @ corner + SIZE / 2])
        if kind == "card":
            card = SUITS[rng.integers(4)] + _RANKS[rng.integers(len(_RANKS))]
            face = draw_face(pack, card, scale)
            image = face.image
            if coded:
                clutter.add_bar_code(image, scale, pack.ink("S"), rng)
            if worn:
                clutter.add_wear(image, scale, pack.paper, rng)
            placed += [(place, card, to_scene, scene.laid + 1) for place in face.indices]
        elif kind == "back":
            image = clutter.card_back(scale, pack.paper, rng)
        else:
            image = clutter.printed_sheet(scale, pack, materials.fonts, rng)
        _lay(scene, _edged(image, scale, edge, rng), to_scene, shade)
    if rng.random() < 0.12:
        _add_finger(scene, zoom, rng)
    labels = [
        (*_pose(place, to_scene), SIGNS.index(pack.lettering(card[1])), SUITS.index(card[0]), showing)
        for place, card, to_scene, number in placed
        if (showing := _showing(place, to_scene, scene.owner, number)) > 0
    ]
    height *= squeeze**0.5
    return photograph(scene.image, height, rng), np.array(labels, np.float32).reshape(-1, 8), height


def _turn(angle: float) -> Pixels:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _arrangement(pack: Pack, span: float, rng: Generator) -> Iterator[tuple[Pixels, float, str]]:
    """Yield each thing's top left corner in millimetres from the centre, its turn and its kind."""
    for _ in range(rng.choice((0, 0, 1, 2))):
        yield rng.uniform(-0.5, 0.5, 2) * span, rng.uniform(0, 7), str(rng.choice(("back", "sheet", "sheet")))
    column = pack.side_margin + max(pack.rank_width, pack.suit_width)
    depth = pack.top_margin + pack.rank_height + pack.gap + pack.suit_height
    for _ in range(rng.integers(1, 3) + int(span / 110)):
        layout = rng.choice(("fan", "spread", "column", "loose"), p=(0.42, 0.2, 0.1, 0.28))
        count = int(rng.integers(1, 3) if layout == "loose" else rng.integers(4, 6 + min(8, int(span / 22))))
        step = np.array((column * rng.uniform(0.95, 1.9), rng.normal(0, 1)))
        if layout == "column":
            step = np.array((rng.normal(0, 2), depth * rng.uniform(0.9, 1.5)))
        elif layout == "loose":
            step = _turn(rng.uniform(0, 7)) @ np.array((rng.uniform(30, 80), 0))
        elif pack.four_indices and rng.random() < 0.3:
            step[0] *= -1
        bend = step[0] / rng.uniform(55, 130) if layout == "fan" else 0
        turn = rng.uniform(0, 7)
        corner = rng.uniform(-0.33, 0.33, 2) * span - _turn(turn) @ step * (count - 1) / 2
        for _ in range(count):
            yield corner, turn, "back" if rng.random() < 0.03 else "card"
            stride = rng.normal(1, 0.2)
            corner = corner + _turn(turn) @ (step * stride + rng.normal(0, 0.6, 2))
            turn += bend * stride + rng.normal(0, 0.8 if layout == "loose" else 0.025)


def _edged(image: Pixels, scale: float, darkness: float, rng: Generator) -> Pixels:
    """Round a card's corners and darken its edge. The fourth plane is its outline."""
    radius = 3.4 * scale
    arc = np.linspace(0, np.pi / 2, 6)
    centres = ((WIDTH - 3.4, HEIGHT - 3.4), (3.4, HEIGHT - 3.4), (3.4, 3.4), (WIDTH - 3.4, 3.4))
    outline = np.concatenate(
        [
            np.column_stack([np.cos(arc + quarter * np.pi / 2), np.sin(arc + quarter * np.pi / 2)])
            * (radius - 1)
            + np.multiply(centre, scale)
            for quarter, centre in enumerate(centres)
        ]
    ).astype(np.int32)
    image = cv2.convertScaleAbs(image, alpha=rng.uniform(0.93, 1.02))
    cv2.polylines(
        image, [outline], True, (235 * (1 - darkness),) * 3, max(1, round(scale * 0.3)), cv2.LINE_AA
    )
    mask = np.zeros(image.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, outline, (255,), cv2.LINE_AA)
    return cv2.merge([image, mask])


def _lay(scene: _Scene, card: Pixels, to_scene: Pixels, shade: float) -> None:
    scene.laid += 1
    rows, columns = card.shape[:2]
    corners = np.array([(0, 0, 1), (columns, 0, 1), (0, rows, 1), (columns, rows, 1)]) @ to_scene.T
    left, top = (corners.min(axis=0) - 5).clip(0, SIZE).astype(int).tolist()
    right, bottom = (corners.max(axis=0) + 5).clip(0, SIZE).astype(int).tolist()
    if right - left < 2 or bottom - top < 2:
        return
    shifted = to_scene - np.array([(0, 0, left), (0, 0, top)])
    warped = cv2.warpAffine(card, shifted, (right - left, bottom - top))
    cover = cv2.extractChannel(warped, 3)
    under = scene.image[top:bottom, left:right]
    light = cv2.convertScaleAbs(cv2.blur(cover, (6, 6)), alpha=-shade, beta=255)
    shaded = cv2.multiply(under, cv2.merge([light] * 3), scale=1 / 255)
    weight = cover * np.float32(1 / 255)
    under[:] = cv2.blendLinear(cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), shaded, weight, 1 - weight)
    scene.owner[top:bottom, left:right][cover > 127] = scene.laid


def _add_finger(scene: _Scene, zoom: float, rng: Generator) -> None:
    tip = rng.uniform(0, SIZE, 2)
    ends = np.array([tip, tip + _turn(rng.uniform(0, 7)) @ np.array((70 * zoom, 0))], np.int32)
    cv2.polylines(scene.image, [ends], False, SKINS[rng.integers(len(SKINS))], round(17 * zoom), cv2.LINE_AA)
    cv2.polylines(scene.owner, [ends], False, (0,), round(17 * zoom))


def _pose(place: IndexPlace, to_scene: Pixels) -> tuple[float, ...]:
    linear = to_scene[:, :2] * (-1 if place.angle else 1)
    centre = to_scene @ np.array((place.x - 0.5, place.y - 0.5, 1))
    across, down = linear.T
    shear = across @ down / (across[0] * down[1] - across[1] * down[0])
    return (*centre, *(-down * place.height), shear)


def _showing(place: IndexPlace, to_scene: Pixels, owner: Pixels, number: int) -> float:
    if np.abs(to_scene @ (place.x, place.y, 1) - SIZE / 2).max() > SIZE / 2 + 20:
        return 0
    across, down = _PROBES
    side = -1 if place.angle else 1
    shares = []
    for top, height in ((0, place.rank_height), (place.height - place.suit_height, place.suit_height)):
        x, y = across * place.width, top + down * height - place.height / 2
        points = np.rint(
            to_scene @ np.stack([place.x + side * x, place.y + side * y, np.ones(len(x))])
        ).astype(int)
        inside = ((points >= 0) & (points < SIZE)).all(axis=0)
        shares.append((owner[points[1, inside], points[0, inside]] == number).sum() / len(x))
    return float(min(shares))
