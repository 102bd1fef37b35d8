import pytest

from station.bridge import (
    AVERAGE,
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Assigned,
    NotPlayed,
    PassedOut,
    Played,
)
from station.errors import InputError
from station.formats.results_files import read_results
from tests.support.sample_files import played, summary

CLEAN = "Board,NS,EW,Contract,Declarer,Tricks,Lead\n1,1,3,4S,N,11,DT\n1,2,4,3NTX,W,8,S2\n2,1,3,2H,S,8,CA\n"
EXPECTED = [
    (1, "1 N-S", "3 E-W", played("4S", "N", 11, 450, "DT")),
    (1, "2 N-S", "4 E-W", played("3NTX", "W", 8, 100, "S2")),
    (2, "1 N-S", "3 E-W", played("2H", "S", 8, 110, "CA")),
]


def read(text):
    return read_results(text.encode(), "night.csv")


def outcomes(headings, *rows):
    text = f"Board,NS,EW,{headings}\n" + "".join(f"1,{n + 1},{n + 21},{row}\n" for n, row in enumerate(rows))
    return [line.outcome for line in read(text).lines]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param(
            "Board,NS,EW,Result,Lead\n1,1,3,N 4S+1,DT\n1,2,4,3NTx-1 by W,S2\n2,1,3,2H= S,CA",
            id="declarer outside",
        ),
        pytest.param(CLEAN.replace("2H", "２Ｈ").replace("CA", "ca."), id="full width and a full stop"),
        pytest.param("sep=;\n" + CLEAN.replace(",", ";").lower(), id="semicolons and lower case"),
        pytest.param(CLEAN.replace(",", " \t ").replace("DT", "10♦"), id="tabs and tens"),
        pytest.param(
            "Monday, 2 March\n,,,\n" + CLEAN.replace("\n", ",,\n\n") + "Total,,,,,27", id="title and total"
        ),
        pytest.param(CLEAN.replace("\n1,2", "\n,2.0"), id="the board given once"),
        pytest.param(
            CLEAN.replace("\n2,", "\n" + CLEAN.splitlines()[0] + "\nBoard 2,"), id="headings repeated"
        ),
        pytest.param(
            "Bd #,N/S Pair No.,East-West,Contract,Opening lead\n"
            "1,1,3,4SN+1,DT\n1,2,4,3N x by W -1,S2\n2,1,3,2♥S=,CA",
            id="one cell",
        ),
        pytest.param(
            "Board 1\nNS,EW,Bid,By,Lead,NS,EW\n"
            "1,3,4S+1,North,TD,450\n2,4,3NT*-1,W,2S,100\nBoard 2\n1,3,2H=,S,AC",
            id="paper travellers",
        ),
        pytest.param(
            "Board,NS,EW,Contract,By,Result,Lead\n1,1,3,4S,N,1,DT\n1,2,4,3NTX,W,-1,S2\n2,1,3,2H,S,=,CA",
            id="the plus taken off",
        ),
        pytest.param(
            "Board,NS,EW,Contract,By,Made,Down,Lead\n1,1,3,4S,N,5,,DT\n1,2,4,3NTX,W,,1,S2\n2,1,3,2H,S,2,,CA",
            id="made and down",
        ),
    ],
)
def test_a_sheet_as_people_save_it(text):
    assert summary(read(text)) == EXPECTED


