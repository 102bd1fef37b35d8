"""Card faces, drawn from scratch in several styles. Lengths are millimetres from the top left corner."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Pixels = NDArray[Any]
Colour = tuple[int, int, int]
"""Blue, green, red."""

WIDTH, HEIGHT = 57.0, 88.0
_BLACK = (32, 28, 28)


@dataclass(frozen=True)
class Style:
    """One maker's faces."""

    paper: Colour = (240, 243, 244)
    red: Colour = (45, 38, 190)
    index_height: float = 7.5
    index_width: float = 4.6
    bold: bool = False
    pip_size: float = 12.0
    court_letters: str = "KQJ"
    court_colour: Colour = (40, 200, 235)
    framed: bool = False
    four_colours: bool = False
    four_indices: bool = False

    def ink(self, suit: str) -> Colour:
        if self.four_colours and suit in "DC":
            return (20, 115, 230) if suit == "D" else (70, 95, 50)
        return self.red if suit in "HD" else _BLACK


STYLES = (
    Style(),
    Style(paper=(222, 236, 243), index_height=6, index_width=3.8, pip_size=13, court_letters="RDV"),
    Style(index_height=10, index_width=6.5, bold=True, pip_size=9, framed=True, court_colour=(170, 90, 40)),
    Style(paper=(246, 244, 240), red=(60, 30, 205), bold=True, four_colours=True, court_letters="KDB"),
)

# Where pips stand, as (across, down) from -1 to 1. Each also stands turned about the centre.
_CORNERS = ((-1.0, -1.0), (1.0, -1.0))
_TWO_ROWS = (*_CORNERS, (-1.0, -1 / 3), (1.0, -1 / 3))
_PAIRED_PIPS = {
    "A": (),
    "2": ((0.0, -1.0),),
    "3": ((0.0, -1.0),),
    "4": _CORNERS,
    "5": _CORNERS,
    "6": (*_CORNERS, (-1.0, 0.0)),
    "7": (*_CORNERS, (-1.0, 0.0)),
    "8": (*_CORNERS, (-1.0, 0.0), (0.0, -0.5)),
    "9": _TWO_ROWS,
    "T": (*_TWO_ROWS, (0.0, -2 / 3)),
}
_ODD_PIP = {"A": 0.0, "3": 0.0, "5": 0.0, "7": -0.5, "9": 0.0}


def face(card: str, style: Style, scale: int) -> Pixels:
    """The face without its code, at `scale` pixels a millimetre."""
    suit, rank = card[0], card[1]
    image = blank(round(WIDTH * scale), round(HEIGHT * scale), style.paper)
    _draw_half(image, card, style, scale)
    image = cv2.rotate(image, cv2.ROTATE_180)
    _draw_half(image, card, style, scale)
    if rank in _ODD_PIP:
        size = style.pip_size * (1.7 if rank == "A" else 1)
        centre = (WIDTH / 2, HEIGHT / 2 + 28 * _ODD_PIP[rank])
        _stamp(image, _pip(suit), centre, (size * 0.9, size), style.ink(suit), scale)
    return image


def blank(width: int, height: int, colour: Colour) -> Pixels:
    return cv2.repeat(np.full((1, width, 3), colour, np.uint8), height, 1)


def _draw_half(image: Pixels, card: str, style: Style, scale: int) -> None:
    suit, rank = card[0], card[1]
    ink = style.ink(suit)
    letter = dict(zip("KQJT", (*style.court_letters, "10"), strict=True)).get(rank, rank)
    inset = 2 + style.index_width / 2
    for x in (inset, WIDTH - inset) if style.four_indices else (inset,):
        size = (style.index_width * (1.2 if rank == "T" else 1), style.index_height)
        _stamp(image, _glyph(letter, style.bold), (x, 4 + style.index_height / 2), size, ink, scale)
        _stamp(image, _pip(suit), (x, 7.8 + style.index_height), (4.2, 5), ink, scale)
    margin = style.index_width + 4
    if rank in "KQJ":
        _draw_court(image, card, style, scale, margin)
    elif style.framed:
        _draw_frame(image, scale, margin)
    reach = WIDTH / 2 - margin - style.pip_size / 2 - 1
    for across, down in _PAIRED_PIPS.get(rank, ()):
        centre = (WIDTH / 2 + reach * across, HEIGHT / 2 + 28 * down)
        _stamp(image, _pip(suit), centre, (style.pip_size * 0.9, style.pip_size), ink, scale)


