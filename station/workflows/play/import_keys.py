"""The stored spellings by which a file's rows and movement are recognised when it is read again.

They are in clubs' journals, so they are frozen: a change would double every imported line. Nothing here
may be built from text that is displayed.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Final

from station.bridge import TravellerLine

BRIDGEMATE_MOVEMENT: Final = "Bridgemate movement"
"""The stored name that marks a movement as taken from a file, and so as following the file's changes."""

_BY_SEAT: Final = "{section}|{board}|round {round} table {table}"
_BY_PAIRS: Final = "{section}|{board}|{ns} v {ew}"


def row_keys(lines: Iterable[TravellerLine]) -> Iterator[str]:
    """Yield a key for each of a file's lines, which stays the same while other rows come and go."""
    seen: Counter[str] = Counter()
    for line in lines:
        key = (_BY_SEAT if line.round and line.table else _BY_PAIRS).format(
            section=line.section,
            board=line.board,
            round=line.round,
            table=line.table,
            ns=line.ns.number,
            ew=line.ew.number,
        )
        seen[key] += 1
        yield f"{key}|{seen[key]}"


def section_of(key: str) -> str:
    """Return the file's name for the section of the row with this key."""
    return key.partition("|")[0]
