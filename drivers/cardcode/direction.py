"""Which way each mark reads. Read backwards, most codes are another card, so this is never assumed.

Marks that lie close above one another are a run of overlapping cards, and all read the same way. The evidence
is added up over the run: a twin, the card's nearer side, and codes that are a card in one direction only. A
mark on its own needs its twin, or the corner of its card.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from drivers.cardcode.card import MM
from drivers.cardcode.edges import find_corner, side_votes
from drivers.cardcode.marks import Doubt, Mark
from drivers.cardcode.sampling import Pyramid
from drivers.cardcode.twins import Bearing, find_twins

_TWIN_VOTES, _TABLE_VOTES, _VOTES_NEEDED = 4, 2, 3
_MOST_SIZE_CHANGE = 0.09
"""Between neighbours. What is left of a code without its end bar is narrower by 16% or more."""


@dataclass(frozen=True)
class Run:
    """Marks of overlapping cards, or one mark alone, each turned to read the right way."""

    marks: tuple[Mark, ...]
    mirrored: bool | None
    whole: bool
    """One of the cards shows both its codes."""


def find_runs(
    pyramid: Pyramid, marks: Sequence[Mark], is_card: Callable[[str], bool], mirrored: bool | None
) -> tuple[list[Run], list[Mark]]:
    """Return the runs whose direction is certain, and every other mark with its doubt."""
    sure = [mark for mark in marks if mark.doubt is None]
    doubted = [mark for mark in marks if mark.doubt is not None]
    chains = _chains(sure)
    twins = find_twins(marks, {mark for chain in chains if len(chain) > 1 for mark in chain})
    runs = []
    for chain in chains:
        doubts = dict.fromkeys(_odd_sizes(chain), Doubt.COVERED)
        doubts |= {mark: Doubt.DISAGREES for mark in chain if mark in twins.disputed}
        doubted += [mark.doubted(doubt) for mark, doubt in doubts.items()]
        for part in _parts([mark for mark in chain if mark not in doubts], twins.bearings):
            known = [twins.bearings[mark] for mark in part if mark in twins.bearings]
            if len(part) > 1:
                bearing = _by_vote(pyramid, part, known, is_card)
            elif known:
                bearing = _by_twin(pyramid, part[0], known[0])
            else:
                bearing = _by_corner(pyramid, part[0], mirrored)
            if bearing is None:
                doubted += [mark.doubted(Doubt.DIRECTION) for mark in part]
            else:
                turned = tuple(mark.facing(bearing.direction) for mark in part)
                runs.append(Run(turned, bearing.mirrored, whole=bool(known)))
    return runs, doubted


def _chains(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Group the marks that lie close above one another, each group in order from one end to the other."""
    centre, step = np.array([mark.centre for mark in marks]), np.array([mark.step for mark in marks])
    ways, change = (centre - centre[:, None]) / step[:, None], step / step[:, None]
    across, along = np.abs(ways.real), np.abs(ways.imag)
    near = (along < 40 * MM) & (across < np.minimum(11 * MM + 0.35 * along, 19 * MM))
    near &= (np.abs(change.imag) < 0.45 * np.abs(change)) & (np.abs(change) < 1.5)
    near &= near.T
    chains, left = [], set(range(len(marks)))
    while left:
        members = [min(left)]
        left.remove(members[0])
        for member in members:
            joined = left.intersection(np.flatnonzero(near[member]).tolist())
            members += sorted(joined)
            left -= joined
        chains.append([marks[n] for n in sorted(members, key=lambda n: ways[members[0], n].imag)])
    return chains


def _odd_sizes(chain: Sequence[Mark]) -> list[Mark]:
    """Marks of another size than their neighbours: part of one code can look like the whole of another."""
    odd = []
    for place, mark in enumerate(chain):
        first = max(0, min(place - 2, len(chain) - 5))
        sizes = [near.size for near in chain[first : first + 5]]
        usual = median(sizes) if len(sizes) > 2 else max(sizes)
        if abs(mark.size / usual - 1) > _MOST_SIZE_CHANGE:
            odd.append(mark)
    return odd


def _parts(chain: list[Mark], bearings: dict[Mark, Bearing]) -> list[list[Mark]]:
    """A chain as it is, unless it is only the ends of whole cards that lie near each other."""
    return [[mark] for mark in chain] if all(mark in bearings for mark in chain) else [chain]


def _by_vote(
    pyramid: Pyramid, chain: Sequence[Mark], known: Sequence[Bearing], is_card: Callable[[str], bool]
) -> Bearing | None:
    forward = chain[len(chain) // 2].step
    marks = [mark.facing(forward) for mark in chain]
    votes = side_votes(pyramid, marks)
    votes += [_TWIN_VOTES if (bearing.direction / forward).real > 0 else -_TWIN_VOTES for bearing in known]
    votes += [_TABLE_VOTES * (is_card(mark.modules) - is_card(mark.modules[::-1])) for mark in marks]
    ayes, noes = sum(vote for vote in votes if vote > 0), -sum(vote for vote in votes if vote < 0)
    if abs(ayes - noes) < _VOTES_NEEDED or 3 * min(ayes, noes) > max(ayes, noes):
        return None
    way = 1 if ayes > noes else -1
    if known:
        return Bearing(way * forward, known[0].mirrored)
    ends = {find_corner(pyramid, mark).end for mark in (marks[0], marks[-1])} - {0}
    return Bearing(way * forward, ends.pop() == way if len(ends) == 1 else None)


def _by_twin(pyramid: Pyramid, mark: Mark, bearing: Bearing) -> Bearing | None:
    """The twin's word, unless the card's own side says otherwise."""
    return None if side_votes(pyramid, [mark.facing(bearing.direction)]) == [-1] else bearing


def _by_corner(pyramid: Pyramid, mark: Mark, mirrored: bool | None) -> Bearing | None:
    corner = find_corner(pyramid, mark)
    if corner.side:
        return Bearing(corner.side * mark.step, corner.side == corner.end if corner.end else None)
    if corner.end and mirrored is not None:
        way = corner.end if mirrored else -corner.end
        if side_votes(pyramid, [mark]) != [-way]:
            return Bearing(way * mark.step, None)
    return None
