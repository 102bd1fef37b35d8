"""A match's result: what each side won, and its victory points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from station.bridge import Contestant, Match
from station.scoring.display import rounded
from station.scoring.matches.comparisons import BoardComparison, ComparisonState
from station.scoring.victory_points import VpTable, imp_table, percentage_table

_SPOILED_SHARE = Fraction(2, 5)


@dataclass(frozen=True, slots=True)
class MatchSide:
    """One contestant's part of a match."""

    points: Fraction
    """The IMPs, board points or matchpoints that it won."""
    net: Fraction
    """At IMPs, those won less those lost. Otherwise, twice its points above average."""
    vps: Fraction | None
    margin: Fraction
    """What a scale of victory points is read at: whole IMPs, or the percentage less 50."""


@dataclass(frozen=True, slots=True)
class ScoredMatch:
    match: Match
    boards: tuple[BoardComparison, ...]
    """Empty if only the totals are known."""
    home: MatchSide
    away: MatchSide
    at_imps: bool

    @property
    def points_home(self) -> Fraction:
        return self.home.points

    @property
    def points_away(self) -> Fraction:
        return self.away.points

    @property
    def net_home(self) -> Fraction:
        return self.home.net

    @property
    def net_away(self) -> Fraction:
        return self.away.net

    @property
    def vps_home(self) -> Fraction | None:
        """None where there are no victory points, and until the match has started."""
        return self.home.vps

    @property
    def vps_away(self) -> Fraction | None:
        return self.away.vps

    @property
    def from_totals(self) -> bool:
        """Whether its result was reported, and rests on no board."""
        return not self.boards and self.started

    @property
    def has_points(self) -> bool:
        """Whether what each side won is known, and not just the victory points."""
        return bool(self.boards or self.match.points) or not self.match.vps

    @property
    def started(self) -> bool:
        """Whether it has a score yet, and so counts in the ranking."""
        reported = self.match.points or self.match.vps
        return bool(reported) or any(board.home is not None for board in self.boards)

    @property
    def complete(self) -> bool:
        """Whether its result waits for no table."""
        if self.match.vps or not self.boards:
            return self.started
        return all(board.state is not ComparisonState.WAITING for board in self.boards)

    def sides(self, contestant: Contestant) -> tuple[MatchSide, MatchSide]:
        """Return a contestant's part of the match, and then its opponent's."""
        return (self.home, self.away) if contestant == self.match.home else (self.away, self.home)

    def segments(self) -> dict[int, tuple[Fraction, Fraction]]:
        """Return what home and away won on the boards that were begun in each round."""
        rounds: dict[int, list[BoardComparison]] = {}
        for board in self.boards:
            if board.lines:
                start = min(line.round or self.match.round for line in board.lines)
                rounds.setdefault(start, []).append(board)
        return {
            start: (_sum_up(boards, home=True)[0], _sum_up(boards, home=False)[0])
            for start, boards in sorted(rounds.items())
        }


def vp_table(match: Match, scale: str, *, by_percentage: bool) -> VpTable | None:
    """Return the table for a match's planned length, or None if that is not known."""
    length = match.length or len(match.boards)
    return (percentage_table if by_percentage else imp_table)(scale, length, match.half) if length else None


def score_match(
    match: Match, boards: Sequence[BoardComparison], table: VpTable | None, *, imp_worth: Fraction | None
) -> ScoredMatch:
    """Add up a match, finished or not. Without a table of victory points, it has only those awarded.

    `imp_worth` is what one of its IMPs counts for on the scale, and None where it is not scored in IMPs.
    """
    if match.points and not any(board.lines for board in boards):
        boards = ()
        won, lost = match.points
        sums = [(won, won - lost), (lost, lost - won)]
        played_for = won + lost
    else:
        sums = [_sum_up(boards, home=True), _sum_up(boards, home=False)]
        played_for = Fraction(sum(board.top or 0 for board in boards if board.home is not None))
    margins = [_margin(net, played_for, imp_worth) for _, net in sums]
    vps: Sequence[Fraction | None] = (None, None)
    if match.vps:
        vps = match.vps
        boards = boards if any(board.lines for board in boards) else ()
    elif table and is_spoiled(boards):
        vps = [table.shared * _SPOILED_SHARE] * 2
    elif table and (match.points or any(board.home is not None for board in boards)):
        vps = [table.vps(margin) for margin in margins]
    home, away = (MatchSide(*won, its, margin) for won, its, margin in zip(sums, vps, margins, strict=True))
    return ScoredMatch(match, tuple(boards), home, away, at_imps=imp_worth is not None)


def is_spoiled(boards: Sequence[BoardComparison]) -> bool:
    """Whether team-mates sat the same way on more than half of a match."""
    return 2 * sum(board.state is ComparisonState.SAME_WAY for board in boards) > len(boards)


def _sum_up(boards: Sequence[BoardComparison], *, home: bool) -> tuple[Fraction, Fraction]:
    """Return what one side won, and its net."""
    won = net = Fraction()
    for board in boards:
        if points := (board.home if home else board.away):
            won += max(points, Fraction())
            net += points if board.top is None else 2 * points
        if points is not None and board.top:
            net -= board.top
    return won, net


def _margin(net: Fraction, played_for: Fraction, imp_worth: Fraction | None) -> Fraction:
    if imp_worth is not None:
        return Fraction(rounded(net * imp_worth, 0))
    return 50 * net / played_for if played_for else Fraction()
