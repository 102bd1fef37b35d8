"""Compares a scan of a board with its record.

The scan is explained by the layout of whole hands that leaves the fewest cards astray. Only cards
that were seen count, so part of a board can prove a fault, but never that all is well.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum

from station.bridge import SEATS, Card, Deal, Scan, Seat
from station.verify.layouts import LAYOUTS, RECORDED, SIMPLE_LAYOUTS, TURNS, PocketOrder

_COST_OF_MOVING_HANDS = 2.5
"""Counted in stray cards, so that two cards in a wrong pocket are not taken for a moved hand."""

# An unrelated deal leaves about 60% of its cards astray under the best layout; two hands shuffled
# together leave 25%.
_OTHER_DEAL_SHARE = 0.4
_OTHER_DEAL_CARDS = 6

_CARDS_TO_RULE_OUT = 5
"""A layout is ruled out once it leaves this many more cards astray than the best one does."""


class VerdictKind(StrEnum):
    SAME = "same"
    TURNED = "turned"
    SWAPPED = "swapped"
    REARRANGED = "rearranged"
    """Whole hands are in the wrong pockets in some other way, or too few were seen to say which way."""
    CARDS_MOVED = "cards_moved"
    """Single cards are astray or there twice. The hands may be turned or swapped as well."""
    OTHER_DEAL = "other_deal"
    INCOMPLETE = "incomplete"
    """Nothing seen is wrong, but not every card was seen."""


@dataclass(frozen=True, slots=True)
class Stray:
    """A card that does not lie with the rest of its hand."""

    card: Card
    pocket: Seat
    extra: bool = False
    """It is a second copy, from another pack."""


@dataclass(frozen=True, slots=True)
class Verdict:
    kind: VerdictKind
    message: str
    """Names no card."""
    moves: tuple[str, ...] = ()
    """The steps that restore the board, in order. They name cards."""
    layout: PocketOrder = RECORDED
    strays: tuple[Stray, ...] = ()
    miscounted: bool = False
    """A hand has more than 13 cards, or a card is there twice (Laws 13 and 14)."""
    possible: tuple[PocketOrder, ...] = ()
    """The layouts that the scan does not rule out. One hand leaves six: those that put it where it lay."""

    @property
    def tells_turns(self) -> bool:
        """Whether enough was seen to say if the board is turned, as one hand is."""
        return sum(layout in self.possible for layout in (RECORDED, *TURNS)) <= 1

    @property
    def quarter_turns(self) -> int | None:
        """1 means that North's cards lie in East's pocket."""
        return None if self.kind is VerdictKind.REARRANGED else self.layout.quarter_turns

    @property
    def seats(self) -> tuple[Seat, Seat] | None:
        """The two hands that changed pockets."""
        return None if self.kind is VerdictKind.REARRANGED else self.layout.seats

    @property
    def faulty(self) -> bool:
        """Whether the scan proves that the board differs from the record."""
        return self.kind not in (VerdictKind.SAME, VerdictKind.INCOMPLETE)

    def __repr__(self) -> str:
        # Cards are secret, and a repr ends up in logs and tracebacks.
        return f"<Verdict {self.kind}>"


def compare(scan: Scan, deal: Deal) -> Verdict:
    """Say how a scan differs from the recorded deal. It is `SAME` only if all 52 cards were seen."""
    seen = Counter((deal.holder_of(card), pocket) for pocket in SEATS for card in set(scan.hand(pocket)))
    astray = {
        layout: seen.total() - sum(seen[hand, layout.pocket_of(hand)] for hand in SEATS) for layout in LAYOUTS
    }
    layout = min(LAYOUTS, key=lambda layout: astray[layout] + _cost(layout))
    if astray[layout] >= max(_OTHER_DEAL_CARDS, _OTHER_DEAL_SHARE * seen.total()):
        return Verdict(VerdictKind.OTHER_DEAL, "This is another deal.", ("Deal the board again.",))
    if strays := _strays(scan, deal, layout):
        verdict = _cards_moved(scan, deal, layout, strays)
    elif layout != RECORDED:
        verdict = _hands_moved(scan, layout, certain=list(astray.values()).count(0) == 1)
    elif scan.complete:
        verdict = Verdict(VerdictKind.SAME, "The board matches the record.")
    else:
        verdict = Verdict(VerdictKind.INCOMPLETE, f"Nothing seen is out of place.{_unseen(scan)}")
    possible = tuple(each for each in LAYOUTS if astray[each] < astray[layout] + _CARDS_TO_RULE_OUT)
    return replace(verdict, possible=possible)


def taken_as(verdict: Verdict, layout: PocketOrder) -> Verdict:
    """Complete a scan of too few hands with the simple layout that the results suggest."""
    return replace(
        verdict,
        kind=VerdictKind.TURNED if layout.quarter_turns else VerdictKind.SWAPPED,
        message=f"Going by the cards seen and the results, the board has {layout.phrase}.",
        moves=_hand_moves(layout),
        layout=layout,
    )


def _cost(layout: PocketOrder) -> float:
    return 0 if layout == RECORDED else _COST_OF_MOVING_HANDS + (layout not in SIMPLE_LAYOUTS)


def _strays(scan: Scan, deal: Deal, layout: PocketOrder) -> tuple[Stray, ...]:
    places: dict[Card, list[Seat]] = {}
    for pocket in SEATS:
        for card in scan.hand(pocket):
            places.setdefault(card, []).append(pocket)
    strays = []
    for card, pockets in sorted(places.items()):
        home = layout.pocket_of(deal.holder_of(card))
        if home in pockets:
            pockets.remove(home)
        else:
            strays.append(Stray(card, pockets.pop(0)))
        strays += [Stray(card, pocket, extra=True) for pocket in pockets]
    return tuple(strays)


def _hands_moved(scan: Scan, layout: PocketOrder, *, certain: bool) -> Verdict:
    if not certain:
        message = f"Hands are in the wrong pockets.{_unseen(scan)}"
        return Verdict(VerdictKind.REARRANGED, message, ("Scan all four hands to see which.",), layout)
    kind = VerdictKind.TURNED if layout.quarter_turns else VerdictKind.SWAPPED
    return Verdict(
        kind if layout in SIMPLE_LAYOUTS else VerdictKind.REARRANGED,
        f"The board has {layout.phrase}.{_unseen(scan)}",
        _hand_moves(layout),
        layout,
    )


def _cards_moved(scan: Scan, deal: Deal, layout: PocketOrder, strays: tuple[Stray, ...]) -> Verdict:
    moved = sum(not stray.extra for stray in strays)
    faults = [f"the board has {layout.phrase}"] if layout != RECORDED else []
    if moved:
        faults.append(
            "1 card is in the wrong hand" if moved == 1 else f"{moved} cards are in the wrong hands"
        )
    if repeated := len(scan.repeated):
        faults.append(f"{'a card is' if repeated == 1 else f'{repeated} cards are'} there more than once")
    counts = {seat: len(scan.hand(seat)) for seat in SEATS}
    uneven = [seat for seat in SEATS if counts[seat] > 13 or (counts[seat] < 13 and not scan.missing)]
    if uneven:
        faults.append(" and ".join(f"{seat.label} has {counts[seat]} cards" for seat in uneven))
    sentence = "; ".join(faults)

    moves = [*_hand_moves(layout), *(_card_move(stray, deal, layout) for stray in strays)]
    if len(scan.missing) <= 4:
        moves += [
            f"{card.label} was not seen: it belongs to {deal.holder_of(card).label}." for card in scan.missing
        ]
    message = f"{sentence[0].upper()}{sentence[1:]}.{_unseen(scan)}"
    return Verdict(VerdictKind.CARDS_MOVED, message, tuple(moves), layout, strays, bool(uneven or repeated))


def _hand_moves(layout: PocketOrder) -> tuple[str, ...]:
    if layout.seats:
        return (f"Exchange the hands in {layout.seats[0].label}'s and {layout.seats[1].label}'s pockets.",)
    steps = [f"{layout.pocket_of(hand).label}'s to {hand.label}" for hand in layout.displaced]
    return (f"Take the hands out, and move {', '.join(steps)}.",) if steps else ()


def _card_move(stray: Stray, deal: Deal, layout: PocketOrder) -> str:
    """Say how to put one card right, once the hands are back in their pockets."""
    source = layout.hand_in(stray.pocket).label
    if stray.extra:
        return f"Take the extra {stray.card.label} out of {source}'s hand."
    return f"Move {stray.card.label} from {source} to {deal.holder_of(stray.card).label}."


def _unseen(scan: Scan) -> str:
    count = len(scan.missing)
    return f" {count} card{' was' if count == 1 else 's were'} not seen." if count else ""
