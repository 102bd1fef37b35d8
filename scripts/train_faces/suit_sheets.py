"""Sheets of suit signs, each among what lies round it on a card.

The scenes have one spade and one club to a pack. Here every sign is bent into a new shape, so that what is
learnt is what tells the suits apart in any pack.
"""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from drivers.readers.faces.signals import SUITS
from drivers.simulated.faces import Pixels, blank
from drivers.simulated.packs import Pack, random_pack
from drivers.simulated.packs.masks import fit, stamp, trim, typeset
from drivers.simulated.packs.pips import draw_pip
from scripts.train_faces.camera import photograph
from scripts.train_faces.clutter import any_colour

_TALL = 72
"""An index's height in pixels as it is drawn, before the sheet is shrunk."""
_CELL, _CELLS = 64, 10
_FOOT = 47
"""The row of a cell at which its index ends."""
_SHARES = (0.35, 0.15, 0.15, 0.35)
"""Spades and clubs are the hardest to tell apart."""

Shapes = Sequence[Sequence[Pixels]]


def draw_shapes(count: int, fonts: Sequence[Path], rng: Generator) -> Shapes:
    """Return so many signs for each suit, some from curves and some from the fonts."""

    def shape(suit: int) -> Pixels:
        if fonts and rng.random() < 0.4:
            return _bent(typeset("♠♥♦♣"[suit], fonts[int(rng.integers(len(fonts)))]), rng)
        return _bent(draw_pip(SUITS[suit], rng), rng)

    return [[shape(suit) for _ in range(count)] for suit in range(len(SUITS))]


def render_sheet(shapes: Shapes, fonts: Sequence[Path], rng: Generator) -> tuple[Pixels, Pixels]:
    """Return a picture, and for each sign in it a row: the pose of its index, and its suit."""
    sheet = np.zeros((_CELLS * _CELL, _CELLS * _CELL, 3), np.uint8)
    height = np.exp(rng.uniform(np.log(17), np.log(66)))
    squeeze = rng.uniform(0.6, 1.4) if rng.random() < 0.25 else rng.uniform(0.88, 1.12)
    size = round(len(sheet) * squeeze * height / _TALL), round(len(sheet) * height / _TALL)
    across, down = size[0] / len(sheet), size[1] / len(sheet)
    labels = []
    for top in range(0, len(sheet), _CELL):
        pack = random_pack(int(rng.integers(10**6, 10**9)), fonts)
        for left in range(0, len(sheet), _CELL):
            suit = rng.choice(len(SUITS), p=_SHARES)
            sheet[top : top + _CELL, left : left + _CELL] = _cell(pack, suit, shapes, rng)
            x, y = (left + _CELL / 2) * across - 0.5, (top + _FOOT - _TALL / 2) * down - 0.5
            labels.append((x, y, 0, -_TALL * down, 0, suit))
    small = cv2.resize(sheet, size, interpolation=cv2.INTER_AREA)
    return photograph(small, height, rng), np.array(labels)


def _bent(sign: Pixels, rng: Generator) -> Pixels:
    """Move a sign's shoulders up or down, widen or pinch it here and there, and spread or starve its ink."""
    sign = np.pad(fit(sign, 64, 64), 12)
    steps = np.linspace(-1, 1, len(sign))
    rows = steps + rng.normal(0, 0.05) * np.cos(steps * 2) + rng.normal(0, 0.025) * np.sin(steps * 4)
    widths = np.interp(steps, np.linspace(-0.75, 0.75, 5), np.exp(rng.normal(0, 0.09, 5)))
    columns = (steps + rng.normal(0, 0.025) * np.sin(steps * 4)) * widths[:, None]
    places = (np.dstack(np.broadcast_arrays(columns, rows[:, None])) + 1) * (len(sign) - 1) / 2
    x, y = cv2.split(places.astype(np.float32))
    soft = cv2.GaussianBlur(cv2.remap(sign, x, y, cv2.INTER_LINEAR), (0, 0), rng.uniform(0.5, 2))
    return trim(((soft - rng.uniform(60, 170)) * 6 + 128).clip(0, 255).astype(np.uint8))


def _cell(pack: Pack, suit: int, shapes: Shapes, rng: Generator) -> Pixels:
    """Draw the lower part of an index."""
    cell, ink = blank(_CELL, _CELL, pack.paper), pack.inks[suit]
    mm = _TALL / (pack.rank_height + pack.gap + pack.suit_height)
    width, height = pack.suit_width * mm * rng.uniform(0.9, 1.15), pack.suit_height * mm
    sign = shapes[suit][int(rng.integers(len(shapes[suit])))]
    half = max(width, pack.rank_width * mm) / 2
    if rng.random() < 0.5:
        large = fit(sign, *(pack.pip_height * mm * np.array((0.85, 1))))
        x = _CELL / 2 + half + pack.clearance * mm + large.shape[1] / 2
        stamp(cell, large, x, rng.uniform(-10, _CELL), ink)
    elif rng.random() < 0.5:
        _lay_beside(cell, _CELL / 2 + half + pack.clearance * mm, any_colour(rng), rng)
    if pack.font:
        rank = typeset(str(rng.choice(list("A234567890JQKDB"))), pack.font)
        rank = fit(rank, pack.rank_width * mm, pack.rank_height * mm)
        stamp(cell, rank, _CELL / 2, _FOOT - _TALL + len(rank) / 2, pack.inks[0] if pack.black_ranks else ink)
    stamp(cell, fit(sign, width, height), _CELL / 2, _FOOT - height / 2, ink)
    beyond = any_colour(rng) if rng.random() < 0.6 else pack.paper
    _lay_beside(cell[:, ::-1], _CELL / 2 + half + pack.side_margin * mm, beyond, rng)
    if rng.random() < 0.25:  # The next card of a fan, which may cover a little of the sign.
        _lay_beside(cell, _CELL / 2 + width * rng.uniform(0.2, 0.9), pack.paper, rng)
    elif rng.random() < 0.2:  # The next card of a column.
        _lay_beside(cell.swapaxes(0, 1), _FOOT + height * rng.uniform(-0.2, 0.3), pack.paper, rng)
    if rng.random() < 0.12:
        scratches = rng.uniform(15, 50, (3, 1, 2)) + rng.normal(0, 6, (3, 2, 2))
        cv2.polylines(cell, list(scratches.astype(np.int32)), False, pack.paper, 1, cv2.LINE_AA)
    return cell


def _lay_beside(cell: Pixels, x: float, colour: tuple[int, int, int], rng: Generator) -> None:
    """Cover everything to the right of a dark, slightly leaning edge."""
    past = np.arange(_CELL) - x + rng.normal(0, 0.08) * (np.arange(_CELL)[:, None] - _CELL / 2)
    cell[past > 0] = colour
    edge = (past > 0) & (past < rng.uniform(1, 3))
    cell[edge] = cell[edge] * rng.uniform(0.3, 0.95)
