"""Finds a sound, well balanced Howell of a size for which no first round is on record.

Since pairs and sets advance together, a moving pair sees every set once exactly when the differences
(pair - set) in the first round are all unlike, and it meets nobody twice when the distances between moving
opponents are all unlike. Pairs are swapped between seats until both hold. Then tables are turned round, and
stationary pairs arrow-switched, while that improves the measure described in `balance`.

The search is seeded and counts steps, not seconds, so a size gives the same movement on every machine.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, count
from random import Random

from station.movement.pattern import Round, Slot

_MUST_SHARE = {(4, 6), (5, 8)}
"""Tables and rounds for which no first round gives every table a set of its own."""

_STEPS = 2_000
"""Swaps to try before starting again with other sets at the tables."""


def first_rounds(tables: int, rounds: int) -> Iterator[Round]:
    """Yield sound first rounds endlessly, for a size that `howell` offers. Stationary pairs sit N-S."""
    # Only `random` is promised to give the same numbers in every version of Python.
    chance = Random(100 * tables + rounds).random
    seats = 2 * (rounds - tables)
    for attempt in count():
        sets = sorted(_sets_at_tables(tables, rounds, attempt, chance), key=lambda _: chance())
        set_at = [sets[seat // 2] for seat in range(seats)] + sets[seats // 2 :]
        # Unlike differences add up to what the pairs do, so the sets must add up to nothing.
        pair_at = _seat_pairs(set_at, seats, chance) if sum(set_at) % rounds == 0 else None
        if pair_at:
            moving = [Slot(pair_at[seat], pair_at[seat + 1], set_at[seat]) for seat in range(0, seats, 2)]
            visits = sorted(zip(set_at[seats:], pair_at[seats:], strict=True))
            still = [Slot(rounds + n, pair, board_set) for n, (board_set, pair) in enumerate(visits, 1)]
            yield _turned(tuple(sorted(moving + still, key=lambda slot: slot.board_set)), rounds)


def _sets_at_tables(tables: int, rounds: int, attempt: int, chance: Callable[[], float]) -> list[int]:
    """Choose each table's board set.

    Early attempts use consecutive sets, later ones add relays, and the last share boards.
    """
    sharing = (tables, rounds) in _MUST_SHARE or (rounds == tables + 1 and rounds % 2)
    steps = [1] * (tables - 1)
    for _ in range(min(attempt // 20, 1 + int(chance() * (rounds - tables)))):
        steps[int(chance() * len(steps))] += 1
    if sharing:
        steps[int(chance() * len(steps))] = 0
    return list(accumulate(steps, initial=1))


def _seat_pairs(set_at: Sequence[int], paired_seats: int, chance: Callable[[], float]) -> list[int] | None:
    """Choose a moving pair for each seat, or fail. The first `paired_seats` face each other two by two."""
    rounds = len(set_at)
    pair_at = sorted(range(1, rounds + 1), key=lambda _: chance())
    # The first `rounds` count the uses of each difference, and the rest of each distance.
    uses = [0] * (2 * rounds)
    if rounds % 2 == 0:
        uses[rounds + rounds // 2] = 1  # Pairs half the ring apart would meet twice.

    def marks(seats: Sequence[int]) -> list[int]:
        found = [(pair_at[seat] - set_at[seat]) % rounds for seat in seats]
        for seat in {seat & ~1 for seat in seats if seat < paired_seats}:
            distance = abs(pair_at[seat] - pair_at[seat + 1])
            found.append(rounds + min(distance, rounds - distance))
        return found

    def exchange(old: Sequence[int], new: Sequence[int]) -> int:
        """Recount, and return the change in the number of clashes."""
        change = 0
        for mark in old:
            uses[mark] -= 1
            change -= uses[mark] > 0
        for mark in new:
            change += uses[mark] > 0
            uses[mark] += 1
        return change

    clashes = exchange((), marks(range(rounds)))
    for _ in range(_STEPS):
        if not clashes:
            return pair_at
        a = int(chance() * rounds)
        b = (a + 1 + int(chance() * (rounds - 1))) % rounds
        old = marks((a, b))
        pair_at[a], pair_at[b] = pair_at[b], pair_at[a]
        new = marks((a, b))
        change = exchange(old, new)
        if change <= 0 or chance() < 0.02**change:
            clashes += change
        else:
            pair_at[a], pair_at[b] = pair_at[b], pair_at[a]
            exchange(new, old)
    return None


def _turned(first: Round, rounds: int) -> Round:
    """Choose who sits N-S at each table of two moving pairs, for the best balance."""
    choices = [first]
    for table, slot in enumerate(first):
        if slot.ns <= rounds:
            choices += [(*other[:table], slot.switched(), *other[table + 1 :]) for other in choices]
    return min(choices, key=lambda choice: _imbalance(choice, rounds))


def _imbalance(first: Round, rounds: int) -> int:
    """Sum the squared competition between one moving pair and the others."""
    moving = [slot for slot in first if slot.ns <= rounds]
    as_ns = sum(1 << (slot.board_set - slot.ns) % rounds for slot in moving)
    met = {step * (slot.ns - slot.ew) % rounds for slot in moving for step in (1, -1)}
    twice, ring = as_ns << rounds | as_ns, (1 << rounds) - 1
    return sum(
        (rounds - 2 * ((as_ns ^ twice >> distance) & ring).bit_count() + len(first) * (distance in met)) ** 2
        for distance in range(1, rounds)
    )


def find_arrow_switches(rounds: Sequence[Round]) -> set[tuple[int, int]]:
    """Choose rounds and tables at which to switch the stationary pairs.

    Unswitched, they would all hold the same cards.
    """
    pairs = range(1, 2 * len(rounds[0]) + 1)
    # A row for each pair: +1 for the sets that it plays N-S, and -1 for E-W.
    holds = {pair: [0] * (len(rounds) + 1) for pair in pairs}
    for slot in (slot for slots in rounds for slot in slots):
        holds[slot.ns][slot.board_set], holds[slot.ew][slot.board_set] = 1, -1
    competition = {a: {b: sum(map(int.__mul__, holds[a], holds[b])) for b in pairs} for a in pairs}
    for slot in (slot for slots in rounds for slot in slots):
        competition[slot.ns][slot.ew] += len(rounds[0])
        competition[slot.ew][slot.ns] += len(rounds[0])

    def changes(slot: Slot) -> list[tuple[int, int, int]]:
        table = (slot.ns, slot.ew)
        at = slot.board_set
        return [(a, b, -2 * holds[a][at] * holds[b][at]) for a in table for b in pairs if b not in table]

    def gain(slot: Slot) -> int:
        return -sum(change * (2 * competition[a][b] + change) for a, b, change in changes(slot))

    candidates = {
        (round, table): slot
        for round, slots in enumerate(rounds[1:], 2)
        for table, slot in enumerate(slots, 1)
        if slot.ns > len(rounds)
    }
    switches: set[tuple[int, int]] = set()
    while gain(best := candidates[place := max(candidates, key=lambda place: gain(candidates[place]))]) > 0:
        for a, b, change in changes(best):
            competition[a][b] += change
            competition[b][a] += change
        holds[best.ns][best.board_set] *= -1
        holds[best.ew][best.board_set] *= -1
        switches ^= {place}
    return switches
