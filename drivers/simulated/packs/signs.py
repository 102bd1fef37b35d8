"""A pack's ranks and suits as masks, from its fonts or its pen."""

from functools import lru_cache

import cv2
import numpy as np

from drivers.simulated.faces import Pixels
from drivers.simulated.packs.design import Pack
from drivers.simulated.packs.masks import fit, typeset
from drivers.simulated.packs.pips import draw_pip
from drivers.simulated.packs.strokes import draw_character


@lru_cache(maxsize=64)
def suit_sign(pack: Pack, suit: str) -> Pixels:
    """Return the pack's sign for a suit."""
    if pack.pip_font:
        return typeset("♠♥♦♣"["SHDC".index(suit)], pack.pip_font)
    return draw_pip(suit, np.random.default_rng([pack.seed, ord(suit)]))


@lru_cache(maxsize=64)
def rank_sign(pack: Pack, rank: str) -> Pixels:
    """Return the pack's sign for a rank, in the proportions in which it is printed."""
    rng = np.random.default_rng([pack.seed, ord(rank), 1])
    text, aspect = pack.lettering(rank), pack.rank_width / pack.rank_height
    if text != "10":
        return _character(pack, text, aspect * (1.1 if text.isalpha() else 1) * rng.uniform(0.92, 1.08))
    # A ten is squeezed into little more than the width of one figure, often with a bare stroke for its 1.
    nought = _character(pack, "0", aspect * rng.uniform(0.6, 0.9))
    one = _character(pack, "1", aspect * rng.uniform(0.5, 0.8))
    if rng.random() < 0.45:
        one = np.full((64, round(64 * pack.weight)), 255, np.uint8)
    return np.hstack([one, np.zeros((64, rng.integers(3, 10)), np.uint8), nought])


def _character(pack: Pack, character: str, aspect: float) -> Pixels:
    if pack.font is None:
        rng = np.random.default_rng([pack.seed, ord(character), 2])
        weight = min(pack.weight, aspect * 0.24)
        drawn = draw_character(character, aspect - weight, weight, pack.serifs, rng)
        return fit(drawn, drawn.shape[1] * 64 / drawn.shape[0], 64)
    mask, model = typeset(character, pack.font), typeset("8", pack.font)
    relative = (mask.shape[1] / mask.shape[0]) / (model.shape[1] / model.shape[0])
    mask = fit(mask, 64 * aspect * min(relative, 1.1), 64)
    if mask.mean() < 90 and pack.weight > 0.11:  # Squeezing thins a font's uprights.
        mask = fit(cv2.dilate(np.pad(mask, 1), np.ones((2, 3), np.uint8)), mask.shape[1] + 2, 64)
    return mask
