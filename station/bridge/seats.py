"""Seats, sides, and what is printed on a board."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from station.errors import InputError


class Side(StrEnum):
    NS = "NS"
    EW = "EW"

    @property
    def other(self) -> Side:
        return Side.EW if self is Side.NS else Side.NS

    @property
    def label(self) -> str:
        return "-".join(self.value)


class Seat(StrEnum):
    """The four seats, clockwise. A board's pockets go by the same names."""

    NORTH = "N"
    EAST = "E"
    SOUTH = "S"
    WEST = "W"

    @staticmethod
    def parse(text: str) -> Seat:
        """Read ``N`` or ``North``, in either case. Raises `InputError`."""
        word = text.strip().upper()
        for seat in SEATS:
            if word in (seat.value, seat.name):
                return seat
        raise InputError(f"{text[:20]!r} is not a seat: give N, E, S or W")

    def turned(self, quarter_turns: int) -> Seat:
        """Return the seat that many places clockwise."""
        return SEATS[("NESW".index(self) + quarter_turns) % 4]

    @property
    def lho(self) -> Seat:
        """The left-hand opponent, who leads against this seat (Law 41A)."""
        return self.turned(1)

    @property
    def partner(self) -> Seat:
        return self.turned(2)

    @property
    def side(self) -> Side:
        return Side.NS if self.value in "NS" else Side.EW

    @property
    def label(self) -> str:
        return self.name.title()


SEATS = tuple(Seat)


class Vulnerability(StrEnum):
    NONE = "None"
    NS = "NS"
    EW = "EW"
    ALL = "All"

    def includes(self, side: Side) -> bool:
        return self is Vulnerability.ALL or self.value == side.value

    @property
    def label(self) -> str:
        return {"None": "Neither", "NS": "N-S", "EW": "E-W", "All": "Both"}[self.value]


@dataclass(frozen=True, slots=True)
class Markings:
    """The dealer and vulnerability printed on a board."""

    dealer: Seat
    vulnerability: Vulnerability

    @staticmethod
    def for_board(number: int) -> Markings:
        """Return the dealer and vulnerability that Law 2 gives a board of this number."""
        return _LAW_2[(number - 1) % 16]


_LAW_2 = tuple(Markings(SEATS[i % 4], tuple(Vulnerability)[(i + i // 4) % 4]) for i in range(16))
