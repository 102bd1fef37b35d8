"""The ways in which four whole hands can lie in four pockets."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations, permutations

from station.bridge import SEATS, Deal, Seat


@dataclass(frozen=True, slots=True)
class PocketOrder:
    pockets: tuple[Seat, ...]
    """Where the recorded hands lie: North's first, then clockwise."""

    def pocket_of(self, hand: Seat) -> Seat:
        return self.pockets[SEATS.index(hand)]

    def hand_in(self, pocket: Seat) -> Seat:
        """Return the seat whose recorded hand lies in this pocket."""
        return SEATS[self.pockets.index(pocket)]

    def applied_to(self, deal: Deal) -> Deal:
        return Deal(tuple(self.pocket_of(holder) for holder in deal.holders))

    @property
    def displaced(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in SEATS if self.pocket_of(seat) is not seat)

    @property
    def quarter_turns(self) -> int | None:
        """1 to 3 if every hand has moved that far clockwise."""
        return TURNS.index(self) + 1 if self in TURNS else None

    @property
    def seats(self) -> tuple[Seat, Seat] | None:
        """The two hands that changed pockets, if that is all that happened."""
        displaced = self.displaced
        return (displaced[0], displaced[1]) if len(displaced) == 2 else None

    @property
    def phrase(self) -> str:
        """What has happened, to follow "with": ``East's and West's hands swapped``."""
        if self.seats:
            return f"{self.seats[0].label}'s and {self.seats[1].label}'s hands swapped"
        if self.quarter_turns:
            return f"the hands turned (North's cards in {self.pockets[0].label}'s pocket)"
        return f"{len(self.displaced)} hands in the wrong pockets"


def _swap(one: Seat, other: Seat) -> PocketOrder:
    return PocketOrder(tuple({one: other, other: one}.get(seat, seat) for seat in SEATS))


RECORDED = PocketOrder(SEATS)
TURNS = tuple(PocketOrder(tuple(seat.turned(turns) for seat in SEATS)) for turns in (1, 2, 3))
SWAPS = tuple(_swap(one, other) for one, other in combinations(SEATS, 2))
SIMPLE_LAYOUTS = (RECORDED, *TURNS, *SWAPS)
"""The record, and the layouts that one slip can bring about."""

LAYOUTS = tuple(dict.fromkeys((*SIMPLE_LAYOUTS, *map(PocketOrder, permutations(SEATS)))))
"""All 24, simplest first."""
