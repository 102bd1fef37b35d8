"""Scoring a whole event.

The real results come first, board by board, and then the awards, since average plus and minus depend on how
the pair did elsewhere. The work on a board is done once for each different score, and not for each line.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from station.bridge import Contestant, Method, Pair, Results, Side, TravellerLine
from station.bridge.redeals import numbered_by_deal
from station.scoring.awards import AwardDue, void_awards
from station.scoring.marks import Mark, Rule
from station.scoring.masterpoints import (
    Masterpoints,
    MasterpointScale,
    award_masterpoints,
    award_match_masterpoints,
)
from station.scoring.matches.event import MatchScores, score_matches
from station.scoring.matchpoints import top
from station.scoring.options import ScoringOptions
from station.scoring.pair_ties import split_pair_ties
from station.scoring.ranking import Standing, rank
from station.scoring.scored_line import ScoredLine
from station.scoring.tally import Tally
from station.scoring.ties import TieSplit
from station.scoring.totals import Earnings, totals
from station.scoring.traveller import Marked, mark_side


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
    matches: MatchScores | None = None
    """The matches and the ranking that counts, at teams and in a Swiss. `ranking` then compares the pairs."""
    splits: tuple[TieSplit[Pair], ...] = ()
    """How each tie in `ranking` was split. Masterpoints stay shared."""

    def scorecards(self) -> dict[Pair, list[tuple[ScoredLine, Side]]]:
        """Return each pair's lines by board, with the side that it sat. Void awards are left out."""
        cards: dict[Pair, list[tuple[ScoredLine, Side]]] = {}
        for scored in sorted(self.lines, key=lambda scored: scored.line.board):
            for side in Side:
                if scored.rule(side) is not Rule.SCORED_ELSEWHERE:
                    cards.setdefault(scored.line.pair(side), []).append((scored, side))
        return cards

    def masterpoints_of(self, pair: Contestant) -> int | None:
        """Return what each player of a pair or a team has earned, or None if they earn nothing."""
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
    if results.kind.has_matches:
        return _score_with_matches(results, options, masterpoints)
    return _score_pairs(results, options, masterpoints)


def _score_with_matches(results: Results, options: ScoringOptions, scale: MasterpointScale | None) -> Scores:
    # A fine is the contestant's, and the pairs make one list whichever way they sit.
    field = Results(numbered_by_deal(results.lines), results.players)
    pairs = _score_pairs(field, replace(options, one_ranking=True, separate_sections=False), None)
    lines = tuple(
        each if each.line is line else replace(each, line=line)
        for each, line in zip(pairs.lines, results.lines, strict=True)
    )
    matches = score_matches(results, options, lines)
    awarded = award_match_masterpoints(matches.ranking, results.kind, scale) if scale else None
    return Scores(options, lines, pairs.ranking, pairs.unranked, awarded, matches)


def _score_pairs(results: Results, options: ScoringOptions, masterpoints: MasterpointScale | None) -> Scores:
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
    ranking, splits = split_pair_ties(ranking, lines, results.conditions)
    return Scores(options, lines, ranking, tuple(unranked), awarded, splits=splits)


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
