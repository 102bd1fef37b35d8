from fractions import Fraction

from station.formats.deals.pbn import game_lines
from tests.support.match_files import game, meetings, pbn, scored, totals
from tests.support.sample_files import boards


def board(number, first, second, open_room="abwx", closed_room="yzcd", **tags):
    return game(number, "Open", first, open_room, **tags) + game(
        number, "Closed", second, closed_room, **tags
    )


def deal(seed):
    [record] = boards(seed)
    return next(line for line in game_lines(1, record.markings, record.deal, {}) if "[Deal " in line)[7:-2]


def line_ups(results):
    return ["".join(sorted(one.name for one in results.players_of(team))) for team in results.teams]


def test_teams_that_change_rooms_and_players_keep_their_imps():
    results, matches = scored(pbn(board(1, 420, -50), board(2, 420, 170, "wxef", "abuv")))
    assert (meetings(matches), line_ups(results)) == ([(1, "1", "2", 10, 6)], ["abcdef", "uvwxyz"])


def test_a_match_without_names_and_with_each_room_listed_whole():
    games = [game(1, "Closed", -50), game(2, "Closed", 170), game(1, "Open", 420), game(2, "Open", 110)]
    assert meetings(scored(pbn(*games))[1]) == [(1, "1", "2", 10, 2)]


def test_named_teams_in_several_matches_of_a_round():
    first = board(1, 420, -50, "", "", Round=3, HomeTeam="Avon", VisitTeam="Kent")
    second = board(1, 110, 170, "", "", Round=3, HomeTeam="Essex", VisitTeam="Devon")
    _, matches = scored(pbn(first, second))
    assert (meetings(matches), matches.unit) == (
        [(3, "Avon", "Kent", 10, 0), (3, "Essex", "Devon", 0, 2)],
        "VPs",
    )


def test_other_players_on_the_same_board_are_another_match():
    _, matches = scored(pbn(board(1, 420, -50), board(1, 110, 170, "efst", "uvgh")))
    assert meetings(matches) == [(1, "1", "2", 10, 0), (1, "3", "4", 0, 2)]


def test_programs_that_play_under_one_name():
    _, matches = scored(pbn(board(1, 420, -50, "aabb", "bbaa"), board(2, 110, 170, "aabb", "bbaa")))
    assert (meetings(matches), matches.problems) == ([(1, "1", "2", 10, 2)], ())


def test_a_number_that_comes_round_again_is_a_new_segment_with_its_own_deal():
    results, matches = scored(pbn(board(1, 420, -50, Deal=deal(1)), board(1, 110, 170, Deal=deal(2))))
    assert (matches.matches[0].segments(), matches.problems) == ({1: (10, 0), 2: (0, 2)}, ())
    assert (list(results.redeals), results.boards) == ([(1, 1), (1, 2)], {})


def test_rooms_that_are_given_different_deals_are_compared_with_a_warning():
    results, matches = scored(pbn(game(1, "Open", 420, Deal=deal(1)), game(1, "Closed", -50, Deal=deal(2))))
    assert meetings(matches) == [(1, "1", "2", 10, 0)]
    assert "the two rooms are given different deals" in results.warnings[0]


def test_a_missing_room_is_named_with_its_round_and_team():
    results, matches = scored(pbn(board(1, 420, -50, Round=2), game(2, "Closed", 90, "yzcd", Round=2)))
    assert (len(results.lines), meetings(matches)) == (3, [(2, "1", "2", 10, 0)])
    assert "Round 2, team 1 against team 2: the table where team 1 sits N-S has no" in matches.problems[0]


def test_board_a_match():
    assert totals(scored(pbn(board(1, 120, 110, Scoring="BAM"), board(2, 90, 90)))[1]) == {"1": 3, "2": 1}


TOTALS = """[Event "Club Swiss"]
[TotalScoreTable "TeamId;TeamName;ScoreCarryOver;Roster"]
1 "Aces" 2.5 "Ann Lee - Bo Ek"
2 "Kings" - ""
[ScoreTable "Round;TeamId_Home;TeamId_Away;MatchDetails;VP_Home;VP_Away"]
1 1 2 "200,20,3|201,5,5" 15.75 4.25
1 3 0 - 12 -
2 3 1 "200,16,7" 13.45 6.55
"""


def test_totals_with_segments_a_bye_and_a_carry_over():
    results, matches = scored(TOTALS.encode())
    assert meetings(matches) == [(1, "1", "2", 25, 8), (2, "3", "1", 16, 7)]
    assert totals(matches) == {"3": Fraction("25.45"), "1": Fraction("24.8"), "2": Fraction("4.25")}
    assert (results.teams[0].name, [one.name for one in results.teams[0].others]) == (
        "Aces",
        ["Ann Lee", "Bo Ek"],
    )


def test_victory_points_that_follow_no_scale_stand_as_they_are():
    _, matches = scored(TOTALS.replace("15.75 4.25", "3 0").replace("13.45 6.55", "2 1").encode())
    assert (totals(matches), matches.problems) == ({"3": 14, "1": 6.5, "2": 0}, ())


def test_travellers_between_teams():
    text = '[Board "1"]\n[ScoreTable "TeamId_Home;TeamId_Away;Room;Score_NS"]\n7 8 Open 420\n7 8 Closed -50\n'
    assert meetings(scored(text.encode())[1]) == [(0, "7", "8", 10, 0)]


def test_swiss_pairs():
    table = '[ScoreTable "Round;PairId_NS;PairId_EW;Score_NS"]\n1 1 2 420\n1 3 4 170\n'
    _, matches = scored(f'[Board "1"]\n[Competition "Swiss Pairs"]\n{table}'.encode())
    assert totals(matches) == {"1": 20, "4": 20, "2": 0, "3": 0}


def test_rounds_keep_their_numbers_in_any_order_and_those_without_one_follow():
    rounds = ("Round 2", "1", "3", "Final")
    _, matches = scored(pbn(*(board(n, 90, 90, Round=round) for n, round in enumerate(rounds, 1))))
    assert [(each.match.round, *each.match.boards) for each in matches.matches] == [
        (1, 2),
        (2, 1),
        (3, 3),
        (4, 4),
    ]


def test_team_mates_who_sat_the_same_way_are_known_by_their_names():
    _, matches = scored(pbn(board(1, 420, -50), board(2, 90, 90), board(3, 420, -50, "abwx", "cdyz")))
    assert meetings(matches) == [(1, "1", "2", 10, 0)]
    assert "team-mates sat the same way on board 3" in matches.problems[0]
