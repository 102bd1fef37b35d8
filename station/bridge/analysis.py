"""Makeable contracts, and the par result that follows from them.

Par is where the auction ends if all four players see every card: a contract that fails is doubled,
one that makes is not, and each side bids on for as long as that improves its score. It is found by
working down from 7NT, since a bid is worth whatever the opponents' best answer to it leaves.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from station.bridge.contract import Contract, Doubling, Strain
from station.bridge.notation import result_text
from station.bridge.seats import SEATS, Markings, Seat, Side, Vulnerability
from station.errors import InputError

_STRAINS = tuple(Strain)
_BIDS = tuple((level, strain) for level in range(1, 8) for strain in _STRAINS)


@dataclass(frozen=True, slots=True, repr=False)
class Makeable:
    """The tricks that each declarer wins in each strain, against best defence with all cards in view."""

    counts: tuple[int, ...]
    """North's five from clubs up to no trumps, then East's, South's and West's."""

    def __post_init__(self) -> None:
        if len(self.counts) != 20 or not all(0 <= count <= 13 for count in self.counts):
            raise InputError("a table of makeable contracts is 20 numbers of tricks, each 0 to 13")

    @staticmethod
    def of(tricks: Callable[[Seat, Strain], int]) -> Makeable:
        return Makeable(tuple(tricks(seat, strain) for seat in SEATS for strain in _STRAINS))

    @staticmethod
    def from_text(text: str) -> Makeable:
        """Read the digits that `text` wrote. Raises `InputError`."""
        if not re.fullmatch(r"[0-9a-dA-D]{20}", text):
            raise InputError(f"{text[:30]!r} is not a table of makeable contracts: 20 digits, each 0 to d")
        return Makeable(tuple(int(digit, 16) for digit in text))

    def text(self) -> str:
        """Write the trick counts as 20 hexadecimal digits, for storage."""
        return "".join(f"{count:x}" for count in self.counts)

    def tricks(self, declarer: Seat, strain: Strain) -> int:
        return self.counts[5 * SEATS.index(declarer) + _STRAINS.index(strain)]

    def level(self, declarer: Seat, strain: Strain) -> int | None:
        """Return the highest level that makes, or None if no contract does."""
        return max(0, self.tricks(declarer, strain) - 6) or None

    def __repr__(self) -> str:
        # It gives away much of the deal, and a repr ends up in logs.
        return "<Makeable>"


@dataclass(frozen=True, slots=True)
class ParContract:
    contract: Contract
    declarers: tuple[Seat, ...]
    """One partner, or both if they win as many tricks."""
    tricks: int

    @property
    def label(self) -> str:
        """The contract as it is printed, such as ``4♠x EW -2``."""
        return f"{self.contract.label} {''.join(self.declarers)} {result_text(self.contract, self.tricks)}"


@dataclass(frozen=True, slots=True)
class Par:
    ns_score: int
    contracts: tuple[ParContract, ...]
    """The lowest in each strain that the opponents do best to leave. Empty if the board is passed out."""

    @property
    def score_label(self) -> str:
        """The score for the side that gains it: ``E-W 620``."""
        if not self.contracts:
            return "Passed out"
        return f"{(Side.NS if self.ns_score > 0 else Side.EW).label} {abs(self.ns_score)}"

    @property
    def label(self) -> str:
        """The score and its contracts as they are printed, such as ``N-S 300: 4♠x EW -2``."""
        contracts = ", ".join(contract.label for contract in self.contracts)
        return f"{self.score_label}: {contracts}" if contracts else self.score_label


def par(makeable: Makeable, markings: Markings) -> Par:
    """Work out the par result. The dealer matters only when both sides can make the same contract."""
    bids = {side: [_best_played(makeable, side, *bid) for bid in _BIDS] for side in Side}
    scores = {side: [_score(bid, markings.vulnerability) for bid in bids[side]] for side in Side}
    first = markings.dealer.side
    opening = _best_openings(scores)
    # The dealer's side opens, or passes and takes what the opponents' opening or a pass-out gives it.
    score = max(opening[first], min(-opening[first.other], 0))
    if score == 0:
        return Par(0, ())
    par_for = {first: score, first.other: -score}
    final = (bids[side][place] for side in Side for place in _resting_places(scores, side, par_for[side]))
    return Par(par_for[Side.NS], _lowest_in_each_strain(final))


def _best_played(makeable: Makeable, side: Side, level: int, strain: Strain) -> ParContract:
    partners = {seat: makeable.tricks(seat, strain) for seat in SEATS if seat.side is side}
    tricks = max(partners.values())
    doubling = Doubling.UNDOUBLED if tricks >= level + 6 else Doubling.DOUBLED
    declarers = tuple(seat for seat in partners if partners[seat] == tricks)
    return ParContract(Contract(level, strain, doubling), declarers, tricks)


def _score(bid: ParContract, vulnerability: Vulnerability) -> int:
    return bid.contract.score(bid.tricks, vulnerable=vulnerability.includes(bid.declarers[0].side))


def _best_openings(scores: dict[Side, list[int]]) -> dict[Side, int]:
    """Return each side's final score, from its own point of view, if it has to bid first."""
    best = {side: scores[side][-1] for side in Side}
    for place in reversed(range(len(_BIDS) - 1)):
        best = {side: max(best[side], min(scores[side][place], -best[side.other])) for side in Side}
    return best


def _resting_places(scores: dict[Side, list[int]], side: Side, target: int) -> Iterator[int]:
    """Yield the bids that give a side this score and leave the opponents no better bid."""
    for place, score in enumerate(scores[side]):
        if score == target and all(answer <= -target for answer in scores[side.other][place + 1 :]):
            yield place


def _lowest_in_each_strain(rising: Iterable[ParContract]) -> tuple[ParContract, ...]:
    lowest: dict[tuple[Strain, Side], ParContract] = {}
    for bid in rising:
        lowest.setdefault((bid.contract.strain, bid.declarers[0].side), bid)
    return tuple(lowest.values())
