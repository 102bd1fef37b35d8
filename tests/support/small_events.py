"""Small events, built briefly. On each board N-S pair 1 meets E-W pair 101, 2 meets 102, and so on."""

from fractions import Fraction

from station.bridge import Adjusted, Artificial, Assigned, Pair, PassedOut, Played, Results, TravellerLine
from station.scoring import ScoringOptions, rounded, score


def outcome(entry):
    if isinstance(entry, int):
        return Played(entry) if entry else PassedOut()
    return entry


def award(ns, ew):
    return Adjusted(Artificial(Fraction(ns)), Artificial(Fraction(ew)))


def weighted(*parts):
    """From a percentage and a score for each part."""
    assigned = Assigned(tuple((Fraction(percent, 100), ns_score) for percent, ns_score in parts))
    return Adjusted(assigned, assigned)


def line(board, ns, ew, entry, **details):
    ns, ew = (pair if isinstance(pair, Pair) else Pair(str(pair)) for pair in (ns, ew))
    return TravellerLine(board, ns, ew, outcome(entry), **details)


def board(*groups, number=1):
    """The lines of one board: a list of N-S scores or outcomes for each group."""
    entries = [(group, entry) for group, each in enumerate(groups) for entry in each]
    return [
        line(number, table, 100 + table, entry, group=group)
        for table, (group, entry) in enumerate(entries, 1)
    ]


def scored(lines, fines=(), **options):
    return score(Results(tuple(lines), fines=tuple(fines)), ScoringOptions(**options))


def ns(scores, places=2):
    return [_shown(each.points_ns, places) for each in scores.lines]


def ew(scores, places=2):
    return [_shown(each.points_ew, places) for each in scores.lines]


def standing(scores, pair):
    pair = pair if isinstance(pair, Pair) else Pair(str(pair))
    return next(each for each in scores.ranking if each.pair == pair)


def _shown(points, places):
    return None if points is None else float(rounded(points, places))
