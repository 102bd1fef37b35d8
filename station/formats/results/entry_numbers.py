"""Give each entry of a competition one number, and renumber its sessions so that it has that in all."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from station.bridge import Contestant, Pair, Results, Team
from station.movement.matches import numbered_as_teams
from station.scoring.competition import Overall
from station.scoring.entrants import Attendance


def entry_numbers(overall: Overall) -> dict[Attendance, str]:
    """Spell each entry's number so that it needs no section or direction to tell it from the others."""
    pairs = [row.number for row in overall.ranking]
    spelt = [pair.number for pair in pairs]
    if len(set(spelt)) < len(spelt):
        spelt = [re.sub(r"[ -]", "", pair.label) for pair in pairs]
    if len(set(spelt)) < len(spelt):
        spelt = [str(place) for place, _ in enumerate(pairs, 1)]
    rows = zip(overall.ranking, spelt, strict=True)
    return {attendance: number for row, number in rows for attendance in row.competitor.attendances}


def renumbered(results: Results, numbers: Mapping[Pair, str], taken: set[str]) -> Results:
    """Give the ranked contestants their `numbers`, in which a team stands as a pair of its number.

    At ordinary pairs the others are left out. In matches they get numbers that are not `taken`, since they
    may be somebody's opponents.
    """
    if not results.kind.has_matches:
        return _with_pairs(results, {pair: replace(pair, number=numbers[pair]) for pair in numbers})
    spare = (number for number in map(str, count(1)) if number not in taken)
    pairs = {pair: pair for pair in results.pairs()}
    sides: dict[Contestant, Contestant] = {}
    for one in results.contestants():
        if isinstance(one, Pair):
            sides[one] = pairs[one] = replace(one, number=numbers.get(one) or next(spare))
            continue
        number = numbers.get(Pair(one.number)) or next(spare)
        for pair in one.pairs:
            own = number + pair.number.removeprefix(one.number)
            pairs[pair] = replace(pair, number=own) if numbered_as_teams(results.teams) else pair
        sides[one] = replace(one, number=number, pairs=tuple(pairs[pair] for pair in one.pairs))
    return replace(
        _with_pairs(results, pairs),
        teams=tuple(team for team in sides.values() if isinstance(team, Team)),
        matches=tuple(replace(x, home=sides[x.home], away=sides[x.away]) for x in results.matches),
        byes=tuple(replace(bye, contestant=sides[bye.contestant]) for bye in results.byes),
        carry_overs={sides[one]: amount for one, amount in results.carry_overs.items() if one in sides},
    )


def _with_pairs(results: Results, new: Mapping[Pair, Pair]) -> Results:
    conditions = results.conditions
    return replace(
        results,
        lines=tuple(
            replace(x, ns=new[x.ns], ew=new[x.ew]) for x in results.lines if x.ns in new and x.ew in new
        ),
        players={new[pair]: its for pair, its in results.players.items() if pair in new},
        fines=tuple(replace(fine, pair=new[fine.pair]) for fine in results.fines if fine.pair in new),
        conditions=replace(
            conditions,
            handicaps={new[pair]: its for pair, its in conditions.handicaps.items() if pair in new},
            lowest_stratum={new[pair]: its for pair, its in conditions.lowest_stratum.items() if pair in new},
            ineligible=frozenset(new[pair] for pair in conditions.ineligible if pair in new),
            lots=tuple(tuple(new[pair] for pair in lot if pair in new) for lot in conditions.lots),
        ),
    )
