"""Checks of each code against the others in the picture, which stand in for the checksum that it lacks."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median

from drivers.readers.barcode.direction import MarkRun
from drivers.readers.barcode.marks import CodeMark
from drivers.readers.barcode.twins import could_be_ends
from drivers.readers.clues import Flaw

_ENOUGH_TO_COMPARE = 8
_FOREIGN_SHARE = 0.2
_OUTLIER = (0.14, 3.5)
"""A blemish is too much if it is over this share of the ink, and this many times the usual one."""
_WORSE_COPY = (0.08, 1.5)
"""The same, against the better copy, for a card that was read twice while one much like it is missing."""


def screen(runs: Sequence[MarkRun], is_card: Callable[[str], bool]) -> tuple[list[MarkRun], list[CodeMark]]:
    """Return the runs with only the marks that can be trusted, and the rest with their doubts."""
    marks = [mark for run in runs for mark in run.marks]
    doubts = dict.fromkeys(_blemished(marks, is_card), Flaw.COVERED)
    doubts |= dict.fromkeys(_foreign(marks, is_card), Flaw.UNKNOWN)
    trusted = [replace(run, marks=tuple(mark for mark in run.marks if mark not in doubts)) for run in runs]
    return [run for run in trusted if run.marks], [mark.doubted(doubt) for mark, doubt in doubts.items()]


def _foreign(marks: Sequence[CodeMark], is_card: Callable[[str], bool]) -> Sequence[CodeMark]:
    """Codes that are no card's. If there are many it is another deck, and the rest match only by chance."""
    foreign = [mark for mark in marks if not is_card(mark.modules)]
    different = len({mark.modules for mark in foreign})
    return marks if different >= max(3, _FOREIGN_SHARE * len(marks)) else foreign


def _blemished(marks: Sequence[CodeMark], is_card: Callable[[str], bool]) -> list[CodeMark]:
    """Marks that fit worse than their fellows. A scratch or a glint can turn one card into another."""
    if len(marks) < _ENOUGH_TO_COMPARE:
        return []
    seen = defaultdict(list)
    for mark in marks:
        seen[mark.modules].append(mark)
    limit = max(_OUTLIER[0], _OUTLIER[1] * median(mark.blemish for mark in marks))

    def suspect(mark: CodeMark) -> bool:
        copies = [other for other in seen[mark.modules] if other is not mark]
        if any(could_be_ends(mark, other) for other in copies):
            return False
        worse = any(mark.blemish > max(_WORSE_COPY[0], _WORSE_COPY[1] * other.blemish) for other in copies)
        return mark.blemish > limit or (
            worse and any(is_card(near) and near not in seen for near in _near_misses(mark.modules))
        )

    return [mark for mark in marks if suspect(mark)]


def _near_misses(modules: str) -> list[str]:
    """The patterns that differ in one module or two."""
    number = int(modules, 2)
    return [f"{number ^ (1 << one | 1 << other):013b}" for one in range(13) for other in range(one + 1)]
