"""Prints one card of a pack, and says where its indices are."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from drivers.simulated.faces import HEIGHT, WIDTH, Pixels, blank
from drivers.simulated.packs.courts import court_picture
from drivers.simulated.packs.design import Pack
from drivers.simulated.packs.masks import fit, stamp
from drivers.simulated.packs.pips import pip_places
from drivers.simulated.packs.signs import rank_sign, suit_sign


@dataclass(frozen=True)
class IndexPlace:
    """Where an index is printed, in pixels of its face."""

    x: float
    y: float
    """The centre of rank and suit together."""
    angle: float
    """0, or 180 at the foot of the card."""
    width: float
    height: float
    rank_height: float
    suit_height: float


@dataclass(frozen=True)
class Face:
    """A card as printed, 57 by 88 millimetres, with square corners."""

    image: Pixels
    indices: tuple[IndexPlace, ...]


def draw_face(pack: Pack, card: str, scale: float) -> Face:
    """Print a card such as "SA", at `scale` pixels a millimetre."""
    image = blank(round(WIDTH * scale), round(HEIGHT * scale), pack.paper)
    if card[1] in "KQJ":
        _print_court(image, pack, card, scale)
    else:
        _print_pips(image, pack, card, scale)
    return Face(image, _print_indices(image, pack, card, scale))


def _print_indices(image: Pixels, pack: Pack, card: str, scale: float) -> tuple[IndexPlace, ...]:
    sign = rank_sign(pack, card[1])
    rank = fit(sign, sign.shape[1] / sign.shape[0] * pack.rank_height * scale, pack.rank_height * scale)
    suit = fit(suit_sign(pack, card[0]), pack.suit_width * scale, pack.suit_height * scale)
    width, height = max(rank.shape[1], suit.shape[1]), len(rank) + round(pack.gap * scale) + len(suit)
    x = max((pack.side_margin + _column(pack) / 2) * scale, width / 2 + 0.8 * scale)
    top = round(pack.top_margin * scale)
    ink = pack.ink(card[0])
    index = blank(width, height, pack.paper)
    stamp(index, rank, width / 2, len(rank) / 2, pack.ink("S") if pack.black_ranks else ink)
    stamp(index, suit, width / 2, height - len(suit) / 2, ink)
    places = []
    for across in (x, image.shape[1] - x) if pack.four_indices else (x,):
        left = round(across - width / 2)
        for view in (image, image[::-1, ::-1]):
            view[top : top + height, left : left + width] = index
        place = IndexPlace(left + width / 2, top + height / 2, 0, width, height, len(rank), len(suit))
        places += [place, replace(place, x=image.shape[1] - place.x, y=len(image) - place.y, angle=180)]
    return tuple(places)


def _column(pack: Pack) -> float:
    return max(pack.rank_width * 1.1, pack.suit_width)


def _inset(pack: Pack) -> float:
    """Return how far from the card's side the body of its design starts."""
    return pack.side_margin + _column(pack) + pack.clearance


def _print_pips(image: Pixels, pack: Pack, card: str, scale: float) -> None:
    rng = np.random.default_rng([pack.seed, 3])
    inset, top = _inset(pack), pack.top_margin + rng.uniform(0.5, 7)
    if pack.framed_pips:
        tint = pack.paper if rng.random() < 0.5 else (185, 230, 242)
        _frame(image, inset * scale, top * scale, tint, -1)
        _frame(image, inset * scale, top * scale, pack.ink("S"), max(1, round(scale / 4)))
        inset, top = inset + 1, top + 2
    width = min(pack.pip_height * rng.uniform(0.75, 0.98), (WIDTH - 2 * inset) / 2.6)
    height, sign, ink = min(pack.pip_height, width * 1.35), suit_sign(pack, card[0]), pack.ink(card[0])
    grown = 1.0
    if card[1] == "A" and (card[0] == "S" or rng.random() < 0.3):
        grown = min(rng.uniform(1.3, 3), (WIDTH - 2 * inset) / width)
    pip = fit(sign, width * scale * grown, height * scale * grown)
    for across, down in pip_places(card[1]):
        x = WIDTH / 2 + across * (WIDTH / 2 - inset - width / 2)
        y = HEIGHT / 2 + down * (HEIGHT / 2 - top - height / 2)
        stamp(image, pip[::-1] if down > 0 else pip, x * scale, y * scale, ink)
    if grown > 1.8:  # An ornamented ace.
        for x, y, radius in rng.normal((WIDTH / 2, HEIGHT / 2, 1.2), (4, 5, 0.8), (20, 3)) * scale:
            cv2.circle(image, (round(x), round(y)), abs(round(radius)), pack.paper, 1, cv2.LINE_AA)


def _print_court(image: Pixels, pack: Pack, card: str, scale: float) -> None:
    rng = np.random.default_rng([pack.seed, *card.encode()])
    inset = _inset(pack) if pack.framed_courts else _inset(pack) * rng.uniform(0.35, 1)
    left, top = round(inset * scale), round((pack.top_margin + rng.uniform(0, 6)) * scale)
    panel = image[top:-top, left:-left]
    picture = court_picture(pack, panel.shape[1], len(panel), rng)
    panel[:] = cv2.multiply(panel, picture, scale=1 / 255)
    if pack.framed_courts:
        line = pack.ink("S") if rng.random() < 0.6 else (150, 75, 30)
        _frame(image, left, top, line, max(1, round(scale * rng.uniform(0.2, 0.5))))
    height = pack.pip_height * rng.uniform(0.65, 1) * scale
    pip = fit(suit_sign(pack, card[0]), height * 0.85, height)
    x, y = (_inset(pack) + 1) * scale + height * 0.43, top + rng.uniform(1, 4) * scale + height / 2
    if rng.random() < 0.2:
        x = image.shape[1] - x
    for view in (image, image[::-1, ::-1]):
        stamp(view, np.full_like(pip, 255), x, y, pack.paper)
        stamp(view, pip, x, y, pack.ink(card[0]))


def _frame(image: Pixels, left: float, top: float, colour: tuple[int, int, int], thickness: int) -> None:
    far = (round(image.shape[1] - left), round(len(image) - top))
    cv2.rectangle(image, (round(left), round(top)), far, colour, thickness)
