"""Cards gathered over many frames of one layout, and whether two layouts are the same.

Glare or a thumb hides different cards in different frames, so a card stays gathered while it is
unread, but only while nothing could have replaced it. As soon as the picture changes by more than a
thumb, or a card turns up where it should not be, every card that is not in plain view is forgotten.
So two boards cannot mix, however alike they are.
"""

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

import cv2
import numpy as np

from drivers.readers.reading import SEAT_NAMES, Arrangement, PlacedCard, Reading, Spot, Witness

_SAME_PLACE = 3.5
"""Millimetres. The indices in a fan are at least 6 apart, and the codes in a column 8."""
_WIDTHS = {Arrangement.LOOSE: 0, Arrangement.ONE_HAND: 1}


@dataclass(frozen=True)
class GatheredCards:
    """The cards of one layout that several frames agree on."""

    arrangement: Arrangement = Arrangement.LOOSE
    cards: tuple[PlacedCard, ...] = ()

    @property
    def width(self) -> int:
        """The number of hands."""
        return _WIDTHS.get(self.arrangement, 4)

    @property
    def reading(self) -> Reading:
        by_seat = sorted(self.cards, key=lambda one: [None, *SEAT_NAMES].index(one.seat))
        hands = (_in_order(list(hand)) for _, hand in groupby(by_seat, key=lambda one: one.seat))
        return Reading(tuple(one for hand in hands for one in hand), self.arrangement)

    @property
    def holdings(self) -> Counter[tuple[str | None, str]]:
        return Counter((one.seat, one.card) for one in self.cards)

    @property
    def complete(self) -> bool:
        different = len({one.card for one in self.cards})
        return different == 13 * self.width and all(len(hand) == 13 for hand in self.reading.groups)

    def has_card_at(self, spot: Spot) -> bool:
        return any(_distance(one, [spot]) <= _SAME_PLACE for one in self.cards)

    def lies_as(self, cards: Sequence[PlacedCard]) -> bool:
        """Whether most of these cards lie where they do here, allowing for a camera that has moved."""
        places = {one.card: one.spot[:2] for one in self.cards}
        pairs = np.array(
            [(places[one.card], one.spot[:2]) for one in cards if one.card in places], np.float32
        )
        if len(pairs) < max(3, len(cards) / 3):
            return False
        # An index is not placed as exactly as a code is.
        tolerance = median(one.pixels_per_mm * (2.5 if one.by == {Witness.FACES} else 1.1) for one in cards)
        _, fits = cv2.estimateAffine2D(
            pairs[:, 0].copy(), pairs[:, 1].copy(), ransacReprojThreshold=tolerance
        )
        return fits is not None and bool(fits.mean() > 0.6)

    def continues(self, earlier: "GatheredCards") -> bool:
        """Whether these are the earlier cards, with no change but in which of them can be read."""
        lost, gained = earlier.holdings - self.holdings, self.holdings - earlier.holdings
        if self.width != earlier.width or {card for _, card in lost} & {card for _, card in gained}:
            return False
        if lost and self.complete:
            return False
        together = Counter(seat for seat, _ in (earlier.holdings | self.holdings).elements())
        exchanged = {seat for seat, _ in lost} & {seat for seat, _ in gained}
        if any(together[seat] > 13 for seat in exchanged):
            return False
        if self.width == 1:
            # Spreading a hand moves all its cards, and it must not be taken for the next hand.
            return gained.total() < len(self.cards)
        return earlier.lies_as(self.cards)

    def with_unseen(self, earlier: "GatheredCards") -> "GatheredCards":
        """Return these cards and the earlier ones that they lack, where each was last seen."""
        lost = earlier.holdings - self.holdings
        unseen = {(one.seat, one.card): one for one in earlier.cards if (one.seat, one.card) in lost}
        return GatheredCards(self.arrangement, (*unseen.values(), *self.cards))


class CardVotes:
    """Counts the frames in which each card of a layout has been read."""

    def __init__(self) -> None:
        self._arrangement = Arrangement.LOOSE
        self._votes: dict[PlacedCard, int] = {}

    def add(self, reading: Reading, *, disturbed: bool) -> None:
        """Count one frame. It is `disturbed` if cards could have been moved since the last."""
        fewer_hands = len(reading.groups) < self.gathered.width
        if fewer_hands and not disturbed and all(map(self._knows_place_of, reading.placed)):
            return
        before = self._votes if reading.arrangement is self._arrangement else {}
        self._arrangement, self._votes = reading.arrangement, {}
        for new in (one for one in reading.placed if one.seat or reading.arrangement is Arrangement.ONE_HAND):
            same = (old for old in before if (old.card, old.seat) == (new.card, new.seat))
            match = min(same, key=lambda old: _distance(old, new.spots), default=None)
            disturbed |= match is not None and _distance(match, new.spots) > _SAME_PLACE
            self._votes[new] = 1 + (before.pop(match) if match else 0)
        if not disturbed and not any(_conflict(old, new) for old in before for new in self._votes):
            self._votes |= before

    @property
    def gathered(self) -> GatheredCards:
        """The cards on which two frames or more agree."""
        return GatheredCards(
            self._arrangement, tuple(one for one, votes in self._votes.items() if votes >= 2)
        )

    def doubts(self, reading: Reading) -> bool:
        """Whether this frame shows a sign of a card that has not been gathered."""
        gathered = self.gathered
        signs = [one.spots for one in reading.placed] + [(one.spot,) for one in reading.unread]
        return not all(any(map(gathered.has_card_at, spots)) for spots in signs)

    def _knows_place_of(self, new: PlacedCard) -> bool:
        return any(old.card == new.card and _distance(old, new.spots) <= _SAME_PLACE for old in self._votes)


def _distance(card: PlacedCard, spots: Sequence[Spot]) -> float:
    return min(math.dist(own[:2], spot[:2]) for own in card.spots for spot in spots) / card.pixels_per_mm


def _conflict(old: PlacedCard, new: PlacedCard) -> bool:
    return old.card == new.card or _distance(old, new.spots) <= _SAME_PLACE


def _in_order(hand: Sequence[PlacedCard]) -> list[PlacedCard]:
    """A column from top to bottom, or a fan from left to right."""
    right = sum(cmath.rect(1, math.radians(one.angle)) for one in hand) or 1
    places = {one: complex(*one.spot[:2]) / right for one in hand}
    xs, ys = [place.real for place in places.values()], [place.imag for place in places.values()]
    downward = max(ys) - min(ys) > max(xs) - min(xs)
    return sorted(hand, key=lambda one: places[one].imag if downward else places[one].real)
