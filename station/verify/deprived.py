"""Works out the awards that are owed when the wrong pairs have played a board (Law 15).

A result stands even if the two pairs should never have met on that board, unless one of them had played it
before. Whoever was to play it against either of them has lost it, and gets an award. A traveller line needs
two pairs, and the pair that played the board keeps its real score, so those who lost it share lines. An odd
one out shares with a pair that has a result, whose half of the award scoring passes over.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from station.bridge import (
    AVERAGE,
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Assigned,
    Pair,
    Remedy,
    Side,
    TravellerLine,
    table_score,
)
from station.movement import Movement, Seating, name_boards, name_pairs


@dataclass(frozen=True, slots=True)
class Loss:
    """A pair that can no longer play a board, and the seating in which it should have."""

    pair: Pair
    board: int
    seating: Seating


def was_played(line: TravellerLine) -> bool:
    """Whether the two pairs saw the cards."""
    if isinstance(line.outcome, Adjusted):
        return isinstance(line.outcome.ns, Assigned) or isinstance(line.outcome.ew, Assigned)
    return table_score(line.outcome) is not None


def replays(lines: Iterable[TravellerLine]) -> list[TravellerLine]:
    """Return the lines in which a pair had already seen the board. `lines` are in the order of play."""
    seen: set[tuple[Pair, int]] = set()
    found = []
    for line in filter(was_played, lines):
        sights = {(line.ns, line.board), (line.ew, line.board)}
        if sights & seen:
            found.append(line)
        seen |= sights
    return found


def losses(movement: Movement, lines: Sequence[TravellerLine], boards: Collection[int]) -> list[Loss]:
    """List the pairs that have no score on these boards and cannot earn one. Lines are in order of play."""
    lines = [line for line in lines if line.board in boards]
    cancelled = set(replays(lines))
    seen = {(pair, line.board) for line in lines if was_played(line) for pair in (line.ns, line.ew)}
    settled = {(pair, line.board) for line in lines if line not in cancelled for pair in (line.ns, line.ew)}
    return [
        Loss(pair, board, seating)
        for board in sorted(boards)
        for seating in movement.of_board(board)
        if seating.is_played and any((pair, board) in seen for pair in seating.pairs)
        for pair in seating.pairs
        if (pair, board) not in settled
    ]


def remedy(
    lines: Sequence[TravellerLine],
    lost: Sequence[Loss],
    at_fault: Collection[Pair],
    *,
    in_matches: bool = False,
) -> Remedy | None:
    """Propose the cancellations and awards that settle these lines' boards. Lines are in order of play.

    The blameless get average plus, and a pair that was partly at fault gets average (Law 12C2).
    `in_matches` keeps each award between the planned opponents, since any other line would make a new match.
    """
    cancelled = replays(lines)
    standing = [line for line in lines if was_played(line) and line not in cancelled]
    steps = []
    if cancelled:
        steps.append(f"cancel the second result on {name_boards(line.board for line in cancelled)}")
    for award, blamed in (("average plus", False), ("average", True)):
        if due := [loss for loss in lost if (loss.pair in at_fault) == blamed]:
            steps.append(f"give {name_pairs(pairs_in(due))} {award} on {_boards_in(due)}")
    if not steps:
        return None
    summary = "; ".join(steps)
    return Remedy(
        f"{summary[0].upper()}{summary[1:]}.",
        lines=tuple(_match_awards(lost, at_fault) if in_matches else _awards(lost, at_fault, standing)),
        cancelled_lines=tuple(line.id for line in cancelled),
    )


def _match_awards(lost: Sequence[Loss], at_fault: Collection[Pair]) -> Iterator[TravellerLine]:
    """Give each seating its own line. A pair that has played the board elsewhere gets the complement."""
    due = {(loss.pair, loss.board): AVERAGE if loss.pair in at_fault else AVERAGE_PLUS for loss in lost}
    for at, board in dict.fromkeys((loss.seating, loss.board) for loss in lost):
        ns, ew = at.pairs
        awards = [due.get((pair, board)) for pair in (ns, ew)]
        complement = AVERAGE_MINUS if AVERAGE_PLUS in awards else AVERAGE
        outcome = Adjusted(awards[0] or complement, awards[1] or complement)
        yield TravellerLine(board, ns, ew, outcome, ns.section)


def _awards(
    lost: Sequence[Loss], at_fault: Collection[Pair], standing: Sequence[TravellerLine]
) -> Iterator[TravellerLine]:
    due = {loss.pair: AVERAGE if loss.pair in at_fault else AVERAGE_PLUS for loss in lost}
    for board in sorted({loss.board for loss in lost}):
        queue = [loss for loss in lost if loss.board == board]
        queue.sort(key=lambda loss: loss.seating.side_of(loss.pair) is Side.EW)
        while len(queue) > 1:
            ns, ew = queue.pop(0).pair, queue.pop().pair
            yield TravellerLine(board, ns, ew, Adjusted(due[ns], due[ew]), ns.section)
        for pair, seating in ((loss.pair, loss.seating) for loss in queue):
            scored = [other for line in standing if line.board == board for other in (line.ns, line.ew)]
            other = next((opponent for opponent in seating.pairs if opponent in scored), scored[0])
            if seating.ns == pair:
                yield TravellerLine(board, pair, other, Adjusted(due[pair], AVERAGE), pair.section)
            else:
                yield TravellerLine(board, other, pair, Adjusted(AVERAGE, due[pair]), pair.section)


def pairs_in(lost: Iterable[Loss]) -> tuple[Pair, ...]:
    return tuple(sorted({loss.pair for loss in lost}, key=lambda pair: pair.order))


def _boards_in(lost: Iterable[Loss]) -> str:
    return name_boards(loss.board for loss in lost)
