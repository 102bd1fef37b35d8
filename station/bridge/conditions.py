"""A session's conditions of contest: handicaps, strata, and which ties are split."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

from station.bridge.pairs import Pair

MOST_STRATA = 4
EVERY_PLACE = 999_999
"""The last place to split, where all ties are."""


class StrataBasis(StrEnum):
    """Which holding of masterpoints places a pair."""

    AVERAGE = "average"
    HIGHER = "higher"


@dataclass(frozen=True, slots=True)
class Stratum:
    label: str
    limit: str = ""
    """A number of masterpoints, or a federation's code for a rank. Empty if there is none."""


@dataclass(frozen=True, slots=True)
class Conditions:
    """How pairs are ranked besides on their scores. None of it changes a score or a masterpoint."""

    handicaps: Mapping[Pair, Fraction] = field(default_factory=dict)
    """What is added to a pair's percentage, or at IMPs to its total. Empty without a handicap ranking."""
    strata: tuple[Stratum, ...] = ()
    """From the top one down. Each also holds the pairs of those below it."""
    basis: StrataBasis = StrataBasis.AVERAGE
    lowest_stratum: Mapping[Pair, int] = field(default_factory=dict)
    """The lowest that each pair belongs to, counted from 0. A pair left out is in the top one alone."""
    ineligible: frozenset[Pair] = frozenset()
    """Pairs that take no place in any stratum, so that those below them move up."""
    split_down_to: int = 0
    """The last place for which a tie is split."""
    lots: tuple[tuple[Pair, ...], ...] = ()
    """The lots that have been drawn, each with its winner first."""
