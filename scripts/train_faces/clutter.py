"""What a picture of cards shows besides their indices: tables, backs, print, bidding cards and wear."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from drivers.simulated.faces import HEIGHT, WIDTH, Colour, Pixels, blank
from drivers.simulated.optics import CLOTHS, PALE_TABLES
from drivers.simulated.packs import Pack
from drivers.simulated.packs.masks import fit, stamp, typeset
from drivers.simulated.packs.signs import suit_sign

_CHARACTERS = list("AAJKQQRDVBT1234567890234567890NESWPXOHMCGaeginorstuvy.,+*-&%@#")


def any_colour(rng: Generator) -> Colour:
    blue, green, red = (rng.uniform(0, 255) + rng.normal(0, rng.uniform(5, 70), 3)).clip(0, 255).tolist()
    return round(blue), round(green), round(red)


def table(size: int, rng: Generator) -> Pixels:
    """Draw cloth, wood, carpet or a pattern, with odd things lying on it."""
    usual = (*CLOTHS, *PALE_TABLES)
    image = blank(size, size, usual[rng.integers(len(usual))] if rng.random() < 0.5 else any_colour(rng))
    for _ in range(rng.choice((0, 0, 3, 12, 40))):
        points = (rng.uniform(0, size, 2) + rng.normal(0, rng.uniform(4, 120), (4, 2))).astype(np.int32)
        if rng.random() < 0.5:
            cv2.fillPoly(image, [points], any_colour(rng), cv2.LINE_AA)
        elif rng.random() < 0.5:
            cv2.polylines(image, [points], False, any_colour(rng), int(rng.integers(1, 7)), cv2.LINE_AA)
        else:
            cv2.circle(image, points[0].tolist(), int(rng.integers(3, 40)), any_colour(rng), -1, cv2.LINE_AA)
    texture = np.ones((size, size), np.float32)
    for _ in range(3):
        rows = int(np.exp(rng.uniform(1.5, 5.4)))
        columns = rows if rng.random() < 0.6 else int(rng.integers(3, 20))
        grain = rng.standard_normal((rows, columns), np.float32) * np.float32(rng.exponential(0.07))
        texture += cv2.resize(grain, (size, size), interpolation=cv2.INTER_CUBIC)
    turn = cv2.getRotationMatrix2D((size / 2, size / 2), rng.uniform(0, 180), 1)
    turned = cv2.warpAffine(texture, turn, (size, size), borderMode=cv2.BORDER_REFLECT)
    return cv2.multiply(image, cv2.merge([turned] * 3), dtype=cv2.CV_8U)


def card_back(scale: float, paper: Colour, rng: Generator) -> Pixels:
    image = blank(round(WIDTH * scale), round(HEIGHT * scale), paper)
    side = max(4, round(rng.uniform(2, 14) * scale))
    tile = blank(side, side, any_colour(rng))
    for _ in range(3):
        points = rng.integers(0, side, (3, 2)).astype(np.int32)
        cv2.polylines(tile, [points], True, paper, max(1, side // 14), cv2.LINE_AA)
    tile = np.hstack([tile, tile[:, ::-1]])
    tile = np.vstack([tile, tile[::-1]])
    margin = round(rng.uniform(1, 4) * scale)
    panel = image[margin:-margin, margin:-margin]
    repeats = (len(panel) // len(tile) + 1, panel.shape[1] // len(tile) + 1, 1)
    panel[:] = np.tile(tile, repeats)[: len(panel), : panel.shape[1]]
    return image


def printed_sheet(scale: float, pack: Pack, fonts: Sequence[Path], rng: Generator) -> Pixels:
    """Draw a score slip, a keyboard or a bidding card: ranks and suits, but never one above the other."""
    dark = rng.random() < 0.25
    paper = any_colour(rng) if dark or rng.random() < 0.3 else pack.paper
    image = blank(round(WIDTH * scale), round(HEIGHT * scale), paper)
    font, height = fonts[int(rng.integers(len(fonts)))], rng.uniform(3, 13) * scale
    ink = (235, 235, 235) if dark else pack.inks[rng.integers(4)]
    if rng.random() < 0.3:
        for y in np.arange(height, len(image) - height / 2, height * rng.uniform(2.2, 4)):
            suit = "SHDC"[rng.integers(4)]
            level = fit(typeset(str(rng.integers(1, 8)), font), height * 0.65, height)
            stamp(image, level, height * 0.8, y, pack.ink(suit))
            stamp(image, fit(suit_sign(pack, suit), height * 0.9, height), height * 1.75, y, pack.ink(suit))
        return image
    pitch = height * rng.uniform(0.75, 1.6)
    for y in np.arange(height, len(image), height * rng.uniform(1.15, 2))[:10]:
        for x in np.arange(height, image.shape[1], pitch)[: rng.integers(1, 10)]:
            sign = typeset(_CHARACTERS[rng.integers(len(_CHARACTERS))], font)
            stamp(image, fit(sign, sign.shape[1] * height / 66, len(sign) * height / 66), x, y, ink)
    return image


def add_bar_code(image: Pixels, scale: float, ink: Colour, rng: Generator) -> None:
    """Print bars at both ends of a face, as on cards for dealing machines."""
    bars = fit((rng.random((1, 13)) < 0.55).astype(np.uint8).repeat(4, 1) * 255, 9 * scale, 4.5 * scale)
    for view in (image, image[::-1, ::-1]):
        for x in (39.5, 17.5)[: rng.integers(1, 3)]:
            stamp(view, bars, x * scale, 3 * scale, ink)


def add_wear(image: Pixels, scale: float, paper: Colour, rng: Generator) -> None:
    """Scratch ink off a face, and soil it."""
    for colour, count in ((paper, rng.integers(10, 120)), ((140, 160, 170), rng.integers(1, 12))):
        marks = rng.uniform(0, image.shape[1::-1], (count, 1, 2)) + rng.normal(0, 1.4 * scale, (count, 2, 2))
        cv2.polylines(image, list(marks.astype(np.int32)), False, colour, max(1, round(scale * 0.2)))
