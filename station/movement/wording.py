"""Boards, tables and pairs as a director says them."""

from collections.abc import Iterable
from itertools import groupby

from station.bridge import Pair


def spans(numbers: Iterable[int]) -> str:
    """Write numbers as ranges, such as ``1-3, 7``."""
    runs = groupby(enumerate(sorted(set(numbers))), key=lambda item: item[1] - item[0])
    groups = [[number for _, number in run] for _, run in runs]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in groups)


def name_boards(boards: Iterable[int]) -> str:
    """Write ``board 7`` or ``boards 1-3``."""
    numbers = set(boards)
    return f"{'board' if len(numbers) == 1 else 'boards'} {spans(numbers)}"


def name_all(noun: str, items: Iterable[object]) -> str:
    """Write ``table 1`` or ``tables 1, 2 and 6``. There must be at least one item."""
    *others, last = map(str, items)
    return f"{noun}s {', '.join(others)} and {last}" if others else f"{noun} {last}"


def name_pairs(pairs: Iterable[Pair]) -> str:
    return name_all("pair", (pair.label for pair in pairs))
