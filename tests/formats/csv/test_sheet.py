"""Workbooks, other languages, and columns that a person has named."""

import csv
import io
import zipfile

import pytest

from station.bridge import AVERAGE_MINUS, AVERAGE_PLUS, Adjusted, Player, table_score
from station.errors import InputError
from station.formats.choices import Choices
from station.formats.csv.players import read_players
from station.formats.csv.rows import as_text, csv_rows, write_sheet
from station.formats.results_files import read_results, traveller_sheet_in
from station.limits import MAX_FILE_BYTES
from tests.support.cases import case, workbook
from tests.support.sample_files import played

COLUMNS = ("board", "ns", "ew", "contract", "declarer", "tricks", "ns_score", "ew_score")


def scores(data, **choices):
    return [table_score(line.outcome) for line in read_results(data, "night", Choices(**choices)).lines]


def test_a_person_names_the_columns_of_a_sheet_without_headings():
    assert scores(case("travellers-no-headings.csv")[0], columns=COLUMNS) == [420, 450, -50]


@pytest.mark.parametrize("headings", ["", "Ilta\nJako,Pari A,Pari B,Sopimus,Kuka,Tikit,Plus,Miinus\n"])
def test_the_same_layout_is_known_next_time(headings):
    key = traveller_sheet_in(headings.encode() + case("travellers-no-headings.csv")[0], Choices()).key
    next_week = f"{headings}2,1,4,3NT,E,9,,400\n2,2,5,1NT,N,7,90\n".encode()
    assert scores(next_week, remembered={key: COLUMNS}) == [-400, 90]
    with pytest.raises(InputError, match="lacks a row of headings"):
        scores(b"4S,N,2,1,4,10,420\n", remembered={key: COLUMNS})


@pytest.mark.parametrize(
    ("headings", "first", "second"),
    [
        ("Spel;Paar NZ;Paar OW;Contract;Leider;Resultaat", "4H;Z;=", "3R;O;+1"),
        ("N° donne;Paire N/S;Paire E/O;Contrat;Déclarant;Résultat", "4C;S;=", "3K;O;+1"),
        ("Board;N-S;O-W;Kontrakt;Alleinspieler;Ergebnis", "4C;S;=", "3K;O;+1"),
        ("Rozdanie;Para NS;Para WE;Kontrakt;Rozgrywający;Lewy", "4H;S;10", "3D;E;10"),
        ("Bricka;Par N-S;Par Ö-V;Kontrakt;Spelförare;Stick", "4H;S;10", "3R;V;10"),
        ("Spil;NS;ØV;Kontrakt;Spilfører;Stik", "4HJ;Syd;10", "3RU;Ø;10"),
        ("Spillnr;Parnr NS;Parnr ØV;Kontrakt;Spillefører;Stikk", "4H;Sør;10", "3R;Øst;10"),
    ],
)
def test_travellers_in_other_languages(headings, first, second):
    found = read_results(f"{headings}\n1;1;3;{first}\n1;2;4;{second}".encode(), "night").lines
    assert found[0].outcome == played("4H", "S", 10, 420)
    assert (str(found[1].outcome.contract), found[1].outcome.ns_score) == ("3D", -130)


def test_a_slip_in_an_english_sheet_does_not_turn_clubs_into_hearts():
    assert scores(b"Board,NS,EW,Contract,By,Tricks\n1,1,3,4C,N,10\n1,2,4,3T,N,9") == [130]


def test_travellers_in_a_workbook():
    rows = [
        ["Monday"],
        [],
        ["Board", "NS", "EW", "NS score", "EW score"],
        [1.0, 1, 3, 420],
        [1, 2, 4, 0.6, 0.4],
    ]
    data = workbook({"D5": "0%", "E5": "0%"}, Notes=[["Tea at nine"]], Travellers=rows)
    results = read_results(data, "night.xlsx")
    assert (results.title, results.lines[0].outcome.ns_score) == ("Monday", 420)
    assert results.lines[1].outcome == Adjusted(AVERAGE_PLUS, AVERAGE_MINUS)
    assert results.warnings == ("the workbook has 2 worksheets, and only 'Travellers' is read",)


def test_a_list_in_a_workbook_keeps_its_zeros_and_its_worksheet_may_be_chosen():
    data = workbook(
        {"B2": "00000"}, Old=[["Name", "Number"], ["Gone", 1]], New=[["Name", "No"], ["Żółty", 123]]
    )
    (row,) = read_players(data, "list.xlsx", Choices(worksheet="New")).players
    assert (row.player, row.line) == (Player("Żółty", "00123"), 2)


def test_a_workbook_that_is_cut_short_or_vast_is_refused():
    data = workbook(List=[["Name"], ["Player One"]])
    with pytest.raises(InputError, match=r"list\.xlsx: the workbook is damaged"):
        read_players(data[:-200], "list.xlsx")
    with zipfile.ZipFile(vast := io.BytesIO(data), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", bytes(MAX_FILE_BYTES))
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_players(vast.getvalue(), "list.xlsx")


@pytest.mark.parametrize("name", ["x;=3+3;y", "x\t@a", 'x;"=1', "x;'=1", "a; -b"])
def test_a_name_is_no_formula_whichever_separator_a_spreadsheet_splits_at(name):
    text = write_sheet([[1, as_text(name)]]).decode("utf-8-sig")
    cells = [cell for mark in ",;\t" for row in csv.reader([text], delimiter=mark) for cell in row]
    assert [cell for cell in cells if cell.lstrip(' "')[:1] in tuple("=+-@")] == []
    assert csv_rows(text, ",")[0].cells == ("1", name)
