"""Find the table in a CSV file or a workbook, and what each of its columns holds.

A person's word comes first, then what was said of an earlier sheet like it, and then the headings.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from station.errors import InputError
from station.formats.choices import Choices
from station.formats.csv.rows import SEPARATORS, TOP, SheetRow, csv_rows, tidy_rows, top_rows
from station.formats.csv.workbook import is_workbook, read_workbook
from station.formats.deals import dlm, lin, pbn_syntax
from station.formats.results import usebio
from station.formats.text import OPENING, check_lines, decode_text
from station.formats.values import quoted, squeezed

SAMPLE = 500
"""How many rows decide what a column holds."""

_REMEMBERED = 1000
_NO_SHEET = "this is a deal file or another program's file, and not a list or a spreadsheet"
_Merit = Callable[[Sequence[str]], int]


@dataclass(frozen=True, slots=True)
class Sheet:
    """The rows that have something in them."""

    preamble: list[SheetRow]
    headings: SheetRow | None
    rows: list[SheetRow]
    repeats: tuple[int, ...] = ()
    """The lines on which the headings come again."""
    roles: tuple[str, ...] = ()
    """What each column holds. An empty role leaves the column out."""
    key: str = ""
    """The same for sheets that are laid out alike. It is stored, so its spelling is frozen."""
    is_remembered: bool = False
    worksheet: str = ""
    worksheets: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return max((len(row.cells) for row in (self.headings, *self.rows[:SAMPLE]) if row), default=0)

    def heading(self, column: int) -> str:
        return self.headings.cell(column) if self.headings else ""

    def sample(self, column: int) -> list[str]:
        """Return a column's first cells, without the empty ones."""
        return [cell for row in self.rows[:SAMPLE] if (cell := row.cell(column))]


@dataclass(frozen=True, slots=True)
class SheetKind:
    """What a sheet is expected to hold, such as travellers."""

    name: str
    """Part of `Sheet.key`, and so frozen."""
    roles: Mapping[str, str]
    """The label of each role that a person may give a column. The roles are stored, and so frozen."""
    merit: _Merit
    """How many of a row's cells are known headings."""
    with_roles: Callable[[Sheet], Sheet]
    """Adds the roles that the headings or the cells suggest."""


def open_sheet(data: bytes, kind: SheetKind, choices: Choices) -> Sheet:
    """Find the headings, the rows and the columns' roles. Raises `InputError` if the file is no sheet."""

    def merit(cells: Sequence[str]) -> int:
        is_remembered = choices.remembered and _headed_key(kind, cells) in choices.remembered
        return _REMEMBERED if is_remembered else kind.merit(cells[:100])

    if is_workbook(data):
        sheet = _best_worksheet(data, merit, choices)
    else:
        sheet = _split(_text_rows(data, merit, choices.alphabet), merit, choices.headings_line)
    key = _headed_key(kind, sheet.headings.cells) if sheet.headings else _bare_key(kind, sheet)
    sheet = kind.with_roles(replace(sheet, key=key))
    if choices.columns is not None:
        sheet = replace(sheet, roles=choices.columns)
    elif key in choices.remembered:
        sheet = replace(sheet, roles=tuple(choices.remembered[key]), is_remembered=True)
    return replace(sheet, roles=sheet.roles + ("",) * (sheet.width - len(sheet.roles)))


def is_number(cell: str) -> bool:
    """Whether a cell begins as a number does, as no heading or name would."""
    return re.match(r"[-+−(]?[0-9]", cell) is not None


def _text_rows(data: bytes, merit: _Merit, alphabet: str) -> list[SheetRow]:
    """Split text at the separator that gives the most convincing headings."""
    text = decode_text(data, long_lines=True, alphabet=alphabet)
    opening = text[:OPENING]
    # A sheet's cells are shown to the director, who must not see the hands in a file chosen by mistake.
    if (
        usebio.is_xml(opening)
        or pbn_syntax.is_pbn(opening)
        or dlm.is_dlm(opening)
        or re.match(r"\s*\d{52}", text)
    ):
        raise InputError(_NO_SHEET)
    check_lines(text)
    text = re.sub(r'\A"?sep=."?(?=\n)', "", text)  # Excel's hint.
    tops = {mark: top_rows(text[:OPENING], mark) for mark in SEPARATORS}
    merits = {mark: max((merit(row.cells) for row in rows), default=0) for mark, rows in tops.items()}
    if any(merits.values()):
        return csv_rows(text, max(merits, key=merits.__getitem__))
    if lin.is_lin(opening):  # Tested last, since an online game's travellers have a column of it.
        raise InputError(_NO_SHEET)
    # Where a comma does as well as another separator, it is the one inside "Surname, Name".
    return csv_rows(text, max(";\t|,", key=lambda mark: sum(len(row.cells) > 1 for row in tops[mark])))


def _best_worksheet(data: bytes, merit: _Merit, choices: Choices) -> Sheet:
    sheets = {name: rows for name, cells in read_workbook(data).items() if (rows := tidy_rows(cells))}
    if not sheets:
        raise InputError("the workbook is empty")
    name = choices.worksheet
    if name not in sheets:
        name = max(sheets, key=lambda name: max(merit(row.cells) for row in sheets[name][:TOP]))
    only = f"the workbook has {len(sheets)} worksheets, and only {quoted(name)} is read"
    sheet = _split(sheets[name], merit, choices.headings_line)
    return replace(
        sheet, worksheet=name, worksheets=tuple(sheets), warnings=(only,) if len(sheets) > 1 else ()
    )


def _split(rows: list[SheetRow], merit: _Merit, headings_line: int | None) -> Sheet:
    wide = [index for index, row in enumerate(rows) if len(row.cells) > 1]
    start = wide[0] if wide and 2 * len(wide) >= len(rows) else 0  # Single cells above a table are titles.
    if headings_line is None:
        best = max(rows[:TOP], key=lambda row: merit(row.cells), default=None)
        headings = best if best and merit(best.cells) else _unknown_headings(rows[start:])
    else:
        headings = next((row for row in rows if row.line == headings_line), None)
    if headings is None:
        return Sheet(rows[:start], None, rows[start:])
    above = rows.index(headings)
    below = rows[above + 1 :]
    repeats = tuple(row.line for row in below if row.cells == headings.cells)
    return Sheet(rows[:above], headings, [row for row in below if row.cells != headings.cells], repeats)


def _unknown_headings(rows: list[SheetRow]) -> SheetRow | None:
    """Take a first row for headings, in whatever language, if it has words above a column of numbers."""
    if len(rows) < 3 or any(map(is_number, rows[0].cells)):
        return None
    above_numbers = (
        heading and all(is_number(row.cell(column)) for row in rows[1:6])
        for column, heading in enumerate(rows[0].cells)
    )
    return rows[0] if any(above_numbers) else None


def _headed_key(kind: SheetKind, headings: Sequence[str]) -> str:
    return f"{kind.name}:{'|'.join(squeezed(heading[:40]) for heading in headings[:100])}"


def _bare_key(kind: SheetKind, sheet: Sheet) -> str:
    """Key a sheet without headings by which of its columns hold numbers (9) and which hold words (A)."""
    samples = map(sheet.sample, range(min(sheet.width, 100)))
    shape = "".join("9" if 2 * sum(map(is_number, cells)) > len(cells) else "A" for cells in samples)
    return f"{kind.name}#{shape}"