def _draw_frame(image: Pixels, scale: int, margin: float) -> None:
    corners = [(margin, HEIGHT / 2), (margin, 7.5), (WIDTH - margin, 7.5), (WIDTH - margin, HEIGHT / 2)]
    cv2.polylines(image, [_points(corners, scale)], False, _BLACK, max(1, scale // 4), cv2.LINE_AA)


def _draw_court(image: Pixels, card: str, style: Style, scale: int, margin: float) -> None:
    """A crowned figure. Its hatching is as fine as a bar code, as on real court cards."""
    rng = np.random.default_rng(list(card.encode()))

    def patch(corners: list[tuple[float, float]], colour: Colour) -> None:
        cv2.fillPoly(image, [_points(corners, scale)], colour, cv2.LINE_AA)
        cv2.polylines(image, [_points(corners, scale)], True, _BLACK, max(1, scale // 5), cv2.LINE_AA)

    def hatch(left: float, right: float, top: float, bottom: float) -> None:
        lean = rng.uniform(-1.5, 1.5)
        while left < right:
            width = rng.choice((0.3, 0.5, 1.0))
            end = left + width
            corners = [(left, top), (end, top), (end + lean, bottom), (left + lean, bottom)]
            cv2.fillPoly(image, [_points(corners, scale)], _BLACK, cv2.LINE_AA)
            left = end + rng.uniform(0.6, 1.5)

    patch(
        [(margin, 44), (margin, 33), (24, 26), (35, 26), (WIDTH - margin, 33), (WIDTH - margin, 44)],
        style.red,
    )
    patch([(22, 44), (24, 27), (35, 27), (37, 44)], style.court_colour)
    patch([(25, 14), (35, 14), (35, 24), (30, 28), (25, 24)], (200, 215, 240))
    patch([(23, 14), (21, 8), (26, 10), (30, 8), (34, 10), (40, 8), (38, 14)], style.court_colour)
    for eye in (27.5, 32.5):
        patch([(eye - 1, 18), (eye, 17.5), (eye + 1, 18), (eye, 18.6)], _BLACK)
    hatch(24, 37, 10.5, 14)
    hatch(35, 40, 15, 26)
    hatch(margin + 2, WIDTH - margin - 3, 35, 40)
    _stamp(image, _pip(card[0]), (margin + 5.5, 15), (8, 9), style.ink(card[0]), scale)
    _draw_frame(image, scale, margin)


def _points(corners: Any, scale: float) -> Pixels:
    return np.asarray(np.rint(np.multiply(corners, scale)), np.int32)


def _stamp(
    image: Pixels,
    shape: Pixels,
    centre: tuple[float, float],
    size: tuple[float, float],
    ink: Colour,
    scale: int,
) -> None:
    width, height = round(size[0] * scale), round(size[1] * scale)
    left, top = round(centre[0] * scale - width / 2), round(centre[1] * scale - height / 2)
    cover = cv2.resize(shape, (width, height), interpolation=cv2.INTER_AREA)
    area = image[top : top + height, left : left + width]
    area[:] = cv2.blendLinear(blank(width, height, ink), area, cover, 1 - cover)


@lru_cache(maxsize=64)
def _glyph(text: str, bold: bool) -> Pixels:
    sheet = Image.new("L", (200, 160))
    ImageDraw.Draw(sheet).text(
        (20, 10), text, 255, ImageFont.load_default(110), stroke_width=4 if bold else 1
    )
    return np.asarray(sheet.crop(sheet.getbbox()), np.float32) / 255


@lru_cache(maxsize=4)
def _pip(suit: str) -> Pixels:
    shape = np.zeros((160, 160), np.uint8)
    turn = np.linspace(0, 2 * math.pi, 80)
    across = 0.5 + 0.5 * np.sin(turn) ** 3
    down = (12 - 13 * np.cos(turn) + 5 * np.cos(2 * turn) + 2 * np.cos(3 * turn) + np.cos(4 * turn)) / 29
    stem = [(0.5, 0.4), (0.55, 0.85), (0.68, 1), (0.32, 1), (0.45, 0.85)]
    leaves = [(0.5, 0.24), (0.24, 0.58), (0.76, 0.58)]
    outlines: dict[str, list[Any]] = {
        "S": [np.c_[across, 0.82 * (1 - down)], stem],
        "H": [np.c_[across, down]],
        "D": [[(0.5, 0), (0.95, 0.5), (0.5, 1), (0.05, 0.5)]],
        "C": [*(np.c_[x + 0.24 * np.cos(turn), y + 0.24 * np.sin(turn)] for x, y in leaves), leaves, stem],
    }
    for outline in outlines[suit]:
        cv2.fillPoly(shape, [_points(outline, 159)], (255,), cv2.LINE_AA)
    return shape.astype(np.float32) / 255
