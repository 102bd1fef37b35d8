"""Computes the model's features of hands, contracts and leads, for many at once.

Each choice that a table makes (who declares in what, how high, how many tricks, which lead) is a
list of options. An option's score is a sum of named terms, and its chance is the softmax of the
scores. A term picks one weight by a category, such as trump length, and may scale it by a value,
such as points. The verifier and the script that fits the weights share these definitions.

Dealer and vulnerability are left out on purpose: they stay with the tray when the hands move.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from station.bridge import Strain

Array = NDArray[Any]

STRAINS = (Strain.SPADES, Strain.HEARTS, Strain.DIAMONDS, Strain.CLUBS, Strain.NO_TRUMPS)
"""The suits in the order of the deck, so that a strain's index is that of its trumps."""
NO_TRUMPS = 4

ROLES = tuple(permutations(range(4), 2))
"""Each choice of one recorded hand as declarer and another as dummy. Swapped hands make new partners."""

_DECLARER, _DUMMY = np.array(ROLES).T
_STRAIN_CLASS = np.array([0, 0, 1, 1, 2])
_GAME_LEVEL = np.array([4, 4, 5, 5, 3])
_RANK = np.arange(13)
_POINTS = np.maximum(0, 4 - _RANK)
_RANK_CLASS = np.minimum(_RANK, 6)
"""Ace to nine each by itself, and the small cards together."""


@dataclass(frozen=True, slots=True)
class Term:
    index: Array
    size: int
    value: Array | float = 1.0


Terms = dict[str, Term]


def term(*categories: tuple[Array, int], value: Array | float = 1.0) -> Term:
    """Make a term with one weight for each combination of categories, each given with its size."""
    index, size = np.zeros((), dtype=np.intp), 1
    for category, count in categories:
        index, size = index * count + np.minimum(np.maximum(category, 0), count - 1), size * count
    return Term(index, size, value)


def side_points(holds: Array) -> Array:
    """Return each side's high-card points, by deal and role. `holds` is by deal, hand and card."""
    points = holds @ np.tile(_POINTS, 4)
    return np.asarray(points[:, _DECLARER] + points[:, _DUMMY])


def hand_terms(holds: Array) -> Terms:
    """Return the terms, by deal, role and strain, that predict who declares and the tricks on offer."""
    cards = holds.reshape(-1, 4, 4, 13)
    length, suit_points = cards.sum(-1), cards @ _POINTS
    points = suit_points.sum(-1, keepdims=True)
    shape = np.abs(length - 3.25).sum(-1, keepdims=True) - 3
    opens_no_trumps = (shape <= 1) & (points >= 15)
    controls = (cards[..., :2] @ np.array([2, 1])).sum(-1, keepdims=True)
    shortness = np.maximum(0, 3 - length)
    ruffs = (shortness.sum(-1, keepdims=True) - shortness) * np.minimum(length, 4) / 4
    stopped = suit_points + length >= 5

    def side(values: Array) -> Array:
        return np.asarray(values[:, _DECLARER] + values[:, _DUMMY])

    def in_trumps(values: Array) -> Array:
        return np.concatenate([values, np.zeros_like(values[..., :1])], axis=-1)

    fit, strength = side(length), side(points) - 20
    major_fit = fit[..., :2].max(-1, keepdims=True)
    trumps, own_trumps = in_trumps(fit - 8), in_trumps(length[:, _DECLARER] - 4)
    plain = {
        "points": strength / 4,
        "majority": np.tanh(strength / 3),
        "controls": (side(controls) - 6) / 2,
        "declarer's points": (points[:, _DECLARER] - points[:, _DUMMY]) / 6,
        "declarer can open": np.clip(points[:, _DECLARER] - 10, 0, 3) / 3,
        "dummy can open": np.clip(points[:, _DUMMY] - 10, 0, 3) / 3,
        "declarer's shape": shape[:, _DECLARER] / 2,
        "dummy's shape": shape[:, _DUMMY] / 2,
        "longest fit": fit.max(-1, keepdims=True) - 8,
        "shortest fit": fit.min(-1, keepdims=True) - 5,
        "suits stopped": side(stopped).sum(-1, keepdims=True) - 3,
        "trumps": trumps,
        "declarer's trumps": own_trumps,
        "trump points": in_trumps(side(suit_points) - 6) / 3,
        "declarer's trump points": in_trumps(suit_points[:, _DECLARER] - 3) / 3,
        "declarer's ruffs": in_trumps(ruffs[:, _DECLARER]),
        "dummy's ruffs": in_trumps(ruffs[:, _DUMMY]),
        "trumps with points": trumps * np.tanh(strength / 4),
    }
    no_trumps, strain_class = (np.arange(5) == NO_TRUMPS, 2), (_STRAIN_CLASS, 3)
    return {name: term(no_trumps, value=value) for name, value in plain.items()} | {
        "strain": term((np.arange(5), 5)),
        "game values": term(strain_class, value=np.clip(strength - 2, 0, 4) / 4),
        "major fit": term(strain_class, (major_fit - 6, 4)),
        "trump fit": term(strain_class, (trumps + 3, 7)),
        "declarer's length": term(strain_class, (own_trumps + 2, 6)),
        "dummy's length": term(strain_class, (in_trumps(length[:, _DUMMY] - 2), 6)),
        "declarer opens no trumps": term(strain_class, value=opens_no_trumps[:, _DECLARER]),
        "dummy opens no trumps": term(strain_class, value=opens_no_trumps[:, _DUMMY]),
        "transfer": term(
            strain_class, value=opens_no_trumps[:, _DECLARER] * in_trumps(length[:, _DUMMY] >= 5)
        ),
    }


