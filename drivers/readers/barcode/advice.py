"""What was not read, and what to do about it. No message names a card."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from drivers.readers.barcode.card import CODE_HEIGHT, CODE_WIDTH, MM
from drivers.readers.barcode.layout import CodeLayout
from drivers.readers.barcode.marks import CodeMark, Doubt
from drivers.readers.barcode.reading import SEAT_NAMES, Problem, Spot
from drivers.readers.barcode.twins import could_be_twins

TIGHT_CROP = Problem(
    "This is a tight crop of one code, taken as upright: only the card's edges can show its direction."
)

_REMEDIES = {
    Doubt.SMALL: "is too small to read: move the camera closer",
    Doubt.BLURRED: "is blurred: hold the camera and the cards still, and check the focus",
    Doubt.DARK: "is too dark to read: give it more light",
    Doubt.GLARE: "is lost in glare: move the lamp or tilt the camera",
    Doubt.COVERED: "is covered or marked: uncover it, or turn that card end for end",
    Doubt.TIGHT: "is hidden where the column is too tight: show 8 mm or more of each card",
    Doubt.CUT_OFF: "is at the edge of the picture: bring the whole card into view",
    Doubt.DIRECTION: "could be read either way: show the whole card, against something darker",
    Doubt.DISAGREES: "differs from the code at the card's other end: check both for glare and marks",
    Doubt.UNKNOWN: "is not one of this deck's: choose another deck, or teach the station this one",
}
_CONVINCING_LEAD = 4.0
_TIGHT = 6.5 * MM
_DARK = 60
"""A picture whose brightest parts are below this grey level is too dark."""


@dataclass(frozen=True)
class Missed:
    """A card that seems to be there, and was not read."""

    mark: CodeMark
    column: int | None


def find_missed(layout: CodeLayout, doubted: Sequence[CodeMark]) -> list[Missed]:
    """The doubted marks that are likely to be cards, and the gaps in short columns."""
    missed: list[Missed] = []
    read = layout.marks
    for mark in sorted(doubted, key=lambda mark: -mark.lead):
        column = next((n for n, cards in enumerate(layout.columns) if _in_line(layout, cards, mark)), None)
        if column is not None or _another_card(mark, read, [miss.mark for miss in missed]):
            missed.append(Missed(mark, column))
    for n, cards in enumerate(layout.columns):
        known = cards + [miss.mark for miss in missed if miss.column == n]
        missed += [Missed(mark, n) for mark in _gaps(layout, known)[: max(0, 13 - len(known))]]
    return missed


def _convincing(mark: CodeMark) -> bool:
    """Whether a mark is surely a code, and not some other print that is a little like one."""
    return mark.lead > _CONVINCING_LEAD and 0.7 < mark.height / CODE_HEIGHT < 1.4


def _another_card(mark: CodeMark, read: Sequence[CodeMark], missed: Sequence[CodeMark]) -> bool:
    """Whether a mark outside the columns is a card that has not been counted."""
    if not _convincing(mark) or (read and not any(0.8 < mark.size / other.size < 1.25 for other in read)):
        return False
    return not any(could_be_twins(mark, other) for other in (*read, *missed))


def _in_line(layout: CodeLayout, column: Sequence[CodeMark], mark: CodeMark) -> bool:
    """Whether the mark lies where another of this column's codes could."""
    convincing = _convincing(mark)
    if not convincing and (len(column) >= 13 or not 0.7 < mark.height / CODE_HEIGHT < 1.4):
        return False
    nearest = min(column, key=lambda card: abs(card.centre - mark.centre))
    way = layout.way(nearest, mark)
    above_the_top = nearest is column[0] and way.imag < 0
    if above_the_top and mark.lead < _CONVINCING_LEAD / 2:
        return False
    placed = abs(way.real) < 9 * MM and 5 * MM < abs(way.imag) < (40 if convincing else 20) * MM
    return placed and nearest.resembles(mark, degrees=12, ratio=1.5 if convincing else 1.2)


