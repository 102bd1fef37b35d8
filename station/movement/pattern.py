"""A movement as the books print it: pair numbers and board sets, before any board is chosen."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from station.bridge import Pair, Side
from station.errors import InputError
from station.limits import MAX_BOX_BOARDS
from station.movement.model import Movement, Relay, Seating


class Slot(NamedTuple):
    """One table in one round. 0 stands for no pair, or no boards."""

    ns: int
    ew: int
    board_set: int
    copy: int = 1

    def switched(self) -> Slot:
        return self._replace(ns=self.ew, ew=self.ns)


Round = tuple[Slot, ...]
"""The tables in order."""


def wrap(number: int, count: int) -> int:
    """Wrap a number into the range 1 to `count`."""
    return (number - 1) % count + 1


@dataclass(frozen=True, slots=True)
class Pattern:
    """Every pair has its own number here, whatever it will be called in the room."""

    name: str
    rounds: tuple[Round, ...]
    first_ew: int | None = None
    """With two winners, the number at which the E-W field begins."""

    def movement(self, boards_per_round: int, *, first_board: int = 1, ew_from_one: bool = False) -> Movement:
        """Give each set its boards and each pair its name. Raises `InputError` if no box could hold them."""
        if boards_per_round < 1 or first_board < 1:
            raise InputError("the boards in a round and the first board must each be at least 1")
        sets = max(slot.board_set for slots in self.rounds for slot in slots)
        last_board = first_board - 1 + sets * boards_per_round
        if last_board > MAX_BOX_BOARDS:
            raise InputError(
                f"{self.name} would need boards up to {last_board}, and the highest is {MAX_BOX_BOARDS}: "
                "play fewer boards a round"
            )
        starts = range(first_board, last_board + 1, boards_per_round)
        boards = [(), *(tuple(range(start, start + boards_per_round)) for start in starts)]
        pair = self._namer(ew_from_one)
        seatings = tuple(
            Seating(round, table, pair(slot.ns), pair(slot.ew), boards[slot.board_set], slot.copy)
            for round, slots in enumerate(self.rounds, 1)
            for table, slot in enumerate(slots, 1)
            if slot.ns or slot.ew or slot.board_set
        )
        return Movement(self.name, seatings, tuple(_relays(seatings, len(self.rounds))))

    def _namer(self, ew_from_one: bool) -> Callable[[int], Pair | None]:
        def name(number: int) -> Pair:
            if self.first_ew is None:
                return Pair(str(number))
            if number < self.first_ew:
                return Pair(str(number), Side.NS)
            return Pair(str(number - self.first_ew + 1 if ew_from_one else number), Side.EW)

        numbers = {number for slots in self.rounds for slot in slots for number in (slot.ns, slot.ew)}
        return {number: name(number) for number in numbers if number}.get


def _relays(seatings: Sequence[Seating], rounds: int) -> Iterator[Relay]:
    """Yield the sets that no table holds, each placed beside the table that needs it next."""
    routes: dict[tuple[int, tuple[int, ...]], dict[int, int]] = {}
    for seating in seatings:
        if seating.boards:
            routes.setdefault((seating.copy, seating.boards), {})[seating.round] = seating.table
    # A set that will not be played again still goes where the others went from the same table.
    rests_at = {
        table: next_table
        for route in routes.values()
        for (round, table), (next_round, next_table) in pairwise(route.items())
        if next_round > round + 1
    }
    for round in range(1, rounds + 1):
        for (copy, boards), route in sorted(routes.items()):
            if round in route:
                continue
            coming = next((table for played, table in route.items() if played > round), None)
            after_table = coming or rests_at.get(route[max(route)])
            yield Relay(round, boards, after_table if rests_at else None, copy)
