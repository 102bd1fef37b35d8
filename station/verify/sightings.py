"""Works out where each traveller line was most likely played, and which lines look mistyped.

A line that fits no seating is laid beside the one that it most likely came from. Before it is taken for a
real misplay, two commoner causes are tried: the wrong board number, and one wrong pair number.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from station.bridge import Pair, Side, TravellerLine
from station.movement import Seating
from station.registry.progress import Progress, seating_for
from station.verify.deprived import was_played


@dataclass(frozen=True, slots=True)
class Sighting:
    """A line, placed in the movement."""

    line: TravellerLine
    seating: Seating | None
    """Where it was played, or for a line that strays, most likely was."""
    strays: bool
    """The movement does not have these two pairs meet on this board."""
    excused: bool
    """It was played under another movement, or in a round that has been dropped."""

    @property
    def round(self) -> int | None:
        return self.line.round or (self.seating.round if self.seating else None)

    @property
    def pairs(self) -> tuple[Pair, Pair]:
        return self.line.ns, self.line.ew

    @property
    def right_opponents(self) -> bool:
        return self.seating is not None and {*self.seating.pairs} == {*self.pairs}


def sightings(progress: Progress, earlier: Collection[int]) -> list[Sighting]:
    """Place every line, in the order of play. `earlier` holds the ids of those from a former movement."""
    seen = (_sight(progress, line, line.id in earlier) for line in progress.lines)
    return sorted(seen, key=lambda each: (each.line.id not in earlier, each.round or 0, each.line.id))


def slips(progress: Progress, seen: Sequence[Sighting]) -> dict[TravellerLine, TravellerLine]:
    """Map each line that seems mistyped to the line that was probably meant."""
    odd = (each for each in seen if each.strays or len(progress.lines_of(each.line.ns, each.line.board)) > 1)
    seen = [each for each in odd if was_played(each.line) and not each.excused]
    return dict(_wrong_pair_numbers(progress, seen)) | dict(_wrong_board_numbers(progress, seen))


def _sight(progress: Progress, line: TravellerLine, earlier: bool) -> Sighting:
    movement = progress.movement
    excused = earlier or (line.round or 0) > movement.rounds
    if seating := seating_for(movement, line):
        return Sighting(line, seating, False, excused)
    theirs = [at for pair in (line.ns, line.ew) for at in movement.of_pair(pair)]
    if not (movement.of_pair(line.ns) and movement.of_pair(line.ew)):
        # A pair that has left, or has come late, played in the phantom's seat.
        excused |= any(line.board in at.boards and not at.is_played for at in theirs)
    if line.round:
        likely = [at for at in theirs if at.round == line.round and line.table in (None, at.table)]
    else:
        likely = [at for at in theirs if line.board in at.boards or {*at.pairs} == {line.ns, line.ew}]

    def unlikeliness(at: Seating) -> tuple[bool, bool, int]:
        """Sort last the sit-outs and the seatings whose results are in, and otherwise by round."""
        full = not at.is_played or all(progress.line(at, board) for board in at.boards)
        return full, not _met_with_another_set(progress, at, line), at.round

    likely.sort(key=unlikeliness)
    return Sighting(line, likely[0] if likely else None, True, excused)


def _met_with_another_set(progress: Progress, at: Seating, line: TravellerLine) -> bool:
    """Whether a stray line's pairs most likely met as planned in this seating, and took the wrong boards.

    The room must have reached that round. And if two pairs changed places, the pairs that they left behind
    have a stray line too.
    """
    pairs = {line.ns, line.ew}
    if {*at.pairs} != pairs or not any((other.round or 0) >= at.round for other in progress.lines):
        return False
    movement = progress.movement
    seats = [seat for seat in movement.of_board(line.board) if pairs & {*seat.pairs}]
    left_behind = {pair for seat in seats for pair in seat.pairs} - pairs
    return not any(
        other.round is None and left_behind & {other.ns, other.ew} and not seating_for(movement, other)
        for other in progress.lines
        if was_played(other)
    )


def _wrong_board_numbers(
    progress: Progress, seen: Sequence[Sighting]
) -> Iterator[tuple[TravellerLine, TravellerLine]]:
    """Find tables that have one line too many and lack just one of their boards, and renumber that line."""
    entered: set[tuple[Seating, int]] = set()
    extra: dict[Seating, list[TravellerLine]] = {}
    for each in seen:
        if each.seating and each.right_opponents:
            if each.strays or (each.seating, each.line.board) in entered:
                extra.setdefault(each.seating, []).append(each.line)
            entered.add((each.seating, each.line.board))
    for at, lines in extra.items():
        lacking = progress.waiting.get(at, ())
        if len(lines) == len(lacking) == 1 and len(at.boards) > 1:
            yield lines[0], replace(lines[0], board=lacking[0])


def _wrong_pair_numbers(
    progress: Progress, seen: Sequence[Sighting]
) -> Iterator[tuple[TravellerLine, TravellerLine]]:
    """Find lone paper lines in which one pair already has its result and the other does not."""
    strays = [each for each in seen if each.strays and each.line.table is None]
    together = Counter(frozenset(each.pairs) for each in strays)
    for line in (each.line for each in strays if together[frozenset(each.pairs)] == 1):
        seatings = progress.movement.of_board(line.board)
        for side in Side:
            right, wrong = line.pair(side), line.pair(side.other)
            own = next((at for at in seatings if at.is_played and at.pair(side) == right), None)
            accounted = all(progress.line(at, line.board) for at in seatings if wrong in at.pairs)
            if own and accounted and not progress.line(own, line.board):
                yield line, replace(line, ns=own.pairs[0], ew=own.pairs[1])
