"""Places in a list, for contestants of any kind. Equal scores share a place, and the next is skipped."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

T = TypeVar("T")


def best_first(rows: Iterable[T], merit: Callable[[T], Fraction]) -> list[T]:
    """Sort by falling merit. Rows of equal merit keep their order."""
    # The float settles nearly every comparison quickly, and the fraction settles the rest exactly.
    return sorted(rows, key=lambda row: (float(exact := merit(row)), exact), reverse=True)


def places(merits: Sequence[Fraction], lists: Sequence[Hashable]) -> list[tuple[int, bool]]:
    """Return each merit's place, and whether that place is shared.

    `lists` names the list that each merit is placed in. Within a list the best must come first.
    """
    keys = [(name, merit.as_integer_ratio()) for name, merit in zip(lists, merits, strict=True)]
    seen: Counter[Hashable] = Counter()
    first: dict[Hashable, int] = {}
    for name, key in zip(lists, keys, strict=True):
        seen[name] += 1
        first.setdefault(key, seen[name])
    sharing = Counter(keys)
    return [(first[key], sharing[key] > 1) for key in keys]
