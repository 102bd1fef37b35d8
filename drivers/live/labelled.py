"""Cards marked with Code 128 labels, arranged as the reader of printed codes would give them.

Distances are in label lengths. Ours measures 33 mm, so a card is 1.7 wide and its labels are 2.5 apart.
"""

import cmath
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from drivers.labels import Label
from drivers.readers.barcode.reading import SEAT_NAMES, Code, Problem, Reading

_MODULES = 52


@dataclass(frozen=True)
class _Placed:
    """A label where it lies once the layout is turned upright."""

    label: Label
    x: float
    y: float
    upright: bool


def arrange(labels: Sequence[Label]) -> Reading:
    """Read a layout from one or more labels, each of whose text is a card's name."""
    placed = _turn_upright(labels)
    tops = [one for one in placed if one.upright]
    # Only the last card of a column shows its other label.
    ends = {end: _other_end(end, tops) for end in placed if not end.upright}
    cards = tops + [end for end, top in ends.items() if top is None]
    columns = _columns(cards)
    drops = [end.y - top.y for end, top in ends.items() if top is not None]
    if len(cards) == 1 or len(columns) == len(cards):
        return Reading(tuple(_code(one.label, None) for one in cards))
    if len(columns) > 1 and (doubt := _doubt_about_order(drops)):
        return Reading(tuple(_code(one.label, None) for one in cards), problems=(Problem(doubt),))
    return Reading(
        codes=tuple(_code(one.label, index) for index, column in enumerate(columns) for one in column),
        columns=tuple(tuple(one.label.text for one in column) for column in columns),
        problems=tuple(_problems(columns)),
    )


def _turn_upright(labels: Sequence[Label]) -> list[_Placed]:
    headings = [cmath.rect(1, math.radians(label.angle)) for label in labels]
    axis = cmath.rect(1, cmath.phase(sum(heading**2 for heading in headings)) / 2)
    if sum((heading / axis).real for heading in headings) < 0:
        axis = -axis
    unit = axis * median(label.length for label in labels)
    places = [complex(label.x, label.y) / unit for label in labels]
    return [
        _Placed(label, place.real, place.imag, (heading / axis).real > 0)
        for label, place, heading in zip(labels, places, headings, strict=True)
    ]


def _other_end(end: _Placed, tops: Sequence[_Placed]) -> _Placed | None:
    near = (top for top in tops if abs(top.x - end.x) < 1.2 and 1.2 < abs(top.y - end.y) < 4.5)
    return next((top for top in near if top.label.text == end.label.text), None)


def _columns(cards: Sequence[_Placed]) -> list[list[_Placed]]:
    columns: list[list[_Placed]] = []
    for card in sorted(cards, key=lambda one: one.y):
        nearest = min(columns, key=lambda column: abs(column[-1].x - card.x), default=None)
        if nearest is not None and abs(nearest[-1].x - card.x) < 0.9 and card.y - nearest[-1].y < 4.5:
            nearest.append(card)
        else:
            columns.append([card])
    return sorted(columns, key=lambda column: fmean(one.x for one in column))


def _doubt_about_order(drops: Sequence[float]) -> str | None:
    """Code 128 reads as well in a mirror, so only the last cards tell which column is on the left."""
    if not drops:
        return "Show the whole of the last card in each column."
    if min(drops) < 0:
        return (
            "The picture is a mirror image, or the labels are upside down. Turn off the camera's mirroring."
        )
    return None


def _code(label: Label, column: int | None) -> Code:
    return Code(label.text, label.x, label.y, label.angle, label.length / _MODULES, column)


def _problems(columns: Sequence[Sequence[_Placed]]) -> Iterator[Problem]:
    if len(columns) not in (1, 4):
        yield Problem(f"There are {len(columns)} columns. Lay out four for a board, or one for a hand.")
        return
    for name, column in zip(SEAT_NAMES if len(columns) == 4 else ("The hand",), columns, strict=True):
        if len(column) != 13:
            middle = column[len(column) // 2].label
            advice = " Uncover every label, or move closer." if len(column) < 13 else ""
            yield Problem(
                f"{name} shows {len(column)} cards.{advice}", (middle.x, middle.y, 2 * middle.length)
            )
    counts = Counter(one.label.text for column in columns for one in column)
    if max(counts.values()) > 1:
        yield Problem("A card is there twice.")
