"""Pairs and their players."""

import re
from dataclasses import dataclass

from station.bridge.seats import Side


@dataclass(frozen=True, slots=True)
class Pair:
    """A pair's identity within an event. N-S 3 and E-W 3 of a two-winner Mitchell differ by `side`."""

    number: str
    side: Side | None = None
    """The field in which it is ranked, wherever it sits on a given board. None if there is one winner."""
    section: str = ""

    @property
    def label(self) -> str:
        """The pair as it is shown: ``3``, ``3 E-W`` or ``B 3 E-W``.

        A section or side that the number already spells out is not repeated.
        """
        section = "" if self.number.startswith(f"({self.section})") else self.section
        side = self.side.label if self.side and not self.number.endswith(self.side) else ""
        return " ".join(filter(None, (section, self.number, side)))

    @property
    def order(self) -> tuple[str, bool, str]:
        """A sort key: by section, N-S before E-W, and pair 9 before pair 10."""
        return self.section, self.side is Side.EW, _padded(self.number)


def _padded(number: str) -> str:
    return number.zfill(8) if number.isdecimal() else re.sub(r"\d+", lambda run: run[0].zfill(8), number)


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    member_number: str = ""
    """Text, since leading zeros matter to the federation."""
