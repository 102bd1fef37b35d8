"""Suits, ranks and the 52 cards."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from station.errors import InputError

RANKS = "AKQJT98765432"
"""From high to low."""

_SIGNS_TO_LETTERS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")


def plain_suits(text: str) -> str:
    """Return the text in capitals, with suit signs spelt as letters."""
    return text.translate(_SIGNS_TO_LETTERS).upper()


class Suit(StrEnum):
    SPADES = "S"
    HEARTS = "H"
    DIAMONDS = "D"
    CLUBS = "C"

    @property
    def sign(self) -> str:
        return "♠♥♦♣"["SHDC".index(self)]


@dataclass(frozen=True, order=True, slots=True, repr=False)
class Card:
    """One card. Cards sort as a hand is written: spades first, aces first."""

    index: int
    """0 is the ace of spades, 13 the ace of hearts and 51 the two of clubs."""

    @staticmethod
    def parse(text: str) -> Card:
        """Read ``SA``, ``as``, ``D10``, ``10♦`` and the like. Raises `InputError`."""
        name = "".join(plain_suits(text).split()).replace("10", "T")
        card = _BY_NAME.get(name) or _BY_NAME.get(name[::-1])
        if card is None:
            raise InputError(f"{text[:20]!r} is not a card: give a suit and a rank, such as SA or D10")
        return card

    @property
    def suit(self) -> Suit:
        return _SUITS[self.index // 13]

    @property
    def rank(self) -> str:
        return RANKS[self.index % 13]

    @property
    def points(self) -> int:
        """High-card points, on the 4-3-2-1 count."""
        return max(0, 4 - self.index % 13)

    @property
    def name(self) -> str:
        """Suit then rank, as in ``DT``."""
        return self.suit.value + self.rank

    @property
    def label(self) -> str:
        """The card as players write it: ``♦10``."""
        return self.suit.sign + self.rank.replace("T", "10")

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Card.parse({self.name!r})"


_SUITS = tuple(Suit)
DECK = tuple(Card(index) for index in range(52))
_BY_NAME = {card.name: card for card in DECK}
