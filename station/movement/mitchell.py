"""The Mitchell family: N-S stay, E-W go up a table and the boards go down.

A moving pair and a set approach each other by two tables a round. With an odd number of sets a pair
therefore meets them all, but with an even number it is back at its first set by half time. The skip and
the relay are the two cures. A web lets more tables play the same few sets: a second run of tables holds
another copy in the opposite order, so that a pair which crosses into it carries on with just the sets that
it has missed.

Pairs 1 to T start N-S at their own table, and pair T + t starts E-W at table t.
"""

from collections.abc import Callable

from station.errors import InputError
from station.movement.pattern import Round, Slot, wrap


def _moving_up(
    tables: int, rounds: int, boards: Callable[[int, int], tuple[int, int]], skip_after: int | None = None
) -> list[Round]:
    """Seat the pairs, given the set and copy for each round and table."""

    def slot(round: int, table: int) -> Slot:
        moved = round if skip_after and round > skip_after else round - 1
        return Slot(table, tables + wrap(table - moved, tables), *boards(round, table))

    return [tuple(slot(r, table) for table in range(1, tables + 1)) for r in range(1, rounds + 1)]


def straight(tables: int, rounds: int | None) -> list[Round]:
    """Build a plain Mitchell. With an even number of tables it can run only until half time."""
    if tables % 2 == 0 and (rounds is None or rounds > tables // 2):
        raise InputError(
            f"in a plain Mitchell for {tables} tables E-W would meet their first boards again in round "
            f"{tables // 2 + 1}: choose {'relay or skip' if tables > 2 else 'relay or howell'}"
        )
    return _moving_up(tables, tables, lambda round, table: (wrap(table + round - 1, tables), 1))


def skip(tables: int) -> list[Round]:
    _require_even("a skip Mitchell", tables, least=4)
    return _moving_up(
        tables, tables - 1, lambda round, table: (wrap(table + round - 1, tables), 1), tables // 2
    )


def share_and_relay(tables: int) -> list[Round]:
    """Build a Mitchell in which the first and last tables share, and one set rests mid-room."""
    _require_even("a share and relay", tables, least=2)
    return _moving_up(
        tables, tables, lambda round, table: (wrap(table + round - (table <= tables // 2), tables), 1)
    )


def _require_even(name: str, tables: int, least: int) -> None:
    if tables % 2:
        raise InputError(f"{name} needs an even number of tables: for {tables}, choose mitchell")
    if tables < least:
        raise InputError(f"{name} needs at least {least} tables: for {tables}, choose howell")


def web(tables: int, sets: int, copies: int | None) -> list[Round]:
    """Build a web Mitchell, with as many rounds as sets.

    If there are too few `copies`, the highest tables share the last copy.
    """
    if tables % 2 and sets % 2 == 0:
        raise InputError(f"a web for {tables} tables needs an odd number of board sets, not {sets}")
    if not 3 <= sets < tables:
        raise InputError(
            f"a web needs at least 3 board sets and more tables than sets, not {sets} for {tables} tables: "
            "play fewer rounds, or choose mitchell, relay or skip"
        )
    # The two runs may differ in length only by whole circuits of the sets.
    backward = next(n // 2 for n in range(tables, 0, -sets) if n % 2 == 0 and n <= 2 * sets)
    forward = tables - backward
    last_copy = (forward - 1) // sets + 2

    def boards(round: int, table: int) -> tuple[int, int]:
        if table <= forward:
            board_set, copy = table + round - 1, (table - 1) // sets + 1
        else:
            board_set, copy = tables - table - round + 1, last_copy
        return wrap(board_set, sets), min(copy, copies or copy)

    return _moving_up(tables, sets, boards, None if sets % 2 else sets // 2)


def hesitation(tables: int) -> list[Round]:
    """Build a hesitation Mitchell, with one round more than tables.

    A moving pair plays E-W at the last table, then N-S there, and then goes on.
    """
    if tables < 3:
        raise InputError(f"a hesitation Mitchell needs at least 3 tables: for {tables}, choose howell")
    count = tables + 1
    # The pair that hesitates needs the room shifted by one set: an odd room does that with a relay at
    # half way, and an even one by having its two middle tables share.
    shifted = range(count // 2, count) if tables % 2 else (tables // 2,)

    def slot(round: int, table: int) -> Slot:
        def mover(place: int) -> int:
            return tables + (place - round + 1) % count

        ns = table if table < tables else mover(0)
        return Slot(ns, mover(table), wrap(table + round - 1 + (table in shifted), count))

    return [tuple(slot(r, table) for table in range(1, tables + 1)) for r in range(1, count + 1)]
