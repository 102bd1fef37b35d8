"""Scoring a whole event.

The real results come first, board by board, and then the awards, since average plus and minus depend on how
the pair did elsewhere. The work on a board is done once for each different score, and not for each line.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from station.bridge import Adjusted, Artificial, Method, NotPlayed, Pair, Results, Side, TravellerLine
from station.scoring.awards import award_mark
from station.scoring.marks import Mark, Rule
from station.scoring.matchpoints import top
from station.scoring.options import ScoringOptions
from station.scoring.ranking import Session, Standing, rank
from station.scoring.tally import Tally
from station.scoring.traveller import mark_side


@dataclass(frozen=True, slots=True)
class ScoredLine:
    line: TravellerLine
    ns: Mark | None
    """None if the board was not played."""
    ew: Mark | None
    top: Fraction | None
    """None at IMPs."""

    @property
    def points_ns(self) -> Fraction | None:
        return self.points(Side.NS)

    @property
    def points_ew(self) -> Fraction | None:
        return self.points(Side.EW)

    @property
    def datum(self) -> int | None:
        """At Butler, what North-South's score was compared with."""
        return self.ns.datum if self.ns else None

    def points(self, side: Side) -> Fraction | None:
        mark = self._mark(side)
        return mark.points if mark else None

    def percentage(self, side: Side) -> Fraction | None:
        """The side's share of the top. None at IMPs, if not played, or while the top is 0."""
        mark = self._mark(side)
        return 100 * mark.points / self.top if mark and self.top else None

    def rule(self, side: Side) -> Rule:
        mark = self._mark(side)
        return mark.rule if mark else Rule.NOT_PLAYED

    def explain(self, side: Side) -> str:
        """Answer "why did we get 7.33?". Scores are signed from the side that asks, and no card is named."""
        mark = self._mark(side)
        return mark.explain() if mark else "The board was not played, so it does not count for either pair."

    def _mark(self, side: Side) -> Mark | None:
        return self.ns if side is Side.NS else self.ew


@dataclass(frozen=True, slots=True)
class Scores:
    options: ScoringOptions
    lines: tuple[ScoredLine, ...]
    """In the order of the results' lines."""
    ranking: tuple[Standing, ...]
    """The N-S field, then the E-W field, then the pairs of neither, each from its winner down."""
    unranked: tuple[Pair, ...]
    """The pairs that have no result or award yet, and so no place."""

    def fields(self) -> dict[Side | None, list[Standing]]:
        """The ranking as the lists that are read out: one for each winner."""
        fields: dict[Side | None, list[Standing]] = {}
        for standing in self.ranking:
            fields.setdefault(standing.field, []).append(standing)
        return fields


def score(results: Results, options: ScoringOptions | None = None) -> Scores:
    """Score an event, finished or not. Without options, the defaults apply to the results' own method."""
    options = options or ScoringOptions(method=results.method)
    scored: dict[int, ScoredLine] = {}
    sessions: dict[Pair, Session] = {}
    for travellers in _comparison_fields(results.lines, options):
        field = _Field(results.lines, travellers, options)
        scored.update(field.lines)
        for pair, session in field.sessions():
            if earlier := sessions.get(pair):  # The pair strayed into another section.
                session = Session(
                    earlier.points + session.points,
                    earlier.boards + session.boards,
                    earlier.tops + session.tops,
                )
            sessions[pair] = session
    lines = tuple(scored[place] for place in range(len(scored)))
    boards_in_play = len({each.line.board for each in lines if each.ns})
    named = {*results.players, *(each.line.pair(side) for each in lines if not each.ns for side in Side)}
    unranked = sorted(named - sessions.keys(), key=lambda pair: pair.order)
    return Scores(options, lines, rank(sessions, results.fines, boards_in_play, options), tuple(unranked))


def _comparison_fields(lines: Sequence[TravellerLine], options: ScoringOptions) -> list[list[list[int]]]:
    """The lines that are scored together, board by board, as places in `lines`."""
    fields: defaultdict[str, defaultdict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for place, line in enumerate(lines):
        fields[line.section if options.separate_sections else ""][line.board].append(place)
    return [list(boards.values()) for boards in fields.values()]


class _Field:
    """Scores lines that share a top: a whole event, or one section of it."""

    def __init__(
        self, lines: Sequence[TravellerLine], travellers: list[list[int]], options: ScoringOptions
    ) -> None:
        self.lines: dict[int, ScoredLine] = {}
        self._options = options
        self._tallies: defaultdict[Pair, Tally] = defaultdict(Tally)
        boards = [[lines[place] for place in places] for places in travellers]
        played = (sum(not isinstance(line.outcome, NotPlayed) for line in board) for board in boards)
        self._expected = max(1, *played)
        self._top = top(self._expected, options)
        shown_top = self._top if options.method is Method.MATCHPOINTS else None

        marks = [[self._compare(board, side) for side in Side] for board in boards]
        self._awarded: list[tuple[Pair, Mark]] = []
        for places, board, (ns_marks, ew_marks) in zip(travellers, boards, marks, strict=True):
            for place, line, ns, ew in zip(places, board, ns_marks, ew_marks, strict=True):
                if isinstance(ns, Artificial):
                    ns = self._award(ns, line, Side.NS)
                if isinstance(ew, Artificial):
                    ew = self._award(ew, line, Side.EW)
                self.lines[place] = ScoredLine(line, ns, ew, shown_top)
        # Only now, so that one award is no part of the average behind another.
        for pair, mark in self._awarded:
            self._tallies[pair].add(mark.points)

    def sessions(self) -> Iterator[tuple[Pair, Session]]:
        for pair, tally in self._tallies.items():
            yield pair, Session(tally.points, tally.boards, self._top * tally.boards)

    def _compare(self, board: list[TravellerLine], side: Side) -> list[Mark | Artificial | None]:
        marks = mark_side(board, side, self._expected, self._options)
        for line, mark in zip(board, marks, strict=True):
            if isinstance(mark, Mark):
                self._tallies[line.pair(side)].add(mark.points)
        return marks

    def _award(self, award: Artificial, line: TravellerLine, side: Side) -> Mark:
        tally = self._tallies[line.pair(side)]
        usual = tally.points / tally.boards if tally.boards else None
        mark = award_mark(award, usual, self._expected, self._options)
        if not (isinstance(line.outcome, Adjusted) and line.outcome.award(side) == award):
            mark = mark.noting("The board was fouled, and no other table played it this way.")
        self._awarded.append((line.pair(side), mark))
        return mark
