"""Hands as people type them."""

import re

from station.bridge import Card, Seat, Suit
from station.bridge.cards import plain_suits
from station.errors import InputError
from station.formats.deals.hands import hand, holding

_HOW_TO_TYPE = "Type a card like SA or D10, or a hand like AKQ2.T98.J.65432, spades first."


def typed_hands(text: str, first: Seat) -> list[tuple[Seat, list[Card]]]:
    """Read a hand, or several in order from `first` or from a seat before a colon. Raises `InputError`."""
    seat, colon, rest = text.rpartition(":")
    first, words = Seat.parse(seat) if colon else first, rest.split()
    if not words:
        raise InputError(f"No cards follow the seat. {_HOW_TO_TYPE}")
    hands = words if all(word.count(".") == 3 for word in words) else [rest]
    return [(first.turned(place), typed_hand(typed)) for place, typed in enumerate(hands)]


def typed_hand(text: str) -> list[Card]:
    """Read ``AKQ2.T98..65432``, ``AKQ2 T98 - 65432``, ``S AKQ2 H T98 ...`` or ``SA SK ...``."""
    text = plain_suits(text[:400]).strip()
    try:
        if re.match("[SHDC]", text):
            suits = re.findall("([SHDC])([^SHDC]*)", re.sub("[.,]", " ", text))
            return [card for suit, ranks in suits for card in holding(Suit(suit), ranks)]
        if re.search("[SHDC]", text):
            return [Card.parse(word) for word in text.replace(",", " ").split()]
        holdings = text.split(".") if "." in text else text.split()
        if len(holdings) == 4:
            return hand(holdings)
    except InputError:
        pass
    raise InputError(f"That is not a card, a hand or one of our tray labels. {_HOW_TO_TYPE}")
