"""What the steps that split a tie need to know of a contestant's matches."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction

from station.bridge import Contestant, table_score
from station.scoring.matches.comparisons import BoardComparison, ComparisonState
from station.scoring.matches.scored import MatchSide, ScoredMatch
from station.scoring.ties import PlayRecord


def play_record(
    one: Contestant, matches: Sequence[ScoredMatch], worth: Callable[[MatchSide], Fraction]
) -> PlayRecord[Contestant]:
    """Sum up a contestant's matches. `worth` gives what one side of a match adds to its total."""
    margins: defaultdict[Contestant, Fraction] = defaultdict(Fraction)
    nets: defaultdict[Contestant, Fraction] = defaultdict(Fraction)
    leads = []
    for scored in (each for each in matches if each.started):
        own, other = scored.sides(one)
        margins[scored.match.opponent_of(one)] += worth(own) - worth(other)
        nets[scored.match.opponent_of(one)] += own.net
        sign = 1 if one == scored.match.home else -1
        leads += [sign * _lead(board) for board in scored.boards if board.home is not None]
    won = Fraction(2 * sum(lead > 0 for lead in leads) + leads.count(0), 2)
    return PlayRecord(dict(margins), won, len(leads), dict(nets))


def _lead(board: BoardComparison) -> Fraction | int:
    """Return home's lead on a board. Ten points win it, although they are no IMP."""
    scores = [score for line in board.lines if (score := table_score(line.outcome)) is not None]
    if board.state is ComparisonState.COMPARED and len(scores) == 2:
        return scores[0] - scores[1]
    return (board.home or 0) - (board.away or 0)
