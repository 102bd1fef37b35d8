"""Scoring a whole event.

The real results come first, board by board, and then the awards, since average plus and minus depend on how
the pair did elsewhere. The work on a board is done once for each different score, and not for each line.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

from station.bridge import Method, NotPlayed, Pair, Results, Side, TravellerLine
from station.scoring.awards import AwardDue, void_awards
from station.scoring.marks import Mark, Rule
from station.scoring.masterpoints import Masterpoints, MasterpointScale, award_masterpoints
from station.scoring.matchpoints import top
from station.scoring.options import ScoringOptions
from station.scoring.ranking import Standing, rank
from station.scoring.tally import Tally
from station.scoring.totals import Earnings, totals
from station.scoring.traveller import Marked, mark_side


@dataclass(frozen=True, slots=True)
class ScoredLine:
    line: TravellerLine
    ns: Mark | None
    """None if the board was not played, or the pair has its result on another line."""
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
        """Return the side's share of the top. It is None at IMPs, if not played, or while the top is 0."""
        mark = self._mark(side)
        return 100 * mark.points / self.top if mark and self.top else None

    def rule(self, side: Side) -> Rule:
        mark = self._mark(side)
        if mark:
            return mark.rule
        return Rule.NOT_PLAYED if isinstance(self.line.outcome, NotPlayed) else Rule.SCORED_ELSEWHERE

    def explain(self, side: Side) -> str:
        """Answer "why did we get 7.33?". Scores are signed from the side that asks, and no card is named."""
        if mark := self._mark(side):
            return mark.explain()
        if self.rule(side) is Rule.SCORED_ELSEWHERE:
            return "This pair has its own result on the board, which stands, so it takes no award."
        return "The board was not played, so it does not count for either pair."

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
    masterpoints: Masterpoints | None = None
    """None unless a scale was given."""

    def scorecards(self) -> dict[Pair, list[tuple[ScoredLine, Side]]]:
        """Return each pair's lines by board, with the side that it sat. Void awards are left out."""
        cards: dict[Pair, list[tuple[ScoredLine, Side]]] = {}
        for scored in sorted(self.lines, key=lambda scored: scored.line.board):
            for side in Side:
                if scored.rule(side) is not Rule.SCORED_ELSEWHERE:
                    cards.setdefault(scored.line.pair(side), []).append((scored, side))
        return cards

    def masterpoints_of(self, pair: Pair) -> int | None:
        """Return what each player of a pair has earned, or None if they earn nothing."""
        return self.masterpoints.points.get(pair) if self.masterpoints else None

    def fields(self) -> dict[Side | None, list[Standing]]:
        """Split the ranking into one list for each winner."""
        fields: dict[Side | None, list[Standing]] = {}
        for standing in self.ranking:
            fields.setdefault(standing.field, []).append(standing)
        return fields


def score(
    results: Results, options: ScoringOptions | None = None, masterpoints: MasterpointScale | None = None
) -> Scores:
    """Score an event, finished or not. Without options, the defaults apply to the results' own method."""
    options = options or ScoringOptions(method=results.method)
    names = [line.section if options.separate_sections else "" for line in results.lines]
    sections: defaultdict[str, list[TravellerLine]] = defaultdict(list)
    for name, line in zip(names, results.lines, strict=True):
        sections[name].append(line)

    scored = {}
    earnings: dict[Pair, Earnings] = {}
    for name, section in sections.items():
        section_lines, section_earnings = _score_together(section, options)
        scored[name] = iter(section_lines)
        for pair, earned in section_earnings.items():
            # A pair that strayed into another section has points in both.
            earnings[pair] = earnings[pair] + earned if pair in earnings else earned
    lines = tuple(next(scored[name]) for name in names)

    boards_in_play = len({each.line.board for each in lines if each.ns or each.ew})
    named = {*results.players, *(each.line.pair(side) for each in lines if not each.ns for side in Side)}
    unranked = sorted(named - earnings.keys(), key=lambda pair: pair.order)
    ranking = rank(totals(earnings, results.fines, boards_in_play, options))
    awarded = (
        award_masterpoints(ranking, _boards_in_use(names, lines), masterpoints) if masterpoints else None
    )
    return Scores(options, lines, ranking, tuple(unranked), awarded)


def _boards_in_use(sections: Sequence[str], lines: Sequence[ScoredLine]) -> Counter[str]:
    """Count the boards that have a score, under the name of the section that each line was scored in."""
    used = {(name, each.line.board) for name, each in zip(sections, lines, strict=True) if each.ns or each.ew}
    return Counter(name for name, _ in used)


def _score_together(
    lines: Sequence[TravellerLine], options: ScoringOptions
) -> tuple[list[ScoredLine], dict[Pair, Earnings]]:
    """Score lines that share a top: a whole event, or one section of it."""
    travellers = Results(tuple(lines)).travellers()
    void = {board: void_awards(traveller) for board, traveller in travellers.items()}
    # An award to one pair alone is no further table, and must not raise the top.
    expected = max(len(travellers[board]) - len({place for place, _ in void[board]}) for board in travellers)
    pairs = [line.ns for line in lines], [line.ew for line in lines]
    marked = [_mark_boards(lines, travellers, void, side, expected, options) for side in Side]

    tallies: defaultdict[Pair, Tally] = defaultdict(Tally)
    due: list[tuple[Pair, AwardDue]] = []
    for pair, mark in zip(chain(*pairs), chain(*marked), strict=True):
        if isinstance(mark, Mark):
            tallies[pair].add(mark.points)
        elif mark:
            due.append((pair, mark))
    # All are valued before any is added, so that one award is no part of the average behind another.
    awards = {(pair, award): award.mark(tallies[pair].average, expected, options) for pair, award in due}
    for pair, award in due:
        tallies[pair].add(awards[pair, award].points)

    full = top(expected, options)
    shown_top = full if options.method is Method.MATCHPOINTS else None
    scored = [
        ScoredLine(
            line,
            awards[line.ns, ns] if isinstance(ns, AwardDue) else ns,
            awards[line.ew, ew] if isinstance(ew, AwardDue) else ew,
            shown_top,
        )
        for line, ns, ew in zip(lines, *marked, strict=True)
    ]
    return scored, {
        pair: Earnings(each.points, each.boards, full * each.boards) for pair, each in tallies.items()
    }


def _mark_boards(
    lines: Sequence[TravellerLine],
    travellers: Mapping[int, Sequence[TravellerLine]],
    void: Mapping[int, set[tuple[int, Side]]],
    side: Side,
    expected: int,
    options: ScoringOptions,
) -> list[Marked]:
    """Work out one side's marks board by board, and return them in the order of the lines."""
    boards = {}
    for board, traveller in travellers.items():
        marks = mark_side(traveller, side, expected, options)
        for place in (place for place, void_side in void[board] if void_side is side):
            marks[place] = None
        boards[board] = iter(marks)
    return [next(boards[line.board]) for line in lines]
