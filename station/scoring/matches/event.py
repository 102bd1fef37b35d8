"""Scoring all the matches of a teams event or a Swiss."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from station.bridge import Bye, Contestant, Match, Method, Pair, Results
from station.scoring.match_options import BoardScoring
from station.scoring.matches.comparisons import BoardComparison, ComparisonState, compare_tables
from station.scoring.matches.problems import find_problems
from station.scoring.matches.scored import ScoredMatch, score_match, vp_table
from station.scoring.matches.standings import Ledger, MatchStanding
from station.scoring.matches.swiss_pairs import FieldComparisons, imp_worth
from station.scoring.matches.tables import match_boards
from station.scoring.options import ScoringOptions
from station.scoring.scored_line import ScoredLine
from station.scoring.victory_points import NO_VPS

_Compared = list[tuple[Match, list[BoardComparison]]]


@dataclass(frozen=True, slots=True)
class MatchScores:
    matches: tuple[ScoredMatch, ...]
    """By round."""
    ranking: tuple[MatchStanding, ...]
    """Every contestant, from the winner down."""
    problems: tuple[str, ...]
    """Sentences that name the round and the contestant."""
    unit: str
    """What the totals are in: VPs, IMPs or points."""
    points_unit: str
    """What the boards are scored in: IMPs or points."""
    ledger: Ledger = field(repr=False)

    def after(self, round: int) -> tuple[MatchStanding, ...]:
        """Rank the contestants on the matches and byes that end by this round."""
        return self.ledger.until(round).ranking()

    def of(self, contestant: Contestant) -> list[ScoredMatch]:
        return [each for each in self.matches if contestant in each.match.contestants]


def score_matches(results: Results, options: ScoringOptions, lines: Sequence[ScoredLine]) -> MatchScores:
    """Score the matches, finished or not. `lines` are the results' lines, as scored across the field."""
    sides = results.contestants_by_pair()
    if results.kind.has_teams:
        at_imps = options.matches.board_scoring is BoardScoring.IMPS
        by_vps, worth = options.matches.has_vps, Fraction(1)
        compared = [
            (match, [compare_tables(board, _plays_for(match.home, sides), options) for board in boards])
            for match, boards in match_boards(results)
        ]
    else:
        at_imps = options.method is not Method.MATCHPOINTS
        by_vps, worth = options.matches.vps != NO_VPS, imp_worth(results, options)
        across = FieldComparisons(lines, options)
        compared = [
            (match, [across.compare(board, match.home) for board in boards])
            for match, boards in match_boards(results)
        ]
    if options.session_average:
        compared = _at_own_averages(compared, within_match=results.kind.is_swiss)

    tables = {
        match: vp_table(match, options.matches.vps, by_percentage=not at_imps) if by_vps else None
        for match, _ in compared
    }
    matches = tuple(
        score_match(match, boards, tables[match], imp_worth=worth if at_imps else None)
        for match, boards in compared
    )
    shared = [table.shared for match, table in tables.items() if table and not match.half]
    contestants = results.contestants()
    fines: defaultdict[Contestant, Fraction] = defaultdict(Fraction)
    for fine in results.fines:
        fines[sides.get(fine.pair, fine.pair)] += fine.amount
    played_for = max(shared, default=Fraction(20)) if by_vps else None
    ledger = Ledger(
        contestants,
        matches,
        [(bye.round, bye.contestant, _bye(bye, matches, played_for, options)) for bye in results.byes],
        fines,
        results.carry_overs,
        by_vps=by_vps,
        by_net=at_imps and len(contestants) > 2,
        split_ties=options.matches.split_ties,
    )
    points_unit = "IMPs" if at_imps else "points"
    problems = tuple(find_problems(results, matches, by_vps=by_vps))
    return MatchScores(
        matches, ledger.ranking(), problems, "VPs" if by_vps else points_unit, points_unit, ledger
    )


def _plays_for(contestant: Contestant, sides: Mapping[Pair, Contestant]) -> Callable[[Pair], bool]:
    return lambda pair: sides[pair] == contestant


def _at_own_averages(compared: _Compared, *, within_match: bool) -> _Compared:
    """Raise average plus and lower average minus to each side's own average (Law 12C2)."""
    if not any(board.home_award or board.away_award for _, boards in compared for board in boards):
        return compared
    earned: defaultdict[tuple[Match | None, Contestant], list[Fraction]] = defaultdict(list)
    for match, boards in compared:
        for board in boards:
            if board.state is ComparisonState.COMPARED:
                for one, points in zip(match.contestants, (board.home, board.away), strict=True):
                    earned[match if within_match else None, one] += [] if points is None else [points]
    usual = {key: sum(points, Fraction()) / len(points) for key, points in earned.items() if points}

    def averages(match: Match) -> list[Fraction | None]:
        return [usual.get((match if within_match else None, one)) for one in match.contestants]

    return [(match, [board.at_own_averages(*averages(match)) for board in its]) for match, its in compared]


def _bye(
    bye: Bye, matches: Sequence[ScoredMatch], vps_shared: Fraction | None, options: ScoringOptions
) -> Fraction:
    """Value a bye as its share of the victory points, or else as that award on half the boards of a match."""
    if bye.score is not None:
        return bye.score
    share = Fraction(options.matches.bye_percent, 100)
    if vps_shared is not None:
        return share * vps_shared
    lengths = Counter(each.match.length or len(each.match.boards) for each in matches)
    length = max(lengths, key=lengths.__getitem__, default=0)
    top = next((board.top for each in matches for board in each.boards if board.top), None)
    return share * top * length if top else (share - Fraction(1, 2)) * 30 * -(-length // 2)