@pytest.mark.parametrize(
    ("headings", "rows"),
    [
        ("Contract,By,Tricks", "4S,N,1 | 3NTX,W,-1 | 2H,E,= | 1NT,S,-2"),
        ("Contract,By,Result", "4S,N,=+1 | 3NTX,W,(1) | 2H,E,= | 1NT,S,2 down"),
        ("Contract,By,Result", "4S,N,made 5 | 3NTX,W,down 1 | 2H,E,made 2 | 1NT,S,down 2"),
        ("Contract,By,Result", "4S,N,4S+1 | 3NTX,W,3NTx-1 | 2H,E,2H= | 1NT,S,1NT-2"),
        ("Contract,By,Result,Score", "4S,N,1,450 | 3NTX,W,-1,100 | 2H,E,#NAME?,-110 | 1NT,S,-2,-100"),
        ("Contract,By,Overtricks,Undertricks", "4S,N,1 | 3NTX,W,0,1 | 2H,E,0,0 | 1NT,S,,2"),
        ("Level,Suit,X/XX,By,Tricks", "4,Spades,No,N,11 | 3,No trumps,*,W,8 | 2,♥,,E,8 | 1,NT,-,S,5"),
        ("Contract", "4 spades +1 by North | 3NT dbl-1 by West | 2H(E)= | S-1NT-2"),
        ("Contract,Seat", "4S 1,N | 3NTX -1,W | 2H =,E | 1NT -2,S"),
        ("Contract", "4S N 5 | 3NTX W -1 | 2H - East made 2 | 1NT S down 2"),
        ("Contract,Level,Strain", "4SN+1,4,S | 3NTXW-1,3,NT | 2HE=,2,H | 1NTS-2,1,NT"),
        ("Contract,NS points,EW points", "4SN+1,100,0 | 3NTXW-1,50,50 | 2HE=,0,100 | 1NTS-2,50,50"),
        ("Contract,Declarer,Result", "4S,1,+1 | 3NTX,22,-1 | 2H,23,= | 1NT,4,-2"),
        ("Contract,By,Tricks,Result", "4S,N,11,450 | 3NTX,W,8,100 | 2H,E,8,-110 | 1NT,S,5,-100"),
        ("Contract,NS (MP),EW %", "4SN+1,6,0 | 3NTXW-1,4,33 | 2HE=,0,100 | 1NTS-2,2,67"),
        ("Contract,NS,EW", "4SN+1,6,0 | 3NTXW-1,4,0 | 2HE=,0,0 | 1NTS-2,2,0"),
        ("Points", "450 | 100 | 110 EW | -100"),
        ("NS +,NS -", "450 | 100 | ,110 | ,-100"),
        ("Score +,Score -", "450 | 100 | ,110 | ,100"),
        ("NS points,EW points", "450,0 | 100,0 | 0,110 | 0,100"),
    ],
)
def test_the_ways_of_laying_out_a_result(headings, rows):
    assert [outcome.ns_score for outcome in outcomes(headings, *rows.split(" | "))] == [450, 100, -110, -100]


@pytest.mark.parametrize(
    ("headings", "rows"),
    [
        ("Contract,Score", "4SN=,420 | 4SE=,420 | 2HW=,110 | 1NTS-1,-50 | 1NTE-1,-50"),
        ("Contract,NS score", "4SN=,420 | 4SE=,420 | 2HW=,110 | 1NTS-1,50 | 1NTE-1,50"),
        ("NS score,EW score", "420 | ,-420 | ,-110 | ,-50 | 50"),
    ],
)
def test_scores_that_are_signed_another_way_throughout(headings, rows):
    assert [each.ns_score for each in outcomes(headings, *rows.split(" | "))] == [420, -420, -110, -50, 50]


def test_a_few_scores_in_the_wrong_column_are_kept_as_written():
    rows = ["4SN=,-420", "4SE=,420", "2HS=,-110", "2HW=,-110", "2HN=,110"]
    assert [each.ns_score for each in outcomes("Contract,Score", *rows)] == [-420, 420, -110, -110, 110]


def test_a_sheet_in_which_east_west_never_score_is_queried():
    results = read("Board,NS,EW,Score\n" + "".join(f"{board},1,2,420\n" for board in range(1, 9)))
    assert results.warnings == ("no score has a minus, so every one is taken to be N-S's",)


@pytest.mark.parametrize(
    "text",
    [
        "Board,NS Pair,N-S,E-W,EW Pair\n1,1,450,,3\n1,2,,50,4\n2,1,110,,3",
        "Board,Pairs,,Score,\n,NS,EW,NS,EW\n1,1,3,450\n1,2,4,,50\n2,1,3,110",
        "Board,Deal,Table,Pairs,Score\n1,x,A1,1 v 3,450\n1,x,A2,2-4,-50\n2,y,A1,1 vs 3,110",
        "Board,N-S,E-W,NS no,EW no,Score\n1,A/B,C/D,1,3,450\n1,E/F,G/H,2,4,-50\n2,A/B,C/D,1,3,110",
        "Board,1,Dealer,N\nNS,EW,Score\n1,3,450\n2,4,-50\nTraveller for board: 2\n1,3,110",
        "Board 1,NS,EW,Score\n,1,3,450\n,2,4,-50\nBoard 2,NS,EW,Score\n,1,3,110",
    ],
)
def test_the_ways_of_giving_boards_and_pairs(text):
    found = [(line.board, line.ns.number, line.ew.number, line.outcome.ns_score) for line in read(text).lines]
    assert found == [(1, "1", "3", 450), (1, "2", "4", -50), (2, "1", "3", 110)]


