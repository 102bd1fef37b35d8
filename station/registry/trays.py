"""Boxes and their trays: what each holds, and how that is known."""

import datetime
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from station.bridge import Board, Deal, Markings, Scan


class Origin(StrEnum):
    """How a tray's cards came to be known."""

    MACHINE = "machine"
    SCAN = "scan"
    FILE = "file"
    TYPED = "typed"
    SHUFFLED = "shuffled"
    """They are not: the board was shuffled and dealt by hand."""


@dataclass(frozen=True)
class TrayCheck:
    """A look inside a tray."""

    scan: Scan
    at: datetime.datetime


@dataclass(frozen=True)
class Tray:
    box: int
    number: int
    markings: Markings
    deal: Deal | None = None
    origin: Origin | None = None
    """None for a tray that has never been filled."""
    since: datetime.datetime | None = None
    deal_set: int | None = None
    cards_placed: int = 0
    """How many of the cards a person placed or corrected, because they were not read."""
    last_check: TrayCheck | None = None
    """The latest since it was filled."""

    @property
    def card_confirmed(self) -> bool:
        return self.cards_placed > 0

    @property
    def board(self) -> Board | None:
        return Board(self.number, self.deal, self.markings) if self.deal else None

    @property
    def mismarked(self) -> bool:
        return self.markings != Markings.for_board(self.number)


@dataclass(frozen=True)
class Box:
    id: int
    name: str
    trays: Mapping[int, Tray]
    copy_of: int | None = None
    """The box that it was declared to duplicate, unless the two have since been given different deals."""
    put_away: bool = False

    @property
    def boards(self) -> list[Board]:
        """The boards whose deals are known."""
        return [tray.board for tray in self.trays.values() if tray.board]


def compare_copies(one: Mapping[int, Tray], other: Mapping[int, Tray]) -> tuple[list[int], list[int]]:
    """Return the boards on which two boxes agree, and those on which they differ, of those known in both."""
    known = [n for n, tray in one.items() if tray.deal and n in other and other[n].deal]
    alike = [n for n in known if one[n].deal == other[n].deal]
    return alike, [n for n in known if n not in alike]


def undeclared_twins(boxes: Iterable[Box], copies: Iterable[int] = ()) -> Iterator[tuple[Tray, Tray]]:
    """Yield each two trays that hold one deal, and are not copies of one board.

    Boxes are copies if they say so, or if both ids are in `copies`: the boxes of one session.
    """
    together = set(copies)
    holding: dict[Deal, list[Tray]] = {}
    original = {}
    for box in boxes:
        original[box.id] = box.copy_of or box.id
        for tray in box.trays.values():
            if tray.deal:
                holding.setdefault(tray.deal, []).append(tray)
    for trays in holding.values():
        for one, other in combinations(trays, 2):
            declared = original[one.box] == original[other.box] or {one.box, other.box} <= together
            if one.number != other.number or not declared:
                yield one, other
