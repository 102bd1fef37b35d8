import datetime

import pytest

from station.bridge import (
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Assigned,
    Method,
    NotPlayed,
    Pair,
    PassedOut,
    Played,
    Player,
    Side,
)
from station.errors import InputError
from station.formats.results_files import read_results, read_with_options
from station.scoring import ScoringOptions
from tests.support.sample_files import played, summary


def tags(**cells):
    return "".join(f"<{tag}>{text}</{tag}>" for tag, text in cells.items())


def board(number=1, ns=1, ew=2, **cells):
    return tags(
        BOARD=tags(BOARD_NUMBER=number, TRAVELLER_LINE=tags(NS_PAIR_NUMBER=ns, EW_PAIR_NUMBER=ew, **cells))
    )


def document(body, kind="PAIRS", prologue=""):
    return f'{prologue}<USEBIO><EVENT EVENT_TYPE="{kind}">{body}</EVENT></USEBIO>'


def read(*arguments, **keywords):
    return read_results(document(*arguments, **keywords).encode(), "night.xml")


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        (
            {"CONTRACT": "3Nx", "PLAYED_BY": "E", "TRICKS": 8, "LEAD": "10D"},
            played("3NTX", "E", 8, 100, "DT"),
        ),
        ({"CONTRACT": "4S", "PLAYED_BY": "N", "TRICKS": 10, "SCORE": "620.0"}, played("4S", "N", 10, 620)),
        ({"SCORE": -50}, Played(-50)),
        ({"CONTRACT": "Adj", "SCORE": 90}, Adjusted(Assigned.single(90), Assigned.single(90))),
        ({"CONTRACT": "PASS", "PLAYED_BY": "N", "TRICKS": 0}, PassedOut()),
        ({"CONTRACT": "NP", "SCORE": 0}, NotPlayed()),
        ({"SCORE": "A6040"}, Adjusted(AVERAGE_PLUS, AVERAGE_MINUS)),
    ],
)
def test_each_kind_of_line(cells, outcome):
    assert summary(read(board(**cells))) == [(1, "1 N-S", "2 E-W", outcome)]


def test_an_unreadable_lead_costs_only_the_lead():
    results = read(board(CONTRACT="4S", PLAYED_BY="N", TRICKS=10, LEAD="Dx"))
    assert results.lines[0].outcome == played("4S", "N", 10, 420)
    assert results.warnings == ("board 1, traveller line 1: the lead cannot be read, and is left out",)


def test_a_number_in_each_direction_is_two_pairs():
    pairs = "".join(
        tags(
            PAIR=tags(PAIR_NUMBER=1, DIRECTION=side, PLAYER=tags(PLAYER_NAME=side, NATIONAL_ID_NUMBER=number))
        )
        for side, number in (("NS", "007"), ("EW", "0"))
    )
    results = read(tags(DATE="7/1/2026", PARTICIPANTS=pairs) + board(ew=1, SCORE=90))
    assert results.players == {
        Pair("1", Side.NS): (Player("NS", "007"),),
        Pair("1", Side.EW): (Player("EW"),),
    }
    assert results.date == datetime.date(2026, 1, 7)


@pytest.mark.parametrize(
    ("kind", "scoring", "method"),
    [
        ("BUTLER_PAIRS", "IMPS", Method.BUTLER),
        ("PAIRS", "CROSS_IMPS", Method.CROSS_IMPS),
        ("PAIRS", "", Method.MATCHPOINTS),
    ],
)
def test_the_method_is_the_files(kind, scoring, method):
    results, options = read_with_options(document(tags(BOARD_SCORING_METHOD=scoring), kind).encode(), "n.xml")
    assert (results.method, options) == (method, ScoringOptions(method=method))


@pytest.mark.parametrize(
    ("declared", "saved", "title"),
    [
        ("ISO-8859-1", "utf-8", "Été"),
        ("UTF-8", "cp1252", "Été"),
        ("UTF-8", "utf-16", "Été"),
        ("ISO-8859-2", "iso-8859-2", "Łódź"),
    ],
)
def test_an_editor_may_change_the_encoding_and_not_the_declaration(declared, saved, title):
    text = document(tags(TITLE=title), prologue=f'\n<?xml version="1.0" encoding="{declared}"?>')
    assert read_results(text.encode(saved), "night.xml").title == title


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (document("", "LADDER"), "a ladder"),
        (document("", "INDIVIDUAL"), "an individual"),
        (document(board(SCORE=90))[:-30], "line 1, column .* cut short"),
        (document("&a;", prologue='<!DOCTYPE USEBIO [<!ENTITY a "b">]>'), "declares entities"),
        (document(tags(SESSION=board(SCORE=90)) * 2), "several sessions"),
        (document(board(SCORE=90) * 2), "already have a result on board 1"),
        (document(board(CONTRACT="8S")), "board 1, traveller line 1: '8S' is not a contract"),
        (document(board(CONTRACT="4S", TRICKS=14)), "tricks is '14'"),
        (document(board(ew="", SCORE=90)), "a pair's number is missing"),
        (document(tags(BOARDS=board(SCORE=90))), "1 of the TRAVELLER_LINE elements cannot be placed"),
        ("<html><body/></html>", "not USEBIO"),
    ],
)
def test_what_cannot_be_used_is_refused_by_name(text, cause):
    with pytest.raises(InputError, match=f"night.xml: .*{cause}"):
        read_results(text.encode(), "night.xml")
