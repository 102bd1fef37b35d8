import contextlib
import csv

import pytest

from station.bridge import (
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    SEATS,
    Adjusted,
    Method,
    NotPlayed,
    Pair,
    Player,
    Side,
    Suit,
)
from station.errors import InputError
from station.formats.bridgemate.bws import RoundRow, event_of, read_seatings, seatings_of
from station.formats.results_files import read_results, read_with_options
from station.formats.values import squeezed
from tests.support.access_files import access_file
from tests.support.reference import shared, shared_files
from tests.support.sample_files import boards, played, summary


def table(columns, *rows):
    return [dict(zip(columns.split(), row.split(","), strict=False)) for row in rows]


def database(*entries, **others):
    """Two tables, with each direction numbered from 1."""
    return {
        "Section": table("ID LETTER TABLES MISSINGPAIR EWMOVEBEFOREPLAY", "1,B  ,2,0,1"),
        "RoundData": table(
            "SECTION TABLE ROUND NSPAIR EWPAIR LOWBOARD HIGHBOARD CUSTOMBOARDS",
            *("1,1,1,1,1,1,2", "1,2,1,2,2,3,4", "1,1,2,1,2,0,0,3;5", "1,2,2,0,1,1,2", "1,3,2,0,0,0,0"),
        ),
        "ReceivedData": table(
            "ID SECTION TABLE ROUND BOARD PAIRNS PAIREW NSEW CONTRACT RESULT REMARKS ERASED", *entries
        ),
        **others,
    }


def test_the_last_live_entry_counts():
    results = event_of(
        database("3,1,1,2,3,1,2,E,4 S x,-1,,0", "1,1,1,2,3,1,2,E,4 S,=,,0", "4,1,1,2,3,1,2,N,7 NT,=,,1")
    ).results()
    assert summary(results) == [(3, "B 1 N-S", "B 2 E-W", played("4SX", "E", 9, 200))]
    assert [(line.section, line.table, line.round) for line in results.lines] == [("B", 1, 2)]
    assert "entered twice" in results.warnings[0]


def test_remarks():
    results = event_of(
        database(
            "1,1,1,1,1,1,1,N,,,Not played,0",
            "2,1,1,1,2,1,1,N,,,40%-60%,0",
            "3,1,2,1,3,2,2,N,1 NT,=,Wrong direction,0",
            "4,1,2,1,4,2,2,N,,,Arbitral score,0",
        )
    ).results()
    assert summary(results) == [
        (1, "B 1 N-S", "B 1 E-W", NotPlayed()),
        (2, "B 1 N-S", "B 1 E-W", Adjusted(AVERAGE_MINUS, AVERAGE_PLUS)),
        (3, "B 2 E-W", "B 2 N-S", played("1NT", "N", 7, 90)),
    ]
    assert "ruling is still to be entered" in results.warnings[0]


def test_a_side_without_a_seat_still_scores():
    outcome = event_of(database("1,1,1,1,1,1,1,EW,2 H,+1,,0")).results().lines[0].outcome
    assert (outcome.ns_score, outcome.declarer) == (-140, None)


def test_names_follow_a_pair_that_moves_before_play():
    tables = database(
        PlayerNumbers=table(
            "SECTION TABLE DIRECTION NUMBER NAME", "1,1,W,007,", "1,1,E,,Player 1", "1,1,N,,"
        ),
        PlayerNames=table("ID NAME", "7,Player 2"),
    )
    assert event_of(tables).results().players == {
        Pair("2", Side.EW, "B"): (Player("Player 1"), Player("Player 2", "007"))
    }


def test_names_given_from_both_directions_do_not_split_a_howell_pair():
    tables = database(
        RoundData=table(
            "SECTION TABLE ROUND NSPAIR EWPAIR LOWBOARD HIGHBOARD",
            "1,1,1,1,2,1,1",
            "1,1,2,3,1,2,2",
            "1,1,3,2,3,3,3",
        ),
        PlayerNumbers=table("SECTION TABLE DIRECTION ROUND NAME", "1,1,N,1,Player 1", "1,1,E,2,Player 1"),
    )
    assert event_of(tables).results().players == {Pair("1", None, "B"): (Player("Player 1"),)}


