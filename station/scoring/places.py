"""Places in a list, for contestants of any kind. Equal scores share a place, and the next is skipped."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

T = TypeVar("T")


def best_first(rows: Iterable[T], merit: Callable[[T], Fraction]) -> list[T]:
    """Sort by falling merit. Rows of equal merit keep their order."""
    listed = list(rows)
    ratios = [merit(row).as_integer_ratio() for row in listed]
    # Fractions that differ do so by at least 1 / finest, so whole numbers sort them exactly, and quickly.
    finest = max((denominator for _, denominator in ratios), default=1) ** 2
    keys = [-numerator * finest // denominator for numerator, denominator in ratios]
    return [listed[at] for at in sorted(range(len(listed)), key=keys.__getitem__)]


def places(merits: Sequence[Fraction], lists: Sequence[Hashable]) -> list[tuple[int, bool]]:
    """Return each merit's place, and whether that place is shared.

    `lists` names the list that each merit is placed in. Within a list the best must come first.
    """
    members: defaultdict[Hashable, list[int]] = defaultdict(list)
    for at, name in enumerate(lists):
        members[name].append(at)
    placed = [(0, False)] * len(merits)
    for its in members.values():
        above, shared = None, (0, True)
        for place, at in enumerate(its, 1):
            if (ratio := merits[at].as_integer_ratio()) == above:
                placed[at] = placed[its[place - 2]] = shared
            else:
                above, shared, placed[at] = ratio, (place, True), (place, False)
    return placed
