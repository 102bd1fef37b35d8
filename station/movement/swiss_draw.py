"""Who meets whom in the next round of a Swiss. A contestant is a pair's or a team's number.

The leader gets the highest-ranked opponent that still lets everybody else be drawn without a rematch, then
the highest who is left does, and so on down. If there must be rematches, there are as few as possible, and
they are as low as possible.

While many are left, any choice leaves a draw for the rest, so the first will do. The last few are settled by
one weighted matching, in which a better opponent for a contestant outweighs everything below it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

Meeting = tuple[str, str]


@dataclass(frozen=True)
class Draw:
    """One round of a Swiss."""

    matches: tuple[Meeting, ...]
    """From the top down."""
    sit_outs: tuple[str, ...] = ()
    """The station draws at most one. An opponent's withdrawal can make another."""
    triangle: tuple[str, ...] = ()
    """Three teams that play each other over two rounds."""
    carried: bool = False
    """The triangle began in the round before."""

    @property
    def contestants(self) -> tuple[str, ...]:
        return (*(one for match in self.matches for one in match), *self.triangle, *self.sit_outs)

    @property
    def meetings(self) -> tuple[Meeting, ...]:
        """The matches that begin in this round, a triangle's included."""
        return (*self.matches, *(() if self.carried else combinations(self.triangle, 2)))

    def exchanged(self, one: str, other: str) -> Draw:
        """Put two contestants in each other's places."""

        def swap(contestant: str) -> str:
            return {one: other, other: one}.get(contestant, contestant)

        return replace(
            self,
            matches=tuple((swap(home), swap(away)) for home, away in self.matches),
            sit_outs=tuple(map(swap, self.sit_outs)),
            triangle=tuple(map(swap, self.triangle)),
        )


class EarlierRounds:
    """What earlier rounds mean for the next: who has met whom, sat out, or played in a triangle."""

    def __init__(self, earlier: Sequence[Draw]) -> None:
        self._met = Counter(frozenset(meeting) for draw in earlier for meeting in draw.meetings)
        self.sit_outs = Counter(one for draw in earlier for one in draw.sit_outs)
        self.triangles = Counter(one for draw in earlier if not draw.carried for one in draw.triangle)
        self.most_opponents = max(Counter(one for both in self._met for one in both).values(), default=0)

    def met(self, one: str, other: str) -> int:
        """Return how often two contestants have met."""
        return self._met.get(frozenset((one, other)), 0)

    def rematches(self, meetings: Iterable[Meeting]) -> int:
        """Count the earlier meetings that these repeat."""
        return sum(self.met(*meeting) for meeting in meetings)


def draw_from_the_top(
    order: Sequence[str], earlier: Sequence[Draw], *, still: Collection[str] = (), triangle: bool = False
) -> Draw:
    """Draw the contestants in `order`, which has the leader first.

    An odd field has a sit-out, or with `triangle` a triangle. It goes to the lowest of those who have had the
    fewest, unless another choice saves a rematch. No two who keep `still` meet, so long as they are at most
    half of those in matches.
    """
    past = EarlierRounds(earlier)
    best: tuple[int, Draw] | None = None
    for apart in _set_apart(order, past, triangle):
        if best and past.rematches(apart.meetings) >= best[0]:
            continue
        rest = [one for one in order if one not in apart.contestants]
        kept = frozenset([one for one in rest if one in still][: len(rest) // 2])
        draw = replace(apart, matches=tuple(_paired(rest, past, kept)))
        rematches = past.rematches(draw.meetings)
        if not rematches:
            return draw
        if best is None or rematches < best[0]:
            best = rematches, draw
    assert best
    return best[1]


def _set_apart(order: Sequence[str], past: EarlierRounds, triangle: bool) -> Iterator[Draw]:
    """Yield the ways to make the field even, the fairest first."""
    if len(order) % 2 == 0:
        yield Draw(())
    elif triangle and len(order) >= 3:
        # Each three comes before any that reaches higher up the ranking.
        threes = (
            (order[top], middle, low)
            for top in reversed(range(len(order) - 2))
            for low, middle in combinations(order[:top:-1], 2)
        )
        for three in sorted(threes, key=lambda three: sum(past.triangles[one] for one in three)):
            yield Draw((), triangle=three)
    else:
        for one in sorted(order, key=lambda one: (past.sit_outs[one], -order.index(one))):
            yield Draw((), sit_outs=(one,))


def _paired(order: Sequence[str], past: EarlierRounds, still: frozenset[str]) -> Iterator[Meeting]:
    # Split those who are left into halves, with all who keep still in one. If each has met at most half of
    # the other half, Hall's theorem gives a draw without a rematch.
    left = list(order)
    while len(left) - 2 >= max(4 * past.most_opponents, 2):
        leader = left.pop(0)
        needs_still = leader not in still and 2 * len(still.intersection(left)) > len(left)
        opponent = next(
            other
            for other in left
            if not past.met(leader, other)
            and (other not in still if leader in still else other in still or not needs_still)
        )
        left.remove(opponent)
        yield leader, opponent
    yield from _matched(left, past, still)


def _matched(order: Sequence[str], past: EarlierRounds, still: frozenset[str]) -> list[Meeting]:
    import networkx  # It takes a fifth of a second, which only a Swiss should pay.

    size = len(order)
    times = [past.met(one, other) for one, other in combinations(order, 2)]
    base = size * (max(times, default=0) + 1)
    graph: networkx.Graph[int] = networkx.Graph()
    for (high, low), met in zip(combinations(range(size), 2), times, strict=True):
        if not {order[high], order[low]} <= still:
            # Whole numbers keep the matching exact, however large they grow.
            cost = met * base**size + (met * size + low) * base ** (size - 1 - high)
            graph.add_edge(high, low, weight=base ** (size + 2) - cost)
    matching = networkx.max_weight_matching(graph, maxcardinality=True)
    return [(order[high], order[low]) for high, low in sorted(map(sorted, matching))]
