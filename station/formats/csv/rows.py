"""Split CSV into rows of plain cells, and write rows that a spreadsheet will not take for formulas."""

import contextlib
import csv
import io
import re
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from station.errors import InputError
from station.limits import MAX_LINES

SEPARATORS = ",;\t|"
TOP = 200
"""The headings are among this many rows, which allows for a ranking above them."""

_MOST_COLUMNS = 1000
_NARROW = {ord(char) + 0xFEE0: char for char in string.digits + string.ascii_letters}
"""East Asian keyboards type full-width letters and digits."""
_NEEDS_GUARD = re.compile(r"[=+\-@'＝＋－＠]|[\d\W]+$")
_INNER_FORMULA = re.compile(r"(?<=[;\t|])(?=[ \"]*[=+\-@'＝＋－＠])")
"""Where a cell would begin in a spreadsheet that splits at another separator."""
_INNER_GUARD = re.compile(r"(?<=[;\t|])'(?=[ \"]*[=+\-@'＝＋－＠])")


@dataclass(frozen=True, slots=True)
class SheetRow:
    line: int
    cells: tuple[str, ...]
    """Trimmed, and without the empty ones at the end."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def write_sheet(rows: Iterable[Sequence[object]]) -> bytes:
    """Write CSV in UTF-8 with a byte order mark, without which Excel garbles accents."""
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue().encode("utf-8-sig")


def as_text(value: str) -> str:
    """Guard what a spreadsheet would take for a formula, a number or a date. Reading takes the guard off."""
    value = _INNER_FORMULA.sub("'", value)
    return f"'{value}" if _NEEDS_GUARD.match(value) else value


def as_label(value: str) -> str:
    """Guard a pair's or member's number likewise, unless it is plain digits."""
    return value if value.isdigit() else as_text(value)


def csv_rows(text: str, separator: str) -> list[SheetRow]:
    """Return the rows that have something in them. Raises `InputError`."""
    return tidy_rows(_lines(text, separator))


def top_rows(text: str, separator: str) -> list[SheetRow]:
    """Return the first rows, as far as this separator makes sense of the quotes."""
    rows: list[SheetRow] = []
    with contextlib.suppress(InputError):
        rows.extend(islice(_tidied(_lines(text, separator)), TOP))
    return rows


def tidy_rows(lines: Iterable[tuple[int, list[str]]]) -> list[SheetRow]:
    """Trim each line's cells, and drop the lines that are then empty."""
    return list(_tidied(lines))


def _tidied(lines: Iterable[tuple[int, list[str]]]) -> Iterator[SheetRow]:
    for line, raw in lines:
        cells = [_plain(cell.strip()) for cell in raw[:_MOST_COLUMNS]]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield SheetRow(line, tuple(cells))


def _lines(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    if text.count("\n") > MAX_LINES + TOP or text.count(separator) > 30 * MAX_LINES:
        raise InputError(f"the sheet is larger than the limit of {MAX_LINES:,} rows of 30 cells")
    reader = csv.reader(io.StringIO(text + "\n", newline=""), delimiter=separator, skipinitialspace=True)
    line, last_line = 1, text.count("\n")
    try:
        for raw in reader:
            if raw and raw[-1].endswith("\n") and reader.line_num > last_line:
                raise InputError(f"line {line}: a quotation mark is opened and never closed")
            yield line, raw
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line}: a quotation mark is opened and never closed") from None


def _plain(cell: str) -> str:
    cell = cell if cell.isascii() else cell.translate(_NARROW)
    if "'" in cell:
        cell = _INNER_GUARD.sub("", cell)
    if cell.startswith('="') and cell.endswith('"'):  # Another way to keep leading zeros.
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.match(cell[1:]) else cell
