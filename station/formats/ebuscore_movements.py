"""Read EBUScore's libraries (PSMovements.txt and TSMovements.txt), so that a club's own table cards match.

A movement is a name, a header, and a line for each table that gives ``N-S, E-W, set`` round by round. The
header is ``type, tables, boards, boards a set, rounds, missing pair``. In type 1 each direction is numbered
from 1 and has its own winner, and in types 0 and 2 every pair has its own number. Set 0 is a round without
play. The file does not say how many copies of the boards are used, so that is judged from the sharing.

A teams movement's header lacks the missing pair, and its numbers are teams. One that meets itself sits out.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from station.errors import InputError
from station.formats.files import read_file
from station.formats.text import decode_text, one_line
from station.limits import MAX_BOX_BOARDS, MAX_TABLES
from station.movement import Movement, Pattern, Slot
from station.movement.matches import teams_faults
from station.movement.teams import teams_pattern

_MAX_LINES = 20_000
_MAX_SEATINGS = 250_000
"""The most in one file: about seven times the whole published library."""

_SEPARATORS = ",; \t"
_TWO_WINNERS = 1
_TEAMS_HEADER = 5
_MOST_COPIES = 3


@dataclass(frozen=True, slots=True)
class LibraryMovement:
    number: int
    """Its place in the file, from 1. Names are not unique."""
    pattern: Pattern
    boards_per_round: int
    for_teams: bool = False

    @property
    def name(self) -> str:
        return self.pattern.name

    @property
    def tables(self) -> int:
        return len(self.pattern.rounds[0])

    @property
    def rounds(self) -> int:
        return len(self.pattern.rounds)

    def movement(self, boards_per_round: int | None = None, *, first_board: int = 1) -> Movement:
        """Build the movement, by default with the file's own boards a round. Raises `InputError`."""
        per_round = self.boards_per_round if boards_per_round is None else boards_per_round
        return self.pattern.movement(per_round, first_board=first_board, ew_from_one=True)


@dataclass(frozen=True, slots=True)
class FaultyMovement:
    number: int
    name: str
    reason: str
    """What is wrong, beginning with the number of the line."""


@dataclass(frozen=True, slots=True)
class MovementLibrary:
    name: str
    movements: tuple[LibraryMovement, ...]
    faulty: tuple[FaultyMovement, ...]

    def numbered(self, number: int) -> LibraryMovement:
        """Return one movement. Raises `InputError` if it is faulty, or there is none."""
        for entry in self.movements:
            if entry.number == number:
                return entry
        for fault in self.faulty:
            if fault.number == number:
                raise InputError(f"{self.name}: {fault.name} cannot be used: {fault.reason}")
        count = len(self.movements) + len(self.faulty)
        raise InputError(f"{self.name}: its movements are numbered 1 to {count}, not {number}")


def load_movements(path: Path | str) -> MovementLibrary:
    return read_movements(read_file(path), str(path))


def read_movements(data: bytes, name: str) -> MovementLibrary:
    """Read every movement that is sound, and say why each other is not. Raises `InputError` if none is."""
    try:
        blocks = list(_blocks(decode_text(data)))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    movements, faulty = [], []
    for number, block in enumerate(blocks, 1):
        title = block.title or f"Movement {number}"
        try:
            movements.append(_movement(number, title, block.rows))
        except InputError as error:
            faulty.append(FaultyMovement(number, title, str(error)))
    if not movements:
        cause = faulty[0].reason if faulty else "it holds no movement: each is a name, then lines of numbers"
        raise InputError(f"{name}: {cause}")
    return MovementLibrary(name, tuple(movements), tuple(faulty))


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    fields: Sequence[str]

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.line}: {cause}")

    def numbers(self) -> list[int]:
        for field in self.fields:
            if not re.fullmatch(r"\d{1,4}", field):
                raise self.error(f"{field[:20]!r} is not the number of a pair, a set or the like")
        return [int(field) for field in self.fields]


@dataclass(frozen=True, slots=True)
class _Block:
    title: str
    rows: list[_Row]


def _blocks(text: str) -> Iterator[_Block]:
    """Yield each run of lines of numbers, with the text above it. Blank lines are ignored."""
    if text.count("\n") > _MAX_LINES or sum(map(text.count, ",;\t")) > 3 * _MAX_SEATINGS:
        raise InputError("this is many times larger than any library of movements")
    block = _Block("", [])
    for number, line in enumerate(text.split("\n"), 1):
        content = line.strip().strip(_SEPARATORS + '"')  # A spreadsheet pads and quotes.
        fields = re.split(r"\s*[,;]\s*|\s+", content.replace('"', ""))
        if len(fields) > 2 and 3 * sum(field.isdecimal() for field in fields) >= 2 * len(fields):
            block.rows.append(_Row(number, fields))
        elif content:
            if block.rows:
                yield block
            block = _Block(one_line(content), [])
    if block.rows:
        yield block


