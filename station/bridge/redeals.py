"""Board numbers that are dealt again for a later round, as they often are at teams and in a Swiss."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from station.bridge.pairs import Pair
from station.bridge.results import TravellerLine

_CYCLE = 16
"""Dealer and vulnerability repeat after so many boards."""


def redealt_boards(lines: Sequence[TravellerLine]) -> set[int]:
    """Return the numbers that stand for several deals: most who play one play it again in another round."""
    rounds: defaultdict[int, defaultdict[Pair, set[int | None]]] = defaultdict(lambda: defaultdict(set))
    for line in lines:
        for pair in (line.ns, line.ew):
            rounds[line.board][pair].add(line.round)
    return {
        board
        for board, pairs in rounds.items()
        if 2 * sum(len(its) > 1 for its in pairs.values()) >= len(pairs)
    }


def deal_numbers(lines: Sequence[TravellerLine], redealt: set[int]) -> dict[tuple[int, int | None], int]:
    """Give each later deal of a redealt board a free number with the same markings, by board and round."""
    taken = {line.board for line in lines} - redealt
    numbers = {}
    for round, board in sorted({(line.round or 0, line.board) for line in lines if line.board in redealt}):
        number = board
        while number in taken or (number != board and number in redealt):
            number += _CYCLE
        taken.add(number)
        numbers[board, round or None] = number
    return numbers


def numbered_by_deal(lines: Sequence[TravellerLine]) -> tuple[TravellerLine, ...]:
    """Renumber the lines of redealt boards, so that a number stands for one deal."""
    numbers = deal_numbers(lines, redealt_boards(lines))
    return tuple(
        replace(line, board=numbers[line.board, line.round]) if (line.board, line.round) in numbers else line
        for line in lines
    )
