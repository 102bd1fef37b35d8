"""Works out the rounds of a Mitchell from a file that does not give them.

In the Mitchell family the stationary pair's number is its table's, a moving pair is numbered after
the table where it starts, and it moves up. The number of tables that it has moved thus orders the
rounds, skips included. That is accepted only if the boards tell the same story: they start in
order from table 1, and each table goes on to the next set. Any other movement gets no rounds.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median_low

from station.bridge import Pair, Side, TravellerLine

Meeting = tuple[int, int]
"""The numbers of the stationary pair and of the moving pair."""

_AGREEING = 0.95
"""The share of meetings that must fit, which leaves room for a misfiled line."""


def derive_rounds(lines: Sequence[TravellerLine]) -> dict[TravellerLine, int]:
    """Return each line's round, in the sections that lack rounds and are plainly a Mitchell."""
    sections: dict[str, list[TravellerLine]] = defaultdict(list)
    for line in lines:
        sections[line.section].append(line)
    rounds: dict[TravellerLine, int] = {}
    for section in sections.values():
        if sum(bool(line.round) for line in section) < _AGREEING * len(section):
            derived = _section_rounds(section)
            given = [line.round == round for line, round in derived.items() if line.round]
            if sum(given) >= _AGREEING * len(given):
                rounds |= derived
    return rounds


def _section_rounds(lines: Sequence[TravellerLine]) -> dict[TravellerLine, int]:
    meetings = {line: meeting for line in lines if (meeting := _meeting(line))}
    if len(meetings) < _AGREEING * len(lines):
        return {}
    boards: dict[Meeting, list[int]] = defaultdict(list)
    for line, meeting in meetings.items():
        boards[meeting].append(line.board)
    size, lowest = median_low(map(len, boards.values())), min(line.board for line in lines)
    if any(len(played) > 1.5 * size + 1 for played in boards.values()):
        return {}  # Some pairs met twice.
    sets = {meeting: (median_low(played) - lowest) // size for meeting, played in boards.items()}
    for tables, offset in _numberings(list(sets), two_winners=_field(lines[0].ns) is not None):
        rounds = _borne_out(_by_distance(list(sets), tables, offset), sets)
        if len(rounds) >= _AGREEING * len(sets):
            return {line: rounds[meeting] for line, meeting in meetings.items() if meeting in rounds}
    return {}


def _meeting(line: TravellerLine) -> Meeting | None:
    """Return a line's stationary and moving pair numbers, whichever way they sat."""
    numbers = [re.findall(r"[0-9]+", pair.number) for pair in (line.ns, line.ew)]
    if any(len(found) != 1 or len(found[0]) > 6 for found in numbers):
        return None
    ns, ew = (int(found[0]) for found in numbers)
    field = _field(line.ns)
    switched = field is Side.EW if field else ns > ew
    return (ew, ns) if switched else (ns, ew)


def _field(pair: Pair) -> Side | None:
    """Return the side on which a pair is ranked. Some files give it only in the number: ``3 EW``."""
    return pair.side or next((side for side in Side if pair.number.upper().endswith(side)), None)


def _numberings(meetings: Sequence[Meeting], *, two_winners: bool) -> Iterator[tuple[int, int]]:
    """Yield each possible number of tables, with the offset from a table's number to its first E-W pair."""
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


def _by_distance(meetings: Sequence[Meeting], tables: int, offset: int) -> dict[Meeting, int]:
    """Return the round of each meeting, from how many tables the moving pair has moved."""
    moved = {(table, mover): (table - mover + offset) % tables for table, mover in meetings}
    usual = sorted(distance for distance, count in Counter(moved.values()).items() if 2 * count >= tables)
    if len(usual) < 3 or usual[0] != 0:
        return {}
    return {meeting: usual.index(distance) + 1 for meeting, distance in moved.items() if distance in usual}


def _borne_out(rounds: dict[Meeting, int], sets: dict[Meeting, int]) -> dict[Meeting, int]:
    """Keep the meetings whose boards agree with their round, or none if the boards move wrongly."""
    in_play = max(sets.values()) + 1
    by_table: dict[int, list[Meeting]] = defaultdict(list)
    for meeting in sorted(rounds):
        by_table[meeting[0]].append(meeting)

    def start(meeting: Meeting, step: int) -> int:
        return (sets[meeting] - step * (rounds[meeting] - 1)) % in_play

    agreeing: dict[Meeting, int] = {}
    for place, (table, meetings) in enumerate(by_table.items()):
        # Only the low tables are the same in every Mitchell: the upper half of a web runs backwards.
        low = place < min(3, len(by_table) // 2)
        steps = (1,) if low else (1, -1)
        ((step, first), _), *_ = Counter(
            (step, start(each, step)) for step in steps for each in meetings
        ).most_common()
        if low and first not in (place, table - 1):
            return {}
        agreeing |= {each: rounds[each] for each in meetings if start(each, step) == first}
    return agreeing
