"""Which cards lie together as a hand, judged by where the cards are and never by what a hand lacks.

The cards of a hand overlap and are nearly parallel, whether they are fanned, spread or in a column. So the
gap between two cards is the distance between their middles, in card sizes, plus the angle between them. That
separates two fans even where their tips touch, since the cards that meet there lean opposite ways. Gaps are
closed from the smallest up until four hands are left, and a card that is nearly as close to another hand as
to its own is given to neither.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from drivers.readers.clues import LENGTH_MM, WIDTH_MM, Candidate

_RIGHT_ANGLE = 0.9
"""What lying crosswise adds to a gap."""
_PILE = 0.62
"""Cards with a smaller gap are plainly in one pile."""
_OVERLAP = 0.85
_REACH = 2.0
"""No part of a hand is further than this from the rest."""
_DUMMY = 0.55
"""The share of its real size that the gap between two of dummy's suits counts for."""
_CLEARLY = 1.25
"""How many times further it must be to another hand."""
_LONGEST_HAND = 15
_LONGEST_PILE = 17
_MOST_STRAYS = 6

Hand = list[Candidate]
_Group = frozenset[int]


@dataclass(frozen=True)
class Grouping:
    hands: list[Hand]
    """Four, or one, or two or three where no more are in view. None where they cannot be told apart."""
    strays: list[Candidate]


def group_cards(cards: Sequence[Candidate]) -> Grouping:
    """Sort the cards into the hands in which they lie."""
    if not 1 < len(cards) <= 2 * 52:
        return Grouping([], list(cards))
    gaps = _gaps(cards)
    piles, _ = _join(gaps, reach=_OVERLAP)
    suits = [pile for pile in piles if _is_a_suit(cards, pile)]
    _narrow_dummies(cards, suits, gaps)
    if len(cards) <= _LONGEST_HAND:
        return _as_one_hand(cards, gaps, dummy=len(suits) == len(piles) < len(cards) / 2)
    groups, joins = _join(gaps, reach=_REACH, fewest=4)
    hands = [group for group in sorted(groups, key=len, reverse=True)[:4] if len(group) > 1]
    unsure = {card for part in _unsure_parts(gaps, hands, joins) for card in part}
    kept = [[cards[n] for n in sorted(hand - unsure)] for hand in hands]
    strays = [card for card in cards if not any(card in hand for hand in kept)]
    mingled = any(_gap(gaps, *pair) < _PILE * 0.8 for pair in combinations(hands, 2))
    if mingled or len(strays) > _MOST_STRAYS or not all(kept):
        return Grouping([], list(cards))
    return Grouping(kept, strays)


def _gaps(cards: Sequence[Candidate]) -> NDArray[np.float64]:
    middle, up = np.array([card.middle for card in cards]), np.array([card.up for card in cards])
    turn = up / up[:, None]
    mean_up = (up[:, None] + np.where(turn.real > 0, up, -up)) / 2
    way = (middle - middle[:, None]) / (1j * mean_up)
    gaps = np.hypot(way.real / WIDTH_MM, way.imag / LENGTH_MM)
    return np.asarray(gaps + _RIGHT_ANGLE * np.abs(turn.imag) / np.abs(turn))


def _gap(gaps: NDArray[np.float64], one: _Group, other: _Group) -> float:
    return float(gaps[np.ix_(list(one), list(other))].min())


def _join(
    gaps: NDArray[np.float64], reach: float, fewest: int = 1
) -> tuple[list[_Group], list[tuple[float, _Group]]]:
    """Close the gaps from the smallest up. Return the groups, and each gap with the smaller part joined."""
    group_of = {n: frozenset([n]) for n in range(len(gaps))}
    ones, others = np.nonzero(np.triu(gaps < reach, 1))
    joins: list[tuple[float, _Group]] = []
    for gap, one, other in sorted(
        zip(gaps[ones, others].tolist(), ones.tolist(), others.tolist(), strict=True)
    ):
        first, second = group_of[one], group_of[other]
        if first is second or len(first) + len(second) > (_LONGEST_PILE if gap < _PILE else _LONGEST_HAND):
            continue
        if gap > _OVERLAP and len(group_of) - len(joins) <= fewest:
            break
        joins.append((gap, min(first, second, key=len)))
        group_of |= dict.fromkeys(first | second, first | second)
    return list(dict.fromkeys(group_of.values())), joins


def _is_a_suit(cards: Sequence[Candidate], pile: _Group) -> bool:
    return len({cards[n].card[0] for n in pile}) == 1


def _narrow_dummies(cards: Sequence[Candidate], suits: Sequence[_Group], gaps: NDArray[np.float64]) -> None:
    """Shrink the gaps between piles of different suits that stand side by side, as dummy's do."""
    for one, other in combinations(suits, 2):
        if len(one) + len(other) < 3 or cards[min(one)].card[0] == cards[min(other)].card[0]:
            continue
        gap, a, b = min((gaps[a, b], a, b) for a in one for b in other)
        way, turn = cards[a].way_to(cards[b]), cards[a].up / cards[b].up
        if abs(way.imag) < 0.5 and abs(turn.imag) < 0.4 * abs(turn):
            gaps[a, b] = gaps[b, a] = _DUMMY * gap


def _as_one_hand(cards: Sequence[Candidate], gaps: NDArray[np.float64], *, dummy: bool) -> Grouping:
    """A few cards are a hand if they overlap, or lie as dummy does, or are thirteen close together."""
    loosely = len(cards) == 13 or (dummy and len(cards) > 8)
    groups, _ = _join(gaps, reach=_REACH if loosely else _OVERLAP)
    return Grouping([list(cards)], []) if len(groups) == 1 else Grouping([], list(cards))


def _unsure_parts(
    gaps: NDArray[np.float64], hands: Sequence[_Group], joins: Sequence[tuple[float, _Group]]
) -> Iterator[_Group]:
    """The parts of hands that another hand lies nearly as close to, and could have held."""
    for rival in hands:
        to_rival = gaps[list(rival)].min(axis=0).tolist()
        for gap, part in joins:
            has_room = len(rival) + len(part) <= _LONGEST_HAND
            if has_room and not part <= rival and min(to_rival[n] for n in part) < _CLEARLY * gap:
                yield part
