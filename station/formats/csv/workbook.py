"""Read the cells of an Excel workbook (.xlsx) as the text that Excel shows."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from station.errors import InputError
from station.formats.files import check_size
from station.limits import MAX_FILE_BYTES, MAX_LINES

_MOST_CELLS = 8 * MAX_LINES
_MOST_COLUMNS = 200
_DAMAGED = "the workbook is damaged: open it in Excel, and save it again or as CSV"

Cells = list[tuple[int, list[str]]]
"""Each row's number and cells."""


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and b"xl/workbook" in data


@lru_cache(maxsize=1)  # A preview reads its file again after every choice.
def read_workbook(data: bytes) -> dict[str, Cells]:
    """Return the visible worksheets by name. A formula gives its last value. Raises `InputError`."""
    import openpyxl

    check_size(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
                raise InputError(
                    f"the workbook unpacks to more than the limit of {MAX_FILE_BYTES // 2**20} MB"
                )
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            room = iter(range(_MOST_CELLS))
            visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            return {sheet.title: list(_rows(sheet, room)) for sheet in visible}
    except InputError:
        raise
    except Exception:  # The library lets through whatever the zip and XML parsers raise.
        raise InputError(_DAMAGED) from None


def _rows(sheet: Any, room: Iterator[int]) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some programs declare a size that is too small.
    for number, row in enumerate(sheet.iter_rows(), 1):
        if any(next(room, None) is None for _ in row or [None]):
            raise InputError(f"the workbook has more cells than the limit of {_MOST_CELLS:,}")
        if row:
            yield number, [_shown(cell.value, cell.number_format or "") for cell in row[:_MOST_COLUMNS]]


def _shown(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case datetime.datetime():
            return value.date().isoformat()
        case int() | float() if "%" in number_format:
            return f"{100 * value:g}%"
        case int() | float() if value == int(value):
            # A format such as 000000 is how a member number keeps its leading zeros.
            return str(int(value)).zfill(len(number_format) if re.fullmatch("0+", number_format) else 0)
    return str(value)
