"""Picking tonight's deals out of a folder that may hold a whole season's.

A file's name and time give it a start, and then the results decide: a few leads and contracts tell the right
deals from any others. A file that has no start is taken only once the results clearly fit it.
"""

import datetime
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

from station.bridge import Board, TravellerLine
from station.formats.deal_files import read_deals
from station.limits import MAX_BOX_BOARDS
from station.verify import deal_match
from station.weights import load_weights

# Log odds.
_SAME_NAME = 10.0
_SAME_DATE = 6.0
_NEWEST_TODAY = 2.0
_CONVINCING = 5.0

_A_DAY = 24 * 3600
_DATES_IN_NAMES = ("%y%m%d", "%d%m%y", "%d%m%Y", "%m%d%y", "%m%d%Y")


@dataclass(frozen=True)
class Deals:
    name: str
    """Of the file that holds them."""
    changed: float
    boards: tuple[Board, ...]


def usable_boards(data: bytes, name: str) -> tuple[Board, ...]:
    """Read a deal file, leaving out any board that it gives two deals for. Raises `InputError`."""
    boards = read_deals(data, name).boards
    times = Counter(board.number for board in boards)
    return tuple(board for board in boards if times[board.number] == 1 and board.number <= MAX_BOX_BOARDS)


def choose_deals(
    offered: Sequence[Deals], name: str, changed: float, date: datetime.date, lines: Iterable[TravellerLine]
) -> Deals | None:
    """Return the deals that go with a results file of this name, time and date, if any do."""
    sample = deal_match.sample(lines)
    newest = max(offered, key=lambda deals: deals.changed, default=None)
    rated = []
    for deals in offered:
        start = _by_name(PurePath(deals.name).stem, PurePath(name).stem, date)
        if deals is newest and deals.changed > changed - _A_DAY:
            start += _NEWEST_TODAY
        fit = _support(sample, deals.boards)
        if start or fit > _CONVINCING + math.log(len(offered)):
            rated.append((start + fit, deals))
    return max(rated, key=lambda each: each[0])[1] if rated else None


def _by_name(stem: str, results_stem: str, date: datetime.date) -> float:
    if stem.casefold() == results_stem.casefold():
        return _SAME_NAME
    digits = re.sub(r"\D", "", stem)
    return _SAME_DATE if any(date.strftime(form) in digits for form in _DATES_IN_NAMES) else 0.0


@lru_cache(maxsize=1024)
def _support(sample: tuple[TravellerLine, ...], boards: tuple[Board, ...]) -> float:
    return deal_match.support(sample, {board.number: board for board in boards}, load_weights())
