import csv
import datetime
import io
import shutil
import struct
import subprocess

import pytest

from station.errors import InputError
from station.formats.bridgemate.access import read_tables
from station.formats.values import squeezed
from tests.support.access_files import access_file
from tests.support.reference import shared_files

needs_mdbtools = pytest.mark.skipif(not shutil.which("mdb-export"), reason="mdbtools is not installed")

WHEN = datetime.datetime(2026, 3, 6, 19, 45, 7)
ROWS = [
    {"ID": n, "NS/EW": "NESW"[n % 4], "Remarks": "x" * (n % 250), "Erased": n % 3 == 0, "DateLog": WHEN}
    | {"Name": "Zoë " * (n % 60) if n % 7 else None, "Result": -n}
    for n in range(300)
]


def by_mdbtools(path):
    def run(*command):
        return subprocess.run(command, capture_output=True, check=True).stdout.decode()

    dates = ("-D", "%Y-%m-%d %H:%M:%S", "-T", "%Y-%m-%d %H:%M:%S")
    return {
        name: [
            {squeezed(column): cell.strip() for column, cell in row.items()}
            for row in csv.DictReader(io.StringIO(run("mdb-export", *dates, path, name), newline=""))
        ]
        for name in run("mdb-tables", "-1", path).splitlines()
    }


@needs_mdbtools
@pytest.mark.parametrize("path", shared_files("bridgemate/*.bws"))
def test_every_cell_of_a_real_file_is_as_mdbtools_reads_it(path):
    expected = by_mdbtools(path)
    assert len(expected) > 10
    assert read_tables(path.read_bytes(), expected, whole=expected) == expected


@needs_mdbtools
@pytest.mark.parametrize("year", [97, 2000])
def test_our_own_files_are_as_mdbtools_reads_them(tmp_path, year):
    (path := tmp_path / "made.bws").write_bytes(access_file({"Long": ROWS, "Empty": []}, year=year))
    assert read_tables(path.read_bytes(), ["Long", "Empty"]) == by_mdbtools(path)


@pytest.mark.parametrize("year", [97, 2000])
def test_rows_of_every_length_come_back_with_no_program_installed(monkeypatch, year):
    monkeypatch.setenv("PATH", "")
    assert read_tables(access_file({"Long": ROWS}, year=year), ["LONG", "Absent"]) == {
        "LONG": [
            {"ID": str(row["ID"]), "NSEW": row["NS/EW"], "REMARKS": row["Remarks"]}
            | {"ERASED": str(int(row["Erased"])), "DATELOG": "2026-03-06 19:45:07"}
            | {"NAME": (row["Name"] or "").strip(), "RESULT": str(row["Result"])}
            for row in ROWS
        ]
    }


@pytest.mark.parametrize("version", [{"year": 97, "code_page": 1250}, {"year": 2000}])
def test_a_name_keeps_its_alphabet(version):
    data = access_file({"Names": [{"Name": "Łódź"}]}, **version)
    assert read_tables(data, ["Names"]) == {"Names": [{"NAME": "Łódź"}]}


def test_packed_text_may_switch_to_two_bytes_and_back():
    data = access_file({"Names": [{"Name": "abcdefg"}]}).replace(b"abcdefg", b"Pa\0\x42\x01\0a")
    assert read_tables(data, ["Names"]) == {"Names": [{"NAME": "Pała"}]}


def three_rows():
    """A database, where its rows are listed, and the number of their page."""
    return bytearray(access_file({"T": [{"ID": 1}, {"ID": 2}, {"ID": 3}]})), 4 * 4096 + 14, 4


def move(data, listing, row, to):
    (start,) = struct.unpack_from("<H", data, listing + 2 * row)
    struct.pack_into("<I", data, listing - 14 + start, to)
    data[listing + 2 * row + 1] |= 0x40


def test_a_deleted_row_is_left_out_and_a_moved_one_is_read_once_in_its_old_place():
    data, listing, page = three_rows()
    data[listing + 5] |= 0x80
    assert read_tables(bytes(data), ["T"])["T"] == [{"ID": "1"}, {"ID": "2"}]
    move(data, listing, 0, page << 8 | 2)
    assert read_tables(bytes(data), ["T"])["T"] == [{"ID": "3"}, {"ID": "2"}]


@pytest.mark.parametrize("to", [4 << 8 | 1, 4 << 8 | 9, 99 << 8], ids=["itself", "no row", "no page"])
def test_a_row_that_has_moved_nowhere_is_damage(to):
    data, listing, _ = three_rows()
    move(data, listing, 1, to)
    with pytest.raises(InputError, match="T has 3 rows and 1 can be read, so the database is damaged"):
        read_tables(bytes(data), ["T"])
