"""A teams event or a Swiss, arranged for reading in the console, on paper and on the results page."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from station.bridge import Contestant, Match, Pair, Results, Side, Team, TravellerLine
from station.movement import name_boards, spans
from station.print.wording import contract_text, lead_text, phrases, score_text
from station.scoring import (
    BoardComparison,
    ComparisonState,
    MatchScores,
    MatchStanding,
    ScoredMatch,
    Scores,
    points_text,
)
from station.scoring.match_wording import scoring_text
from station.scoring.matches.problems import contestant_text

_NOTES = {
    ComparisonState.AWARDED: "Award",
    ComparisonState.FOULED: "Fouled",
    ComparisonState.SAME_WAY: "Sat the same way",
    ComparisonState.NOT_PLAYED: "Not played",
}


@dataclass(frozen=True, slots=True)
class RankingRow:
    contestant: Contestant
    place: str
    name: str
    """A team's own name, if it has one."""
    players: str
    played: int
    wins: str
    net: str
    total: str
    masterpoints: str


@dataclass(frozen=True, slots=True)
class MatchRow:
    """A match as one of its sides sees it. The figures are empty until it has a score."""

    match: Match
    own: Contestant
    opponents: Contestant
    rounds: str
    points: str
    vps: str


@dataclass(frozen=True, slots=True)
class TableCell:
    """One table's result, signed from the side whose scorecard it is on."""

    sat: Side
    contract: str
    lead: str
    score: str


@dataclass(frozen=True, slots=True)
class BoardRow:
    board: int
    tables: tuple[TableCell | None, ...]
    """At teams, where the team sat N-S and then where it sat E-W. At Swiss pairs there is one."""
    won: str
    lost: str
    note: str
    is_whole: bool
    """Whether every table that plays it in this match has a result."""


@dataclass(frozen=True, slots=True)
class MatchCard:
    row: MatchRow
    heading: str
    outcome: str
    boards: list[BoardRow]


