"""From corner indices to physical cards, each counted once however many of its corners show.

Opposite corners face each other across the card's middle, so the indices of one name are first paired along
diagonals. Two diagonals with one middle are a card with four indices. The pairs also give the size of this
pack's index, which is anything from 10 to 28 mm, and so the scale of the cards that show only one.
"""

import cmath
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import median

from drivers.readers.clues import LENGTH_MM, WIDTH_MM, Candidate, Clue, Flaw, Miss, Testimony
from drivers.readers.faces.index import Index, Sighted
from drivers.readers.reading import Witness

_USUAL_HEIGHT = 16.0
_HEIGHTS = (9.0, 30.0)
_MARGIN = 4.0
"""Millimetres from the card's end to the top of an index."""
_ACROSS = WIDTH_MM - 10
"""Millimetres from the index on the left to the one on the right."""
_FURTHEST_NEIGHBOUR = 45.0
_CONVINCING, _BEYOND_DOUBT = 0.5, 0.99


@dataclass(frozen=True, eq=False)
class _Corner:
    """An index as it would lie without a mirror."""

    card: str | None = field(repr=False)
    centre: complex
    up: complex
    """Its own height, towards its top."""
    confidence: float

    def opposes(self, other: "_Corner") -> bool:
        return (self.up / other.up).real < 0

    def way_to(self, other: "_Corner") -> complex:
        """Return how many index heights the other lies to the right of this one, and below it."""
        up = (self.up + (-other.up if self.opposes(other) else other.up)) / 2
        return (other.centre - self.centre) / (1j * up)

    def resembles(self, other: "_Corner", degrees: float, ratio: float) -> bool:
        change = other.up / self.up
        return 1 / ratio < abs(change) < ratio and abs(change.imag) < abs(change) * math.sin(
            math.radians(degrees)
        )


@dataclass(frozen=True)
class _IndexSize:
    """The size of this pack's indices, which gives the places of a card's corners."""

    height: float
    """Millimetres."""
    measured: bool
    """Several whole cards gave the height."""
    two_only: bool
    """Those cards have no index at their top right."""

    @property
    def diagonal(self) -> complex:
        """Index heights from the top left index to the bottom right one."""
        return complex(_ACROSS, LENGTH_MM - 2 * _MARGIN - self.height) / self.height

    def middle(self, corner: _Corner, on_right: bool) -> complex:
        """Return the middle of the card that has this index at its top left, or its top right."""
        way = -self.diagonal.conjugate() if on_right else self.diagonal
        return corner.centre + way / 2 * 1j * corner.up

    def astray(self, one: _Corner, other: _Corner) -> float:
        """Return the millimetres by which the other misses every corner of this one's card."""
        way = one.way_to(other)
        across, along = self.diagonal.real, self.diagonal.imag
        places = [complex(across, along), complex(0, along)] if one.opposes(other) else [complex(across, 0)]
        return min(abs(complex(abs(way.real), way.imag) - place) for place in places) * self.height


_Card = list[_Corner]


def count_faces(sighted: Sighted) -> Testimony:
    """Gather the indices of a picture into cards."""
    corners = [_unmirrored(index, sighted.mirrored) for index in sighted.indices]
    corners = [one for one in corners if _is_of_the_pack(one, corners) and not _is_echo(one, corners)]
    by_name: dict[str | None, list[_Corner]] = defaultdict(list)
    for corner in corners:
        by_name[corner.card].append(corner)
    unnamed = by_name.pop(None, [])
    diagonals = {name: _diagonals(same) for name, same in by_name.items()}
    pack = _measure(diagonals, by_name)
    cards = [card for name, same in by_name.items() for card in _cards(same, diagonals[name], pack)]
    cards = [card for card in cards if not any(_is_in_the_body(card, other) for other in cards)]
    cards, disputed = _without_disputes(cards, pack)
    on_right = _right_hand_corners(cards, pack)

    def seen(place: complex) -> complex:
        return -place.conjugate() if sighted.mirrored else place

    def clue(corner: _Corner) -> Clue:
        middle, radius = pack.middle(corner, corner in on_right), 0.6 * abs(corner.up)
        return Clue(Witness.FACES, seen(corner.centre), radius, seen(corner.up) / pack.height, seen(middle))

    def miss(corner: _Corner, flaw: Flaw) -> Miss:
        return Miss(seen(corner.centre), 0.7 * abs(corner.up), flaw, corner.confidence > _CONVINCING)

    misses = [miss(corner, Flaw.CONTRADICTED) for corner in disputed]
    misses += [miss(corner, Flaw.UNCLEAR_INDEX) for corner in _other_cards(unnamed, cards, pack)]
    found = tuple(Candidate(name, tuple(map(clue, card))) for card in cards if (name := card[0].card))
    return Testimony(found, tuple(misses), sighted.mirrored if found else None)


