"""Strata: one session ranked again among the less experienced. Each stratum holds all those below it."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, takewhile
from string import ascii_uppercase
from typing import TypeVar

from station.bridge.conditions import MOST_STRATA, Conditions, StrataBasis, Stratum
from station.errors import InputError
from station.scoring.display import points_text
from station.scoring.places import best_first, places
from station.scoring.ranking import Standing

K = TypeVar("K", bound=Hashable)

StratumPlaces = tuple[tuple[int, bool], ...]
"""A place and whether it is shared, in each stratum from the top one down to the contestant's own."""


def strata_under(ceilings: Sequence[Fraction]) -> tuple[Stratum, ...]:
    """Name the strata: an open one, and one under each ceiling. Raises `InputError` unless they fall."""
    if len(ceilings) >= MOST_STRATA:
        raise InputError(
            f"There are at most {MOST_STRATA} strata: an open one, and {MOST_STRATA - 1} limits."
        )
    if any(lower >= higher for higher, lower in pairwise([*ceilings, Fraction(0)])):
        raise InputError("Each stratum's limit must be above 0, and lower than the one before.")
    limits = ["", *map(points_text, ceilings)] if ceilings else []
    return tuple(Stratum(label, limit) for label, limit in zip(ascii_uppercase, limits, strict=False))


def ceilings_of(strata: Sequence[Stratum]) -> list[Fraction]:
    """Return the limits of the lower strata, as far as they are numbers."""
    numbers = takewhile(lambda each: re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,2})?", each.limit), strata[1:])
    return [Fraction(each.limit) for each in numbers]


def stratum_for(holdings: Sequence[Fraction | None], ceilings: Sequence[Fraction], basis: StrataBasis) -> int:
    """Return the lowest stratum whose ceiling a pair is under. An unknown holding leaves it in the top."""
    known = [holding for holding in holdings if holding is not None]
    if len(known) < max(2, len(holdings)):
        return 0
    holding = max(known) if basis is StrataBasis.HIGHER else Fraction(sum(known), len(known))
    return sum(holding < ceiling for ceiling in ceilings)


def places_in_strata(
    merits: Mapping[K, Fraction], lowest: Mapping[K, int], lists: Mapping[K, Hashable]
) -> dict[K, StratumPlaces]:
    """Place each contestant in every stratum that it belongs to, within its list in `lists`."""
    found: dict[K, StratumPlaces] = dict.fromkeys(merits, ())
    rows = best_first(merits, merits.__getitem__)
    for stratum in range(MOST_STRATA):
        rows = [row for row in rows if lowest.get(row, 0) >= stratum]
        placed = places([merits[row] for row in rows], [lists.get(row) for row in rows])
        for row, place in zip(rows, placed, strict=True):
            found[row] += (place,)
    return found


@dataclass(frozen=True, slots=True)
class StrataStanding:
    scratch: Standing
    stratum: int
    in_field: StratumPlaces
    """Among the pairs of its direction, over all sections. Empty for an ineligible pair."""
    overall: StratumPlaces


def rank_in_strata(ranking: Sequence[Standing], conditions: Conditions) -> list[StrataStanding]:
    """Place the pairs of a ranking by direction and overall, in its order. Without strata, return nothing."""
    if not conditions.strata:
        return []
    lowest = {
        each.pair: min(conditions.lowest_stratum.get(each.pair, 0), len(conditions.strata) - 1)
        for each in ranking
    }
    merits = {
        each.pair: each.total if each.percentage is None else each.percentage
        for each in ranking
        if each.pair not in conditions.ineligible
    }
    in_field = places_in_strata(merits, lowest, {each.pair: each.field for each in ranking})
    overall = places_in_strata(merits, lowest, {})
    return [
        StrataStanding(each, lowest[each.pair], in_field.get(each.pair, ()), overall.get(each.pair, ()))
        for each in ranking
    ]
