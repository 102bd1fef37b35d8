"""Howells, in which most pairs move and each meets all, or most, of the others.

With R rounds, pairs 1 to R move and the rest stay put. The first round decides everything: each later round
adds 1 to every moving pair and every set, wrapping at R. The usual sizes start as the printed table cards
do, and `howell_search` finds a first round for the others.
"""

import re
from collections.abc import Collection
from functools import cache
from itertools import islice

from station.errors import InputError
from station.movement.balance import balance
from station.movement.howell_search import find_arrow_switches, first_rounds
from station.movement.pattern import Pattern, Round, Slot, wrap

_MAX_ROUNDS = 19

_FIRST_ROUNDS = {
    (2, 3): "4-1:1 2-3:1",
    (4, 7): "3-6:1 7-2:3 5-4:4 8-1:5",
    (5, 9): "2-4:1 8-7:2 10-1:3 6-3:4 9-5:5",
    (6, 9): "5-8:1 3-2:3 9-7:4 10-6:5 11-4:7 12-1:8",
    (6, 11): "7-3:1 12-5:2 1-11:3 9-4:4 2-10:6 8-6:7",
    (7, 12): "9-10:1 3-8:3 4-12:5 13-7:6 14-6:8 11-1:9 5-2:11",
    (7, 13): "8-13:1 2-5:2 9-11:3 14-1:4 6-7:5 4-10:6 3-12:7",
    (8, 13): "7-11:1 10-5:2 1-8:3 3-4:4 14-6:5 2-13:6 15-9:7 16-12:8",
    (8, 14): "15-1:1 3-12:2 5-8:3 10-2:4 16-9:5 13-14:6 7-11:8 4-6:9",
    (8, 15): "12-7:1 16-1:2 10-8:3 6-2:4 13-5:5 4-3:9 14-11:10 9-15:12",
}
"""By tables and rounds: N-S, E-W and the set, for each table in order.

Those of 12 and 14 rounds are the best of a longer search than a director would wait for.
"""

_ARROW_SWITCHES = {
    (7, 12): {(2, 4), (3, 4), (4, 4), (5, 4), (6, 4), (7, 4)},
    (6, 9): {(3, 6), (6, 6), (9, 6)},
    (8, 13): {(8, 7), (13, 7)},
}
"""Each a round and a table."""

_THREE_TABLES = (
    "6-1:1 5-2:4 4-3:2",
    "6-2:2 1-3:4 5-4:3",
    "6-3:3 2-4:1 1-5:2",
    "6-4:4 3-5:1 2-1:3",
    "6-5:5 4-1:5 3-2:5",
)
"""Six pairs cannot all meet without sharing. Here it is confined to the last round."""


def full(tables: int) -> list[Round]:
    """Build a Howell in which every pair meets every other."""
    if tables == 3:
        return [_parse(text) for text in _THREE_TABLES]
    if 2 * tables - 1 > _MAX_ROUNDS:
        raise InputError(
            f"a full Howell for {tables} tables would last {2 * tables - 1} rounds: "
            "choose three-quarter-howell, or a Mitchell with one winner"
        )
    return list(_cyclic(tables, 2 * tables - 1))


def three_quarter_rounds(tables: int) -> range:
    """Return the lengths that a three-quarter Howell can have, all above 5 rounds."""
    return range(max(6, tables + 1), min(2 * tables - 2, _MAX_ROUNDS) + 1)


def three_quarter(tables: int, rounds: int | None, usual_rounds: int) -> list[Round]:
    """Build a Howell with fewer rounds and more stationary pairs.

    Without `rounds`, its length is as near to `usual_rounds` as can be.
    """
    lengths = three_quarter_rounds(tables)
    if not lengths:
        instead = "howell" if tables < 4 else "a Mitchell with one winner"
        raise InputError(f"there is no three-quarter Howell for {tables} tables: choose {instead}")
    if rounds and rounds > lengths[-1]:
        raise InputError(
            f"a three-quarter Howell for {tables} tables has at most {lengths[-1]} rounds, not {rounds}"
        )
    return list(_cyclic(tables, min(max(rounds or usual_rounds, lengths[0]), lengths[-1])))


@cache
def _cyclic(tables: int, rounds: int) -> tuple[Round, ...]:
    if (tables, rounds) in _FIRST_ROUNDS:
        first = _parse(_FIRST_ROUNDS[tables, rounds])
        return _unfold(first, rounds, _ARROW_SWITCHES.get((tables, rounds), ()))
    candidates = (
        _unfold(first, rounds, find_arrow_switches(_unfold(first, rounds, ())))
        for first in islice(first_rounds(tables, rounds), 6 if rounds < 15 else 1)
    )
    return max(candidates, key=lambda candidate: balance(Pattern("", candidate).movement(1)))


def _unfold(first: Round, rounds: int, switches: Collection[tuple[int, int]]) -> tuple[Round, ...]:
    def later(slot: Slot, round: int, table: int) -> Slot:
        ns, ew = (wrap(pair + round - 1, rounds) if pair <= rounds else pair for pair in (slot.ns, slot.ew))
        moved = Slot(ns, ew, wrap(slot.board_set + round - 1, rounds))
        return moved.switched() if (round, table) in switches else moved

    return tuple(
        tuple(later(slot, round, table) for table, slot in enumerate(first, 1))
        for round in range(1, rounds + 1)
    )


def _parse(text: str) -> Round:
    return tuple(Slot(*map(int, re.split("[-:]", table))) for table in text.split())
