"""Building a scan from pictures, single cards and typing. Pure: no device, clock or store."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import permutations

from station.bridge import SEATS, Card, Scan, Seat
from station.workflows.desk.scan.pictures import Photo, SeenCard, Snapshot
from station.workflows.desk.scan.typed_hands import typed_hands

_FEWEST_IN_A_HAND = 7
"""Fewer cards could be anybody's, and would put every later hand in the wrong seat."""
_FEWEST_TO_COMPARE = 12
"""Two scans that share fewer cards than this could agree by chance."""
_PINS_KEPT = 2


@dataclass(frozen=True)
class PartialScan:
    """A board as far as it has been seen. Each change returns a new one."""

    cards: tuple[SeenCard, ...] = field(default=(), repr=False)
    seat: Seat = Seat.NORTH
    """The hand that the next single card or hand joins."""
    top: Seat = Seat.NORTH
    """Whose hand is at the top of a picture of hands that lie round the table."""
    photo: Photo | None = field(default=None, repr=False)
    """The latest picture that was added."""
    typed: bool = False
    corrected: bool = False
    """A person has changed something, and so must say when it is right."""
    north_in_doubt: bool = False
    """Two pictures had the hands in different places, and the later one was followed."""
    before: PartialScan | None = field(default=None, repr=False)
    """What Undo goes back to."""

    @cached_property
    def scan(self) -> Scan:
        return _scan_of(self.cards)

    @property
    def read_scan(self) -> Scan:
        """The scan without the cards that a person placed."""
        return _scan_of([one for one in self.cards if not one.placed])

    @property
    def complete(self) -> bool:
        return self.scan.complete

    @property
    def counts(self) -> dict[Seat, int]:
        return {seat: len(self.scan.hand(seat)) for seat in SEATS}

    @property
    def size(self) -> int:
        return sum(self.counts.values())

    @property
    def short_seats(self) -> list[Seat]:
        return [seat for seat, count in self.counts.items() if count < 13]

    @property
    def pictures(self) -> list[Snapshot]:
        return list(dict.fromkeys(pin.picture for one in self.cards for pin in one.pins))

    @property
    def round_table(self) -> bool:
        return self.photo is not None and self.photo.round_table

    @property
    def may_be_misread(self) -> bool:
        """Whether a card is there twice by its face, which is more often a misreading than a second pack."""
        return bool(self.photo and self.photo.by_faces and self.scan.repeated)

    def holder_of(self, card: Card) -> Seat | None:
        return next((seat for seat in SEATS if card in self.scan.hand(seat)), None)

    def at(self, seat: Seat) -> PartialScan:
        return replace(self, seat=seat)

    def with_cards(self, cards: Iterable[SeenCard], seat: Seat | None = None) -> PartialScan:
        """Return these cards in place of all the others, at the first short hand from `seat` on."""
        after = replace(self, cards=tuple(cards), before=self)
        seats = map((seat or self.seat).turned, range(4))
        return after.at(next((other for other in seats if other in after.short_seats), seat or self.seat))

    def with_card(self, card: Card) -> PartialScan:
        """Add one card to the hand in turn. Its thirteenth card moves on to the next."""
        return self.with_cards((*self.cards, SeenCard(card, self.seat)))

    def with_hands(self, hands: Iterable[tuple[Seat, Sequence[Card]]]) -> PartialScan:
        """Replace whole hands. Those that are added to a picture count as placed by a person."""
        after, by_eye = self, self.photo is not None
        for seat, hand in hands:
            read = {one.card: one for one in self.cards if one.seat is seat and by_eye}
            given = [read.pop(card, SeenCard(card, seat, placed=by_eye)) for card in hand]
            after = after.with_cards([*(one for one in after.cards if one.seat is not seat), *given])
            after = after.at(seat.turned(1))
        return replace(after, corrected=self.corrected or by_eye, before=self)

    def with_typing(self, text: str) -> PartialScan:
        """Add typed hands. Raises `InputError`."""
        return replace(self.with_hands(typed_hands(text, self.seat)), typed=True)

    def seats_for(self, photo: Photo) -> list[Seat]:
        """Return the seats that a picture of one hand could show, the likeliest first."""
        shown = {one.card for one in photo.cards}
        for seat in SEATS:
            known = self.scan.hand(seat)
            if 2 * len(shown.intersection(known)) > max(2, min(len(known), len(shown))):
                return [seat]
        if len(shown) < _FEWEST_IN_A_HAND or len(shown.difference(self.scan.missing)) > 2:
            return []
        seats = list(map(self.seat.turned, range(4)))
        empty = [seat for seat in seats if not self.counts[seat]]
        return empty or [seat for seat in seats if self.counts[seat] + len(shown) <= 13]

    def fits(self, photo: Photo) -> bool | None:
        """Whether a picture shows the same board, or None if too little was read to tell."""
        if photo.hands == 1:
            return True if self.seats_for(photo) else False if len(photo.cards) >= _FEWEST_IN_A_HAND else None
        shown = _scan_of(photo.cards)
        return same_board(self.scan, shown) if len(_shared(self.scan, shown)) >= _FEWEST_TO_COMPARE else None

    def with_photo(self, photo: Photo, seat: Seat | None = None) -> PartialScan:
        """Add a picture of this board, or of the hand at `seat`. Returns itself if no hand can be told.

        Cards that only the earlier pictures show are kept, and where two disagree the later is followed.
        What a person placed stays until a picture shows that whole hand.
        """
        earlier, in_doubt = self.cards, self.north_in_doubt
        if photo.hands == 4:
            turns = SEATS.index(self.top) if photo.round_table else 0
            later = [replace(one, seat=one.seat and one.seat.turned(turns)) for one in photo.cards]
            moves = _likeliest_moves(self.scan, _scan_of(later))
            earlier = tuple(replace(one, seat=one.seat and moves[one.seat]) for one in earlier)
            in_doubt |= photo.round_table and any(old is not new for old, new in moves.items())
        elif photo.hands == 1 and (seat := seat or next(iter(self.seats_for(photo)), None)):
            later = [replace(one, seat=seat) for one in photo.cards]
        else:
            return self
        cards = _merged(earlier, later)
        return replace(
            self.with_cards(cards, seat),
            photo=photo if photo.hands == 4 or self.photo is None else self.photo,
            corrected=any(one.placed for one in cards),
            north_in_doubt=in_doubt,
            # Undo stops at the picture before, so that old pictures are not kept for ever.
            before=replace(self, before=None) if self.cards else None,
        )

    def tally(self) -> str:
        counts = [f"{seat.label} has {count}" for seat, count in self.counts.items() if count]
        return f"{', '.join(counts) or 'No card was read'}."

    def shortfall(self) -> str:
        unread = 52 - self.size
        if unread <= 0 or not all(self.scan.pockets):
            return self.tally()
        return f"{unread} card{' is' if unread == 1 else 's are'} still unread."


