from fractions import Fraction

import pytest

from station.errors import InputError
from station.formats.results_files import read_with_options
from tests.support.match_files import meetings, scored, tags, totals, usebio
from tests.support.match_files import usebio_match as match

GAME_SWING, PART_SWING, FLAT = (420, -50), (110, 170), (90, 90)
EIGHT = [GAME_SWING, *[FLAT] * 7]


def listed(*teams):
    return tags(PARTICIPANTS="".join(f'<TEAM TEAM_ID="{team}">{body}</TEAM>' for team, body in teams))


def pair(number, name):
    return tags(PAIR=tags(PAIR_NUMBER=number, PLAYER=tags(PLAYER_NAME=name)))


@pytest.mark.parametrize("pairs", ["{}-1-2 {}-3-4", "{} {}", "_ _", "{}N {}E"])
def test_however_the_pairs_are_numbered_they_play_for_their_teams(pairs):
    results, matches = scored(usebio(match(1, 2, GAME_SWING, PART_SWING, pairs=pairs)))
    assert (meetings(matches), matches.problems, matches.unit) == ([(1, "1", "2", 10, 2)], (), "IMPs")
    assert [len(team.pairs) for team in results.teams] == [2, 2]


@pytest.mark.parametrize(("numbers", "pairs"), [("1212", "1 2"), ("1122", "{} {}")])
def test_names_reach_their_pairs_where_pairs_share_a_number(numbers, pairs):
    named = [pair(number, name) for number, name in zip(numbers, "abcd", strict=True)]
    teams = listed((1, named[0] + named[1]), (2, named[2] + named[3]))
    results, matches = scored(usebio(teams, match(1, 2, GAME_SWING, pairs=pairs)))
    assert [results.names(line.ns) + results.names(line.ew) for line in results.lines] == ["ad", "cb"]
    assert meetings(matches) == [(1, "1", "2", 10, 0)]


@pytest.mark.parametrize(
    ("vps", "scale"),
    [(("13.78", "6.22"), "wbf-continuous"), (("14", "6"), "wbf-discrete"), (("24", "6"), "acbl-30")],
)
def test_the_scale_is_told_from_the_printed_victory_points(vps, scale):
    data = usebio(
        match(1, 2, *EIGHT, TEAM_SCORE=vps[0], OPPOSING_TEAM_SCORE=vps[1]), MATCH_SCORING_METHOD="VPS"
    )
    results, options = read_with_options(data, "night.xml")
    assert (options.matches.vps, results.matches[0].vps, results.warnings) == (scale, None, ())


@pytest.mark.parametrize(("method", "won"), [("PAB", (3, 1)), ("BAM", (1.5, 0.5))])
def test_point_a_board(method, won):
    data = usebio(
        match(1, 2, (120, 110), FLAT, TEAM_SCORE=9, OPPOSING_TEAM_SCORE=9), BOARD_SCORING_METHOD=method
    )
    assert tuple(totals(scored(data)[1]).values()) == won


def test_multiple_teams_at_imps_go_by_the_net():
    body = match(1, 2, GAME_SWING), match(2, 3, PART_SWING, first=2), match(3, 1, FLAT, first=3)
    _, matches = scored(usebio(*body, MATCH_SCORING_METHOD="IMPS"))
    assert (totals(matches), matches.problems) == ({"1": 10, "3": 2, "2": -12}, ())


def test_a_missing_table_is_named_and_the_match_keeps_its_victory_points():
    whole = match(1, 2, *EIGHT, TEAM_SCORE=14, OPPOSING_TEAM_SCORE=6)
    halved = match(3, 4, *[(90, None)] * 8, TEAM_SCORE=5, OPPOSING_TEAM_SCORE=15)
    results, matches = scored(usebio(whole, halved, kind="SWISS_TEAMS"))
    assert (len(results.lines), totals(matches)) == (24, {"4": 15, "1": 14, "2": 6, "3": 5})
    [problem] = matches.problems
    assert problem.startswith("Round 1, team 3 against team 4: the table where team 4 sits N-S has no result")


@pytest.mark.parametrize("first", [1, 9])
def test_a_team_in_two_matches_at_once_is_named_and_both_count(first):
    _, matches = scored(
        usebio(match(1, 2, GAME_SWING, round=3), match(1, 3, PART_SWING, round=3, first=first))
    )
    assert meetings(matches) == [(3, "1", "2", 10, 0), (3, "1", "3", 0, 2)]
    assert "Round 3, team 1 is in two matches at once, against team 2 and team 3" in matches.problems[0]


