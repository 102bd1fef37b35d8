"""The rules of dealing one board by hand, a card at a time. Pure: no device, clock or store.

Nothing is ever counted on trust. A card is placed once, however often it is shown, and the board is done
only when all 52 are. A card that was set aside is known only by what is left at the end, so it can be placed
unread only when every card left goes to one seat.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from station.bridge import DECK, SEATS, Card, Deal, Scan, Seat
from station.workflows.desk.view import Mood, News

_MOST_PLACED_UNREAD = 3


@dataclass(frozen=True)
class Guide:
    deal: Deal
    placed: tuple[Card, ...] = field(default=(), repr=False)
    aside: int = 0
    """How many cards may have been set aside: one that would not read may have been read after all."""

    @property
    def done(self) -> bool:
        return len(self.placed) == 52

    @cached_property
    def left(self) -> tuple[Card, ...]:
        placed = set(self.placed)
        return tuple(card for card in DECK if card not in placed)

    @cached_property
    def scan(self) -> Scan:
        return Scan.of({seat: [c for c in self.placed if self.deal.holder_of(c) is seat] for seat in SEATS})

    @property
    def at_the_end(self) -> bool:
        """Whether the pack may be used up, with cards still to place."""
        return bool(self.placed) and 0 < len(self.left) <= self.aside

    @property
    def last_seat(self) -> Seat | None:
        """Where the cards that were set aside go, if that is certain."""
        seats = {self.deal.holder_of(card) for card in self.left}
        certain = self.at_the_end and len(seats) == 1 and len(self.left) <= _MOST_PLACED_UNREAD
        return seats.pop() if certain else None

    def shown(self, card: Card) -> tuple["Guide", News]:
        seat = self.deal.holder_of(card)
        if card in self.placed:
            advice = (
                f"It goes to {seat.label}. If {seat.label} has it already, this one is from another pack.",
            )
            return self, News("That card was shown before.", Mood.WARN, advice, seat)
        after = replace(self, placed=(*self.placed, card))
        streak = takewhile(lambda other: self.deal.holder_of(other) is seat, reversed(after.placed))
        return after, News(seat.label, seat=seat, streak=len(list(streak)))

    def unreadable(self, advice: str) -> tuple["Guide", News]:
        remedy = ("If it will not read, set it aside until the end, or type it.",)
        return replace(self, aside=self.aside + 1), News(advice, Mood.WARN, remedy)

    def undone(self) -> tuple["Guide", News]:
        seat = self.deal.holder_of(self.placed[-1])
        return replace(self, placed=self.placed[:-1]), News(
            f"Take the top card back from {seat.label}.", Mood.WARN
        )

    def used_up(self) -> tuple["Guide", News]:
        count = len(self.left)
        message = f"{count} card{' has' if count == 1 else 's have'} not been seen."
        advice = ("If none was set aside, look in the tray, on the floor, and for two stuck together.",)
        return replace(self, aside=count), News(message, Mood.WARN, advice)

    def prompt(self) -> str:
        if seat := self.last_seat:
            cards = "the card" if len(self.left) == 1 else f"the {len(self.left)} cards"
            return (
                f"If you set {cards} aside, give {'it' if len(self.left) == 1 else 'them'} to {seat.label}."
            )
        if self.at_the_end:
            lacking = Counter(self.deal.holder_of(card) for card in self.left)
            seats = ", ".join(f"{seat.label} lacks {lacking[seat]}" for seat in SEATS if lacking[seat])
            return f"{seats}. Show or type the cards that are left."
        return "" if self.placed else "Show the cards of one pack, one at a time."
