"""Read the tables of a Microsoft Access database, of Access 97 or any later version.

A database is a run of pages. A table has a definition, which lists its columns and points to a bitmap of
the pages that hold its rows. The table defined on page 2 is the catalogue of the others. The layout is as
mdbtools' HACKING.md describes it, and the tests hold this reader to mdbtools.

No library would do: mdbtools has no Windows package, and access-parser drops the cells of a column that was
added later, as Bridgemate's are, and reads on past damage. Here whatever points out of bounds is damage.
"""

import codecs
import datetime
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from station.errors import InputError
from station.formats.files import check_size
from station.formats.values import squeezed

Table = list[dict[str, str]]
"""Rows, keyed by the column's name in capitals and without punctuation."""

_DAMAGED = "the database is damaged or was copied while being written: try again, or use a backup"
_DAMAGE = (LookupError, ValueError, struct.error)

_CATALOGUE = 2
_DATA_PAGE, _DEFINITION_PAGE = 1, 2
_DELETED, _MOVED, _OFFSET = 0x8000, 0x4000, 0x1FFF
_YES_NO, _DATE, _TEXT, _MEMO = 1, 8, 10, 12
_NUMBERS = {2: "<B", 3: "<h", 4: "<i", 6: "<f", 7: "<d"}
_DAY_ZERO = datetime.datetime(1899, 12, 30)


@dataclass(frozen=True, slots=True)
class _Version:
    page_bytes: int
    count_bytes: int
    """The width of a count or an offset within a row, and of a name's length."""
    row_list: int
    """Where a data page lists its rows."""
    heading: struct.Struct
    """A definition's numbers of rows, columns and indexes, and the pointer to its bitmap."""
    index_bytes: int
    column: struct.Struct
    """A column's type, number, place among those of varying length, code page, flags, offset and size."""


_ACCESS_97 = _Version(2048, 1, 8, struct.Struct("<12xI9xH4xII4x"), 8, struct.Struct("<BHH6xHBHH"))
_ACCESS_2000 = _Version(4096, 2, 12, struct.Struct("<16xI25xH4xII4x"), 12, struct.Struct("<B4xHH4xHB5xHH"))


@dataclass(frozen=True, slots=True)
class _Column:
    name: str
    kind: int
    number: int
    varying_place: int
    code_page: int
    flags: int
    offset: int
    size: int


@dataclass(frozen=True, slots=True)
class _Definition:
    page: int
    row_count: int
    bitmap: int
    columns: list[_Column]


def read_tables(data: bytes, names: Iterable[str], *, whole: Iterable[str] = ()) -> dict[str, Table]:
    """Return the tables that exist. Raises `InputError` if the file is damaged.

    Damage can hide rows and leave no other sign, so the tables named in `whole` are held to their own count.
    """
    check_size(data)
    try:
        database = _Database(data)
        catalogue = database.rows(database.definition(_CATALOGUE))
        pages = {row["NAME"].lower(): int(row["ID"]) & 0xFFFFFF for row in catalogue if row["TYPE"] == "1"}
        defined = {name: database.definition(pages[name.lower()]) for name in names if name.lower() in pages}
    except _DAMAGE:
        raise InputError(_DAMAGED) from None
    return {name: _table(database, name, its, counted=name in whole) for name, its in defined.items()}


def _table(database: "_Database", name: str, definition: _Definition, *, counted: bool) -> Table:
    rows: Table = []
    try:
        rows.extend(database.rows(definition))
        damaged = counted and len(rows) < definition.row_count
    except _DAMAGE:
        damaged = True
    if damaged:
        raise InputError(f"{name} has {definition.row_count} rows and {len(rows)} can be read, so {_DAMAGED}")
    return rows


