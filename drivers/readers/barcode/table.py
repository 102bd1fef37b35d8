"""Which bar code stands for which card. This needs neither OpenCV nor NumPy."""

from __future__ import annotations

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

from drivers.errors import DriverError

CARD_NAMES = tuple(suit + rank for suit in "SHDC" for rank in "AKQJT98765432")
"""The 52 cards in sorted order: spades first, aces first."""

_CODE = re.compile("10[01]{9}01")


class CodeTableError(DriverError, ValueError):
    """A table does not give 52 cards a code each."""


@dataclass(frozen=True)
class CodeTable:
    """The 13 modules of each card, left to right with its code at the top; ``1`` is ink.

    Raises `CodeTableError` unless all 52 cards are there, each with a code of its own.
    """

    modules: Mapping[str, str]
    _cards: Mapping[str, str] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        cards: dict[str, str] = {}
        for card, code in self.modules.items():
            _check(card, code)
            if code in cards:
                raise CodeTableError(f"{cards[code]} and {card} have the same code")
            cards[code] = card
        if missing := [card for card in CARD_NAMES if card not in self.modules]:
            more = f" and {len(missing) - 4} more" if len(missing) > 4 else ""
            raise CodeTableError(f"there is no code for {', '.join(missing[:4])}{more}")
        in_order = {card: self.modules[card] for card in CARD_NAMES}
        object.__setattr__(self, "modules", MappingProxyType(in_order))
        object.__setattr__(self, "_cards", cards)

    def __hash__(self) -> int:
        return hash(tuple(self.modules.values()))

    def __reduce__(self) -> tuple[type[CodeTable], tuple[dict[str, str]]]:
        return CodeTable, (dict(self.modules),)

    def card_for(self, modules: str) -> str | None:
        """The card that has exactly this code, if there is one."""
        return self._cards.get(modules)

    @staticmethod
    def parse(text: str) -> CodeTable:
        """Read lines of ``card,modules``, as we or a spreadsheet wrote them. Raises `CodeTableError`."""
        modules: dict[str, str] = {}
        for number, line in enumerate(text.lstrip("\ufeff").splitlines(), start=1):
            try:
                entry = _entry(line, started=bool(modules))
                if entry and entry[0] in modules:
                    raise CodeTableError(f"{entry[0]} is there twice")
            except (CodeTableError, csv.Error) as error:
                raise CodeTableError(f"line {number}: {error}") from None
            if entry:
                modules[entry[0]] = entry[1]
        return CodeTable(modules)

    def to_csv(self) -> str:
        """The inverse of `parse`."""
        return "card,modules\n" + "".join(f"{card},{code}\n" for card, code in self.modules.items())


def _entry(line: str, *, started: bool) -> tuple[str, str] | None:
    """The card and code on a line, in either order. None for a blank, a comment or a heading."""
    [row] = csv.reader([re.sub("[;\t|]", ",", line)], skipinitialspace=True)
    cells = [text for cell in row if (text := cell.strip().strip("'").upper())]
    if not cells or cells[0].startswith("#"):
        return None
    names = [cell.replace("10", "T") for cell in cells if cell.replace("10", "T") in CARD_NAMES]
    codes = [cell for cell in cells if _CODE.fullmatch(cell)]
    if names and codes:
        return names[0], codes[0]
    if not (names or codes) and (not started or "CARD" in cells):
        return None
    if not names:
        raise CodeTableError(f"{cells[0][:20]!r} is not a card: give a suit and a rank, such as SA or DT")
    raise CodeTableError(_bad_code(names[0]) + " (in a spreadsheet, keep that column as text)")


def _check(card: str, code: str) -> None:
    if card not in CARD_NAMES:
        raise CodeTableError(f"{card[:20]!r} is not a card: give a suit and a rank, such as SA or DT")
    if not _CODE.fullmatch(code):
        raise CodeTableError(_bad_code(card))


def _bad_code(card: str) -> str:
    return f"the code of {card} must be 13 ones and noughts that begin 10 and end 01"
