"""Real events as their publishers scored them, and the options that each publisher's program uses."""

import json
from dataclasses import dataclass, replace
from fractions import Fraction

from station.bridge import (
    Adjusted,
    Artificial,
    Method,
    NotPlayed,
    Pair,
    Played,
    Results,
    TravellerLine,
)
from station.scoring import AwardImps, CrossImps, ScoringOptions, SitOuts, score

_MAGIC_CONTEST = ScoringOptions(
    award_imps=AwardImps.ONE_AND_A_HALF, cross_imps=CrossImps.TOTAL, sit_outs=SitOuts.ALL_BOARDS
)
_PROGRAMS = {
    "iasi": _MAGIC_CONTEST,
    "magic": _MAGIC_CONTEST,
    "ruter": _MAGIC_CONTEST,
    "salliere": ScoringOptions(cross_imps=CrossImps.FACTORED_AVERAGE, session_average=False),
    "realbridge": ScoringOptions(cross_imps=CrossImps.FACTORED_AVERAGE),
}


@dataclass
class Published:
    name: str
    lines: list
    """Without the lines that stand for a sit-out."""
    totals: dict
    results: Results
    options: ScoringOptions

    def score(self, **changes):
        return score(self.results, replace(self.options, **changes))

    def with_outcomes(self, outcome_for):
        """The same event, with a new outcome for each published line to which the function gives one."""
        pairs = zip(self.results.lines, self.lines, strict=True)
        lines = tuple(replace(line, outcome=outcome_for(printed) or line.outcome) for line, printed in pairs)
        return replace(self, results=Results(lines))

    def with_lines(self, extra):
        return replace(self, results=Results((*self.results.lines, *extra)))

    def line_misses(self, tolerance, **changes):
        """The board and N-S pair of each published line from which our points are further than this."""
        return {
            (printed["board"], printed["ns"])
            for ours, printed in zip(self.score(**changes).lines, self.lines, strict=False)
            if printed["score_ns"] != "unplayed"
            and max(abs(ours.points_ns - printed["points_ns"]), abs(ours.points_ew - printed["points_ew"]))
            > Fraction(tolerance)
        }

    def total_misses(self, column, tolerance, *, ours=None, **changes):
        """Our figure less the published one, for each pair for which they are further apart than this."""
        attribute = ours or {"total": "total", "percent": "percentage"}[column]
        gaps = {
            each.pair.number: getattr(each, attribute) - self.totals[each.pair.number][column]
            for each in self.score(**changes).ranking
        }
        return {pair: round(float(gap), 2) for pair, gap in gaps.items() if abs(gap) > Fraction(tolerance)}


def load(path):
    event = json.loads(path.read_text(encoding="utf-8"), parse_float=Fraction)
    lines = [line for line in event["lines"] if line["score_ns"] != "bye"]
    results = Results(
        tuple(
            TravellerLine(line["board"], Pair(line["ns"]), Pair(line["ew"]), _outcome(line)) for line in lines
        )
    )
    options = _PROGRAMS.get(path.stem.split("_")[0], ScoringOptions())
    return Published(
        path.stem, lines, event["totals"], results, replace(options, method=Method(event["method"]))
    )


def _outcome(line):
    match line["score_ns"]:
        case "unplayed":
            return NotPlayed()
        case [ns, ew]:
            return Adjusted(Artificial(Fraction(ns)), Artificial(Fraction(ew)))
        case points:
            return Played(int(points))