def test_an_award_is_found_wherever_it_is_written():
    rows = ("Avg,,60,40", "ADJ,60/40", ",,A60,A40", ",,,,60%-40%")
    found = outcomes("Contract,Result,NS score,EW score,Remarks", *rows)
    assert found == [Adjusted(AVERAGE_PLUS, AVERAGE_MINUS)] * 4


def test_scores_and_awards():
    rows = ('"1,430"', ",50", "(100)", "pass", "NP", "60/40", "A+,Ave-", "50%", "40%,620")
    assert outcomes("NS score,EW score", *rows) == [
        *map(Played, (1430, -50, -100)),
        PassedOut(),
        NotPlayed(),
        *[Adjusted(AVERAGE_PLUS, AVERAGE_MINUS)] * 2,
        Adjusted(AVERAGE, AVERAGE),
        Adjusted(AVERAGE_MINUS, Assigned.single(-620)),
    ]


def test_the_score_settles_what_a_bare_result_means():
    found = outcomes("Contract,By,Result,Score", "2H,N,2,170", "3S,N,-1,-50")
    assert [outcome.tricks for outcome in found] == [10, 8]


def test_a_line_not_yet_entered_is_reported_and_a_sit_out_is_not():
    results = read(CLEAN + "2,2,4\n2,5,bye\n")
    assert summary(results) == EXPECTED
    assert results.warnings == ("line 5: no result has been entered",)


@pytest.mark.parametrize(
    ("headings", "rows", "cause"),
    [
        ("Contract,By,Result", ("2H,N,2", "3S,N,-1"), "line 2: the result 2 of 2H could be overtricks"),
        ("Contract,By,Tricks", ("4S+1,N,10",), "line 2: .* both 10 and 11 tricks"),
        ("Contract,By", ("4SN=,E",), "different declarers"),
        ("Contract", ("4S+1",), "4S has no declarer"),
        ("Contract,By,Tricks", ("2H,N,2", "3S,N,-1"), "line 2: the result 2 of 2H could be overtricks"),
        ("Contract,By,Dbl,Tricks", ("2H,N,maybe,8",), "line 2: 'maybe' is not a double"),
        ("Contract,By,Result", ("2H,N,#NAME?",), "line 2: the spreadsheet took the result for a formula"),
        ("Score,score", (), "line 1: the columns 'Score' and 'score' mean the same"),
        ("Score", ("1,430",), "line 2: the row has 5 cells under 4 headings"),
        ("Score", ('"420', "50"), "line 2: a quotation mark"),
        ("Score", ("A+",), "only one side has an award"),
        ("Score", (), "no results"),
        ("Remark", (), "no column gives the result"),
    ],
)
def test_what_is_ambiguous_or_lacking_is_named(headings, rows, cause):
    with pytest.raises(InputError, match=f"night.csv: .*{cause}"):
        outcomes(headings, *rows)


def test_a_sheet_without_headings_is_told_which_to_use():
    with pytest.raises(InputError, match="lacks a row of headings, such as Board, NS, EW"):
        read(CLEAN.partition("\n")[2])


@pytest.mark.parametrize(
    ("headings", "row", "outcome"),
    [
        ("Contract,Score,Notes", ",0,Not played", NotPlayed()),
        ("Contract,Score,Notes", ",0,60/40", Adjusted(AVERAGE_PLUS, AVERAGE_MINUS)),
        ("Contract,Score,Notes", "Ave,,A+/A-", Adjusted(AVERAGE_PLUS, AVERAGE_MINUS)),
        ("Contract,Score,Adjustment", "4SN+1,450,40/60", Adjusted(AVERAGE_MINUS, AVERAGE_PLUS)),
        ("Contract,Score,NS %,EW %", "Ave,,60,40%", Adjusted(AVERAGE_PLUS, AVERAGE_MINUS)),
        ("Contract,Score,NS %,EW %", "Ave,,,", Adjusted(AVERAGE, AVERAGE)),
        ("Contract,Score,NS %,EW %", ",0,60,40", PassedOut()),
    ],
)
def test_a_ruling_may_stand_beside_the_result(headings, row, outcome):
    assert outcomes(headings, row) == [outcome]


@pytest.mark.parametrize(
    ("heading", "ns_score"), [("Contract,Dbl/Redbl", 590), ("Contract,", 590), ("Contract,Lead,Checked", 420)]
)
def test_crosses_are_doubles_only_where_a_double_would_be(heading, ns_score):
    gap = "," * heading.count(",")
    assert [outcome.ns_score for outcome in outcomes(f"{heading},By", f"4S={gap}X,N")] == [ns_score]


