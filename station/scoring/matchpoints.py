"""Matchpoints (Law 78A), on full boards, short boards and the small groups of a fouled board."""

from fractions import Fraction

from station.scoring.display import counted, points_text
from station.scoring.frequencies import Frequencies, Frequency
from station.scoring.marks import Mark, Rule
from station.scoring.options import ScoringOptions, ShortBoards


def top(expected: int, options: ScoringOptions) -> Fraction:
    """Return the most that can be won on a board that should have this many results."""
    return Fraction(2 * (expected - 1), options.scale.divisor)


class Matchpoints:
    """Compares a score with its table, and scales it to a board with the expected number of results."""

    def __init__(self, table: Frequencies, expected: int, options: ScoringOptions) -> None:
        self._table = table
        self._expected = expected
        self._options = options

    def mark(self, score: int) -> Mark:
        earned = self._earned(score)
        count, expected, divisor = self._table.count, self._expected, self._options.scale.divisor
        if count == 1:
            rule, points = Rule.ONLY_RESULT, Fraction(expected - 1, divisor)
        elif count == expected:
            rule, points = Rule.MATCHPOINTS, Fraction(earned, divisor)
        elif self._options.short_boards is ShortBoards.NEUBERG:
            rule, points = Rule.NEUBERG, Fraction((earned + 1) * expected - count, count * divisor)
        elif self._options.short_boards is ShortBoards.FACTORED:
            rule, points = Rule.FACTORED, Fraction(earned * (expected - 1), (count - 1) * divisor)
        else:
            rule, points = Rule.HAND_METHOD, Fraction(earned + expected - count, divisor)
        return Mark(points, rule, lambda: f"{self._working(score, rule)} {self._out_of_top(points)}.")

    def small_group_mark(self, score: int) -> Mark:
        """Give 60% of the top, and 5% more or less for each matchpoint from the group's average."""
        percent = 60 + 5 * (self._earned(score) - (self._table.count - 1))
        points = top(self._expected, self._options) * percent / 100

        def explain() -> str:
            return (
                f"A group of {self._table.count} is too small to compare in the usual way, so each pair gets "
                f"60%, with 5% more for each result that it beats and 5% less for each that beats it. "
                f"So {score:+} gets {points_text(percent)}%: {self._out_of_top(points)}."
            )

        return Mark(points, Rule.SMALL_GROUP, explain)

    def _earned(self, score: int) -> Frequency:
        """Count two for each result beaten, and one for each other result tied."""
        return self._table.below(score) + self._table.at_most(score) - 1

    def _out_of_top(self, points: Fraction) -> str:
        return f"{points_text(points)} out of {points_text(top(self._expected, self._options))}"

    def _working(self, score: int, rule: Rule) -> str:
        if rule is Rule.ONLY_RESULT:
            return f"There is no other result to compare {score:+} with, so it gets an average:"
        count, expected, divisor = self._table.count, self._expected, self._options.scale.divisor
        if rule is Rule.MATCHPOINTS:
            return f"{self._comparison(score)}:"
        earned, tie = points_text(Fraction(self._earned(score), divisor)), points_text(Fraction(1, divisor))
        formula = {
            Rule.NEUBERG: f"the Neuberg formula gives ({earned} + {tie}) × {expected}/{count} − {tie}",
            Rule.FACTORED: f"factoring gives {earned} × {expected - 1}/{count - 1}",
            Rule.HAND_METHOD: f"each missing one counts as a tie: {earned} + {expected - count} × {tie}",
        }[rule]
        return (
            f"{self._comparison(score)}, which earns {earned}. "
            f"There are {count} results where a full board has {expected}, so {formula} ="
        )

    def _comparison(self, score: int) -> str:
        beaten = self._table.below(score)
        ties = self._table.at_most(score) - beaten - 1
        tying = f" and ties with {points_text(ties)}" if ties else ""
        return f"{score:+} beats {counted(beaten, 'result')}{tying}"