def test_hand_records():
    (board,) = boards(2)
    row = {seat.name + suit.name: board.deal.holding(seat, suit) for seat in SEATS for suit in Suit}
    assert event_of(database(HandRecord=[{"BOARD": "2", **row}])).results().boards == {2: board}


def test_seatings_have_sit_outs_and_no_idle_tables():
    assert seatings_of(database())[2:] == [
        RoundRow("B", 2, 1, Pair("1", Side.NS, "B"), Pair("2", Side.EW, "B"), (3, 5)),
        RoundRow("B", 2, 2, None, Pair("1", Side.EW, "B"), (1, 2)),
    ]


def test_a_file_with_nothing_behind_its_heading_is_refused():
    with pytest.raises(InputError, match=r"night\.bws: the database is damaged"):
        read_results(b"\x00\x01\x00\x00Standard Jet DB".ljust(4096, b"\x00"), "night.bws")


def scored_as(*kinds):
    sections = [{"ID": count, "ScoringType": kind} for count, kind in enumerate(kinds, 1)]
    return access_file(database("1,1,1,1,1,1,1,N,2 H,+1,,0", Section=sections))


@pytest.mark.parametrize(
    ("kind", "method"),
    [(None, "matchpoints"), (0, "matchpoints"), (1, "matchpoints"), (2, "butler"), (3, "cross-imps")],
)
def test_a_file_is_scored_by_its_own_method(kind, method):
    results, options = read_with_options(scored_as(kind), "night.bws")
    assert (results.method, options.method, results.warnings) == (method, method, ())


def test_sections_that_differ_take_the_first_method_and_say_so():
    results = read_results(scored_as(2, 1), "night.bws")
    assert results.method is Method.BUTLER
    assert "different ways of scoring" in results.warnings[0]


@pytest.mark.parametrize(
    ("kinds", "cause"),
    [
        ((4,), "no two tables of its movement make a match"),
        ((1, 4), "teams and others pairs"),
        ((9,), "ScoringType .9."),
    ],
)
def test_what_is_not_pairs_is_never_scored_as_pairs(kinds, cause):
    with pytest.raises(InputError, match=cause):
        read_results(scored_as(*kinds), "night.bws")


def test_a_real_database_agrees_with_its_own_movement():
    data = shared("bridgemate/12tables1section.bws").read_bytes()
    planned = {
        (one.section, one.table, one.round, board, one.ns, one.ew)
        for one in read_seatings(data, "night.bws")
        for board in one.boards
    }
    results = read_results(data, "night.bws")
    assert {(ln.section, ln.table, ln.round, ln.board, ln.ns, ln.ew) for ln in results.lines} == planned
    assert (len(results.lines), len(results.pairs()), results.date.year) == (288, 24, 2005)


def test_a_database_cut_short_gives_all_its_results_or_none():
    data = shared("bridgemate/12tables1section.bws").read_bytes()
    for length in range(2048, len(data), 6144):
        with contextlib.suppress(InputError):
            assert len(read_results(data[:length], "night.bws").lines) == 288


@pytest.mark.parametrize(
    ("start", "damage", "readable"),
    [(30 * 2048, bytes(2048), 0), (60 * 2048 + 8, b"\x01", 251)],
    ids=["the list of pages", "one page's count of rows"],
)
def test_damage_that_only_hides_results_is_noticed(start, damage, readable):
    data = bytearray(shared("bridgemate/12tables1section.bws").read_bytes())
    data[start : start + len(damage)] = damage
    with pytest.raises(
        InputError, match=rf"night\.bws: ReceivedData has 288 rows and {readable} can be read"
    ):
        read_results(bytes(data), "night.bws")


@pytest.mark.parametrize("folder", shared_files("bridgemate/csv/*"))
def test_real_tables_give_a_line_for_each_entry(folder):
    tables = {
        path.stem: [
            {squeezed(key): cell for key, cell in row.items()}
            for row in csv.DictReader(path.read_text("utf-8").splitlines())
        ]
        for path in folder.iterdir()
    }
    results = event_of(tables).results()
    assert (len(results.lines), results.warnings) == (len(tables["ReceivedData"]), ())
    assert (len(results.pairs()), len(results.boards)) == (
        2 * len(tables["Tables"]),
        len(tables["HandRecord"]),
    )
    assert read_results((folder / "ReceivedData.csv").read_bytes(), "export.csv").lines == results.lines
