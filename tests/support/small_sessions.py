"""Sessions of pairs with chosen results, and their summaries, for competitions and ladders."""

import datetime
from fractions import Fraction

from station.bridge import Pair, Player, Results
from station.formats.results_files import write_results
from station.scoring import score
from station.scoring.summary import Measure, Participant, Performance, SessionSummary
from station.scoring.ties import PlayRecord
from tests.support.small_events import line

FOUR_PAIRS = ("Ann Ash & Bob Birch", "Cy Cedar & Di Dale", "Ed Elm & Flo Fir", "Gus Gale & Hal Holt")


def players(names):
    """From "Ann Ash #12 & Bob Birch", where 12 is a member number."""
    return tuple(Player(*map(str.strip, one.split("#"))) for one in names.split(" & ") if names)


def howell(strengths, names=FOUR_PAIRS, boards_a_round=1, **details):
    """Four pairs who all meet. N-S score their lead in strength: 4, 3, 2, 1 gives 5, 3, 3, 1 points."""
    lines = []
    for count, tables in enumerate((((1, 2), (3, 4)), ((1, 3), (4, 2)), ((1, 4), (2, 3)))):
        for board in range(count * boards_a_round + 1, (count + 1) * boards_a_round + 1):
            for ns, ew in tables:
                gap = strengths[ns - 1] - strengths[ew - 1]
                lines.append(line(board, ns, ew, 1000 + 50 * gap, id=len(lines) + 1))
    named = {Pair(str(number)): players(each) for number, each in enumerate(names, 1) if each}
    return Results(tuple(lines), named, **details)


def saved(folder, name, results, format="usebio"):
    (folder / name).write_bytes(write_results(results, score(results), format))
    return str(folder / name)


def summary(key, scores, boards=24, measure=Measure.PERCENTAGE):
    """A session from each pair's names and score. Pairs are numbered in the order given."""
    figures = [Fraction(str(each)) for each in scores.values()]
    performances = [
        Performance(
            number,
            Pair(str(number)),
            None,
            1 + sum(other > figure for other in figures),
            figures.count(figure),
            figure,
            boards,
            boards,
            PlayRecord(),
            players=tuple(Participant(one.name, one) for one in players(names)),
        )
        for number, (names, figure) in enumerate(zip(scores, figures, strict=True), 1)
    ]
    date = datetime.date(2020, 1, 1) + datetime.timedelta(weeks=key)
    ranked = tuple(sorted(performances, key=lambda each: each.place))
    return SessionSummary(key, f"Week {key}", date, measure, False, False, Fraction(10), (), ranked)
