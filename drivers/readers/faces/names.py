"""Turns the classifier's answers into cards, and leaves the doubtful ones unread."""

import numpy as np

from drivers.readers.faces import signals
from drivers.readers.faces.poses import Array

SURE = 0.9
"""A card is named when its rank, its suit and its being an index are together this likely."""
BEYOND_DOUBT = 0.995
"""A card this likely needs no further look."""

_RANKS = "A23456789TJQK"
_RANK_OF_SIGN = np.array([[rank == other for other in _RANKS] for rank in signals.RANKS], float)
# For English, French and German packs: the signs that mark the language, and those that it never has.
_ALPHABETS = tuple(
    (np.isin(signals.SIGNS, list(marks)), np.isin(signals.SIGNS, list(foreign)))
    for marks, foreign in (("JQ", "1VDRB"), ("RV", "JQKB"), ("B", "1JQVR"))
)
_USUAL_MIRROR_ODDS = -2.0
"""What the classifier says of a sign that is its own reflection."""


def is_mirrored(answers: Array) -> bool:
    """Say whether the indices, taken together, are mirror images."""
    votes = (answers[:, signals.IS_MIRRORED] - _USUAL_MIRROR_ODDS).clip(-6, 6)
    return bool(votes[answers[:, signals.IS_INDEX] > 0].sum() > 4)


def name_cards(answers: Array) -> tuple[list[str], Array]:
    """Return the likeliest card for each answer, and how likely it is."""
    ranks, suits = _ranks(answers), _chances(answers[:, signals.SUIT])
    pairs = zip(suits.argmax(axis=1), ranks.argmax(axis=1), strict=True)
    return [signals.SUITS[suit] + _RANKS[rank] for suit, rank in pairs], ranks.max(axis=1) * suits.max(axis=1)


def chances_of_rank(answers: Array) -> Array:
    """Return how likely each answer is to be an index of its likeliest rank, whatever its suit."""
    return np.asarray(_ranks(answers).max(axis=1))


def _ranks(answers: Array) -> Array:
    signs = _chances(answers[:, signals.SIGN])
    foreign = _foreign_signs(signs[answers[:, signals.IS_INDEX] > 2])
    # In an English pack a likely "1" is a half-covered 10 or a worn J: neither an ace nor anything else.
    native = ~foreign[signs.argmax(axis=1)]
    ranks = (signs * ~foreign) @ _RANK_OF_SIGN
    ranks[native] /= ranks[native].sum(axis=1, keepdims=True)
    forwards = _chance(4 - answers[:, signals.IS_MIRRORED])  # A 2 seen backwards is much like a 5.
    return np.asarray(ranks * (_chance(answers[:, signals.IS_INDEX]) * forwards)[:, None])


def _foreign_signs(signs: Array) -> Array:
    """Return which signs the pack cannot have, where its courts make its language plain."""
    votes = [int((signs[:, marks] > SURE).sum()) for marks, _ in _ALPHABETS]
    if max(votes) >= 2 and max(votes) >= 0.75 * sum(votes):
        return _ALPHABETS[votes.index(max(votes))][1]
    return np.zeros(len(signals.SIGNS), bool)


def _chance(odds: Array) -> Array:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)


def _chances(odds: Array) -> Array:
    weights = np.exp(odds - odds.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
