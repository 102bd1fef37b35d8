"""Read the tables of a Microsoft Access database, with mdbtools and from a private copy."""

import csv
import io
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path

from station.errors import InputError
from station.formats.files import check_size
from station.formats.values import as_integer, squeezed
from station.limits import MAX_FILE_BYTES

Table = list[dict[str, str]]
"""Rows, keyed by the column's name in capitals and without punctuation."""

_PAGE_BYTES = 2048
_SECONDS = 5
_ISO_DATES = ("-D", "%Y-%m-%d", "-T", "%Y-%m-%d %H:%M:%S")
_DAMAGED = "the database is damaged or was copied while being written: try again, or use a backup"


def read_tables(data: bytes, names: Iterable[str], *, whole: Iterable[str] = ()) -> dict[str, Table]:
    """Return the tables that exist. Raises `InputError` if mdbtools is absent or the file is damaged.

    Damage can hide rows without any complaint, so the tables named in `whole` are held to their own count.
    """
    check_size(data)
    if len(data) % _PAGE_BYTES:
        raise InputError(_DAMAGED)
    try:
        with tempfile.TemporaryDirectory(prefix="station-") as folder:
            copy = Path(folder, "copy.mdb")
            copy.write_bytes(data)
            present = {name.lower(): name for name in _run("mdb-tables", "-1", copy).splitlines()}
            tables = {
                name: _rows(_run("mdb-export", *_ISO_DATES, copy, present[name.lower()]))
                for name in names
                if name.lower() in present
            }
            for name in tables.keys() & whole:
                count = as_integer(_run("mdb-count", copy, present[name.lower()]).strip()) or 0
                if len(tables[name]) < count:
                    raise InputError(
                        f"{name} has {count} rows and {len(tables[name])} can be read, so {_DAMAGED}"
                    )
            return tables
    except OSError as error:
        raise InputError(f"mdbtools could not be run on a temporary copy: {error.strerror}") from None


def _run(program: str, *arguments: str | Path) -> str:
    path = shutil.which(program)
    if path is None:
        raise InputError(
            "reading a Bridgemate file needs mdbtools, which is not installed. Install it (apt install "
            "mdbtools, or brew install mdbtools), or export the results as USEBIO or CSV"
        )
    # A damaged database can send mdbtools round a loop, so its time and its output are both bounded.
    with (
        tempfile.TemporaryFile() as complaints,
        subprocess.Popen(
            [path, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=complaints
        ) as process,
    ):
        timer = threading.Timer(_SECONDS, process.kill)
        timer.start()
        try:
            output = process.stdout.read(MAX_FILE_BYTES) if process.stdout else b""
            if len(output) == MAX_FILE_BYTES:
                process.kill()
            # It reports a page that it cannot read, skips the rows on it, and still exits with 0.
            if process.wait() or complaints.seek(0, io.SEEK_END):
                raise InputError(_DAMAGED)
        finally:
            timer.cancel()
    return output.decode("utf-8", errors="replace")


def _rows(text: str) -> Table:
    try:
        rows = csv.reader(io.StringIO(text, newline=""))
        columns = [squeezed(name) for name in next(rows, [])]
        return [dict(zip(columns, map(str.strip, row), strict=False)) for row in rows]
    except csv.Error:
        raise InputError(_DAMAGED) from None