@dataclass(frozen=True)
class MatchReport:
    results: Results
    scores: Scores

    @property
    def matches(self) -> MatchScores:
        assert self.scores.matches is not None
        return self.scores.matches

    @property
    def at_teams(self) -> bool:
        return self.results.kind.has_teams

    @property
    def noun(self) -> str:
        return "Team" if self.at_teams else "Pair"

    @property
    def method(self) -> str:
        label = self.results.kind.label
        return f"{label[0].upper()}{label[1:]}: {scoring_text(self.results.kind, self.scores.options)}"

    @property
    def by_vps(self) -> bool:
        return self.matches.unit != self.matches.points_unit

    @property
    def at_imps(self) -> bool:
        return self.matches.points_unit == "IMPs"

    @property
    def unit(self) -> str:
        return _capital(self.matches.unit)

    @property
    def points_unit(self) -> str:
        return _capital(self.matches.points_unit)

    @property
    def has_net(self) -> bool:
        """Whether the net IMPs say something that the total does not."""
        return self.by_vps and self.at_imps

    @property
    def masterpoint_unit(self) -> str:
        awarded = self.scores.masterpoints
        return awarded.scale.unit if awarded and awarded.points else ""

    @cached_property
    def started(self) -> bool:
        return any(each.started for each in self.matches.matches)

    def players(self, contestant: Contestant) -> str:
        names = [player.name for player in self.results.players_of(contestant) if player.name]
        return (", " if isinstance(contestant, Team) else " & ").join(names)

    def name(self, contestant: Contestant) -> str:
        """Return a team's name, or else its first player's, or a pair's players."""
        if isinstance(contestant, Pair):
            return self.players(contestant)
        team = self._teams.get(contestant, contestant)
        return team.name or next((each.name for each in self.results.players_of(team) if each.name), "")

    def title(self, contestant: Contestant) -> str:
        return phrases(f"{self.noun} {contestant.label}", self.name(contestant))

    @cached_property
    def ranking(self) -> list[RankingRow]:
        return [self._ranking_row(standing) for standing in self.matches.ranking]

    def in_order(self) -> list[RankingRow]:
        return sorted(self.ranking, key=lambda row: row.contestant.order)

    def summary(self, row: RankingRow) -> str:
        """Sum up a contestant's result, such as ``Place 2 of 7 · 71.32 VPs``."""
        return phrases(
            f"Place {row.place} of {len(self.ranking)}",
            f"{row.total} {self.matches.unit}",
            row.masterpoints and f"{row.masterpoints} {self.masterpoint_unit} each",
        )

    def rounds(self) -> dict[str, list[MatchRow]]:
        """Return every match as its home side sees it, under a heading such as ``Rounds 1, 6``."""
        rounds: dict[str, list[MatchRow]] = {}
        for scored in self.matches.matches:
            row = self._match_row(scored, scored.match.home)
            rounds.setdefault(row.rounds or "Matches", []).append(row)
        return rounds

    def scorecard(self, contestant: Contestant) -> list[MatchCard]:
        return [self._card(scored, contestant) for scored in self.matches.of(contestant)]

    def footnotes(self) -> list[str]:
        """List the notes that explain the totals."""
        notes, unit = [], self.matches.unit
        for round, contestant, score in self.matches.ledger.byes:
            notes.append(f"{self._who(contestant)}: {points_text(score)} {unit} for a bye in round {round}.")
        for each in self.matches.ranking:
            who = self._who(each.contestant)
            if each.carry_over:
                notes.append(f"{who}: {points_text(each.carry_over)} {unit} carried over.")
            if each.fines:
                change = "deducted" if each.fines > 0 else "added"
                notes.append(f"{who}: {points_text(abs(each.fines))} {unit} {change}.")
        splits = (each.split.sentence(contestant_text) for each in self.matches.ranking if each.split)
        notes += dict.fromkeys(splits)
        if any(each.from_totals and each.match.points for each in self.matches.matches):
            notes.append("Some matches are ranked from their totals, since their boards are not known.")
        if awarded := self.scores.masterpoints:
            if awarded.points:
                notes.append(f"{awarded.scale.unit} are for each player, on the {awarded.scale.label}.")
            notes += awarded.withheld
        return notes

    @cached_property
    def _teams(self) -> dict[Contestant, Team]:
        return {team: team for team in self.results.teams}

    @cached_property
    def _sides(self) -> dict[Pair, Contestant]:
        return self.results.contestants_by_pair()

    @cached_property
    def _whole_numbers(self) -> bool:
        return all(standing.total.denominator == 1 for standing in self.matches.ranking)

    def _who(self, contestant: Contestant) -> str:
        return f"{self.noun} {contestant.label}"

    def _figure(self, figure: Fraction | None) -> str:
        return points_text(figure, trim=self._whole_numbers)

    def _ranking_row(self, standing: MatchStanding) -> RankingRow:
        one = standing.contestant
        pairs = self._teams[one].pairs if one in self._teams else [one] * isinstance(one, Pair)
        awards = (self.scores.masterpoints_of(pair) for pair in pairs if isinstance(pair, Pair))
        signed = self.matches.ledger.by_net and not self.by_vps
        return RankingRow(
            one,
            standing.place_label,
            self._teams[one].name if one in self._teams else "",
            self.players(self._teams.get(one, one)),
            standing.played,
            points_text(standing.wins + Fraction(standing.draws, 2)),
            points_text(standing.net, signed=True),
            points_text(standing.total, signed=signed, trim=self._whole_numbers),
            points_text(max(filter(None, awards), default=None)),
        )

    def _match_row(self, scored: ScoredMatch, one: Contestant) -> MatchRow:
        match, (own, other) = scored.match, scored.sides(one)
        rounds = f"Round{'s' * bool(match.later_rounds)} {spans(match.rounds)}" if match.round else ""
        has_points = match.points or any(board.home is not None for board in scored.boards)
        points = f"{points_text(own.points)} – {points_text(other.points)}" if has_points else ""
        vps = "" if own.vps is None else f"{self._figure(own.vps)} – {self._figure(other.vps)}"
        return MatchRow(match, one, match.opponent_of(one), rounds, points, vps)

    def _card(self, scored: ScoredMatch, one: Contestant) -> MatchCard:
        row = self._match_row(scored, one)
        boards = [self._board_row(board, one, one == scored.match.home) for board in scored.boards]
        against = phrases(f"Against {self.noun.lower()} {row.opponents.label}", self.name(row.opponents))
        outcome = phrases(
            row.points and f"{row.points} {self.matches.points_unit}",
            row.vps and f"{row.vps} VPs{', as awarded' * bool(scored.match.vps and row.points)}",
        )
        where = row.rounds or (scored.match.boards and name_boards(scored.match.boards).capitalize())
        return MatchCard(row, phrases(where, against), outcome, boards)

    def _board_row(self, board: BoardComparison, one: Contestant, at_home: bool) -> BoardRow:
        lines = (board.home_ns, board.home_ew) if at_home else (board.home_ew, board.home_ns)
        tables = [self._cell(line, one) if line else None for line in lines]
        if not self.at_teams:
            tables = [tables[0] or tables[1]]
        own, other = (board.home, board.away) if at_home else (board.away, board.home)
        if own is not None and board.top is None:
            won, lost = (points_text(each) if each > 0 else "" for each in (own, -own))
        else:
            won, lost = points_text(own), points_text(other)
        return BoardRow(board.board, tuple(tables), won, lost, _NOTES.get(board.state, ""), all(tables))

    def _cell(self, line: TravellerLine, one: Contestant) -> TableCell:
        side = Side.NS if self._sides.get(line.ns) == one else Side.EW
        outcome = line.outcome
        return TableCell(side, contract_text(outcome, side), lead_text(outcome), score_text(outcome, side))


def _capital(word: str) -> str:
    return word[0].upper() + word[1:]
