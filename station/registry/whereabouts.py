"""Where the boards are in each round, what each table does at the move, and who deals which set."""

from __future__ import annotations

from dataclasses import dataclass

from station.bridge import Pair, Side
from station.movement import Movement, Seating, name_all, name_boards
from station.movement.matches import team_number


@dataclass(frozen=True, slots=True)
class Place:
    """Where a tray should be. With neither `tables` nor `relay` it is out of play."""

    tables: tuple[int, ...] = ()
    """More than one if they share it."""
    relay: tuple[int, int] | None = None
    """The table that the relay feeds, and the one on its other side."""
    idle: bool = False
    """It lies on a table whose pair is sitting out."""

    @property
    def label(self) -> str:
        """The place in words: ``table 3``, ``tables 1 and 6`` or ``the relay between tables 3 and 4``."""
        if self.relay:
            return f"the relay between {name_all('table', self.relay)}"
        return name_all("table", self.tables) if self.tables else "the director's table"


@dataclass(frozen=True, slots=True)
class Move:
    """What one table does when a round ends, in sentences for its card or its screen."""

    table: int
    ns: str
    """Empty if there is no such pair at the table."""
    ew: str
    boards: str
    """Where the boards just played go. Empty if there were none."""
    next_round: tuple[str, ...]
    """Where the next boards come from, then any arrow switch or sit-out."""

    @property
    def sentences(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.ns, self.ew, self.boards, *self.next_round)))


@dataclass(frozen=True, slots=True)
class DealingDuty:
    """Who makes up one set on a night when the boards are not dealt beforehand."""

    boards: tuple[int, ...]
    copy: int
    tables: tuple[int, ...]
    round: int
    sentence: str


def place_of(movement: Movement, board: int, round: int, copy: int = 1) -> Place:
    holders = [at for at in movement.of_board(board) if (at.round, at.copy) == (round, copy)]
    if playing := [seating.table for seating in holders if seating.is_played]:
        return Place(tuple(playing))
    if holders and round <= movement.drawn:
        return Place((holders[0].table,), idle=True)
    for relay in movement.relays_in(round):
        if board in relay.boards and relay.copy == copy and relay.after_table:
            last = max(seating.table for seating in movement.seatings if seating.boards)
            return Place(relay=(relay.after_table, relay.after_table % last + 1))
    return Place()


def places_in(movement: Movement, round: int) -> dict[tuple[tuple[int, ...], int], Place]:
    """Return every set's place in a round, keyed by its boards and copy."""
    return {(boards, copy): place_of(movement, boards[0], round, copy) for boards, copy in _sets(movement)}


def moves_after(movement: Movement, round: int, noun: str = "pair") -> list[Move]:
    """List each table's instructions at the end of a round. There are none after the last."""
    if not 1 <= round < movement.rounds:
        return []
    if round >= movement.drawn:
        wait = (f"Wait for the draw of round {round + 1}.",) if round == movement.drawn else ()
        return [Move(table, "", "", "", wait) for table in range(1, movement.tables + 1)]
    return [_move(movement, round, table, noun) for table in range(1, movement.tables + 1)]


def announcements(movement: Movement, round: int) -> list[str]:
    """List what the director must call out at the end of a round, besides the usual move."""
    if not 1 <= round < movement.rounds:
        return []
    calls = []
    if round in movement.skips_after:
        calls.append("Skip: the moving pairs go up two tables, and the boards move as usual.")
    coming = [seating for seating in movement.in_round(round + 1) if seating.is_played]
    if switched := [seating.table for seating in coming if seating in movement.arrow_switched]:
        where = "every table" if len(switched) == len(coming) else name_all("table", switched)
        calls.append(f"Round {round + 1} is arrow-switched at {where}.")
    if round + 1 == movement.rounds:
        calls.append(f"Round {round + 1} is the last.")
    return calls


def who_deals(movement: Movement) -> list[DealingDuty]:
    """Say which table deals each set: the first to hold it, or the one that its relay feeds."""
    drawn = {(at.boards, at.copy) for at in movement.seatings if at.round <= movement.drawn}
    return [_dealing(movement, *each) for each in _sets(movement) if each in drawn]


