"""Pairs who have more than one result on a board: a slip, a replay, or board numbers that start again."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from station.bridge import Pair, Side, TravellerLine
from station.errors import InputError

_TWO_TABLES = 4


def check_numbers_do_not_restart(lines: Sequence[TravellerLine]) -> None:
    """Raise `InputError` if much of the field has played one board number twice.

    That number then stands for two deals, whose results must not be compared.
    """
    sittings: dict[tuple[int, int], dict[Pair, set[tuple[int | None, Pair]]]] = defaultdict(dict)
    for line in lines:
        for side in Side:
            its = sittings[line.board, line.group].setdefault(line.pair(side), set())
            its.add((line.round, line.pair(side.other)))
    shares = {
        board: twice / len(pairs)
        for (board, _), pairs in sittings.items()
        if (twice := sum(len(its) > 1 for its in pairs.values())) >= _TWO_TABLES
    }
    # In a Howell half of the pairs come back in the other direction, and are taken for other pairs.
    widespread = 2 * sum(share >= 1 / 5 for share in shares.values()) > len(sittings)
    if again := [board for board, share in shares.items() if widespread or share > 1 / 2]:
        raise InputError(
            f"the board numbers start again: many pairs have two results on board {min(again)}, so it stands "
            "for two deals. Give the later boards numbers of their own, or save each session as its own file"
        )


def played_twice(lines: Sequence[TravellerLine]) -> list[str]:
    """Return a warning for each pair and board with more than one result."""
    counts = Counter((line.board, pair) for line in lines for pair in (line.ns, line.ew))
    return [
        f"pair {pair.label} has {n} results on board {board}" for (board, pair), n in counts.items() if n > 1
    ]
