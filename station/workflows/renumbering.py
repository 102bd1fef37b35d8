"""Which pair becomes which when a movement is chosen or changed, so that results and names stay with them."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from station.bridge import Pair, Side
from station.movement import Movement


def renumber(pairs: Collection[Pair], old: Movement | None, new: Movement) -> Mapping[Pair, Pair]:
    """Give each of a section's pairs its identity under a new movement.

    People stay in their chairs when the director changes the movement, so pairs are matched by the seat in
    which they began, and failing that by number. One that has no place in the new movement keeps its
    results under its old number, marked with an asterisk if another pair now has it.
    """
    by_seat = {new.starting_seat(pair): pair for pair in new.pairs}
    seats = {pair: old.starting_seat(pair) for pair in old.pairs} if old else _seats_typed(pairs, new)
    matched = {pair: by_seat[seats[pair]] for pair in pairs if seats.get(pair) in by_seat}
    taken = set(matched.values())
    for pair in pairs:
        if pair in matched:
            continue
        namesakes = [other for other in new.pairs if other.number == pair.number and other not in taken]
        namesakes.sort(key=lambda other: other.side is not pair.side)
        # A pair whose seat has gone is not the stranger who now has its number, somewhere else.
        if namesakes and (pair not in seats or seats[pair][0] > new.tables):
            matched[pair] = namesakes[0]
        else:
            matched[pair] = _set_aside(pair, {*new.pairs, *matched.values()}, new.two_winners, seats)
        if old:  # Without one, a Howell's pair 3 was entered both as N-S 3 and as E-W 3.
            taken.add(matched[pair])
    return matched


def _seats_typed(pairs: Collection[Pair], new: Movement) -> dict[Pair, tuple[int, Side]]:
    """Where pairs began, if they were entered before any movement, numbered by table in both directions."""
    is_mitchell = 2 * len(new.stationary_pairs) >= len(new.pairs) - 3 and len(new.stationary_pairs) > 1
    seats = {pair: (int(pair.number), pair.side) for pair in pairs if pair.side and pair.number.isdecimal()}
    return seats if is_mitchell and all(table <= new.tables for table, _ in seats.values()) else {}


def _set_aside(
    pair: Pair, used: set[Pair], two_winners: bool, seats: Mapping[Pair, tuple[int, Side]]
) -> Pair:
    side = pair.side or seats.get(pair, (0, Side.NS))[1]
    pair = replace(pair, side=side if two_winners else None)
    while pair in used:
        pair = replace(pair, number=pair.number + "*")
    return pair
