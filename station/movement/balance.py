"""How fairly a movement compares each pair with every other.

Two pairs compete on a board when one's good result costs the other points. Holding the same cards counts 1,
holding the opposite cards at another table counts -1, and meeting at the table counts once for each other
table that plays the board. A movement is perfectly balanced when these add up to the same for any two pairs.
With two winners the sum need only be the same within N-S, within E-W, and across the two.
"""

from collections import Counter
from itertools import combinations

from station.bridge import Side
from station.movement.model import Movement


def balance(movement: Movement) -> float:
    """Rate how evenly the pairs compete, from 0 to a perfect 1.

    The figure is the square of the mean competition over its mean square.
    """
    fields: dict[tuple[Side | None, Side | None], list[int]] = {}
    for (first, second), amount in _competition(movement).items():
        fields.setdefault((movement.pairs[first].side, movement.pairs[second].side), []).append(amount)
    squares = sum(amount * amount for amounts in fields.values() for amount in amounts)
    return sum(sum(amounts) ** 2 / len(amounts) for amounts in fields.values()) / squares if squares else 0.0


def _competition(movement: Movement) -> dict[tuple[int, int], int]:
    """Measure the competition between each two pairs.

    A key is their two indices in `movement.pairs`, the lower first.
    """
    place = {pair: index for index, pair in enumerate(movement.pairs)}
    played = [(place[at.ns], place[at.ew], at.boards) for at in movement.seatings if at.ns and at.ew]
    times = Counter(board for _, _, boards in played for board in boards)
    as_ns, as_ew = [0] * len(place), [0] * len(place)  # One bit a board.
    meetings: Counter[tuple[int, int]] = Counter()
    for ns, ew, boards in played:
        bits = sum(1 << board for board in boards)
        as_ns[ns] |= bits
        as_ew[ew] |= bits
        meetings[min(ns, ew), max(ns, ew)] += sum(times[board] for board in boards)
    return {
        (a, b): meetings[a, b]
        + (as_ns[a] & as_ns[b] | as_ew[a] & as_ew[b]).bit_count()
        - (as_ns[a] & as_ew[b] | as_ew[a] & as_ns[b]).bit_count()
        for a, b in combinations(range(len(place)), 2)
    }