def _gaps(layout: CodeLayout, column: Sequence[CodeMark]) -> list[CodeMark]:
    """The middles of the spaces that are wide enough to hide a card, the widest first."""
    neighbours = list(pairwise(sorted(column, key=lambda mark: layout.way(column[0], mark).imag)))
    spaces = {pair: abs(pair[0].way_to(pair[1]).imag) for pair in neighbours}
    usual = median(spaces.values())
    doubt = Doubt.TIGHT if usual < _TIGHT else Doubt.SMALL if column[0].size < 1.6 else Doubt.COVERED
    return [
        replace(above, centre=(above.centre + below.centre) / 2, doubt=doubt)
        for above, below in sorted(neighbours, key=lambda pair: -spaces[pair])
        if spaces[above, below] > 1.55 * usual
    ]


def spot_of(mark: CodeMark) -> Spot:
    return mark.centre.real, mark.centre.imag, 0.9 * CODE_WIDTH * mark.size


def nothing_found(brightness: float) -> Problem:
    """Advice on a picture with no sign of a code, whose brightest parts are at this grey level."""
    if brightness < _DARK:
        return Problem("No card codes were found, and the picture is dark: give it more light.")
    return Problem(
        "No card codes were found: show bar-coded cards face up, in focus, and closer to the camera."
    )


def find_problems(layout: CodeLayout, missed: Sequence[Missed]) -> tuple[Problem, ...]:
    """Everything that is wrong with the cards as they were read."""
    unread = (
        Problem(f"A code{_place(layout, miss.column)} {_REMEDIES[miss.mark.doubt]}.", spot_of(miss.mark))
        for miss in missed
        if miss.mark.doubt
    )
    return (*_miscounts(layout, missed), *_repeats(layout), *_strays(layout), *unread)


def _place(layout: CodeLayout, column: int | None) -> str:
    if column is None or len(layout.columns) == 1:
        return ""
    return f" in {SEAT_NAMES[column]}'s column" if len(layout.columns) == 4 else f" in column {column + 1}"


def _miscounts(layout: CodeLayout, missed: Sequence[Missed]) -> Iterator[Problem]:
    if len(layout.columns) not in (1, 4):
        if len(layout.marks) > 1:
            yield Problem(
                f"{len(layout.marks)} cards were read, but not in four columns: lay the hands side by side, "
                "North to West, each as dummy's suits are laid."
            )
        return
    for n, column in enumerate(layout.columns):
        if len(column) == 13:
            continue
        name = SEAT_NAMES[n] if len(layout.columns) == 4 else "The column"
        if any(miss.column == n for miss in missed):
            yield Problem(f"{name} has {len(column)} cards that could be read.")
            continue
        hint = _why_short(column) if len(column) < 13 else ""
        middle, reach = (
            (column[0].centre + column[-1].centre) / 2,
            abs(column[0].centre - column[-1].centre) / 2,
        )
        yield Problem(f"{name} has {len(column)} cards{hint}.", (middle.real, middle.imag, 1.1 * reach))


def _why_short(column: Sequence[CodeMark]) -> str:
    if min(abs(above.way_to(below).imag) for above, below in pairwise(column)) < _TIGHT:
        return ": the column is too tight, so show 8 mm or more of each card"
    return ": look for one that is missing, or hidden under another"


def _repeats(layout: CodeLayout) -> Iterator[Problem]:
    counts = Counter(mark.modules for mark in layout.marks)
    for n, marks in [*enumerate(layout.columns), (None, layout.loose)]:
        for mark in marks:
            if (count := counts[mark.modules]) > 1:
                times = "twice" if count == 2 else f"{count} times"
                yield Problem(f"A card{_place(layout, n)} is in the picture {times}.", spot_of(mark))


def _strays(layout: CodeLayout) -> Iterator[Problem]:
    if layout.columns:
        for mark in layout.loose:
            yield Problem("A card lies outside the columns: put it with its hand.", spot_of(mark))