def blind_strain_terms() -> Terms:
    """Return the terms for the choice of strain. "Blind" terms need no sight of the cards."""
    return {"strain": term((np.arange(5), 5))}


def blind_level_terms(strain: Array) -> Terms:
    """Return the blind terms for 14 options on a new last axis: seven levels undoubled, then doubled."""
    option = np.arange(14)
    return {
        "level": term((_STRAIN_CLASS[strain][..., None], 3), (option % 7, 7)),
        "doubled": term((option, 14)),
    }


def level_terms(strain: Array, worth: Array, points: Array) -> Terms:
    """Return the terms for the level. `worth` is the tricks that the side can expect in the strain."""
    level, doubled = np.arange(14) % 7 + 1, np.arange(14) // 7
    stretch = level + 6 - worth[..., None]
    zone = (level >= _GAME_LEVEL[strain][..., None]).astype(int) + (level >= 6)
    return blind_level_terms(strain) | {
        "stretch": term((doubled, 2), value=stretch),
        "stretch squared": term((doubled, 2), value=stretch**2 / 4),
        "points": term((doubled, 2), (zone, 3), value=(points[..., None] - 22) / 4),
    }


def blind_trick_terms(level: Array, doubled: Array) -> Terms:
    """Return the blind terms for winning 0 to 13 tricks, on a new last axis."""
    tricks = np.arange(14)
    surplus = tricks - level[..., None] - 6
    return {
        "surplus": term((doubled[..., None], 2), (surplus + 6, 12)),
        "tricks": term((tricks, 14)),
    }


def trick_terms(level: Array, doubled: Array, worth: Array) -> Terms:
    excess = np.arange(14) - worth[..., None]
    return blind_trick_terms(level, doubled) | {
        "excess": term(value=np.abs(excess)),
        "excess squared": term(value=np.minimum(excess**2, 16) / 4),
    }


def blind_lead_terms(strain: Array) -> Terms:
    """Return the blind terms for the lead, with two new last axes for its suit and rank."""
    strain = strain[..., None, None]
    return {
        "rank": term((strain == NO_TRUMPS, 2), (_RANK, 13)),
        "trump": term((strain == np.arange(4)[:, None], 2)),
    }


def lead_terms(hand: Array, strain: Array) -> Terms:
    """Return the terms for the lead as entered, which may be a card that the leader does not hold."""
    held = hand.reshape(*hand.shape[:-1], 4, 13)
    length, place = held.sum(-1, keepdims=True), held.cumsum(-1)
    none = np.zeros_like(held[..., :1])
    above, below = np.concatenate([none, held[..., :-1]], -1), np.concatenate([held[..., 1:], none], -1)
    tops = held[..., :3] @ np.array([[4], [2], [1]])
    strain = strain[..., None, None]
    use = (np.where(strain == NO_TRUMPS, 2, strain == np.arange(4)[:, None]), 3)
    return {
        "suit length": term(use, (length, 7)),
        "suit's honours": term(use, (tops, 8)),
        "suit": term(use, (np.arange(4)[:, None] // 2, 2)),
        "sequence": term((strain == NO_TRUMPS, 2), (_RANK_CLASS, 7), (above, 2), (below, 2), value=held),
        "place": term((_RANK < 4, 2), (length - 1, 6), (place - 1, 6), value=held),
        "not held": term((_RANK, 13), value=1 - held),
        "near miss": term((_RANK < 4, 2), (np.where(length == 0, 2, above | below), 3), value=1 - held),
    }
