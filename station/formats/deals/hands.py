"""Make deals out of the holdings that a file lists.

Messages count cards and never name one: the director who reads them may be due to play the board.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from station.bridge import DECK, RANKS, SEATS, Board, Card, Deal, Scan, Seat, Suit
from station.errors import InputError

Hands = Mapping[Seat, Sequence[Card]]

_CARDS = {suit: {card.rank: card for card in DECK if card.suit is suit} for suit in Suit}


@dataclass(frozen=True, slots=True)
class DealFile:
    """The complete deals of a file, in its order. A number may repeat, in which case a warning says so."""

    boards: tuple[Board, ...]
    warnings: tuple[str, ...] = ()
    title: str = ""
    damaged: tuple[str, ...] = ()
    """A warning for each deal that is left out as unreadable. `read_deals` adds them to `warnings`."""


def holding(suit: Suit, ranks: str) -> list[Card]:
    """Read the ranks of one suit, in any order and case, with ten as ``T`` or ``10``."""
    ranks = re.sub(r"[\s\-—–]", "", ranks[:100]).upper().replace("10", "T")
    if ranks.strip(RANKS):
        raise InputError(f"a holding in {suit.name.lower()} has something in it that is not a rank")
    return [_CARDS[suit][rank] for rank in ranks]


def hand(holdings: Iterable[str]) -> list[Card]:
    """Read four holdings, spades first."""
    return [card for suit, ranks in zip(Suit, holdings, strict=True) for card in holding(suit, ranks)]


def whole_deal(hands: Hands) -> Deal:
    """Return the deal. One hand may be left out, since it is the remainder. Raises `InputError`."""
    return _checked(_filled(Scan.of(hands)))


def deal_of_holders(holders: Sequence[Seat]) -> Deal:
    """Return the deal in which each card of the deck has this holder. Raises `InputError`."""
    dealt = list(zip(DECK, holders, strict=True))
    return _checked(Scan.of({seat: [card for card, holder in dealt if holder is seat] for seat in SEATS}))


def deal_if_whole(hands: Hands) -> Deal | None:
    """Return the deal, or None if it is partial on purpose: an end position, or one or two hands."""
    scan = Scan.of(hands)
    sizes = [len(pocket) for pocket in scan.pockets if pocket]
    if not scan.repeated and max(sizes, default=0) <= (13 if len(sizes) <= 2 else 12):
        return None
    return whole_deal(hands)


def repeated_deals(numbered: Iterable[tuple[int, Deal | None]]) -> list[str]:
    """Return a warning for each deal that stands under several numbers, even with its hands turned."""
    numbers: dict[frozenset[tuple[Card, ...]], dict[int, None]] = {}
    for number, deal in numbered:
        if deal:
            numbers.setdefault(frozenset(tuple(deal.hand(seat)) for seat in SEATS), {})[number] = None
    return [
        f"boards {', '.join(map(str, others[:8]))} and {last} hold one and the same deal"
        for *others, last in numbers.values()
        if others
    ]


def _filled(scan: Scan) -> Scan:
    if sum(not pocket for pocket in scan.pockets) != 1:
        return scan
    return Scan.of({seat: scan.hand(seat) or scan.missing[:13] for seat in SEATS})


def _checked(scan: Scan) -> Deal:
    if not scan.complete:
        raise InputError(", ".join(scan.faults()))
    return scan.deal()