def test_a_side_without_a_seat_shows_whose_the_score_is():
    rows = "4S,EW,10,420", "4S,EW,11,450", "4S,EW,9,-50", "5D,NS,9,-100"
    assert [outcome.ns_score for outcome in outcomes("Contract,By,Tricks,Score", *rows)] == [
        -420,
        -450,
        50,
        -100,
    ]


def test_a_yes_or_no_under_vulnerable_does_not_mean_north_south():
    assert outcomes("Contract,Vul", "4SN=,N") == [played("4S", "N", 10, 420)]


def test_a_section_may_be_given_once_for_the_rows_below_it():
    text = "Section,Board,NS,EW,Score\nA,1,1,3,420\n,,2,4,-50\nB,1,1,3,170\n,,2,4,140\n"
    assert [line.section for line in read(text).lines] == ["A", "A", "B", "B"]


@pytest.mark.parametrize("title", ["Monday Pairs - Board 2", "Board 2,,,25/12/2026", "Board 2,,Top 2"])
def test_a_boards_title_may_say_more(title):
    results = read(f"Board 1\nNS,EW,Score\n1,3,-50\n{title}\nNS,EW,Score\n1,3,620\n")
    assert ([line.board for line in results.lines], results.warnings) == ([1, 2], ())


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ("2,4,1,4SN=,,60/40", "line 3: '60/40' looks like a ruling"),
        ("2,4,1,4S=,-420,,NS", "line 3: N-S are given -420, but 4S by N-S scores +420"),
        ("2,,1,Pass", "line 3: a pair's number is missing"),
        ("Tea after round 4", "line 3 is not a result"),
    ],
)
def test_what_is_doubtful_or_left_out_is_said(row, warning):
    (said,) = read(f"NS,EW,Board,Contract,Score,Notes,By\n1,3,1,4SN-1\n{row}\n").warnings
    assert said.startswith(warning)


def test_a_row_of_totals_is_not_a_result_whichever_column_names_it():
    results = read("Section,Board,NS,EW,Score\nA,1,1,3,420\nA,1,2,4,-50\nTotal,2,3,7,370\n")
    assert (len(results.lines), results.warnings) == (2, ("line 4 is not a result, and is left out",))


def test_a_dutch_c_is_a_contract_made_exactly():
    results = read_results(b"Spel;NZ;OW;Contract;Leider;Resultaat\n1;1;4;3SA;Z;C\n1;2;5;3SA;Z;+1", "a.csv")
    assert [line.outcome.ns_score for line in results.lines] == [400, 430]


@pytest.mark.parametrize("word", ["pas", "Passé", "rondpas", "Rund pass", "durchgepasst"])
def test_a_board_passed_out_in_another_language(word):
    lines = read(f"Spel;NZ;OW;Contract;Score\n1;1;3;{word};\n1;2;4;;420").lines
    assert [line.outcome for line in lines] == [PassedOut(), Played(420)]


@pytest.mark.parametrize("rows", ["1,2,5,400,yes", "1,2,5,400,\n1,2,5,400,TRUE"])
def test_a_row_marked_as_erased_is_not_scored_nor_the_row_that_it_copies(rows):
    results = read(f"Board,NS,EW,Score,Deleted\n1,1,4,420,no\n{rows}\n1,2,5,430,")
    assert [line.outcome.ns_score for line in results.lines] == [420, 430]
    assert [warning for warning in results.warnings if "line 3" in warning and "erase" in warning]


@pytest.mark.parametrize("heading", ["Ranking", "Pair,1,2,Total", "Pos,Pair,Against,Score,1st half,%"])
def test_a_ranking_below_the_travellers_is_never_scored(heading):
    results = read(f"Board,NS,EW,Score\n1,1,4,420\n1,2,5,450\n\n{heading}\n1,3,6,50\n2,1,4,100")
    assert [line.outcome.ns_score for line in results.lines] == [420, 450]
    assert results.warnings == ("lines 5 to 7 are another table, and are left out",)


@pytest.mark.parametrize("title", ["Session 2", "Spring Cup: second session", "2nd session"])
def test_a_second_session_under_a_title_may_not_use_the_same_board_numbers(title):
    text = f"Board,NS,EW,Score\n1,1,4,420\n1,2,5,450\n{title}\n{{0}},7,9,110\n{{0}},8,10,140"
    assert len(read(text.format(2)).lines) == 4
    with pytest.raises(InputError, match="line 5: the board numbers start again in session 2"):
        read(text.format(1))
