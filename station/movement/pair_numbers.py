"""Which pair becomes which when a movement is chosen or changed, so that results and names stay with them.

People stay in their chairs when the director changes the movement, so a pair is known by the seat in which
it began. Before there is a movement there are only the numbers that were typed. One that has no place in the
new movement keeps its results under its old number, with an asterisk if another pair now has that.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from station.bridge import Pair, Side, TravellerLine
from station.movement import Movement

_Seats = dict[Pair, tuple[int, Side]]


def after_change(
    pairs: Collection[Pair],
    former: Sequence[Movement],
    new: Movement,
    *,
    left: Collection[Pair] = (),
    reseat: bool = False,
) -> dict[Pair, Pair]:
    """Say who each of a section's pairs is under a new movement. `former` ends with the one that it replaces.

    With `reseat`, a pair whose seat has gone takes any that is free. Those who have `left` come last.
    """
    old = former[-1]
    seats = {pair: movement.starting_seat(pair) for movement in former for pair in movement.pairs}
    present = {pair: seats[pair] for pair in old.pairs if pair not in left}
    # To keep a pair still, the same movement gives it another pair's seat.
    same = old.name == new.name
    matched = {pair: pair for pair in present if same and new.of_pair(pair)}
    _match_by_seat(matched, present, new)
    _match_the_displaced(matched, present, new)
    if reseat:
        standing = [pair for pair in present if pair not in matched]
        matched |= zip(standing, _free_seats(matched, new).values(), strict=False)
    # A pair that lost its seat gets it back, unless that has been filled on purpose under another number.
    for pair in reversed(list(pairs)):
        if pair in seats and (not same or new.of_pair(replace(pair, number=pair.number.rstrip("*")))):
            _match_by_seat(matched, {pair: seats[pair]}, new)
    return _with_the_rest_set_aside(matched, pairs, new, seats)


def restored(now: Mapping[int, Pair], before: Mapping[int, Pair], two_winners: bool) -> dict[int, Pair]:
    """Give pairs, by internal id, the numbers that they had before. Any that came since is set aside."""
    pairs = {
        pair_id: replace(before[pair_id], section=now[pair_id].section)
        for pair_id in now
        if pair_id in before
    }
    for pair_id in (pair_id for pair_id in now if pair_id not in before):
        side = (now[pair_id].side or Side.NS) if two_winners else None
        pairs[pair_id] = _starred(replace(now[pair_id], side=side), set(pairs.values()))
    return pairs


def on_first_choice(
    pairs: Collection[Pair], lines: Iterable[TravellerLine], new: Movement
) -> dict[Pair, Pair]:
    """Say who each pair is under a first movement, knowing only its number and its lines."""
    matched: dict[Pair, Pair] = {}
    seats = {pair: (int(pair.number), pair.side) for pair in pairs if pair.side and pair.number.isdecimal()}
    is_mitchell = 2 * len(new.stationary_pairs) >= len(new.pairs) - 3 and len(new.stationary_pairs) > 1
    if _share_numbers(lines) or (is_mitchell and all(table <= new.tables for table, _ in seats.values())):
        _match_by_seat(matched, seats, new)  # Both directions were numbered by table.
    else:
        seats = {}
    taken = set(matched.values())
    for pair in (pair for pair in pairs if pair not in seats):
        # A Howell's pair 3 was entered both as N-S 3 and as E-W 3, and the two become one.
        namesakes = [other for other in new.pairs if other.number == pair.number and other not in taken]
        if namesakes:
            matched[pair] = next((other for other in namesakes if other.side is pair.side), namesakes[0])
    return _with_the_rest_set_aside(matched, pairs, new, seats)


def _share_numbers(lines: Iterable[TravellerLine]) -> bool:
    """Whether one number stands for two pairs, as it must if it keeps playing a board in both directions."""
    sittings = {(line.board, pair) for line in lines for pair in (line.ns, line.ew)}
    numbers = {(board, pair.number) for board, pair in sittings}
    return 10 * (len(sittings) - len(numbers)) > len(sittings)  # Fewer would be slips of the pen.


def _free_seats(matched: dict[Pair, Pair], new: Movement) -> dict[tuple[int, Side], Pair]:
    taken = set(matched.values())
    return {new.starting_seat(pair): pair for pair in new.pairs if pair not in taken}


def _match_by_seat(matched: dict[Pair, Pair], seats: _Seats, new: Movement) -> None:
    if unmatched := {pair: seat for pair, seat in seats.items() if pair not in matched}:
        free = _free_seats(matched, new)
        matched |= {pair: free.pop(seat) for pair, seat in unmatched.items() if seat in free}


def _match_the_displaced(matched: dict[Pair, Pair], seats: _Seats, new: Movement) -> None:
    """A pair whose seat has gone takes the other at its table or, if that has gone, the only one left."""
    _match_by_seat(matched, {pair: (table, side.other) for pair, (table, side) in seats.items()}, new)
    displaced, free = [pair for pair in seats if pair not in matched], _free_seats(matched, new)
    if len(displaced) == len(free) == 1 and not any(at.boards for at in new.at_table(seats[displaced[0]][0])):
        matched[displaced[0]] = free.popitem()[1]


def _with_the_rest_set_aside(
    matched: dict[Pair, Pair], pairs: Collection[Pair], new: Movement, seats: _Seats
) -> dict[Pair, Pair]:
    used = set(new.pairs)
    becomes = {pair: matched[pair] for pair in pairs if pair in matched}
    for pair in (pair for pair in pairs if pair not in matched):
        side = pair.side or seats.get(pair, (0, Side.NS))[1]
        becomes[pair] = _starred(replace(pair, side=side if new.two_winners else None), used)
        used.add(becomes[pair])
    return becomes


def _starred(pair: Pair, used: Collection[Pair]) -> Pair:
    while pair in used:
        pair = replace(pair, number=pair.number + "*")
    return pair
