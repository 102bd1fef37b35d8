"""Real teams events, recomputed from their files and held against what was published."""

import json
import re
from fractions import Fraction
from functools import cache

import pytest

from station.formats.results_files import read_with_options
from station.masterpoint_scales import masterpoint_scale
from station.scoring import MatchOptions, ScoringOptions, rounded, score
from tests.support.reference import shared

TEAMSSCORER = "teamsscorer_multiple_teams.xml"


@cache
def event(name):
    """The file's results, its options, and the published figures."""
    path = shared(f"competitions/files/{name}")
    text = shared(f"competitions/published/{path.stem}.json").read_text(encoding="utf-8")
    return *read_with_options(path.read_bytes(), name), json.loads(text, parse_float=Fraction)


def by_meeting(scores):
    return {
        (each.match.round, each.match.home.label, each.match.away.label): each
        for each in scores.matches.matches
    }


def totals(scores):
    return {row.contestant.label: (row.total, row.place) for row in scores.matches.ranking}


def published_totals(published):
    return {team: (its["total"], its["place"]) for team, its in published["totals"].items()}


def test_multiple_teams_with_a_table_of_victory_points_of_its_own():
    results, options, published = event(TEAMSSCORER)
    scores = score(results, options, masterpoint_scale("ebu-club"))
    assert not any(match.vps or match.points for match in results.matches), "nothing is copied"
    assert (len(published["matches"]), scores.matches.problems) == (40, ())
    for theirs in published["matches"]:
        ours = by_meeting(scores)[theirs["round"], theirs["team"], theirs["opponent"]]
        assert {str(board.board): board.home for board in ours.boards} == theirs["swings"]
        assert [ours.vps_home, ours.vps_away] == theirs["points"]
    assert totals(scores) == published_totals(published)
    for row in scores.matches.ranking:
        theirs = published["totals"][row.contestant.label]
        assert row.wins + row.draws == theirs["wins"]
        assert scores.masterpoints_of(row.contestant) == theirs.get("masterpoints")


def test_the_pairs_cross_imps_which_teamsscorer_rounds_before_it_adds_them():
    results, options, published = event(TEAMSSCORER)
    scores = score(results, options)
    assert [rounded(each.points_ns) for each in scores.lines] == [
        line["points_ns"] for line in published["lines"]
    ]
    added = {
        pair.number: sum(rounded(each.points(side)) for each, side in card)
        for pair, card in scores.scorecards().items()
    }
    theirs = {pair: imps for team in published["totals"].values() for pair, imps in team["pair_imps"].items()}
    given = {pair: imps for pair, imps in theirs.items() if imps is not None}
    assert (len(given), given) == (19, {pair: added[pair] for pair in given})


def test_one_wrong_figure_in_the_file_changes_nothing_and_is_named():
    data = shared(f"competitions/files/{TEAMSSCORER}").read_bytes()
    data = re.sub(rb"(TOTAL_SCORE|PLACE|<IMPS)>[^<\s]+<", rb"\1>1<", data)
    data = data.replace(b"<TEAM_SCORE>2<", b"<TEAM_SCORE>17<", 1)
    results, options = read_with_options(data, "night.xml")
    assert totals(score(results, options)) == published_totals(event(TEAMSSCORER)[2])
    assert "Round 2, team 1 against team 5: the file gives 17 to 18" in results.warnings[0]


def test_a_swiss_with_only_totals_whose_length_shows_in_its_victory_points():
    results, options, published = event("ruter_swiss_teams.pbn")
    scores = score(results, options)
    assert (results.kind, options.matches.vps) == ("swiss-teams", "wbf-continuous")
    assert {(match.length, match.vps) for match in results.matches} == {(8, None)}
    assert "only the totals of 30 matches" in results.warnings[0]
    for theirs in published["matches"]:
        ours = by_meeting(scores)[theirs["round"], theirs["team"], theirs["opponent"]]
        assert [ours.points_home, ours.points_away, ours.vps_home, ours.vps_away] == theirs["imps"] + theirs[
            "points"
        ]
    assert totals(scores) == published_totals(published)


@pytest.mark.parametrize(
    ("name", "quirks", "miswritten"),
    [
        ("spingold_1998_final.pbn", {}, []),
        ("us_trials_1998_final.pbn", {}, [13]),
        # Board 7 has a Score of the wrong sign, and board 106 lacks its IMP tag.
        ("us_trials_1998_semifinal_b.pbn", {7: 9, 106: 1}, [7]),
    ],
)
def test_the_swings_of_a_long_match(name, quirks, miswritten):
    results, options, published = event(name)
    [match] = score(results, options).matches.matches
    # Only the size is compared, since six of the Spingold's tags name the wrong side.
    theirs = dict.fromkeys(range(1, published["matches"][0]["boards"] + 1), 0)
    theirs |= {line["board"]: abs(line["points_ns"]) for line in published["lines"] if line["points_ns"]}
    assert {board.board: abs(board.home) for board in match.boards} == theirs | quirks
    assert [int(n) for n in re.findall(r"board (\d+): the written", " ".join(results.warnings))] == miswritten


def test_a_team_is_followed_from_room_to_room_and_through_its_line_ups():
    results, options, _ = event("us_trials_1998_final.pbn")
    line_ups = [{int(one.name[7:]) for one in results.players_of(team)} for team in results.teams]
    assert line_ups == [{2, 4, 5, 7, 10, 12}, {1, 3, 6, 8, 9, 11}]
    assert score(results, options).matches.problems == ()


def test_a_final_whose_segments_reuse_their_board_numbers():
    results, options, published = event("nec_cup_2001_final.pbn")
    theirs = [match["imps"] for match in published["matches"]]
    theirs[1][0] += 13  # One Result tag on board 23 is wrong: the commentary has the board flat.
    scores = score(results, options).matches
    assert [[each.points_home, each.points_away] for each in scores.matches] == theirs
    assert (len(results.redeals), scores.problems) == (64, ())


def test_one_match_from_each_round_of_a_swiss_on_the_former_wbf_scale():
    results, options, published = event("nec_cup_2001_swiss.pbn")
    scores = score(results, ScoringOptions(method=options.method, matches=MatchOptions(vps="wbf-25"))).matches
    theirs = [match["imps"] + match["points"] for match in published["matches"]]
    theirs[3][:2] = theirs[3][1::-1]  # The summary prints round 4's IMPs the wrong way round.
    assert [[m.points_home, m.points_away, m.vps_home, m.vps_away] for m in scores.matches] == theirs
    assert scores.problems == ()