class _Database:
    """A database's bytes. Every method raises one of `_DAMAGE` where they make no sense."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._version = _ACCESS_2000 if data[20] else _ACCESS_97
        _require(len(data) % self._version.page_bytes == 0)

    def definition(self, page: int) -> _Definition:
        version, text, seen = self._version, self._page(page, _DEFINITION_PAGE), {page}
        following = _number(text, 4, 4)
        while following:
            _require(following not in seen and len(seen) < 32)
            seen.add(following)
            more = self._page(following, _DEFINITION_PAGE)
            text, following = text + more[8:], _number(more, 4, 4)
        row_count, column_count, indexes, bitmap = version.heading.unpack_from(text)
        start = version.heading.size + indexes * version.index_bytes
        place = start + column_count * version.column.size
        columns = []
        for described in version.column.iter_unpack(_part(text, start, place)):
            length = _number(text, place, version.count_bytes)
            place += version.count_bytes + length
            columns.append(_Column(squeezed(self._text(_part(text, place - length, place))), *described))
        _require(0 < len({column.name for column in columns}) <= 255)
        return _Definition(page, row_count, bitmap, columns)

    def rows(self, table: _Definition) -> Iterator[dict[str, str]]:
        room = 2 * len(self._data)  # Rows that share their bytes must not fill the memory.
        for number in self._pages_in(table.bitmap):
            page = self._page(number, _DATA_PAGE)
            _require(_number(page, 4, 4) == table.page)
            for index in range(_number(page, self._version.row_list, 2)):
                flags, row = self._listed(page, index)
                if not flags & _DELETED:
                    cells = self._cells(self._row_at(_number(row, 0, 4)) if flags & _MOVED else row, table)
                    room -= len(cells) + sum(map(len, cells.values())) // 8
                    _require(room > 0)
                    yield cells

    def _page(self, number: int, kind: int | None = None) -> bytes:
        size = self._version.page_bytes
        page = _part(self._data, number * size, (number + 1) * size)
        _require(kind in (None, page[0]))
        return page

    def _listed(self, page: bytes, index: int) -> tuple[int, bytes]:
        """Return a row's flags and bytes. Rows are laid from the end of their page backwards."""
        listing = self._version.row_list
        _require(index < _number(page, listing, 2))
        entry = _number(page, listing + 2 + 2 * index, 2)
        end = _number(page, listing + 2 * index, 2) & _OFFSET if index else len(page)
        return entry & ~_OFFSET, page[entry & _OFFSET : end]

    def _row_at(self, pointer: int) -> bytes:
        """Return the row that a pointer names. One that has outgrown its place points on to its new one."""
        for _ in range(8):
            flags, row = self._listed(self._page(pointer >> 8, _DATA_PAGE), pointer & 0xFF)
            if not flags & _MOVED:
                return row
            pointer = _number(row, 0, 4)
        raise ValueError

    def _pages_in(self, pointer: int) -> Iterator[int]:
        """Yield the pages marked in a bitmap, which is in its row if small and else on pages of its own."""
        row = self._row_at(pointer)
        if row[0] == 0:
            yield from _marked(row[5:], _number(row, 1, 4))
            return
        _require(row[0] == 1)
        for count in range((len(row) - 1) // 4):
            if number := _number(row, 1 + 4 * count, 4):
                bits = self._page(number)[4:]
                yield from _marked(bits, count * 8 * len(bits))

    def _cells(self, row: bytes, table: _Definition) -> dict[str, str]:
        """Read a row, which lacks any column that was added to its table after it was written."""
        width = self._version.count_bytes
        count = _number(row, 0, width)
        _require(count > 0)
        end = len(row) - (count + 7) // 8
        filled = _number(row, end, len(row) - end)
        bounds: list[int] = []
        cells = {}
        for column in table.columns:
            is_filled = column.number < count and bool(filled >> column.number & 1)
            if column.kind == _YES_NO:
                cells[column.name] = str(int(is_filled))
            elif not is_filled:
                cells[column.name] = ""
            elif column.flags & 1:
                start = width + column.offset
                cells[column.name] = self._value(_part(row, start, start + column.size), column)
            else:
                bounds = bounds or self._bounds(row, end)
                start, stop = bounds[column.varying_place], bounds[column.varying_place + 1]
                cells[column.name] = self._value(_part(row, start, stop), column)
        return cells

    def _bounds(self, row: bytes, end: int) -> list[int]:
        """Return where each cell of varying length starts, and where the last ends."""
        width = self._version.count_bytes
        end -= width
        count = _number(row, end, width) + 1
        if self._version is _ACCESS_2000:
            return [_number(row, end - 2 * place, 2) for place in range(1, count + 1)]
        # An offset is one byte here, so a long row also lists the first cell beyond each 256 bytes.
        first_jump = end - (len(row) - 1) // 256
        jumps = _part(row, first_jump, end)[::-1][: (first_jump - count) // 256]
        offsets = _part(row, first_jump - count, first_jump)[::-1]
        return [low + 256 * sum(jump <= place for jump in jumps) for place, low in enumerate(offsets)]

    def _value(self, cell: bytes, column: _Column) -> str:
        """Return a cell as text. Pictures, money and the like are of no use here, and come back empty."""
        if column.kind in _NUMBERS:
            return f"{struct.unpack(_NUMBERS[column.kind], cell)[0]:.15g}"
        if column.kind == _DATE:
            return _moment(*struct.unpack("<d", cell))
        if column.kind in (_TEXT, _MEMO):
            return self._text(cell if column.kind == _TEXT else self._memo(cell), column.code_page).strip()
        return ""

    def _memo(self, cell: bytes) -> bytes:
        """Return a long text, from its cell or the row that it points to, up to the end of its first page."""
        if cell[3] & 0x80:
            return cell[12:]
        row = self._row_at(_number(cell, 4, 4))
        return row if cell[3] & 0x40 else row[4:]

    def _text(self, text: bytes, code_page: int = 0) -> str:
        if self._version is _ACCESS_97:
            return text.decode(_encoding(code_page), errors="replace")
        return (_widened(text[2:]) if text[:2] == b"\xff\xfe" else text).decode("utf-16-le", errors="replace")


def _require(sound: bool) -> None:
    if not sound:
        raise ValueError


def _part(data: bytes, start: int, end: int) -> bytes:
    _require(0 <= start <= end <= len(data))
    return data[start:end]


def _number(data: bytes, start: int, size: int) -> int:
    return int.from_bytes(_part(data, start, start + size), "little")


def _marked(bits: bytes, first: int) -> Iterator[int]:
    return (
        first + 8 * at + bit for at, byte in enumerate(bits) if byte for bit in range(8) if byte >> bit & 1
    )


def _encoding(code_page: int) -> str:
    try:
        return codecs.lookup(f"cp{code_page or 1252}").name
    except LookupError:
        return "cp1252"


def _widened(packed: bytes) -> bytes:
    """Undo Access's packing of text, in which a zero switches between one byte a character and two."""
    wide, place, size = bytearray(), 0, 1
    while place < len(packed):
        if packed[place]:
            wide += packed[place : place + size].ljust(2, b"\0")
            place += size
        else:
            place, size = place + 1, 3 - size
    return bytes(wide)


def _moment(days: float) -> str:
    try:
        return str(_DAY_ZERO + datetime.timedelta(seconds=round(days * 86400)))
    except (OverflowError, ValueError):
        return ""