def _sets(movement: Movement) -> list[tuple[tuple[int, ...], int]]:
    return sorted({(seating.boards, seating.copy) for seating in movement.seatings if seating.boards})


def _dealing(movement: Movement, boards: tuple[int, ...], copy: int) -> DealingDuty:
    visits = movement.of_board(boards[0])
    round = min((not at.pairs, at.round) for at in visits if at.copy == copy)[1]
    place = place_of(movement, boards[0], round, copy)
    if copy > 1:
        task = f"Copy {copy} of {name_boards(boards)} must be made up to match copy 1, not shuffled,"
        return DealingDuty(boards, copy, (), round, f"{task} before {place.label} can play round {round}.")
    if len(place.tables) > 1:
        sentence = f"{place.label.capitalize()} deal {name_boards(boards)} between them"
    elif place.idle:
        sentence = f"The pair sitting out at {place.label} deals {name_boards(boards)}"
    else:
        sentence = f"{place.label.capitalize()} deals {name_boards(boards)}"
    if round > 1:
        sentence += f" in round {round}, on taking them from {place_of(movement, boards[0], round - 1).label}"
    return DealingDuty(boards, copy, place.tables, round, sentence + ".")


def _move(movement: Movement, round: int, table: int, noun: str) -> Move:
    now, coming = movement.seating(round, table), movement.seating(round + 1, table)
    next_round = _next_round(movement, coming) if coming else ()
    if now is None:
        return Move(table, "", "", "", next_round)
    ns, ew = (_pair_move(movement, now, pair, noun) if pair else "" for pair in (now.ns, now.ew))
    return Move(table, ns, ew, _boards_move(movement, now) if now.boards else "", next_round)


def _pair_move(movement: Movement, now: Seating, pair: Pair, noun: str) -> str:
    side = now.side_of(pair)
    who = f"{side.label} ({noun} {pair.number})"
    coming = next((at for at in movement.of_pair(pair) if at.round == now.round + 1), None)
    for at in movement.in_round(now.round + 1) if coming is None else ():
        other = at.pair(side)
        if other and other.side is pair.side and team_number(other) == team_number(pair):
            return f"{who} make way for pair {other.number}, who play at table {at.table}."
    if movement.of_pair(pair)[-1] == now:
        return f"{who} have no more rounds to play."
    if coming is None or not coming.boards:
        return f"{who} sit out the next round."
    new_side = coming.side_of(pair)
    if coming.table == now.table:
        move = "stay" if new_side is side else f"stay at this table, turning to {new_side.label}"
    elif now.round in movement.skips_after and now.boards and pair not in movement.stationary_pairs:
        move = f"skip a table and go to table {coming.table}, {new_side.label}"
    else:
        move = f"go to table {coming.table}, {new_side.label}"
    return f"{who} {move}{'' if coming.is_played else ', and sit out'}."


def _boards_move(movement: Movement, now: Seating) -> str:
    going = place_of(movement, now.boards[0], now.round + 1, now.copy)
    if now.table in going.tables:
        return f"Keep {name_boards(now.boards)} here."
    return f"Pass {name_boards(now.boards)} to {going.label}."


def _next_round(movement: Movement, coming: Seating) -> tuple[str, ...]:
    if not coming.boards:
        return ()
    notes = []
    # Boards that another table plays do not come to one that sits out.
    if coming.table in place_of(movement, coming.boards[0], coming.round, coming.copy).tables:
        source = place_of(movement, coming.boards[0], coming.round - 1, coming.copy)
        origin = "which are already here" if coming.table in source.tables else f"from {source.label}"
        sharers = movement.sharing_with(coming)
        shared = f", shared with {name_all('table', sharers)}" if sharers else ""
        notes.append(f"Next: {name_boards(coming.boards)}, {origin}{shared}.")
    if coming in movement.arrow_switched:
        seats = (
            f"pair {pair.number} plays {side.label}" for pair, side in zip(coming.pairs, Side, strict=True)
        )
        notes.append(f"Arrow switch: {' and '.join(seats)}.")
    if not coming.is_played:
        notes.append("There is no play at this table in the next round.")
    return tuple(notes)
