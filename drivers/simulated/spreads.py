"""The ways in which people lay a hand on the table. Lengths are millimetres."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from drivers.simulated.faces import HEIGHT, WIDTH, Pixels
from drivers.simulated.stage import Pose, project, shift, turn

Laid = list[tuple[str, Pose]]
"""Cards and their poses, from the lowest card to the topmost."""


@dataclass(frozen=True)
class IndexBox:
    """The corner of a card that must be left uncovered for its index to show."""

    left: float
    top: float
    right: float
    bottom: float


def lay_hand(cards: Sequence[str], way: str, box: IndexBox, rng: Generator) -> Laid:
    """Lay a hand upright round the origin in one of the `WAYS`, untidily but with every index showing."""
    room = 1.0
    while len(showing(laid := WAYS[way](cards, box, room, rng), box)) < len(laid):
        room *= 1.03
    middle = np.mean([(pose.x, pose.y) for _, pose in laid], axis=0)
    return moved(laid, -middle[0], -middle[1])


def moved(laid: Laid, x: float, y: float, degrees: float = 0) -> Laid:
    """Return the cards turned about the origin, and then shifted."""
    matrix = shift(x, y) @ turn(degrees)
    return [(card, Pose(*project(matrix, (pose.x, pose.y)), pose.degrees + degrees)) for card, pose in laid]


def showing(laid: Laid, box: IndexBox) -> list[str]:
    """Return the cards whose top left index no later card touches."""
    outline = np.array(
        [(x, y, 1) for x in (box.left, box.right) for y in np.linspace(box.top, box.bottom, 4)]
    )
    matrices = np.array([pose.matrix() for _, pose in laid])
    x, y, _ = np.einsum("aij,bjk,pk->iabp", np.linalg.inv(matrices), matrices, outline, optimize=True)
    covers = ((x > 0) & (x < WIDTH) & (y > 0) & (y < HEIGHT)).any(axis=2)
    return [
        card for (card, _), hidden in zip(laid, np.tril(covers, -1).any(axis=0), strict=True) if not hidden
    ]


def outline_of(laid: Laid, inset: float = 0) -> Pixels:
    """Return the corners of all the cards."""
    corners = [(x, y) for x in (inset, WIDTH - inset) for y in (inset, HEIGHT - inset)]
    return np.array([pose.locate(corner) for _, pose in laid for corner in corners], np.float32)


def _steps(count: int, least: float, spare: float, rng: Generator) -> Pixels:
    """Uneven distances from the first card. Now and then one card slides well clear of the last."""
    steps = (
        least + rng.gamma(1.5, spare / 1.5, count) + rng.uniform(0, 18, count) * (rng.random(count) < 0.06)
    )
    return np.asarray(np.cumsum(steps) - steps[0])


def _fan(cards: Sequence[str], box: IndexBox, room: float, rng: Generator) -> Laid:
    radius = rng.uniform(85, 190) * room * max(1, box.right / 9)
    angles = np.degrees(_steps(len(cards), room * box.right, rng.uniform(1, 4), rng) / (radius - box.bottom))
    angles += rng.uniform(-12, 12) - angles[-1] / 2
    card_at = rng.uniform(0, WIDTH / 2), HEIGHT / 2 - radius
    return [
        (
            card,
            Pose(*project(turn(angle), (card_at[0], card_at[1] + rng.normal(0, 1.5))), angle + rng.normal()),
        )
        for card, angle in zip(cards, angles, strict=True)
    ]


def _spread(cards: Sequence[str], box: IndexBox, room: float, rng: Generator) -> Laid:
    xs = _steps(len(cards), room * box.right + 1, rng.uniform(1, 9), rng)
    untidy, slope = rng.uniform(0.5, 3), rng.uniform(-0.15, 0.25)
    ys = slope * xs + np.cumsum(rng.normal(0, untidy, len(cards))) + rng.normal(0, untidy, len(cards))
    angles = np.cumsum(rng.normal(0.3, untidy / 2, len(cards)))
    angles -= angles.mean()
    return [(card, Pose(x, y, angle)) for card, x, y, angle in zip(cards, xs, ys, angles, strict=True)]


def _column(cards: Sequence[str], box: IndexBox, room: float, rng: Generator) -> Laid:
    ys, lean = _steps(len(cards), room * box.bottom + 0.5, 2, rng), math.radians(rng.normal(0, 1.5))
    return [
        (card, Pose(y * lean + rng.normal(0, 1.2), y, rng.normal(0, 1.5)))
        for card, y in zip(cards, ys, strict=True)
    ]


def _dummy(cards: Sequence[str], box: IndexBox, room: float, rng: Generator) -> Laid:
    laid: Laid = []
    x, gap = 0.0, rng.uniform(4, 18)
    for suit in rng.permutation(list("SHDC")):
        if held := sorted(
            (card for card in cards if card[0] == suit), key=lambda c: "AKQJT98765432".find(c[1])
        ):
            laid += moved(_column(held, box, room, rng), x, rng.normal(0, 4))
            x += WIDTH + room * gap + rng.uniform(0, 6)
    return laid


def hide(laid: Laid, card: str) -> Laid:
    """Return the hand with this card slipped under its neighbour, as happens when two stick together."""
    place = [name for name, _ in laid].index(card)
    rest = laid[:place] + laid[place + 1 :]
    place = min(place, len(rest) - 1)
    return [*rest[:place], (card, replace(rest[place][1], x=rest[place][1].x - 0.4)), *rest[place:]]


WAYS: dict[str, Callable[[Sequence[str], IndexBox, float, Generator], Laid]] = {
    "fan": _fan,
    "spread": _spread,
    "dummy": _dummy,
    "column": _column,
}
