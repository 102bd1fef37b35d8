"""Cards that carry a Code 128 label at each end, and the labels that are not cards'."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

from drivers.labels import Label, Pixels, read_labels
from drivers.readers.clues import Candidate, Clue, Testimony
from drivers.readers.reading import Problem, ProblemKind, Witness
from drivers.source import CardSeen, interpret

_LENGTH_MM = 33.0
"""Of as much of our label as zbar measures."""
_TO_MIDDLE = complex(-4, 40.8)
"""Millimetres from a label to the right and down."""
_NO_WHOLE_CARD = Problem(ProblemKind.NO_HANDS, "Show the whole of the last card in each hand.")
_BACK_TO_FRONT = Problem(
    ProblemKind.NO_HANDS,
    "The picture is a mirror image, or the labels are upside down. Turn off the camera's mirroring.",
)


def count_labels(labels: Sequence[Label]) -> tuple[Testimony, list[str]]:
    """Return the cards that these labels name, and the text of each other label."""
    sightings = [(interpret(label.text), label) for label in labels]
    named = [replace(label, text=seen.card) for seen, label in sightings if isinstance(seen, CardSeen)]
    ends = _ends(named)
    drops = [_way(*pair).imag for pair in ends if len(pair) == 2]
    # Code 128 reads as well in a mirror, so only a card that shows both labels tells left from right.
    reversed_ = bool(drops) and min(drops) < 0
    cards = tuple(Candidate(pair[0].text, tuple(_clue(label, reversed_) for label in pair)) for pair in ends)
    objection = _BACK_TO_FRONT if reversed_ else None if drops or not cards else _NO_WHOLE_CARD
    others = [seen.text for seen, _ in sightings if not isinstance(seen, CardSeen)]
    return Testimony(cards, objection=objection), others


def may_be_labelled(grey: Pixels, cards: Sequence[Candidate]) -> bool:
    """Look for a label on two cards that show both ends. Searching a whole board is slow."""
    whole = [card for card in cards if not all(clue.faces(card.up) for clue in card.clues)]
    whole.sort(key=lambda card: -len(card.clues))
    if len(cards) < 13 or len(whole) < 2:
        return True

    def around(card: Candidate) -> Pixels:
        x, y, reach = round(card.middle.real), round(card.middle.imag), round(58 * abs(card.up))
        return grey[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach]

    return any(read_labels(around(card)) for card in whole[:2])


def _ends(labels: Sequence[Label]) -> list[tuple[Label, ...]]:
    """The one or two labels of each physical card."""
    cards: list[tuple[Label, ...]] = []
    for label in labels:
        if twin := next((card for card in cards if len(card) == 1 and _are_ends(card[0], label)), None):
            cards.remove(twin)
        cards.append((*(twin or ()), label))
    return cards


def _are_ends(one: Label, other: Label) -> bool:
    way, opposed = _way(one, other), (_right(one) / _right(other)).real < 0
    return one.text == other.text and opposed and abs(way.real) < 40 and 40 < abs(way.imag) < 150


def _right(label: Label) -> complex:
    """One millimetre in the direction in which the label reads."""
    return cmath.rect(label.length / _LENGTH_MM, math.radians(label.angle))


def _way(one: Label, other: Label) -> complex:
    """Millimetres from one label to the other, to the right and down."""
    return complex(other.x - one.x, other.y - one.y) / _right(one)


def _clue(label: Label, reversed_: bool) -> Clue:
    centre, right = complex(label.x, label.y), _right(label)
    to_middle = _TO_MIDDLE.conjugate() if reversed_ else _TO_MIDDLE
    up = right * (1j if reversed_ else -1j)
    return Clue(Witness.LABELS, centre, 8 * abs(right), up, centre + to_middle * right)
