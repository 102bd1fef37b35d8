"""Whose each hand is, from where it lies, and the order of the cards within it."""

import cmath
import math
from collections.abc import Sequence
from itertools import pairwise

from drivers.readers.clues import LENGTH_MM, WIDTH_MM, Candidate, Clue
from drivers.readers.hands import Hand
from drivers.readers.reading import SEAT_NAMES, Arrangement

_MOST_TURN = math.radians(36)
"""At 45 degrees, two hands would have an equal claim to be at the top."""


def seat_hands(hands: Sequence[Hand], top: str, mirrored: bool) -> tuple[Arrangement, dict[str, Hand]]:
    """Give four hands their seats, or none if they lie neither in columns nor round the table."""
    if columns := _left_to_right(hands, mirrored):
        return Arrangement.COLUMNS, dict(zip(SEAT_NAMES, columns, strict=True))
    if circle := _clockwise_from_top(hands, mirrored):
        north = -list(SEAT_NAMES).index(top)
        return Arrangement.ROUND_TABLE, dict(zip(SEAT_NAMES, circle[north:] + circle[:north], strict=True))
    return Arrangement.LOOSE, {}


def upward(hand: Hand) -> complex:
    """Return one millimetre towards the end of a hand's cards at which most of them were read."""
    axis = sum(card.up**2 for card in hand) / len(hand)
    up = cmath.sqrt(axis) or hand[0].up
    votes = sum(1 if clue.faces(up) else -1 for card in hand for clue in card.clues)
    return up if votes > 0 or (votes == 0 and up.imag < 0) else -up


def is_column(hand: Hand) -> bool:
    """Whether a hand is spread along its cards rather than across them."""
    up = upward(hand)
    places = [card.middle / (1j * up) for card in hand]
    across, along = ([getattr(place, part) for place in places] for part in ("real", "imag"))
    parallel = all(abs((card.up / up).imag) < 0.5 * abs(card.up / up) for card in hand)
    return parallel and max(along) - min(along) > max(across) - min(across)


def in_order(hand: Hand, mirrored: bool) -> Hand:
    """Return a column from top to bottom or a fan from left to right, each card's leading clue first."""
    up = upward(hand)
    onward = -up if is_column(hand) else _rightward(up, mirrored)

    def precedence(clue: Clue) -> tuple[bool, str, float]:
        return not clue.faces(up), clue.witness, (clue.centre / onward).real

    def place(card: Candidate) -> float:
        clue = card.clues[0]
        return ((clue.centre if onward != -up and clue.faces(up) else clue.middle) / onward).real

    return sorted((Candidate(one.card, tuple(sorted(one.clues, key=precedence))) for one in hand), key=place)


def _rightward(up: complex, mirrored: bool) -> complex:
    return up * (-1j if mirrored else 1j)


def _middle(hand: Hand) -> complex:
    return sum(card.middle for card in hand) / len(hand)


def _left_to_right(hands: Sequence[Hand], mirrored: bool) -> list[Hand]:
    """The hands in the cards' own frame, if they are columns that stand in a row the same way up."""
    ups = [upward(hand) for hand in hands]
    up = sum(ups) / len(ups)
    if not all(map(is_column, hands)) or any(
        (one * up.conjugate()).real <= 0.75 * abs(one * up) for one in ups
    ):
        return []
    right = _rightward(up, mirrored)
    ordered = sorted(hands, key=lambda hand: (_middle(hand) / right).real)
    ways = [(_middle(second) - _middle(first)) / right for first, second in pairwise(ordered)]
    in_a_row = all(way.real > WIDTH_MM / 2 and abs(way.imag) < LENGTH_MM + 0.2 * way.real for way in ways)
    # Columns at the compass points may be staggered so, but their middle two stand one above the other.
    return ordered if in_a_row and abs(ways[1].imag) < ways[1].real + WIDTH_MM / 2 else []


def _clockwise_from_top(hands: Sequence[Hand], mirrored: bool) -> list[Hand]:
    """The hands as they really lie round the table, if one of them is clearly at the top of the picture."""
    places = [-_middle(hand).conjugate() if mirrored else _middle(hand) for hand in hands]
    centre = sum(places) / 4
    circle = sorted(range(4), key=lambda n: cmath.phase(places[n] - centre))
    for first in range(4):
        order = circle[first:] + circle[:first]
        top, right, bottom, left = (places[n] for n in order)
        down, across = bottom - top, right - left
        if _cross(top, down, left, across):
            turn = cmath.phase(down / abs(down) / 1j + across / abs(across))
            if abs(turn) < _MOST_TURN:
                return [hands[n] for n in order]
    return []


def _cross(top: complex, down: complex, left: complex, across: complex) -> bool:
    """Whether the lines between opposite hands cross, well away from their ends and not too sharply."""
    area = (across.conjugate() * down).imag
    if area <= 0.6 * abs(across * down):
        return False
    shares = (across.conjugate() * (left - top)).imag / area, (down.conjugate() * (left - top)).imag / area
    return all(0.1 < share < 0.9 for share in shares)
