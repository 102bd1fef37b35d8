"""Contracts, and what they score (Law 77)."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cache

from station.bridge.cards import Suit, plain_suits
from station.bridge.seats import Seat, Side, Vulnerability
from station.errors import InputError


class Strain(StrEnum):
    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"
    NO_TRUMPS = "NT"

    @property
    def trumps(self) -> Suit | None:
        return None if self is Strain.NO_TRUMPS else Suit(self.value)

    @property
    def sign(self) -> str:
        return self.trumps.sign if self.trumps else "NT"


class Doubling(IntEnum):
    """The value is the number of X's written."""

    UNDOUBLED = 0
    DOUBLED = 1
    REDOUBLED = 2


@dataclass(frozen=True, slots=True)
class Contract:
    level: int
    strain: Strain
    doubling: Doubling = Doubling.UNDOUBLED

    def __post_init__(self) -> None:
        if not 1 <= self.level <= 7:
            raise InputError(f"a contract's level is 1 to 7, not {self.level}")

    @staticmethod
    def parse(text: str) -> Contract:
        """Read ``4S``, ``3N``, ``3 nt x``, ``4♥**`` and the like. Raises `InputError`."""
        match = re.fullmatch(r"([1-7])(NT?|[SHDC])([X*×]{0,2})", "".join(plain_suits(text).split()))
        if not match:
            raise InputError(f"{text[:20]!r} is not a contract: write it like 4S, 3NT or 5DX")
        level, strain, doubles = match.groups()
        return Contract(int(level), Strain("NT" if strain == "N" else strain), Doubling(len(doubles)))

    @property
    def tricks_needed(self) -> int:
        return self.level + 6

    @property
    def label(self) -> str:
        """The contract as players write it: ``4♠x``."""
        return f"{self.level}{self.strain.sign}{'x' * self.doubling}"

    def score(self, tricks: int, *, vulnerable: bool) -> int:
        """Return the declaring side's score for winning this many tricks in all."""
        if not 0 <= tricks <= 13:
            raise InputError(f"declarer wins 0 to 13 tricks, not {tricks}")
        surplus = tricks - self.tricks_needed
        return self._made(surplus, vulnerable) if surplus >= 0 else -self._penalty(-surplus, vulnerable)

    def ns_score(self, declarer: Seat, tricks: int, vulnerability: Vulnerability) -> int:
        """Return the score for this many tricks, signed from North-South's side."""
        score = self.score(tricks, vulnerable=vulnerability.includes(declarer.side))
        return score if declarer.side is Side.NS else -score

    def _made(self, overtricks: int, vulnerable: bool) -> int:
        per_trick = 20 if self.strain in (Strain.CLUBS, Strain.DIAMONDS) else 30
        trick_points = self.level * per_trick + (10 if self.strain is Strain.NO_TRUMPS else 0)
        trick_points *= (1, 2, 4)[self.doubling]
        game = (500 if vulnerable else 300) if trick_points >= 100 else 50
        slam = {6: (500, 750), 7: (1000, 1500)}.get(self.level, (0, 0))[vulnerable]
        per_overtrick = (200 if vulnerable else 100) * self.doubling or per_trick
        return trick_points + game + slam + 50 * self.doubling + overtricks * per_overtrick

    def _penalty(self, undertricks: int, vulnerable: bool) -> int:
        if self.doubling is Doubling.UNDOUBLED:
            return undertricks * (100 if vulnerable else 50)
        steps = ((200,) if vulnerable else (100, 200, 200)) + (300,) * 13
        return sum(steps[:undertricks]) * self.doubling

    def __str__(self) -> str:
        return f"{self.level}{self.strain}{'X' * self.doubling}"


CONTRACTS = tuple(
    Contract(level, strain, doubling) for level in range(1, 8) for strain in Strain for doubling in Doubling
)


@cache
def possible_ns_scores(vulnerability: Vulnerability) -> frozenset[int]:
    """Return every score that a board of this vulnerability can yield, with 0 for a pass-out."""
    return frozenset(
        contract.ns_score(declarer, tricks, vulnerability)
        for contract in CONTRACTS
        for declarer in (Seat.NORTH, Seat.EAST)
        for tricks in range(14)
    ) | {0}
