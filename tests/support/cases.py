"""Small files that show one fault each, and workbooks made on the spot."""

import io
from pathlib import Path

import openpyxl

_CASES = Path(__file__).parents[1] / "formats" / "data"


def case(name):
    """A file's bytes and name, as a reader takes them."""
    return (_CASES / name).read_bytes(), name


def workbook(formats=None, **sheets):
    """An .xlsx file with these rows on each worksheet, and these number formats by cell on the last."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cell, number_format in (formats or {}).items():
        sheet[cell].number_format = number_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()
