"""Pairs, traveller lines, and the results of one event."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

from station.bridge.deal import Board
from station.bridge.outcome import Outcome
from station.bridge.seats import Markings, Side


class Method(StrEnum):
    MATCHPOINTS = "matchpoints"
    BUTLER = "butler"
    CROSS_IMPS = "cross-imps"


@dataclass(frozen=True, slots=True)
class Pair:
    """A pair's identity within an event. N-S 3 and E-W 3 of a two-winner Mitchell differ by `side`."""

    number: str
    side: Side | None = None
    """The field in which it is ranked, wherever it sits on a given board. None if there is one winner."""
    section: str = ""

    @property
    def label(self) -> str:
        """The pair as it is shown: ``3``, ``3 E-W`` or ``B 3 E-W``.

        A section or side that the number already spells out is not repeated.
        """
        section = "" if self.number.startswith(f"({self.section})") else self.section
        side = self.side.label if self.side and not self.number.endswith(self.side) else ""
        return " ".join(filter(None, (section, self.number, side)))

    @property
    def order(self) -> tuple[str, bool, str]:
        """A sort key: by section, N-S before E-W, and pair 9 before pair 10."""
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(8), self.number)
        return self.section, self.side is Side.EW, padded


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    member_number: str = ""
    """Text, since leading zeros matter to the federation."""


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
    """Per cent of a top at matchpoints, and otherwise IMPs."""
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
