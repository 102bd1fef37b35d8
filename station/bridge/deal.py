"""Deals, and the scans that may or may not amount to one."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from station.bridge.cards import DECK, Card, Suit
from station.bridge.seats import SEATS, Markings, Seat
from station.errors import InputError


@dataclass(frozen=True, slots=True)
class Scan:
    """The cards seen in a board's four pockets. It may hold 14-12, a card twice, or too few."""

    pockets: tuple[tuple[Card, ...], ...]
    """North's first, then clockwise."""

    @staticmethod
    def of(hands: Mapping[Seat, Iterable[Card]]) -> Scan:
        return Scan(tuple(tuple(sorted(hands.get(seat, ()))) for seat in SEATS))

    @staticmethod
    def from_names(hands: Mapping[str, Iterable[str]]) -> Scan:
        """Read what a driver reports: ``{"N": ["SA", ...], ...}``."""
        return Scan.of({Seat.parse(seat): map(Card.parse, names) for seat, names in hands.items()})

    def names(self) -> dict[str, list[str]]:
        """Return the hands in the form that `from_names` reads."""
        return {seat.value: [card.name for card in self.hand(seat)] for seat in SEATS}

    def hand(self, seat: Seat) -> tuple[Card, ...]:
        return self.pockets[SEATS.index(seat)]

    @property
    def missing(self) -> tuple[Card, ...]:
        seen = {card for pocket in self.pockets for card in pocket}
        return tuple(card for card in DECK if card not in seen)

    @property
    def repeated(self) -> tuple[Card, ...]:
        counts = Counter(card for pocket in self.pockets for card in pocket)
        return tuple(card for card in DECK if counts[card] > 1)

    @property
    def complete(self) -> bool:
        return not self.missing and all(len(pocket) == 13 for pocket in self.pockets)

    def faults(self, *, name_cards: bool = False) -> list[str]:
        """Say everything that keeps this scan from being a deal, naming no card unless asked."""
        faults = [
            f"{card.name if name_cards else 'a card'} is there more than once" for card in self.repeated
        ]
        faults += [
            f"{seat.label} has {len(pocket)} card{'s' * (len(pocket) != 1)}"
            for seat, pocket in zip(SEATS, self.pockets, strict=True)
            if len(pocket) != 13
        ]
        if name_cards and 0 < len(self.missing) <= 4:
            faults += [f"{card.name} is missing" for card in self.missing]
        return list(dict.fromkeys(faults))

    def deal(self) -> Deal:
        """Return the deal. Raises `InputError`, naming the cards at fault, unless the scan is complete."""
        if not self.complete:
            raise InputError(", ".join(self.faults(name_cards=True)))
        holders = {card: seat for seat in SEATS for card in self.hand(seat)}
        return Deal(tuple(holders[card] for card in DECK))


@dataclass(frozen=True, slots=True, repr=False)
class Deal:
    """52 different cards, 13 to each seat. No other kind can be built."""

    holders: tuple[Seat, ...]
    """Who holds each card, in the order of `DECK`."""

    def __post_init__(self) -> None:
        if len(self.holders) != 52 or any(self.holders.count(seat) != 13 for seat in SEATS):
            raise InputError("a deal gives each seat 13 cards")

    @staticmethod
    def from_hands(hands: Mapping[Seat, Iterable[Card]]) -> Deal:
        """Build a deal from four hands. Raises `InputError` unless they are 52 different cards, 13 each."""
        return Scan.of(hands).deal()

    @staticmethod
    def from_pbn(text: str) -> Deal:
        """Read a well-formed deal such as ``N:763.AK943.K2.K87 K984...``. Raises `InputError`."""
        first, _, rest = text.strip().partition(":")
        hands = [hand.split(".") for hand in rest.split()]
        if len(hands) != 4 or any(len(hand) != 4 for hand in hands):
            raise InputError("a deal is a seat, a colon, and four hands of four suits each")
        return Deal.from_hands(
            {
                Seat.parse(first).turned(place): [
                    Card.parse(suit + rank) for suit, ranks in zip(Suit, hand, strict=True) for rank in ranks
                ]
                for place, hand in enumerate(hands)
            }
        )

    @staticmethod
    def shuffled(source: random.Random | None = None) -> Deal:
        """Deal at random, every deal equally likely. The default source is the operating system's."""
        holders = list(SEATS * 13)
        (source or random.SystemRandom()).shuffle(holders)
        return Deal(tuple(holders))

    def pbn(self, first: Seat = Seat.NORTH) -> str:
        hands = (".".join(self.holding(first.turned(place), suit) for suit in Suit) for place in range(4))
        return f"{first}:{' '.join(hands)}"

    def holder_of(self, card: Card) -> Seat:
        return self.holders[card.index]

    def hand(self, seat: Seat) -> tuple[Card, ...]:
        return tuple(card for card, holder in zip(DECK, self.holders, strict=True) if holder is seat)

    def holding(self, seat: Seat, suit: Suit) -> str:
        """Return the ranks that a seat holds in one suit, from high to low: ``AKT3``."""
        return "".join(card.rank for card in self.hand(seat) if card.suit is suit)

    def points(self, seat: Seat) -> int:
        return sum(card.points for card in self.hand(seat))

    def scan(self) -> Scan:
        """Return the scan that a faultless reading of this deal gives."""
        return Scan(tuple(self.hand(seat) for seat in SEATS))

    def turned(self, quarter_turns: int) -> Deal:
        """Move every hand clockwise. After one quarter turn North's cards lie in East's pocket."""
        return Deal(tuple(holder.turned(quarter_turns) for holder in self.holders))

    def swapped(self, one: Seat, other: Seat) -> Deal:
        """Put two hands in each other's pockets."""
        exchange = {one: other, other: one}
        return Deal(tuple(exchange.get(holder, holder) for holder in self.holders))

    def __repr__(self) -> str:
        # Cards are secret, and a repr ends up in logs and tracebacks.
        return "<Deal>"


@dataclass(frozen=True, slots=True)
class Board:
    """A numbered deal, as a hand record shows it."""

    number: int
    deal: Deal
    markings: Markings

    @staticmethod
    def standard(number: int, deal: Deal) -> Board:
        """Build a board with the dealer and vulnerability that its number implies."""
        return Board(number, deal, Markings.for_board(number))
