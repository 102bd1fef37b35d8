"""The correction step laid out for a page: each picture with its readings, and each hand with its cards."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median

from drivers.readers.reading import Spot
from station.bridge import DECK, SEATS, Card, Seat
from station.workflows.desk.scan.partial_scan import PartialScan
from station.workflows.desk.scan.pictures import Pin, SeenCard, Snapshot

MOST_OFFERED = 13
"""With more cards missing than this, another picture is needed."""

_TAG_PLACES = [
    (1, 0),
    (2, 0),
    *((distance, turn) for distance in (1, 2, 3) for turn in (-90, 90, -20, 20, 180)),
]
"""Where a tag may go, the best first: in tags from its card's corner, and in degrees from the card's top."""


@dataclass(frozen=True)
class CardTag:
    """A card's reading, set beside the corner that it was read from."""

    seen: SeenCard
    corner: Spot
    place: Spot


@dataclass(frozen=True)
class Figure:
    """Part of a picture, with a tag for each card that was read there."""

    picture: Snapshot
    tags: Sequence[CardTag]

    @property
    def frame(self) -> tuple[int, int, int, int]:
        """The left, top, width and height of the part that holds the cards."""
        spots = [spot for tag in self.tags for spot in (tag.corner, tag.place)]
        margin = 3 * self.tags[0].place.radius
        left, top = min(spot.x for spot in spots) - margin, min(spot.y for spot in spots) - margin
        right, bottom = max(spot.x for spot in spots) + margin, max(spot.y for spot in spots) + margin
        return round(left), round(top), round(right - left), round(bottom - top)


@dataclass(frozen=True)
class HandPanel:
    seat: Seat
    cards: Sequence[SeenCard]
    offered: Sequence[Card] = field(repr=False)
    """The missing cards, if the hand has room and they are few."""
    close_up: Figure | None
    """The hand in its latest picture, if something is wrong with it."""


@dataclass(frozen=True)
class Worksheet:
    """Everything in it gives cards away."""

    cards: PartialScan
    deck = DECK

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_of(self.cards.cards)

    @property
    def repeated(self) -> tuple[Card, ...]:
        return self.cards.scan.repeated

    @cached_property
    def missing(self) -> tuple[Card, ...]:
        missing = self.cards.scan.missing
        return missing if len(missing) <= MOST_OFFERED else ()

    @cached_property
    def hands(self) -> list[HandPanel]:
        """The four hands, those with something to mend first."""
        return sorted(map(self._panel, SEATS), key=lambda panel: self._is_sound(panel.seat))

    def _is_sound(self, seat: Seat) -> bool:
        hand = self.cards.scan.hand(seat)
        return len(hand) == 13 and not set(hand).intersection(self.repeated)

    def _panel(self, seat: Seat) -> HandPanel:
        cards = sorted((one for one in self.cards.cards if one.seat is seat), key=lambda one: one.card)
        latest = next((one.pins[-1].picture for one in reversed(cards) if one.pins), None)
        tags = [t for f in self.figures if f.picture is latest for t in f.tags if t.seen.seat is seat]
        close_up = Figure(latest, tags) if latest and not self._is_sound(seat) else None
        return HandPanel(seat, cards, self.missing if len(cards) < 13 else (), close_up)


def figures_of(cards: Iterable[SeenCard]) -> list[Figure]:
    """Return each picture in which these cards were read, with a tag for each."""
    pinned: dict[Snapshot, list[tuple[SeenCard, Pin]]] = {}
    for seen in cards:
        for pin in seen.pins:
            pinned.setdefault(pin.picture, []).append((seen, pin))
    return [Figure(picture, _tags(pins)) for picture, pins in pinned.items()]


def _tags(pinned: Sequence[tuple[SeenCard, Pin]]) -> list[CardTag]:
    """Set each tag where it covers no card's corner and no other tag, or else where it covers least."""
    picture = pinned[0][1].picture
    radius = max(median(pin.spot.radius for _, pin in pinned), max(picture.width, picture.height) / 80)
    taken = [(complex(pin.spot.x, pin.spot.y), 0.8 * pin.spot.radius) for _, pin in pinned]

    def overlap(place: complex) -> float:
        return sum(max(0.0, radius + size - abs(place - centre)) for centre, size in taken)

    tags = []
    # The order is fixed by place, so that a correction moves no other card's tag.
    for seen, pin in sorted(pinned, key=lambda each: each[1].spot):
        corner, first = complex(pin.spot.x, pin.spot.y), pin.spot.radius + 1.1 * radius
        places = (
            corner + cmath.rect(first + 1.9 * radius * (ring - 1), math.radians(pin.angle + turn - 90))
            for ring, turn in _TAG_PLACES
        )
        place = min(places, key=overlap)
        taken.append((place, radius))
        tags.append(CardTag(seen, pin.spot, Spot(place.real, place.imag, radius)))
    return tags