def _scan_of(cards: Sequence[SeenCard]) -> Scan:
    return Scan.of({seat: [one.card for one in cards if one.seat is seat] for seat in SEATS})


def _merged(earlier: Sequence[SeenCard], later: Sequence[SeenCard]) -> list[SeenCard]:
    shown = _scan_of(later)
    whole = {seat for seat in SEATS if len(shown.hand(seat)) == 13}
    seated = {one.card for one in later if one.seat}

    def stands(one: SeenCard) -> bool:
        if one.seat in whole or (one.seat and one.card in shown.hand(one.seat)):
            return False
        return one.placed or one.card not in seated

    kept = list(filter(stands, earlier))
    known = {one.card for one in kept}
    pins = {(one.card, one.seat): one.pins for one in earlier}
    added = [
        replace(one, pins=(*pins.get((one.card, one.seat), ()), *one.pins)[-_PINS_KEPT:])
        for one in later
        if one.seat or one.card not in known
    ]
    return [*kept, *added]


def _shared(one: Scan, other: Scan) -> set[Card]:
    return {card for hand in one.pockets for card in hand}.difference(other.missing)


def _together(one: Scan, other: Scan, moves: dict[Seat, Seat]) -> int:
    return sum(len(set(one.hand(old)).intersection(other.hand(new))) for old, new in moves.items())


def _likeliest_moves(one: Scan, other: Scan) -> dict[Seat, Seat]:
    """Return where each hand of one scan lies in the other. On a tie the hands stay where they are."""
    ways = (dict(zip(SEATS, order, strict=True)) for order in permutations(SEATS))
    return max(ways, key=lambda moves: _together(one, other, moves))


def same_board(one: Scan, other: Scan) -> bool:
    """Whether two scans could be of one deal, allowing for hands that have changed places and stray cards."""
    return _together(one, other, _likeliest_moves(one, other)) >= 0.7 * len(_shared(one, other))


def repeats(scan: Scan, last: Scan) -> bool:
    """Whether a scan shows the board before it once more: whole, or one hand of it."""
    hands = [hand for hand in scan.pockets if hand]
    if len(hands) == 1:
        return any(len(set(hands[0]).intersection(hand)) >= 11 for hand in last.pockets)
    return len(hands) == 4 and len(_shared(scan, last)) >= _FEWEST_TO_COMPARE and same_board(scan, last)