def _unmirrored(index: Index, mirrored: bool) -> _Corner:
    centre, up = complex(index.x, index.y), cmath.rect(index.height, math.radians(index.angle - 90))
    if mirrored:
        centre, up = -centre.conjugate(), -up.conjugate()
    return _Corner(index.card, centre, up, index.confidence)


def _is_of_the_pack(corner: _Corner, corners: Sequence[_Corner]) -> bool:
    """Whether an index is about the size of those round it, where there are enough to say."""
    named = [other for other in corners if other.card]
    nearest = sorted(named, key=lambda other: abs(other.centre - corner.centre))[:7]
    return len(named) < 13 or 0.68 < abs(corner.up) / median(abs(other.up) for other in nearest) < 1.5


def _is_echo(corner: _Corner, corners: Sequence[_Corner]) -> bool:
    """Whether a surer index of the same name overlaps this one, so that one index was found twice."""
    surer = (other for other in corners if other.card == corner.card and other.confidence > corner.confidence)
    return any(abs(other.centre - corner.centre) < 0.3 * abs(other.up) for other in surer)


def _diagonals(same: Sequence[_Corner]) -> list[_Card]:
    """Pair the indices of one name that lie as opposite corners do, the likeliest first."""
    options = []
    for one, other in combinations(same, 2):
        way = one.way_to(other)
        if one.opposes(other) and one.resembles(other, 30, 1.6) and 1.4 < way.imag < 9:
            height = _height_from(way)
            slope = abs(way.real) / way.imag / (_ACROSS / (LENGTH_MM - 2 * _MARGIN - height))
            if 0.6 < slope < 1.6:
                options.append((abs(math.log(slope)) + 0.1 * (way.real < 0), [one, other]))
    pairs: list[_Card] = []
    for _, pair in sorted(options, key=lambda option: option[0]):
        if not any(corner in taken for taken in pairs for corner in pair):
            pairs.append(pair)
    return pairs


def _height_from(diagonal: complex) -> float:
    """Return the height of an index in millimetres, given how many of them a card's diagonal measures."""
    # The diagonal is very nearly 92 mm less three quarters of the height.
    return min(max(92 / (abs(diagonal) + 0.75), _HEIGHTS[0]), _HEIGHTS[1])


def _measure(
    diagonals: Mapping[str | None, Sequence[_Card]], by_name: Mapping[str | None, Sequence[_Corner]]
) -> _IndexSize:
    heights = [_height_from(one.way_to(other)) for pairs in diagonals.values() for one, other in pairs]
    whole = [name for name, pairs in diagonals.items() if pairs]
    measured, two_only = len(whole) >= 3, sum(len(by_name[name]) > 2 for name in whole) < len(whole) / 2
    return _IndexSize(median(heights) if heights else _USUAL_HEIGHT, measured, measured and two_only)


def _cards(same: Sequence[_Corner], diagonals: Sequence[_Card], pack: _IndexSize) -> list[_Card]:
    """Sort the indices of one name into cards. To count one card as two is the worse mistake."""
    cards: list[_Card] = []
    for pair in diagonals:
        middle, reach = (pair[0].centre + pair[1].centre) / 2, abs(pair[0].centre - pair[1].centre) / 5
        crossing = (card for card in cards if abs((card[0].centre + card[1].centre) / 2 - middle) < reach)
        if card := next((card for card in crossing if _spare_corner(card, pair[0], pack)), None):
            card += pair
        else:
            cards.append(list(pair))
    for corner in same:
        if not any(corner in card for card in cards):
            homes = [card for card in cards if _spare_corner(card, corner, pack)]
            if homes:
                min(homes, key=lambda card: pack.astray(card[0], corner)).append(corner)
            else:
                cards.append([corner])
    return cards


def _spare_corner(card: _Card, corner: _Corner, pack: _IndexSize) -> bool:
    """Whether an index could be at a corner of this card that has none yet, however the card is tilted."""

    def fits(other: _Corner) -> bool:
        way = other.way_to(corner)
        if pack.measured:
            placed = other.resembles(corner, 35, 1.7) and pack.astray(other, corner) < 32
            return placed and (other.opposes(corner) or not pack.two_only)
        if other.opposes(corner):
            return other.resembles(corner, 50, 2.8) and way.imag > 0.5 and abs(way) < 11
        narrowest = max(1.3, *(0.3 * abs(other.way_to(third)) for third in card))
        level = abs(way.imag) < 0.8 * abs(way.real)
        return level and other.resembles(corner, 30, 1.7) and narrowest < abs(way) < 9

    return sum(not other.opposes(corner) for other in card) < 2 and all(map(fits, card))


def _is_in_the_body(lone: _Card, card: _Card) -> bool:
    """Whether a lone index lies inside a whole card and is far taller than its indices, as two pips are."""
    ends = [(one, other) for one, other in combinations(card, 2) if one.opposes(other)]
    if len(lone) > 1 or not ends:
        return False
    one, other = ends[0]
    inside = abs(lone[0].centre - (one.centre + other.centre) / 2) < 0.4 * abs(one.centre - other.centre)
    return inside and abs(lone[0].up) > 1.6 * max(abs(one.up), abs(other.up))


