"""How far the room has got: the movement's seatings, ticked off against the traveller lines so far."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from functools import cached_property

from station.bridge import NotPlayed, Pair, TravellerLine
from station.movement import Movement, Seating


class Status(StrEnum):
    """What has become of one board of one seating."""

    SIT_OUT = "sit-out"
    WAITING = "not yet entered"
    ENTERED = "entered"
    """Played, passed out or given an award."""
    NOT_PLAYED = "not played"
    DISPLACED = "displaced"
    """One of the two pairs has met the board at another table, so it cannot be played here."""

    @staticmethod
    def of(line: TravellerLine) -> Status:
        return Status.NOT_PLAYED if isinstance(line.outcome, NotPlayed) else Status.ENTERED


def seating_for(movement: Movement, line: TravellerLine) -> Seating | None:
    """Find the seating in which a line's two pairs, either way round, were to play its board."""
    return movement.meeting(line.board, line.ns, line.ew)


def place(movement: Movement, line: TravellerLine) -> TravellerLine:
    """Fill in what a paper line lacks of its round, table and copy.

    A line that the movement does not account for comes back as it is, since its round would be a guess.
    """
    if line.round and line.table and (line.copy > 1 or movement.copies == 1):
        return line
    seating = seating_for(movement, line)
    if seating is None or line.round not in (None, seating.round) or line.table not in (None, seating.table):
        return line
    copy = seating.copy if line.copy == 1 else line.copy
    if (line.round, line.table, line.copy) == (seating.round, seating.table, copy):
        return line
    return replace(line, round=seating.round, table=seating.table, copy=copy)


class Progress:
    """One section's movement and lines. Lines of other sections are passed over."""

    def __init__(self, movement: Movement, lines: Iterable[TravellerLine]) -> None:
        self.movement = movement
        sections = {pair.section for pair in movement.pairs}
        self.lines = tuple(
            place(movement, line) for line in lines if (line.section or line.ns.section) in sections
        )
        self._lines_of: dict[tuple[Pair, int], list[TravellerLine]] = {}
        for line in self.lines:
            for pair in (line.ns, line.ew):
                self._lines_of.setdefault((pair, line.board), []).append(line)

    def lines_of(self, pair: Pair, board: int) -> list[TravellerLine]:
        """Return a pair's lines on a board, against any opponents. There should be at most one."""
        return self._lines_of.get((pair, board), [])

    def line(self, seating: Seating, board: int) -> TravellerLine | None:
        """Find the line that this seating's own two pairs have on a board, either way round."""
        for line in self.lines_of(seating.ns, board) if seating.ns and seating.boards else ():
            if seating.ew in (line.ew, line.ns):
                return line
        return None

    def status(self, seating: Seating, board: int) -> Status:
        if not seating.is_played:
            return Status.SIT_OUT
        if line := self.line(seating, board):
            return Status.of(line)
        met = any(self.lines_of(pair, board) for pair in seating.pairs)
        return Status.DISPLACED if met or board not in self.movement.playable(seating) else Status.WAITING

    @cached_property
    def waiting(self) -> dict[Seating, tuple[int, ...]]:
        """The boards that are still to be entered, for each seating that has any, by round and table."""
        boards = {
            seating: tuple(board for board in seating.boards if self.status(seating, board) is Status.WAITING)
            for seating in self.movement.seatings
        }
        return {seating: waiting for seating, waiting in boards.items() if waiting}

    @cached_property
    def round(self) -> int:
        """The last round that half the tables have begun, or the next once all have finished it."""
        for round in range(self.movement.drawn, 0, -1):
            tables = self._playing(round)
            begun = sum(any(self.line(at, board) for board in at.boards) for at in tables)
            if begun and 2 * begun >= len(tables):
                done = not any(seating in self.waiting for seating in tables)
                return min(round + done, self.movement.drawn)
        return 1

    def late(self, round: int | None = None) -> dict[Seating, tuple[int, ...]]:
        """Return the awaited boards that delay the room, in its present round or the round given.

        That is whatever is owed from earlier rounds, and from this one once most tables have finished it.
        """
        round = round or self.round
        tables = self._playing(round)
        most_done = 2 * sum(seating not in self.waiting for seating in tables) > len(tables)
        return {
            seating: boards for seating, boards in self.waiting.items() if seating.round < round + most_done
        }

    def _playing(self, round: int) -> list[Seating]:
        return [seating for seating in self.movement.in_round(round) if seating.is_played]
