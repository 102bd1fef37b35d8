"""Building a scan from single cards, whole hands and typing. Pure: no device, clock or store."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

from station.bridge import SEATS, Card, Scan, Seat, Suit
from station.bridge.cards import plain_suits
from station.errors import InputError
from station.formats.deals.hands import hand, holding
from station.workflows.desk.view import Mood, News

_NOTHING = Scan.of({})
_FEWEST_IN_A_HAND = 7
_HOW_TO_TYPE = "Type a card like SA or D10, or a hand like AKQ2.T98.J.65432, spades first."


@dataclass(frozen=True)
class Collection:
    """A board as far as it has been seen, and the hand that comes next."""

    scan: Scan = field(default=_NOTHING, repr=False)
    seat: Seat = Seat.NORTH
    before: "Collection | None" = field(default=None, repr=False)
    """What undo goes back to."""

    @staticmethod
    def of(hands: Iterable[Iterable[Card]]) -> "Collection":
        """Hands that were seen together, North's first."""
        return Collection(Scan.of(dict(zip(SEATS, hands, strict=False))))

    @property
    def counts(self) -> dict[Seat, int]:
        return {seat: len(self.scan.hand(seat)) for seat in SEATS}

    @property
    def size(self) -> int:
        return sum(self.counts.values())

    def holder_of(self, card: Card) -> Seat | None:
        return next((seat for seat in SEATS if card in self.scan.hand(seat)), None)

    def with_card(self, card: Card) -> "Collection":
        """The thirteenth card of a hand moves on to the next."""
        return self.with_hand([*self.scan.hand(self.seat), card], self.seat)

    def with_hand(self, cards: Iterable[Card], seat: Seat) -> "Collection":
        """These cards in place of that seat's. A hand of thirteen moves on to the next that is short."""
        scan = Scan.of({other: cards if other is seat else self.scan.hand(other) for other in SEATS})
        short = (other for other in map(seat.turned, range(4)) if len(scan.hand(other)) < 13)
        return Collection(scan, next(short, seat), self)

    def with_column(self, cards: Sequence[Card]) -> "Collection":
        """One hand as a camera saw it. If it is mostly a hand that was seen before, it is that hand again.

        A few cards could be anybody's, and would put every later hand in the wrong seat, so they are refused.
        """
        if len(cards) < _FEWEST_IN_A_HAND:
            return self
        for seat in SEATS:
            known = self.scan.hand(seat)
            if 2 * len(set(known).intersection(cards)) > min(len(known), len(cards)):
                return self.with_hand(cards if len(cards) >= min(13, len(known)) else known, seat)
        free = (seat for seat in map(self.seat.turned, range(4)) if not self.scan.hand(seat))
        return self.with_hand(cards, next(free, self.seat))

    def with_typing(self, text: str) -> "Collection":
        """A hand, or several in order, perhaps after a seat and a colon. Raises `InputError`."""
        first, colon, rest = text.rpartition(":")
        collection = self.at(Seat.parse(first)) if colon else self
        words = rest.split()
        if not words:
            raise InputError(f"No cards follow the seat. {_HOW_TO_TYPE}")
        for typed in words if all(word.count(".") == 3 for word in words) else [rest]:
            seat = collection.seat
            collection = collection.with_hand(typed_hand(typed), seat).at(seat.turned(1))
        return replace(collection, before=self)

    def at(self, seat: Seat) -> "Collection":
        return replace(self, seat=seat)

    def tally(self) -> News:
        counts = {seat: count for seat, count in self.counts.items() if count}
        message = (
            ", ".join(f"{seat.label} has {count}" for seat, count in counts.items()) or "No card was read"
        )
        return News(f"{message}.", Mood.CALM if set(counts.values()) == {13} else Mood.WARN)

    def shortfall(self) -> str:
        unread = 52 - self.size
        if unread <= 0 or not all(self.scan.pockets):
            return self.tally().message
        return f"{unread} card{' is' if unread == 1 else 's are'} still unread."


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


def same_board(one: Scan, other: Scan) -> bool:
    """Whether two scans could be of one deal, allowing for hands that have changed places and stray cards."""
    shared = {card for hand in one.pockets for card in hand} & {c for hand in other.pockets for c in hand}
    together = max(
        sum(len(set(mine).intersection(theirs)) for mine, theirs in zip(one.pockets, order, strict=True))
        for order in permutations(other.pockets)
    )
    return together >= 0.7 * len(shared)


def repeats(scan: Scan, last: Scan) -> bool:
    """Whether a scan shows the board before it once more: whole, or one hand of it."""
    hands = [hand for hand in scan.pockets if hand]
    if len(hands) == 1:
        return any(len(set(hands[0]).intersection(hand)) >= 11 for hand in last.pockets)
    return len(hands) == 4 and sum(map(len, hands)) > 26 and same_board(scan, last)
