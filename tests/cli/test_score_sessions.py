"""``station score`` with several sessions, ladders, handicaps and strata."""

import datetime
from dataclasses import replace

import pytest

from station.bridge import Method
from tests.support.reference import shared
from tests.support.small_sessions import FOUR_PAIRS, howell, saved

FIRST = howell([4, 3, 2, 1], boards_a_round=2, title="Cup 1", date=datetime.date(2024, 1, 2))
SECOND = howell([4, 3, 2, 1], FOUR_PAIRS[::-1], title="Cup 2", date=datetime.date(2024, 1, 9))
ANN, GUS = "Ann Ash", "Gus Gale"


@pytest.fixture
def cup(tmp_path):
    return saved(tmp_path, "1.xml", FIRST), saved(tmp_path, "2.pbn", SECOND, "pbn")


def by_name(run, key="percentage"):
    assert run.status == 0, run.err
    return {row["names"][0]: row[key] for row in run.json["ranking"]}


def alone(cli, files):
    return [by_name(cli("score", file, "--json")) for file in files]


def test_one_session_says_that_there_is_nothing_to_combine(cli, cup):
    run = cli("score", cup[0], "--combine", "sessions", "--json")
    assert (by_name(run), "nothing to combine" in run.err) == (alone(cli, cup)[0], True)


def test_pairs_are_followed_by_name_and_each_board_counts_equally(cli, cup):
    first, second = alone(cli, cup)
    run = cli("score", *cup, "--json")
    assert by_name(run) == pytest.approx({name: (2 * first[name] + second[name]) / 3 for name in first})
    assert (by_name(run, "pair")[ANN], by_name(run, "place")[ANN], run.err) == ("1", 1, "")
    assert [line["session"] for line in run.json["lines"]] == [1] * 12 + [2] * 6
    equally = pytest.approx({name: (first[name] + second[name]) / 2 for name in first})
    assert by_name(cli("score", *cup, "--combine", "sessions", "--json")) == equally
    assert by_name(cli("score", *cup, "--weights", "50,100", "--json")) == equally


def test_the_ranking_is_printed_with_each_session_beside_it(cli, cup):
    run = cli("score", *cup, "--travellers")
    assert run.out.count("Board 1") == 2
    assert "Overall ranking" in run.out
    assert "Session 2: Cup 2, 9 January 2024, 3 boards." in run.out


def test_a_substitute_is_queried_and_joined_on_request(cli, cup, tmp_path):
    files = cup[0], saved(tmp_path, "3.xml", howell([1, 2, 3, 4], ("Ann Ash & Sam Stand", *FOUR_PAIRS[1:])))
    run = cli("score", *files, "--json")
    assert len(run.json["ranking"]) == 5
    assert "may be Ann Ash & Bob Birch with a substitute" in run.err
    assert by_name(cli("score", *files, "--substitutes", "--json"), "substitutes")[ANN] == ["Sam Stand"]


def test_one_sheet_with_a_session_column_is_two_sessions(cli, tmp_path):
    rows = [
        f"{count},{x.board},{x.ns.number},{x.ew.number},{x.outcome.ns_score - 1060}"
        for count, results in enumerate((FIRST, SECOND), 1)
        for x in results.lines
    ]
    (tmp_path / "both.csv").write_text("\n".join(["Session,Board,NS,EW,Score", *rows]), encoding="utf-8")
    run = cli("score", tmp_path / "both.csv", "--json")
    assert [(row["pair"], row["boards"]) for row in run.json["ranking"]] == [(n, 9) for n in "1234"]
    assert (len(run.json["sessions"]), run.err) == (2, "")


def test_a_ladder(cli, cup):
    ladder = cli("score", *cup, "--ladder", "players", "--points", "10,6", "--best", "1", "--json").json[
        "ladder"
    ]
    assert {row["names"][0] for row in ladder if row["score"] == 10} == {ANN, "Bob Birch", GUS, "Hal Holt"}


def test_handicaps_and_strata_come_from_a_sheet_of_players(cli, cup, tmp_path):
    grades = tmp_path / "grades.csv"
    grades.write_text(
        "Name;Handicap;Masterpoints\nGus Gale;+4,5;120\nHal Holt;2,5%;1.200\n", encoding="utf-8"
    )
    run = cli("score", cup[0], "--grades", grades, "--strata", "1000,500", "--json")
    assert by_name(run, "with_handicap")[GUS] == pytest.approx(by_name(run)[GUS] + 3.5)
    assert by_name(run, "stratum_places")[GUS] == {"A": 4, "B": 1}
    higher = cli(
        "score", cup[0], "--grades", grades, "--strata", "1000,500", "--strata-by", "higher", "--json"
    )
    assert by_name(higher, "stratum")[GUS] == "A"


def test_a_rolling_handicap_comes_from_the_earlier_sessions_alone(cli, tmp_path):
    weeks = [
        saved(tmp_path, f"{n}.xml", replace(FIRST, date=datetime.date(2024, 1, n))) for n in (1, 2, 3, 4)
    ]
    sessions = cli("score", *weeks, "--rolling-handicaps", "--json").json["sessions"]
    winners = [each["ranking"][0] for each in sessions]
    assert [row["handicap"] for row in winners] == [0, 0, 0, round(50 - winners[0]["percentage"], 2)]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--weights", "50"], "2 sessions, and 1 weight"),
        (["--weights", "half,all"], "one of --weights is 'half'"),
        (["--best", "3"], "add --ladder"),
        (["--strata", "500"], "--grades"),
        (["--board", "9"], "no result on board 9"),
        (["missing.xml"], "missing.xml"),
    ],
)
def test_a_slip_is_one_line(cli, cup, flags, cause):
    run = cli("score", *cup, *flags, "--json")
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


def test_unlike_methods_are_refused_unless_one_is_chosen(cli, cup, tmp_path):
    files = cup[0], saved(tmp_path, "imps.xml", replace(SECOND, method=Method.BUTLER))
    assert "cannot be added together" in cli("score", *files).err
    assert set(by_name(cli("score", *files, "--method", "butler", "--json")).values()) == {None}


def test_two_teams_files_add_their_victory_points(cli):
    file = shared("competitions/files/teamsscorer_multiple_teams.xml")
    once, run = cli("score", file, "--json").json, cli("score", file, file, "--json")
    twice = {row["team"]: (row["place"], row["total"]) for row in run.json["ranking"]}
    assert twice == {row["team"]: (row["place"], 2 * row["total"]) for row in once["ranking"]}
    assert len(run.json["matches"]) == 2 * len(once["matches"])
    assert "count twice" in run.err
