"""CSV as spreadsheets save it: any separator, a title above the headings, and empty rows anywhere."""

import contextlib
import csv
import io
import re
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from station.errors import InputError
from station.formats.text import OPENING, check_lines
from station.limits import MAX_LINES

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADINGS = 40
_MOST_COLUMNS = 1000
_NARROW = {ord(char) + 0xFEE0: char for char in string.digits + string.ascii_letters}
"""East Asian keyboards type full-width letters and digits."""
_NEEDS_GUARD = re.compile(r"[=+\-@'＝＋－＠]|[\d\W]+$")


@dataclass(frozen=True, slots=True)
class SheetRow:
    line: int
    cells: tuple[str, ...]
    """Trimmed, and without the empty ones at the end."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class Sheet:
    """The rows that have something in them."""

    preamble: list[SheetRow]
    headings: SheetRow | None
    rows: list[SheetRow]


def read_sheet(text: str, merit: Callable[[Sequence[str]], int]) -> Sheet:
    """Split the text at the separator, and at the row, that give the most convincing headings.

    `merit` says how many cells of a row are known headings. If none is, all the rows are data.
    """
    check_lines(text)
    text = re.sub(r'\A"?sep=."?(?=\n)', "", text)  # Excel's hint.
    tops = {mark: _top_rows(text[:OPENING], mark) for mark in _SEPARATORS}
    best, separator, line = max(
        ((merit(row.cells[:100]), mark, row.line) for mark, rows in tops.items() for row in rows),
        key=lambda found: found[0],
        default=(0, ",", 0),
    )
    if not best:
        # Where a comma does as well as another separator, it is the one inside "Surname, Name".
        separator = max(";\t|,", key=lambda mark: sum(len(row.cells) > 1 for row in tops[mark]))
        return Sheet([], None, list(_rows(text, separator)))
    rows = list(_rows(text, separator))
    above = sum(row.line < line for row in rows)
    headings = rows[above]
    return Sheet(rows[:above], headings, [row for row in rows[above + 1 :] if row.cells != headings.cells])


def write_sheet(rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with a byte order mark, without which Excel garbles accents."""
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue().encode("utf-8-sig")


def as_text(value: str) -> str:
    """Guard what a spreadsheet would take for a formula, a number or a date. Reading takes the guard off."""
    return f"'{value}" if _NEEDS_GUARD.match(value) else value


def as_label(value: str) -> str:
    """The same for a pair's or member's number, which may be left as plain digits."""
    return value if value.isdigit() else as_text(value)


def _top_rows(text: str, separator: str) -> list[SheetRow]:
    rows: list[SheetRow] = []
    with contextlib.suppress(InputError):  # The wrong separator may make nonsense of the quotes.
        rows.extend(islice(_rows(text, separator), _ROWS_ABOVE_HEADINGS))
    return rows


def _rows(text: str, separator: str) -> Iterator[SheetRow]:
    if text.count("\n") > MAX_LINES + _ROWS_ABOVE_HEADINGS or text.count(separator) > 30 * MAX_LINES:
        raise InputError(f"the sheet is larger than the limit of {MAX_LINES:,} rows of 30 cells")
    reader = csv.reader(io.StringIO(text + "\n", newline=""), delimiter=separator, skipinitialspace=True)
    line, last_line = 1, text.count("\n")
    try:
        for raw in reader:
            if raw and raw[-1].endswith("\n") and reader.line_num > last_line:
                raise InputError(f"line {line}: a quotation mark is opened and never closed")
            cells = [_plain(cell.strip()) for cell in raw[:_MOST_COLUMNS]]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield SheetRow(line, tuple(cells))
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line}: a quotation mark is opened and never closed") from None


def _plain(cell: str) -> str:
    cell = cell if cell.isascii() else cell.translate(_NARROW)
    if cell.startswith('="') and cell.endswith('"'):  # Another way to keep leading zeros.
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell[1:]) else cell