def test_a_short_triangle_shares_ten_victory_points_a_match_and_is_no_clash():
    halves = [
        match(home, away, *EIGHT[:4], first=first, TEAM_SCORE=8, OPPOSING_TEAM_SCORE=2)
        for home, away, first in [(3, 4, 1), (4, 5, 5), (5, 3, 9)]
    ]
    whole = match(1, 2, *EIGHT, TEAM_SCORE=14, OPPOSING_TEAM_SCORE=6)
    results, matches = scored(usebio(whole, *halves, kind="SWISS_TEAMS"))
    assert (results.warnings, matches.problems) == ((), ())
    assert [(each.half, each.vps) for each in results.matches] == [(False, None)] + [(True, None)] * 3
    assert totals(matches) == {"1": 14, "3": 10, "4": 10, "5": 10, "2": 6}


def test_a_match_that_is_listed_under_both_teams_counts_once():
    results, matches = scored(usebio(match(1, 2, GAME_SWING), match(2, 1, GAME_SWING[::-1])))
    assert (len(results.lines), meetings(matches), matches.problems) == (2, [(1, "1", "2", 10, 0)], ())


def test_sessions_that_start_their_rounds_and_boards_again_are_one_event():
    sessions = (tags(SESSION=match(1, 2, board)) for board in (GAME_SWING, PART_SWING))
    _, matches = scored(usebio(*sessions))
    assert (meetings(matches), matches.problems) == ([(1, "1", "2", 10, 0), (2, "1", "2", 0, 2)], ())


def test_sections_that_each_number_their_teams_from_one():
    teams = listed((1, ""), (2, ""))
    sections = (f'<SECTION SECTION_ID="{name}">{teams}{match(1, 2, GAME_SWING)}</SECTION>' for name in "AB")
    assert meetings(scored(usebio(*sections))[1]) == [(1, "A1", "A2", 10, 0), (1, "B1", "B2", 10, 0)]


@pytest.mark.parametrize("nobody", ["0", "", "Bye", "4"])
def test_a_match_against_nobody_is_a_bye(nobody):
    body = match(1, 2, TEAM_SCORE=13, OPPOSING_TEAM_SCORE=7), match(3, nobody, TEAM_SCORE="12,5")
    results, matches = scored(usebio(listed((1, ""), (2, ""), (3, "")), *body, kind="SWISS_TEAMS"))
    assert totals(matches) == {"1": 13, "3": Fraction(25, 2), "2": 7}
    assert "only the totals of 1 match and no board results" in results.warnings[0]


def test_totals_in_imps_are_turned_into_victory_points_again():
    both = {
        "TEAM_SCORE": 25,
        "OPPOSING_TEAM_SCORE": 15,
        "TEAM_VICTORY_POINTS": 14,
        "OPPOSING_TEAM_VICTORY_POINTS": 6,
    }
    results, matches = scored(usebio(match(1, 2, START_BOARD_NUMBER=1, END_BOARD_NUMBER=8, **both)))
    assert (results.matches[0].vps, meetings(matches)) == (None, [(1, "1", "2", 25, 15)])
    assert totals(matches) == {"1": 14, "2": 6}


def test_a_file_with_only_each_teams_total():
    results, matches = scored(usebio(listed((1, tags(TOTAL_SCORE=40)), (2, tags(TOTAL_SCORE="61½")))))
    assert (totals(matches), len(results.warnings)) == ({"2": 61.5, "1": 40}, 1)


def test_swiss_pairs_whose_lines_leave_the_pairs_to_their_match():
    def meeting(ns, ew, scores):
        lines = (tags(BOARD_NUMBER=n, TRAVELLER_LINE=tags(SCORE=one)) for n, one in enumerate(scores, 1))
        boards = "".join(tags(BOARD=line) for line in lines)
        return tags(MATCH=tags(ROUND_NUMBER=1, NS_PAIR_NUMBER=ns, EW_PAIR_NUMBER=ew) + boards)

    body = meeting(1, 2, [420, 90, 90, 90]), meeting(3, 4, [170, 90, 90, 90])
    _, matches = scored(usebio(*body, kind="SWISS_PAIRS"))
    assert meetings(matches) == [(1, "1", "2", 5, 3), (1, "3", "4", 3, 5)]
    assert totals(matches) == {"1": 16, "4": 16, "2": 4, "3": 4}  # 62.5% of four boards.


def test_a_match_that_cannot_be_read_is_left_out_by_name():
    results, matches = scored(
        usebio(match(1, 2, GAME_SWING), match(3, 4, FLAT, round="x"), match(5, 5, FLAT))
    )
    assert [warning[:15] for warning in results.warnings] == ["MATCH element 2", "MATCH element 3"]
    assert meetings(matches) == [(1, "1", "2", 10, 0)]


def test_a_match_of_thousands_of_boards_is_refused():
    with pytest.raises(InputError, match="more boards than the limit of 2,048"):
        scored(usebio(match(1, 2, START_BOARD_NUMBER=1, END_BOARD_NUMBER=9999)))


def test_a_file_that_holds_only_some_of_its_sessions_says_so():
    results, _ = scored(usebio(tags(SESSION=match(1, 2, FLAT)), SESSION_COUNT=3))
    assert results.warnings == ("it holds 1 of the event's 3 sessions, and the ranking has no more",)
