"""``station score`` and ``station verify`` on teams and a Swiss."""

import pytest

from tests.support.match_files import game, pbn, usebio, usebio_match

BOARDS = [(420, -50), (110, 170), *[(90, 90)] * 6]
SHEET = "Round,Board,NS,EW,Score\n1,1,1,2,420\n1,1,3,4,170\n1,1,2,1,-50\n1,1,4,3,170\n"


@pytest.fixture
def saved(tmp_path):
    def save(data, name="teams.xml"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


@pytest.fixture
def night(saved):
    return saved(usebio(usebio_match(1, 8, *BOARDS, TEAM_SCORE=13, OPPOSING_TEAM_SCORE=7)))


def test_the_json_has_the_matches_and_a_ranking_of_teams(cli, night):
    run = cli("score", night, "--json")
    assert (run.status, run.err) == (0, "")
    match = {"round": 1, "home": "1", "away": "8", "boards": [1, 2, 3, 4, 5, 6, 7, 8]}
    match |= {"points_home": 10, "points_away": 2, "vps_home": 13, "vps_away": 7}
    assert [{key: each[key] for key in match} for each in run.json["matches"]] == [match]
    assert [(row["team"], row["place"], row["total"]) for row in run.json["ranking"]] == [
        ("1", 1, 13),
        ("8", 2, 7),
    ]
    keys = ("board", "ns", "team_ns", "team_ew", "score_ns", "points_ns")
    assert tuple(run.json["lines"][0][key] for key in keys) == (1, "1-1-2", "1", "8", 420, 10)


@pytest.mark.parametrize(
    ("flags", "totals"),
    [
        (["--vps", "wbf-continuous"], [13.12, 6.88]),
        (["--vps", "0,1,2,3,4,5,6,7,8,9"], [18, 2]),
        (["--vps", "none"], [10, 2]),
        (["--board-scoring", "point-a-board"], [8, 8]),
        (["--preset", "ebu"], [13, 7]),
    ],
)
def test_the_flags_override_the_files_scoring(cli, night, flags, totals):
    assert [row["total"] for row in cli("score", night, "--json", *flags).json["ranking"]] == totals


def test_the_text_has_the_matches_the_scorecards_and_the_ranking(cli, night):
    words = " ".join(cli("score", night, "--travellers").out.split())
    assert "Round 1, team 1 against team 8" in words
    assert "1 1 8 8 10 - 2 13 - 7" in words
    assert "Scored by IMPs to VPs on the WBF discrete scale." in words


@pytest.mark.parametrize(
    ("event", "totals"), [("teams", [18.09, 10, 10, 1.91]), ("swiss-pairs", [20, 19, 19, 1, 1, 0])]
)
def test_a_sheet_is_scored_as_the_event_that_it_is_said_to_be(cli, saved, event, totals):
    text = SHEET if event == "teams" else "".join(SHEET.splitlines(True)[:3]) + "1,1,5,6,170\n"
    run = cli("score", saved(text.encode(), "night.csv"), "--event", event, "--json")
    assert ([row["total"] for row in run.json["ranking"]], run.err) == (totals, "")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--vps", "ebu"], "add --event teams"),
        (["--event", "teams", "--vps", "x"], "no scale of victory points"),
    ],
)
def test_a_scale_that_cannot_be_used_is_refused(cli, saved, flags, cause):
    run = cli("score", saved(SHEET.encode(), "night.csv"), *flags)
    assert (run.status, cause in run.err, run.err.count("\n")) == (2, True, 1)


@pytest.mark.parametrize("command", ["score", "verify"])
def test_a_missing_table_is_reported_and_is_no_failure(cli, saved, command):
    run = cli(command, saved(usebio(usebio_match(1, 2, (90, 90), (420, None), round=4))), "--json")
    assert (run.status, len(run.json["problems"])) == (0, 1)
    assert (
        "Round 4, team 1 against team 2: the table where team 2 sits N-S has no result on board 2" in run.err
    )


def test_a_finding_on_a_board_that_was_dealt_again_has_the_files_number_and_its_round(cli, saved):
    made = {"Contract": "4S", "Declarer": "N", "Result": 10}
    scores = [(1, "Open", 420), (1, "Closed", 420), (2, "Open", 420), (2, "Closed", 450)]
    data = pbn(*(game(1, room, ns_score, Round=round, **made) for round, room, ns_score in scores))
    run = cli("verify", saved(data, "match.pbn"), "--json")
    assert [(each["kind"], each["board"], each["round"]) for each in run.json["findings"]] == [
        ("wrong_score", 1, 2)
    ]
    assert "round 2's board 1 as board 17" in run.err


def test_a_sheet_whose_columns_are_headed_as_teams_needs_no_flag(cli, saved):
    run = cli("score", saved(SHEET.replace("NS,EW", "N-S team,E-W team").encode(), "night.csv"), "--json")
    assert [(row["team"], row["total"]) for row in run.json["ranking"][:2]] == [("1", 18.09), ("3", 10)]


@pytest.mark.parametrize("cross_imps", ["per-comparison", "per-result", "total"])
def test_swiss_pairs_at_cross_imps_earn_the_same_however_those_are_divided(cli, saved, cross_imps):
    # Pair 1 wins 10 IMPs from each of two tables, and 20 divided by the root of 3 rounds to 12.
    sheet = saved(b"Round,Board,NS,EW,Score\n1,1,1,2,420\n1,1,3,4,-50\n1,1,5,6,-50\n", "night.csv")
    flags = "--event", "swiss-pairs", "--method", "cross-imps", "--cross-imps", cross_imps
    ranking = cli("score", sheet, *flags, "--vps", "0:10-10,11:11-9,12:12-8,13:13-7", "--json").json[
        "ranking"
    ]
    assert (ranking[0]["pair"], ranking[0]["total"]) == ("1", 12)


def test_two_teams_nights_make_one_ranking(cli, saved, night):
    second = saved(usebio(usebio_match(8, 1, *BOARDS, TEAM_SCORE=13, OPPOSING_TEAM_SCORE=7)), "second.xml")
    run = cli("score", night, second, "--json")
    assert [(row["team"], row["place"], row["total"]) for row in run.json["ranking"]] == [
        ("1", 1, 20),
        ("8", 1, 20),
    ]
    assert [each["session"] for each in run.json["matches"]] == [1, 2]