def _movement(number: int, title: str, rows: Sequence[_Row]) -> LibraryMovement:
    header, *table_rows = rows
    style, tables, per_set, rounds, missing = _header(header)
    if len(table_rows) != tables:
        raise header.error(f"the header promises {tables} tables, and {len(table_rows)} follow")
    if len(header.fields) == _TEAMS_HEADER:
        return _teams_movement(
            number, title, header, [_table(row, rounds, tables, 0, 0) for row in table_rows]
        )
    ew_offset = tables if style == _TWO_WINNERS else 0
    by_table = [_table(row, rounds, tables, ew_offset, missing) for row in table_rows]
    by_round = _without_fillers(list(zip(*_with_copies(by_table), strict=True)))
    pattern = Pattern(title, by_round, tables + 1 if ew_offset else None)
    return _sound(LibraryMovement(number, pattern, per_set), header)


def _teams_movement(number: int, title: str, header: _Row, by_table: list[list[Slot]]) -> LibraryMovement:
    seated = [[Slot(at.ns, 0, 0) if at.ns == at.ew else at for at in slots] for slots in by_table]
    pattern = teams_pattern(title, list(zip(*_with_copies(seated), strict=True)))
    if not any(slot.board_set for slots in seated for slot in slots):
        raise header.error("no board is ever played")
    entry = _sound(LibraryMovement(number, pattern, header.numbers()[3], for_teams=True), header)
    if faults := teams_faults(entry.movement()):
        raise header.error(f"a header of five numbers belongs to a teams movement, but {faults[0]}")
    return entry


def _sound(entry: LibraryMovement, header: _Row) -> LibraryMovement:
    try:
        faults = entry.movement().faults()
    except InputError as error:
        raise header.error(str(error)) from None
    if faults:
        raise header.error(faults[0])
    return entry


def _header(row: _Row) -> tuple[int, int, int, int, int]:
    numbers = row.numbers()
    if len(numbers) == _TEAMS_HEADER:
        if numbers[0] == _TWO_WINNERS:
            raise row.error("a header of five numbers belongs to a teams movement, and type 1 is for pairs")
        numbers = [0, *numbers[1:], 0]
    if len(numbers) != 6:
        raise row.error(f"a movement's header has 6 numbers, or 5 for teams, not {len(numbers)}")
    style, tables, _, per_set, rounds, missing = numbers
    if style > 2:
        raise row.error(f"a movement's type is 0, 1 or 2, not {style}")
    if not 1 <= tables <= MAX_TABLES:
        raise row.error(f"a movement has 1 to {MAX_TABLES} tables, not {tables}")
    if not 1 <= rounds <= MAX_BOX_BOARDS:
        raise row.error(f"a movement has 1 to {MAX_BOX_BOARDS} rounds, not {rounds}")
    return style, tables, per_set, rounds, missing


def _table(row: _Row, rounds: int, tables: int, ew_offset: int, missing: int) -> list[Slot]:
    numbers = row.numbers()
    if len(numbers) != 3 * rounds:
        raise row.error(f"{rounds} rounds need {3 * rounds} numbers, not {len(numbers)}")
    slots = []
    for ns, ew, board_set in zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True):
        if ew_offset and max(ns, ew) > tables:
            raise row.error(f"with two winners at {tables} tables there is no pair {max(ns, ew)}")
        ew = ew and ew + ew_offset
        slots.append(Slot(0 if ns == missing else ns, 0 if ew == missing else ew, board_set))
    return slots


def _without_fillers(rounds: Sequence[Sequence[Slot]]) -> tuple[tuple[Slot, ...], ...]:
    """Keep only the pairs that really sit out, since the library writes any number beside set 0."""
    playing = [{pair for slot in slots if slot.board_set for pair in (slot.ns, slot.ew)} for slots in rounds]
    everyone = set().union(*playing)

    def cleaned(slots: Sequence[Slot], resting: set[int]) -> Iterator[Slot]:
        for slot in slots:
            if slot.board_set:
                yield slot
            else:
                pair = next((pair for pair in (slot.ns, slot.ew) if pair in resting), 0)
                resting.discard(pair)
                yield Slot(pair, 0, 0) if pair == slot.ns else Slot(0, pair, 0)

    return tuple(tuple(cleaned(slots, everyone - busy)) for slots, busy in zip(rounds, playing, strict=True))


def _with_copies(tables: list[list[Slot]]) -> list[list[Slot]]:
    """Give each run of tables its own copy of the boards where most would be sharing, as in a web."""
    uses = (
        Counter(slot.board_set for slot in slots if slot.board_set) for slots in zip(*tables, strict=True)
    )
    sharing = max(sum(count for count in counts.values() if count > 1) for counts in uses)
    if sharing <= max(6, len(tables) // 2):
        return tables
    copy, copied = 1, []
    in_use: set[tuple[int, int]] = set()
    for slots in tables:
        needs = {(round, slot.board_set) for round, slot in enumerate(slots) if slot.board_set}
        if needs & in_use:
            copy, in_use = copy + 1, set()
        in_use |= needs
        copied.append([slot._replace(copy=copy) if slot.board_set else slot for slot in slots])
    return copied if copy <= _MOST_COPIES else tables
