"""Works out the rounds of a Mitchell from a file that does not give them.

In the Mitchell family the stationary pair's number is its table's, a moving pair is numbered after
the table where it starts, and it moves up. The number of tables that it has moved thus orders the
rounds, skips included. That is accepted only if the boards tell the same story: they start in
order from table 1, and each table goes on to higher numbers. Any other movement gets no rounds.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low

from station.bridge import Side, TravellerLine

Meeting = tuple[int, int]
"""The numbers of the stationary pair and of the moving pair."""

_AGREEING = 0.85
"""The share of tables that must fit, which leaves room for a few misfiled lines."""


def derive_rounds(lines: Sequence[TravellerLine]) -> dict[TravellerLine, int]:
    """The round of each line, in the sections that give none and are plainly a Mitchell."""
    sections: dict[str, list[TravellerLine]] = defaultdict(list)
    for line in lines:
        sections[line.section].append(line)
    rounds: dict[TravellerLine, int] = {}
    for section in sections.values():
        if not any(line.round for line in section):
            rounds |= _section_rounds(section)
    return rounds


def _section_rounds(lines: Sequence[TravellerLine]) -> dict[TravellerLine, int]:
    meetings = {line: meeting for line in lines if (meeting := _meeting(line))}
    if len(meetings) < _AGREEING * len(lines):
        return {}
    boards: dict[Meeting, list[int]] = defaultdict(list)
    for line, meeting in meetings.items():
        boards[meeting].append(line.board)
    for tables, offset in _numberings(list(boards), two_winners=lines[0].ns.side is not None):
        moved = {(table, mover): (table - mover + offset) % tables for table, mover in boards}
        if order := _order(moved, boards):
            return {
                line: order[moved[meeting]] for line, meeting in meetings.items() if moved[meeting] in order
            }
    return {}


def _meeting(line: TravellerLine) -> Meeting | None:
    """Whichever way the pairs sat, since an arrow switch does not change the round."""
    numbers = [
        pair.number.upper().removesuffix("NS").removesuffix("EW").strip() for pair in (line.ns, line.ew)
    ]
    if not all(number.isdecimal() and len(number) < 6 for number in numbers):
        return None
    ns, ew = map(int, numbers)
    switched = line.ns.side is Side.EW if line.ns.side else ns > ew
    return (ew, ns) if switched else (ns, ew)


def _numberings(meetings: Sequence[Meeting], *, two_winners: bool) -> Iterator[tuple[int, int]]:
    """Each possible number of tables, with what is added to a table's number to give its first visitors'."""
    stationary, moving = zip(*meetings, strict=True)
    first, lowest = min(stationary), min(moving)
    if lowest <= max(stationary) and not two_winners:
        return
    seen = max(max(stationary) - first, max(moving) - lowest) + 1
    for tables in (seen, seen + 1):
        # A missing pair may hide the lowest number of either series.
        for offset in (lowest - first, lowest - first - 1, lowest - first + 1):
            if offset == tables or offset % 10 == 0:
                yield tables, offset


def _order(moved: dict[Meeting, int], boards: dict[Meeting, list[int]]) -> dict[int, int]:
    """The round for each distance moved, or nothing if the boards do not bear it out."""
    sets: dict[int, dict[int, int]] = defaultdict(dict)
    for meeting, distance in sorted(moved.items(), key=lambda item: (item[0][0], item[1])):
        sets[meeting[0]][distance] = median_low(boards[meeting])
    tables_by_distance = Counter(moved.values())
    distances = sorted(distance for distance, tables in tables_by_distance.items() if 2 * tables >= len(sets))
    usual = median_low(map(len, boards.values()))
    if (
        len(distances) < 3
        or distances[0] != 0
        or any(len(played) > 1.7 * usual + 1 for played in boards.values())
    ):
        return {}
    if sum(tables_by_distance[distance] for distance in distances) < 0.95 * len(moved):
        return {}

    # The upper half of a web takes the boards in reverse, so only the lower half shows the direction of time.
    lower = list(sets.values())[: max(2, len(sets) // 2)]
    starts = [table[0] for table in lower if 0 in table]
    lowest_board = min(min(played) for played in boards.values())
    starts_in_order = bool(starts) and starts == sorted(set(starts)) and starts[0] < lowest_board + 2 * usual
    rising = sum(_rises(list(table.values())) for table in lower)
    steady = sum(
        _rises(list(table.values())) or _rises(list(table.values())[::-1]) for table in sets.values()
    )
    if not starts_in_order or rising < _AGREEING * len(lower) or steady < _AGREEING * len(sets):
        return {}
    return {distance: number for number, distance in enumerate(distances, 1)}


def _rises(boards: Sequence[int]) -> bool:
    """Whether the numbers go once round the set, upwards."""
    return sum(one >= other for one, other in pairwise([*boards, boards[0]])) == 1