def _without_disputes(cards: Sequence[_Card], pack: _IndexSize) -> tuple[list[_Card], list[_Corner]]:
    """Drop each lone index that lies at a spare corner of another card, and so was misread.

    Return the other cards, and an index of any card that is lost because its two corners differ.
    """
    if len(cards) == 2 and len(cards[0]) == len(cards[1]) == 1:
        one, other = cards[0][0], cards[1][0]
        if _alike(one, other) and one.resembles(other, 12, 1.3) and _diagonals([one, other]):
            return [], [one]
    copies = Counter(card[0].card for card in cards)
    kept = list(cards)
    for lone in sorted((card for card in cards if len(card) == 1), key=lambda card: card[0].confidence):
        repeated = copies[lone[0].card] > 1
        if any(_is_misread_corner(lone[0], card, pack, repeated) for card in kept if card is not lone):
            kept.remove(lone)
            copies[lone[0].card] -= 1
    return kept, []


def _alike(one: _Corner, other: _Corner) -> bool:
    """Whether two names differ in suit or in rank but not both, as a misreading does."""
    return sum(a == b for a, b in zip(one.card or "", other.card or "", strict=True)) == 1


def _is_misread_corner(corner: _Corner, card: _Card, pack: _IndexSize, repeated: bool) -> bool:
    # In a fan every index is near the place of some other card's, so a second reason is needed.
    doubtful = repeated or (_alike(corner, card[0]) and (len(card) > 1 or corner.confidence < _BEYOND_DOUBT))
    if not doubtful or (len(card) == 1 and not card[0].opposes(corner)):
        return False
    reach = 12 if repeated else 5
    return all(
        other.resembles(corner, reach + 7, 1.3) and pack.astray(other, corner) < reach for other in card
    )


def _right_hand_corners(cards: Sequence[_Card], pack: _IndexSize) -> set[_Corner]:
    """The indices that are at a card's top right, which only a pack with four has.

    A card that shows only one side could stretch either way from it. It is taken to lie the way that brings
    it nearest to a card that has been placed, so that each fan follows its topmost card.
    """
    on_right: set[_Corner] = set()
    placed = []
    unsure: dict[tuple[_Corner, bool], tuple[complex, set[_Corner]]] = {}
    for card in cards:
        across = [(card[0].way_to(corner).real, corner) for corner in card]
        spans = max(abs(way) for way, _ in across) > pack.diagonal.real / 2
        first_right = spans and max((way for way, _ in across), key=abs) < 0
        far = [abs(way) > pack.diagonal.real / 2 for way, _ in across]
        sides = {
            right: {
                one for one, beyond in zip(card, far, strict=True) if right ^ beyond ^ one.opposes(card[0])
            }
            for right in (False, True)
        }
        if spans:
            on_right |= sides[first_right]
            placed.append((pack.middle(card[0], first_right), card[0].up))
        else:
            unsure |= {
                (card[0], right): (pack.middle(card[0], right), sides[right]) for right in (False, True)
            }
    if not on_right:
        return on_right
    distances = dict.fromkeys(unsure, _FURTHEST_NEIGHBOUR)
    while distances:
        for (corner, right), known in distances.items():
            ways = ((unsure[corner, right][0] - middle, corner.up / up) for middle, up in placed)
            gaps = (abs(way / corner.up) * pack.height + 50 * abs(turn.imag) for way, turn in ways)
            distances[corner, right] = min([known, *gaps])
        corner, right = min(distances, key=distances.__getitem__)
        del distances[corner, False], distances[corner, True]
        on_right |= unsure[corner, right][1]
        placed = [(unsure[corner, right][0], corner.up)]
    return on_right


def _other_cards(unnamed: Sequence[_Corner], cards: Sequence[_Card], pack: _IndexSize) -> Iterator[_Corner]:
    """The unread indices that are of the pack's size, and not another corner of a card that is counted."""
    known = [corner for card in cards for corner in card]
    four_indices = any(len(card) > 2 for card in cards)
    counted = [list(card) for card in cards]
    for corner in sorted(unnamed, key=lambda one: -one.confidence):
        nearest = min(known, key=lambda other: abs(other.centre - corner.centre), default=corner)
        if not 0.75 < abs(nearest.up / corner.up) < 1.35:
            continue
        spare = (card for card in counted if four_indices or (len(card) == 1 and card[0].opposes(corner)))
        if card := next((card for card in spare if _at_corner(card, corner, pack)), None):
            card.append(corner)
        else:
            counted.append([corner])
            yield corner


def _at_corner(card: _Card, corner: _Corner, pack: _IndexSize) -> bool:
    near = not pack.measured or all(
        pack.astray(other, corner) < (9 if len(card) == 1 else 22) for other in card
    )
    return near and _spare_corner(card, corner, pack)
