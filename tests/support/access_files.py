"""Write a small Access database, with enough of the format for mdbtools to read it too.

A table is a list of rows, each a dict. A column's type follows from its first value: a bool, an int, a
datetime or a text. None is an empty cell.
"""

import csv
import datetime
import struct

_YES_NO, _LONG, _DATE, _TEXT, _BINARY = 1, 4, 8, 10, 11
_KINDS = {bool: _YES_NO, int: _LONG, datetime.datetime: _DATE, str: _TEXT, type(None): _BINARY}
_SIZES = {_YES_NO: 0, _LONG: 4, _DATE: 8}


def access_file(tables, *, year=2000, code_page=1252):
    """The bytes of a database of Access 97 or 2000. The first keeps its text in a code page."""
    return _Writer(year == 97, code_page).write(tables)


def tables_in(text):
    """Tables from rows of CSV, each after its table's name and a colon. The first row names the columns."""
    lines = {}
    for line in text.splitlines():
        name, _, row = line.partition(":")
        lines.setdefault(name, []).append(row)
    return {name: list(csv.DictReader(rows)) for name, rows in lines.items()}


class _Writer:
    def __init__(self, old, code_page):
        self.old, self.code_page = old, code_page
        self.size, self.count = (2048, "B") if old else (4096, "H")
        self.pages = [self.header(), b"", b""]

    def write(self, tables):
        catalogue = [
            {"Id": self.table(self.add(b""), rows), "Name": name, "Type": 1, "Flags": 0, "LvProp": None}
            for name, rows in tables.items()
        ]
        self.table(2, catalogue)
        return b"".join(page.ljust(self.size, b"\0") for page in self.pages)

    def header(self):
        settings = bytearray(128)
        struct.pack_into("<H", settings, 0x3C - 0x18, self.code_page)
        return b"\0\1\0\0Standard Jet DB\0" + struct.pack("<I", not self.old) + _masked(settings)

    def add(self, page):
        self.pages.append(page)
        return len(self.pages) - 1

    def table(self, number, rows):
        names = list(dict.fromkeys(name for row in rows for name in row)) or ["ID"]
        kinds = {
            name: _KINDS[type(next((row[name] for row in rows if row.get(name) is not None), None))]
            for name in names
        }
        batches = []
        for row in (self.row(row, kinds) for row in rows):
            if not batches or sum(len(each) + 2 for each in [*batches[-1], row]) > self.size - 14:
                batches.append([])
            batches[-1].append(row)
        first = len(self.pages)
        for batch in batches:
            self.add(self.data_page(number, batch))
        bits = (2 ** len(batches) - 1).to_bytes(len(batches) // 8 + 1, "little")
        bitmap = self.add(self.data_page(0, [struct.pack("<BI", 0, first) + bits])) << 8
        self.pages[number] = self.definition(kinds, len(rows), bitmap)
        return number

    def definition(self, kinds, rows, bitmap):
        varying = sum(kind not in _SIZES for kind in kinds.values())
        heading = "<BB10xI4xBHHH8xII" if self.old else "<BB14xI20xBHHH8xII"
        page = struct.pack(heading, 2, 1, rows, 0x4E, len(kinds), varying, len(kinds), bitmap, bitmap)
        offset = place = 0
        for number, kind in enumerate(kinds.values()):
            fixed, layout = kind in _SIZES, "<BHH6xHBHH" if self.old else "<B4xHH4xHB5xHH"
            size = _SIZES.get(kind, 255)
            page += struct.pack(layout, kind, number, place, self.code_page * self.old, fixed, offset, size)
            offset, place = offset + size * fixed, place + (not fixed)
        for name in kinds:
            spelt = name.encode("ascii" if self.old else "utf-16-le")
            page += struct.pack(f"<{self.count}", len(spelt)) + spelt
        return page

    def data_page(self, owner, rows):
        starts = [self.size - sum(map(len, rows[: count + 1])) for count in range(len(rows))]
        heading = struct.pack("<BB2xIH" if self.old else "<BB2xI4xH", 1, 1, owner, len(rows))
        listing = heading + struct.pack(f"<{len(rows)}H", *starts)
        return listing.ljust(starts[-1], b"\0") + b"".join(reversed(rows))

    def row(self, cells, kinds):
        row, filled, varying = struct.pack(f"<{self.count}", len(kinds)), 0, []
        for number, (name, kind) in enumerate(kinds.items()):
            value = cells.get(name)
            filled |= (value is not None and value is not False) << number
            if kind == _LONG:
                row += struct.pack("<i", value or 0)
            elif kind == _DATE:
                since = value - datetime.datetime(1899, 12, 30) if value else datetime.timedelta()
                row += struct.pack("<d", since.total_seconds() / 86400)
            elif kind != _YES_NO:
                varying.append(self.text(value or ""))
        bounds = [len(row) + sum(map(len, varying[:count])) for count in range(len(varying) + 1)]
        row += b"".join(varying)
        mask = filled.to_bytes((len(kinds) + 7) // 8, "little")
        if not varying:
            return row + mask
        if not self.old:
            return row + struct.pack(f"<{len(bounds) + 1}H", *reversed(bounds), len(varying)) + mask
        row += bytes(bound % 256 for bound in reversed(bounds))
        jumps = []
        while len(jumps) < (len(row) + len(jumps) + len(mask)) // 256:
            beyond = (place for place, bound in enumerate(bounds) if bound >= 256 * (len(jumps) + 1))
            jumps.append(next(beyond, 0xFF))
        return row + bytes([*reversed(jumps), len(varying)]) + mask

    def text(self, text):
        if self.old:
            return text.encode(f"cp{self.code_page}")
        if len(text) > 2 and max(text) <= "\xff":
            return b"\xff\xfe" + text.encode("latin-1")
        return text.encode("utf-16-le")


def _masked(data):
    """Access hides the settings on its first page under RC4, with a key that never changes."""
    key, box, j = b"\xc7\xda\x39\x6b", list(range(256)), 0
    for i in range(256):
        j = (j + box[i] + key[i % 4]) % 256
        box[i], box[j] = box[j], box[i]
    masked, j = bytearray(), 0
    for i, byte in enumerate(data, 1):
        j = (j + box[i]) % 256
        box[i], box[j] = box[j], box[i]
        masked.append(byte ^ box[(box[i] + box[j]) % 256])
    return bytes(masked)
