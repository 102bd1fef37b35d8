"""What a person may change in a scan, looking at the cards themselves. Pure: no device, clock or store.

A correction is a line of text, which a button sends or a person types:

    place HQ E          the queen of hearts is in East's hand, and nowhere else (or ``place HQ,C2 E``)
    move HQ E S         the one that is shown in East's hand is in South's
    correct HQ E DQ     the one that is shown in East's hand is really the queen of diamonds
    remove HQ E         there is no such card in East's hand
    north E             the hand that is shown as East's is North's

``-`` stands for the seat of a card that lies with no hand.
"""

from collections.abc import Iterable
from dataclasses import replace

from station.bridge import SEATS, Card, Seat
from station.errors import InputError
from station.workflows.desk.scan.partial_scan import PartialScan
from station.workflows.desk.scan.pictures import SeenCard

_VERBS = ("place", "move", "correct", "remove", "north")


def is_correction(text: str) -> bool:
    return text.casefold().partition(" ")[0] in _VERBS and ":" not in text


def corrected(cards: PartialScan, correction: str) -> PartialScan:
    """Return a scan with one correction made. Raises `InputError`."""
    match correction[:200].casefold().split():
        case ["place", names, seat]:
            return with_placed(cards, map(Card.parse, names.split(",")), Seat.parse(seat))
        case ["move", name, seat, to]:
            old = _find(cards, name, seat)
            return _exchanged(cards, old, replace(old, seat=Seat.parse(to), placed=True))
        case ["correct", name, seat, really]:
            old = _find(cards, name, seat)
            return _exchanged(cards, old, replace(old, card=Card.parse(really), placed=True))
        case ["remove", name, seat]:
            return _exchanged(cards, _find(cards, name, seat))
        case ["north", seat]:
            return with_north(cards, Seat.parse(seat))
    raise InputError("That is not a correction. To say that East has the queen of hearts, type: place HQ E")


def with_placed(cards: PartialScan, placed: Iterable[Card], seat: Seat) -> PartialScan:
    """Put cards into a hand, and take them out of any other."""
    seen = list(cards.cards)
    for card in placed:
        copies = sorted((one for one in seen if one.card == card), key=lambda one: one.seat is not seat)
        kept = copies[0] if copies else SeenCard(card, None)
        seen = [one for one in seen if one.card != card]
        seen.append(kept if kept.seat is seat else replace(kept, seat=seat, placed=True))
    return replace(cards.with_cards(seen), corrected=True)


def with_north(cards: PartialScan, seat: Seat) -> PartialScan:
    """Turn the hands round the table, so that the one now at `seat` is North's."""
    turns = -SEATS.index(seat)
    turned = cards.with_cards(replace(one, seat=one.seat and one.seat.turned(turns)) for one in cards.cards)
    return replace(turned, top=cards.top.turned(turns), corrected=True, north_in_doubt=False)


def _find(cards: PartialScan, name: str, seat: str) -> SeenCard:
    wanted = Card.parse(name), None if seat == "-" else Seat.parse(seat)
    if found := next((one for one in reversed(cards.cards) if (one.card, one.seat) == wanted), None):
        return found
    raise InputError("That card is not shown in that hand. Look at the hands again.")


def _exchanged(cards: PartialScan, old: SeenCard, *new: SeenCard) -> PartialScan:
    others = list(cards.cards)
    others.remove(old)
    return replace(cards.with_cards([*others, *new]), corrected=True)
