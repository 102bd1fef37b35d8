"""Splitting the ties in one session of pairs, from its traveller lines."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from station.bridge import Pair, Side
from station.bridge.conditions import Conditions
from station.scoring.ranking import Standing
from station.scoring.scored_line import ScoredLine
from station.scoring.ties import PlayRecord, TieSplit, TieStep, lots_test, split_ties, tests_of_play


def play_records(lines: Iterable[ScoredLine]) -> dict[Pair, PlayRecord[Pair]]:
    """Return each pair's record. A board is won by scoring more than the average on it."""
    margins: defaultdict[Pair, defaultdict[Pair, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    halves: Counter[Pair] = Counter()
    boards: Counter[Pair] = Counter()
    for scored in lines:
        average = (scored.top or Fraction(0)) / 2
        for side in Side:
            pair, ours, theirs = scored.line.pair(side), scored.points(side), scored.points(side.other)
            if ours is not None:
                boards[pair] += 1
                halves[pair] += (ours > average) + (ours >= average)
                if theirs is not None:
                    margins[pair][scored.line.pair(side.other)] += ours - theirs
    return {pair: PlayRecord(dict(margins[pair]), Fraction(halves[pair], 2), boards[pair]) for pair in boards}


def split_pair_ties(
    ranking: Sequence[Standing], lines: Iterable[ScoredLine], conditions: Conditions
) -> tuple[tuple[Standing, ...], tuple[TieSplit[Pair], ...]]:
    """Return the ranking with the ties split that the conditions ask for, and how each was decided."""
    if not any(each.tied and each.place <= conditions.split_down_to for each in ranking):
        return tuple(ranking), ()
    standings = {each.pair: each for each in ranking}
    finals = {each.pair: each.total if each.percentage is None else each.percentage for each in ranking}
    tests = tests_of_play(play_records(lines), finals) | {TieStep.LOT: lots_test(conditions.lots)}
    placed: list[Standing] = []
    splits: list[TieSplit[Pair]] = []
    for _, field in groupby(ranking, key=lambda each: each.field):
        places, decided = split_ties([(e.pair, e.place) for e in field], tests, conditions.split_down_to)
        placed += [replace(standings[pair], place=place, tied=tied) for pair, (place, tied) in places.items()]
        splits += decided
    return tuple(placed), tuple(splits)
