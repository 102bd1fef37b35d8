"""Scoring a whole event: its lines, its ranking, and any matches and masterpoints."""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from station.bridge import Contestant, Pair, Results, Side, TravellerLine
from station.bridge.redeals import numbered_by_deal
from station.scoring.field import score_field
from station.scoring.marks import Rule
from station.scoring.masterpoints import (
    Masterpoints,
    MasterpointScale,
    award_masterpoints,
    award_match_masterpoints,
)
from station.scoring.matches.event import MatchScores, score_matches
from station.scoring.options import ScoringOptions
from station.scoring.pair_ties import split_pair_ties
from station.scoring.ranking import Standing, rank
from station.scoring.scored_line import ScoredLine
from station.scoring.ties import TieSplit
from station.scoring.totals import Earnings, totals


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
    with _collector_paused():
        return _score_pairs(results, options, masterpoints)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause the searches for garbage, which find none here and take a third of a large field's time."""
    was_on = gc.isenabled()
    if was_on:  # Only the thread that will start it again may stop it.
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _score_with_matches(results: Results, options: ScoringOptions, scale: MasterpointScale | None) -> Scores:
    # A fine is the contestant's, and the pairs make one list whichever way they sit.
    field = Results(numbered_by_deal(results).lines, results.players)
    pairs = _score_pairs(field, replace(options, one_ranking=True, separate_sections=False), None)
    lines = tuple(
        each if each.line is line else replace(each, line=line)
        for each, line in zip(pairs.lines, results.lines, strict=True)
    )
    matches = score_matches(results, options, lines)
    awarded = award_match_masterpoints(matches.ranking, results.kind, scale) if scale else None
    return Scores(options, lines, pairs.ranking, pairs.unranked, awarded, matches)


def _score_pairs(results: Results, options: ScoringOptions, masterpoints: MasterpointScale | None) -> Scores:
    sections = _sections(results.lines, options)
    fields = {name: score_field(section, options) for name, section in sections.items()}
    in_turn = {name: iter(field.lines) for name, field in fields.items()}
    if len(fields) == 1:
        lines = tuple(*in_turn.values())
    else:
        lines = tuple(next(in_turn[line.section]) for line in results.lines)

    earnings: dict[Pair, Earnings] = {}
    for field in fields.values():
        # A pair that strayed into another section has points in both.
        strayed = {
            pair: earned + field.earnings[pair] for pair, earned in earnings.items() if pair in field.earnings
        }
        earnings |= field.earnings | strayed
    boards_in_play = len({board for field in fields.values() for board in field.boards})
    named = set(results.players).union(*(field.without_points for field in fields.values()))
    unranked = sorted((pair for pair in named if pair not in earnings), key=lambda pair: pair.order)
    ranking = rank(totals(earnings, results.fines, boards_in_play, options))
    in_use = Counter({name: len(field.boards) for name, field in fields.items()})
    awarded = award_masterpoints(ranking, in_use, masterpoints) if masterpoints else None
    ranking, splits = split_pair_ties(ranking, lines, results.conditions)
    return Scores(options, lines, ranking, tuple(unranked), awarded, splits=splits)


def _sections(
    lines: Sequence[TravellerLine], options: ScoringOptions
) -> Mapping[str, Sequence[TravellerLine]]:
    """Part the lines into those that are scored together."""
    if not options.separate_sections:
        return {"": lines} if lines else {}
    sections: defaultdict[str, list[TravellerLine]] = defaultdict(list)
    for line in lines:
        sections[line.section].append(line)
    return sections
