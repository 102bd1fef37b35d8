"""Which way each mark reads. Read backwards, most codes are another card, so this is never assumed.

Marks that lie close above one another are a run of overlapping cards, and all read the same way. The evidence
is added up over the run: a twin, the card's nearer side, and codes that are a card in one direction only. A
mark on its own needs its twin, or the corner of its card.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median, mode

import numpy as np

from drivers.readers.barcode.card import MM
from drivers.readers.barcode.edges import find_corner, side_votes
from drivers.readers.barcode.marks import CodeMark, places
from drivers.readers.barcode.pyramid import Pyramid
from drivers.readers.barcode.twins import Bearing, find_twins
from drivers.readers.clues import Flaw

_TWIN_VOTES, _TABLE_VOTES, _VOTES_NEEDED = 4, 2, 3
_SURELY_A_COLUMN = 4
_MOST_SIZE_CHANGE = 0.09
"""Between neighbours. What is left of a code without its end bar is narrower by 16% or more."""


@dataclass(frozen=True)
class MarkRun:
    """Marks of overlapping cards, or one mark alone, each turned to read the right way."""

    marks: tuple[CodeMark, ...]
    mirrored: bool | None
    whole: bool
    """One of the cards shows both its codes."""


def find_runs(
    pyramid: Pyramid, marks: Sequence[CodeMark], is_card: Callable[[str], bool], mirrored: bool | None
) -> tuple[list[MarkRun], list[CodeMark]]:
    """Return the runs whose direction is certain, and every other mark with its doubt."""
    sure = [mark for mark in marks if mark.doubt is None]
    doubted = [mark for mark in marks if mark.doubt is not None]
    chains = _chains(sure)
    twins = find_twins(marks, {mark: len(chain) for chain in chains for mark in chain})
    in_mirror = [bearing.mirrored for bearing in twins.bearings.values()]
    evidence = _Evidence(pyramid, twins.bearings, is_card, mode(in_mirror) if in_mirror else mirrored)
    runs = []
    for chain in chains:
        doubts = dict.fromkeys(_odd_sizes(chain), Flaw.COVERED)
        doubts |= dict.fromkeys(twins.disputed.intersection(chain), Flaw.DISAGREES)
        sound = [mark for mark in chain if mark not in doubts]
        if run := evidence.together(sound):
            runs.append(run)
        else:
            alone = {mark: evidence.alone(mark) for mark in sound}
            runs += [run for run in alone.values() if run]
            doubts |= {mark: Flaw.DIRECTION for mark, run in alone.items() if not run}
        doubted += [mark.doubted(doubts[mark]) for mark in chain if mark in doubts]
    return runs, doubted


@dataclass(frozen=True)
class _Evidence:
    pyramid: Pyramid
    bearings: Mapping[CodeMark, Bearing]
    is_card: Callable[[str], bool]
    mirrored: bool | None

    def together(self, chain: Sequence[CodeMark]) -> MarkRun | None:
        """The chain as one run, if it is overlapping cards and their direction is clear."""
        paired = [self.bearings[mark] for mark in chain if mark in self.bearings]
        if len(chain) < 2 or len(paired) == len(chain):
            return None
        forward = chain[len(chain) // 2].step
        sides = side_votes(self.pyramid, [mark.facing(forward) for mark in chain])
        votes = [side + self._votes(mark, forward) for side, mark in zip(sides, chain, strict=True)]
        way = 1 if sum(votes) > 0 else -1
        dissent = -sum(way * vote for vote in votes if way * vote < 0)
        if abs(sum(votes)) < max(_VOTES_NEEDED, 2 * dissent):
            return None
        # A few codes may lie together by chance, facing either way, so each must speak for itself.
        if len(chain) < _SURELY_A_COLUMN and any(way * vote <= 0 for vote in votes):
            return None
        marks = tuple(mark.facing(way * forward) for mark in chain)
        if paired:
            return MarkRun(marks, paired[0].mirrored, whole=True)
        ends = {find_corner(self.pyramid, mark).end for mark in (marks[0], marks[-1])} - {0}
        return MarkRun(marks, ends == {1} if len(ends) == 1 else None, whole=False)

    def _votes(self, mark: CodeMark, forward: complex) -> int:
        modules = mark.facing(forward).modules
        votes = _TABLE_VOTES * (self.is_card(modules) - self.is_card(modules[::-1]))
        if bearing := self.bearings.get(mark):
            votes += _TWIN_VOTES if (bearing.direction / forward).real > 0 else -_TWIN_VOTES
        return votes

    def alone(self, mark: CodeMark) -> MarkRun | None:
        """The mark as a run of one, if its twin or its card's corner gives its direction."""
        bearing = self.bearings.get(mark) or self._by_corner(mark)
        if bearing is None:
            return None
        turned = mark.facing(bearing.direction)
        if side_votes(self.pyramid, [turned]) == [-1]:
            return None
        return MarkRun((turned,), bearing.mirrored, whole=mark in self.bearings)

    def _by_corner(self, mark: CodeMark) -> Bearing | None:
        corner = find_corner(self.pyramid, mark)
        if corner.side:
            mirrored = corner.side == corner.end if corner.end else None
            contradicted = {mirrored, self.mirrored} == {True, False}
            return None if contradicted else Bearing(corner.side * mark.step, mirrored)
        if corner.end and self.mirrored is not None:
            return Bearing((corner.end if self.mirrored else -corner.end) * mark.step, None)
        return None


def _chains(marks: Sequence[CodeMark]) -> list[list[CodeMark]]:
    """Group the marks that lie close above one another, each group in order from one end to the other."""
    centre, step = places(marks)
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


def _odd_sizes(chain: Sequence[CodeMark]) -> list[CodeMark]:
    """Marks of another size than their neighbours: part of one code can look like the whole of another."""
    odd = []
    for place, mark in enumerate(chain):
        first = max(0, min(place - 2, len(chain) - 5))
        sizes = [near.size for near in chain[first : first + 5]]
        usual = median(sizes) if len(sizes) > 2 else max(sizes)
        if abs(mark.size / usual - 1) > _MOST_SIZE_CHANGE:
            odd.append(mark)
    return odd
