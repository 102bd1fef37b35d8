"""What came of a board at one table.

A sit-out and a result not yet entered are not outcomes: neither has a traveller line, and the
movement tells them apart.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

from station.bridge.cards import Card
from station.bridge.contract import Contract
from station.bridge.seats import Seat, Side, Vulnerability
from station.errors import InputError


@dataclass(frozen=True, slots=True)
class Played:
    """A table result. The score is the one written down, and may contradict the rest."""

    ns_score: int
    contract: Contract | None = None
    declarer: Seat | None = None
    tricks: int | None = None
    """All the tricks that declarer won."""
    lead: Card | None = None
    side: Side | None = field(default=None, compare=False)
    """The declaring side, where a file gives that and no seat. Results stored without it are still equal."""

    @property
    def declaring_side(self) -> Side | None:
        return self.declarer.side if self.declarer else self.side

    @staticmethod
    def scored(
        contract: Contract,
        declarer: Seat,
        tricks: int,
        vulnerability: Vulnerability,
        lead: Card | None = None,
    ) -> Played:
        """Build a result, working out its score from its contract."""
        return Played(contract.ns_score(declarer, tricks, vulnerability), contract, declarer, tricks, lead)

    def expected_ns_score(self, vulnerability: Vulnerability) -> int | None:
        """Return the score under Law 77, or None if the contract, declarer or tricks are unknown."""
        side = self.declaring_side
        if self.contract is None or side is None or self.tricks is None:
            return None
        return self.contract.ns_score(Seat(side[0]), self.tricks, vulnerability)


@dataclass(frozen=True, slots=True)
class PassedOut:
    """A real result, compared like any other."""

    @property
    def ns_score(self) -> int:
        return 0


@dataclass(frozen=True, slots=True)
class NotPlayed:
    """No result and no award: the board does not count for either pair."""


@dataclass(frozen=True, slots=True)
class Artificial:
    """A share of the top (Law 12C2). 60 is average plus and 40 average minus."""

    percent: Fraction

    def __post_init__(self) -> None:
        if not 0 <= self.percent <= 100:
            raise InputError(f"an award is 0 to 100 per cent, not {float(self.percent):g}")


AVERAGE_PLUS = Artificial(Fraction(60))
AVERAGE = Artificial(Fraction(50))
AVERAGE_MINUS = Artificial(Fraction(40))


@dataclass(frozen=True, slots=True)
class Assigned:
    """A score given in place of the table's, or several with weights (Law 12C1)."""

    parts: tuple[tuple[Fraction, int], ...]
    """Each a weight and a score. Scores are signed from North-South's side, in East-West's award too."""

    def __post_init__(self) -> None:
        weights = [weight for weight, _ in self.parts]
        if sum(weights) != 1 or min(weights) <= 0:
            raise InputError("the weights of an assigned score must each be above 0, and add up to 100%")

    @staticmethod
    def single(ns_score: int) -> Assigned:
        return Assigned(((Fraction(1), ns_score),))


Award = Artificial | Assigned


@dataclass(frozen=True, slots=True)
class Adjusted:
    """The director's award to each side. The two need not balance."""

    ns: Award
    ew: Award

    def award(self, side: Side) -> Award:
        return self.ns if side is Side.NS else self.ew


Outcome = Played | PassedOut | NotPlayed | Adjusted


def table_score(outcome: Outcome) -> int | None:
    """Return North-South's score if the outcome is a table result, and otherwise None."""
    return outcome.ns_score if isinstance(outcome, Played | PassedOut) else None
