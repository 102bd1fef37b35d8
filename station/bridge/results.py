"""Traveller lines, and the results of one event."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

from station.bridge.conditions import Conditions
from station.bridge.deal import Board
from station.bridge.outcome import Outcome
from station.bridge.pairs import Pair, Player
from station.bridge.seats import Markings, Side
from station.bridge.teams import Bye, Contestant, EventKind, Match, Team


class Method(StrEnum):
    MATCHPOINTS = "matchpoints"
    BUTLER = "butler"
    CROSS_IMPS = "cross-imps"


def partnership(players: Iterable[Player]) -> str:
    """Join a pair's names into one phrase."""
    return " & ".join(player.name for player in players if player.name)


@dataclass(frozen=True, slots=True)
class TravellerLine:
    """One board as played by two pairs, whatever the movement said."""

    board: int
    ns: Pair
    ew: Pair
    outcome: Outcome
    section: str = ""
    table: int | None = None
    round: int | None = None
    copy: int = 1
    """Which tray was used, where a section has several copies of a board."""
    group: int = 0
    """On a fouled board, lines are compared only within a group (Law 87). 0 is the recorded deal."""
    id: int = 0
    """Unique within the event, and kept through corrections."""

    def pair(self, side: Side) -> Pair:
        return self.ns if side is Side.NS else self.ew


@dataclass(frozen=True, slots=True)
class Fine:
    """A deduction from one pair's total, which leaves the comparisons alone."""

    pair: Pair
    amount: Fraction
    """Per cent of a top at matchpoints, and otherwise IMPs.

    At teams and in a Swiss it comes off the total of the pair's contestant, in the unit of the ranking.
    """
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Results:
    """Everything needed to score, verify and publish one event."""

    lines: tuple[TravellerLine, ...]
    players: Mapping[Pair, tuple[Player, ...]] = field(default_factory=dict)
    """May lack pairs that have lines, and hold pairs that have none yet."""
    boards: Mapping[int, Board] = field(default_factory=dict)
    """The hand records that are known, by board number."""
    markings: Mapping[int, Markings] = field(default_factory=dict)
    """Dealer and vulnerability where they are known apart from a hand record. They take precedence."""
    fines: tuple[Fine, ...] = ()
    method: Method = Method.MATCHPOINTS
    title: str = ""
    date: datetime.date | None = None
    club: str = ""
    club_number: str = ""
    warnings: tuple[str, ...] = ()
    """What a file's reader found odd but could carry on from."""
    kind: EventKind = EventKind.PAIRS
    redeals: Mapping[tuple[int, int], Board] = field(default_factory=dict)
    """By board and round, the hand records of numbers that stand for several deals. `boards` lacks these."""
    teams: tuple[Team, ...] = ()
    matches: tuple[Match, ...] = ()
    """Those planned or reported. Lines that belong to none of them make further matches of their own."""
    byes: tuple[Bye, ...] = ()
    carry_overs: Mapping[Contestant, Fraction] = field(default_factory=dict)
    """What a contestant at teams or in a Swiss starts with, in the unit of the ranking."""
    conditions: Conditions = field(default_factory=Conditions)
    """The handicaps, strata and split ties of ordinary pairs."""

    def markings_of(self, board: int) -> Markings:
        if board in self.markings:
            return self.markings[board]
        return self.boards[board].markings if board in self.boards else Markings.for_board(board)

    def pairs(self) -> list[Pair]:
        """List every pair that is named or has a line, in order."""
        seen = {*self.players, *(line.ns for line in self.lines), *(line.ew for line in self.lines)}
        return sorted(seen, key=lambda pair: pair.order)

    def names(self, pair: Pair) -> str:
        """Return the pair's names as one phrase, which is empty until they are known."""
        return partnership(self.players.get(pair, ()))

    def contestants(self) -> list[Contestant]:
        """List the teams, or else the pairs, in order."""
        if self.kind.has_teams:
            return sorted(self.teams, key=lambda team: team.order)
        seen = {*self.pairs(), *(one for match in self.matches for one in match.contestants)}
        return sorted(seen | {bye.contestant for bye in self.byes}, key=lambda one: one.order)

    def contestants_by_pair(self) -> dict[Pair, Contestant]:
        """Return the contestant that each pair plays for: its team, or else itself."""
        if self.kind.has_teams:
            return {pair: team for team in self.teams for pair in team.pairs}
        return {one: one for one in self.contestants() if isinstance(one, Pair)}

    def players_of(self, contestant: Contestant) -> tuple[Player, ...]:
        """List a team's or a pair's players, each once."""
        if isinstance(contestant, Pair):
            return self.players.get(contestant, ())
        paired = (player for pair in contestant.pairs for player in self.players.get(pair, ()))
        return tuple(dict.fromkeys((*paired, *contestant.others)))

    def travellers(self) -> dict[int, list[TravellerLine]]:
        """Group the lines by board, in rising order of board."""
        by_board: dict[int, list[TravellerLine]] = {}
        for line in self.lines:
            by_board.setdefault(line.board, []).append(line)
        return dict(sorted(by_board.items()))


@dataclass(frozen=True, slots=True)
class Remedy:
    """A ruling that is proposed, given as its effect. It changes nothing until the director accepts it."""

    summary: str
    """One sentence that names no card."""
    lines: tuple[TravellerLine, ...] = ()
    """Each replaces the line with the same id. One with id 0 is added."""
    boards: tuple[Board, ...] = ()
    """Hand records to put in place of those with the same numbers."""
    withdrawn_boards: tuple[int, ...] = ()
    """Boards whose hand record is known to be wrong, with no better one to hand."""
    cancelled_lines: tuple[int, ...] = ()
    """Ids of lines that no longer count."""
