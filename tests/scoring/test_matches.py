from dataclasses import replace
from fractions import Fraction

import pytest

from station.bridge import (
    AVERAGE,
    AVERAGE_MINUS,
    AVERAGE_PLUS,
    Adjusted,
    Assigned,
    Bye,
    EventKind,
    Fine,
    Match,
    NotPlayed,
    Pair,
    Played,
    Results,
    TravellerLine,
)
from station.masterpoint_scales import masterpoint_scale
from station.scoring import ComparisonState, ScoringOptions, score
from tests.support.small_matches import both_tables, table, team, teams_event

EIGHT = tuple(range(1, 9))


def matches_of(results, **options):
    return score(results, ScoringOptions.from_dict({"method": results.method, **options})).matches


def one_board(first, second, **options):
    board = matches_of(teams_event(both_tables(1, 2, [first], [second])), **options).matches[0].boards[0]
    return board.home, board.away


def totals(ranking):
    return [(each.contestant.number, each.place_label, float(each.total)) for each in ranking]


def reported(round, home, away, won, lost, **more):
    return Match(round, team(home), team(away), points=(Fraction(won), Fraction(lost)), length=8, **more)


def test_a_match_gives_the_imps_that_each_side_won_and_its_victory_points():
    lines = both_tables(1, 2, [620, -50, 110, 0, 0, 0, 0, 0], [170, 140, 100, 0, 0, 0, 0, 0])
    scored = matches_of(teams_event(lines))
    (match,) = scored.matches
    assert (match.points_home, match.points_away, match.complete) == (10, 5, True)
    assert totals(scored.ranking) == [("1", "1", 12.05), ("2", "2", 7.95)]
    assert scored.problems == ()


def test_without_victory_points_a_head_to_head_goes_by_imps_won_with_its_carry_over():
    lines = both_tables(1, 2, [620, -50], [170, 140]) + both_tables(1, 2, [0, 0], [0, 50], round=2)
    plan = (Match(1, team(1), team(2), (1, 2, 1, 2), later_rounds=(2,)),)
    scored = matches_of(teams_event(lines, matches=plan, carry_overs={team(2): Fraction(7, 2)}), vps="none")
    assert scored.matches[0].segments() == {1: (10, 5), 2: (0, 2)}
    assert totals(scored.ranking) == [("2", "1", 10.5), ("1", "2", 10)]


def test_the_halves_of_a_match_may_be_played_in_different_rounds():
    first = table(1, 3, [100]) + table(2, 1, [0], 2) + table(3, 2, [0], 3)
    second = table(3, 1, [-100], 1, 2) + table(1, 2, [50], 2, 2) + table(2, 3, [0], 3, 2)
    scored = matches_of(teams_event(first + second, 3), vps="none")
    assert totals(scored.ranking) == [("1", "1", 7), ("2", "2", -2), ("3", "3", -5)]
    assert scored.problems == ()


def test_a_board_number_that_is_dealt_again_is_not_compared_across_rounds():
    lines = both_tables(1, 2, [420], [420]) + both_tables(1, 2, [-100], [-100], round=2)
    assert [each.points_ns for each in score(teams_event(lines)).lines] == [0, 0, 0, 0]


def test_an_unfinished_match_uses_the_scale_for_its_whole_length():
    plan = (Match(1, team(1), team(2), EIGHT), Match(2, team(2), team(1), tuple(range(9, 17))))
    playing, to_come = matches_of(teams_event(both_tables(1, 2, [620], [170]), matches=plan)).matches
    assert (playing.vps_home, playing.complete) == (Fraction("13.78"), False)
    assert (to_come.vps_home, to_come.started) == (None, False)


@pytest.mark.parametrize(
    ("first", "second", "points"), [(110, 100, (2, 0)), (90, 90, (1, 1)), (0, 10, (0, 2))]
)
def test_ten_points_win_at_point_a_board(first, second, points):
    assert one_board(first, second, board_scoring="point-a-board") == points


@pytest.mark.parametrize(
    ("first", "second", "imps"),
    [
        (Adjusted(AVERAGE_PLUS, AVERAGE_MINUS), 620, (3, -3)),
        (620, Adjusted(AVERAGE_PLUS, AVERAGE), (0, 3)),
        (Adjusted(AVERAGE_PLUS, AVERAGE_PLUS), None, (3, 3)),
        (Adjusted(AVERAGE_PLUS, AVERAGE_MINUS), Adjusted(AVERAGE_MINUS, AVERAGE_PLUS), (3, -3)),
        (Adjusted(AVERAGE_PLUS, AVERAGE_MINUS), Adjusted(AVERAGE_PLUS, AVERAGE_MINUS), (0, 0)),
        (Adjusted(Assigned.single(-100), Assigned.single(620)), 170, (-7, -10)),
        (Adjusted(Assigned.single(620), AVERAGE_MINUS), 170, (10, -3)),
        (NotPlayed(), 620, (None, None)),
    ],
)
def test_awards_and_split_scores(first, second, imps):
    assert one_board(first, second) == imps


def test_a_weighted_score_weights_the_imps_and_not_the_scores():
    weighted = Assigned(((Fraction(3, 10), 620), (Fraction(7, 10), -100)))
    assert one_board(Adjusted(weighted, weighted), 170) == (Fraction(-19, 10), Fraction(19, 10))


def test_average_plus_rises_to_a_teams_own_average():
    lines = both_tables(1, 2, [620, Adjusted(AVERAGE_PLUS, AVERAGE_MINUS)], [170, 0])
    assert matches_of(teams_event(lines)).matches[0].points_home == 20
    assert matches_of(teams_event(lines), session_average=False).matches[0].points_home == 13


def test_a_fouled_board_gives_both_teams_average_plus_unless_both_tables_held_the_same_cards():
    apart = table(1, 2, [620]) + table(2, 1, [-620], group=1)
    board = matches_of(teams_event(apart)).matches[0].boards[0]
    assert (board.state, board.home, board.away) == (ComparisonState.FOULED, 3, 3)
    alike = [replace(line, group=1) for line in apart]
    assert matches_of(teams_event(alike)).matches[0].points_home == 15


@pytest.mark.parametrize(("same_way", "vps"), [(4, ("13.78", "6.22")), (5, ("8", "8"))])
def test_team_mates_who_sat_the_same_way(same_way, vps):
    second = table(2, 1, [170] * 8)
    second[-same_way:] = [replace(line, ns=line.ew, ew=line.ns) for line in second[-same_way:]]
    scored = matches_of(teams_event(table(1, 2, [620] + [170] * 7) + second))
    assert (scored.matches[0].vps_home, scored.matches[0].vps_away) == tuple(map(Fraction, vps))
    assert scored.problems[0].startswith("Round 1, team 1 against team 2: team-mates sat the same way")


def test_a_missing_table_is_named_and_the_rest_is_scored():
    lines = both_tables(1, 2, [620], [170], round=3) + table(3, 4, [100, 50], round=3)
    scores = score(teams_event(lines, 4))
    (problem,) = scores.matches.problems
    assert problem.startswith("Round 3, team 3 against team 4: the table where team 4 sits N-S has no result")
    assert (len(scores.lines), scores.matches.ranking[0].contestant) == (4, team(1))


def test_a_team_in_two_matches_at_once_is_named_unless_it_is_in_a_triangle():
    plan = (reported(2, 1, 2, 10, 0), reported(2, 1, 3, 10, 0))
    scored = matches_of(teams_event([], 3, EventKind.SWISS_TEAMS, matches=plan))
    assert scored.problems == (
        "Round 2, team 1 is in two matches at once, against team 2 and team 3. Both are counted.",
    )
    assert scored.ranking[0].total == Fraction("27.56")
    triangle = tuple(replace(match, triangle=True) for match in plan)
    assert matches_of(teams_event([], 3, EventKind.SWISS_TEAMS, matches=triangle)).problems == ()


def test_lines_that_count_in_no_match_are_named():
    lines = both_tables(1, 2, [620], [170]) + table(1, 2, [50]) + table(1, 9, [50], 2)
    assert [problem.partition(", which")[0] for problem in matches_of(teams_event(lines)).problems] == [
        "Round 1, team 1 against team 2: a table has a second result",
        "Round 1, pair 9 E-W is in no team",
    ]


def test_byes_fines_and_awarded_victory_points_and_the_ranking_after_a_round():
    plan = (reported(1, 1, 2, 10, 0), Match(2, team(1), team(3), EIGHT, vps=(Fraction(0), Fraction(15))))
    byes, fines = (Bye(1, team(3)), Bye(2, team(2))), (Fine(team(2).pairs[1], Fraction(1, 2)),)
    scored = matches_of(teams_event([], 3, EventKind.SWISS_TEAMS, matches=plan, byes=byes, fines=fines))
    assert totals(scored.ranking) == [("3", "1", 27), ("2", "2", 17.72), ("1", "3", 13.78)]
    assert totals(scored.after(1)) == [("1", "1", 13.78), ("3", "2", 12), ("2", "3", 5.72)]


def test_a_tie_is_shared_or_else_split_by_the_match_between_them():
    plan = (reported(1, 1, 2, 0, 5), reported(2, 1, 3, 5, 0), reported(3, 2, 4, 0, 5))
    results = teams_event([], 4, matches=plan)
    assert [each.place_label for each in matches_of(results).ranking] == ["1=", "1=", "3", "4"]
    first, second, *_ = matches_of(results, split_ties=True).ranking
    assert (first.contestant, first.split_by, second.place) == (team(2), "the result against each other", 2)


def test_a_tie_between_teams_that_have_not_met_goes_to_the_stronger_opponents():
    plan = (reported(1, 1, 3, 9, 0), reported(1, 2, 4, 9, 0), reported(2, 3, 4, 0, 1))
    ranking = matches_of(teams_event([], 4, EventKind.SWISS_TEAMS, matches=plan), split_ties=True).ranking
    tied = [(each.contestant.number, each.split_by) for each in ranking if each.split_by]
    assert tied == [(number, "the opponents' average final score") for number in "21"]


def test_swiss_pairs_are_matchpointed_across_the_field_and_converted_by_the_ebus_scale():
    tables = {("1", "2"): [420, 100], ("3", "4"): [420, 50], ("5", "6"): [450, 50]}
    lines = tuple(
        TravellerLine(board, Pair(ns), Pair(ew), Played(result), round=1)
        for (ns, ew), scores in tables.items()
        for board, result in enumerate(scores, 1)
    )
    scored = matches_of(Results(lines, kind=EventKind.SWISS_PAIRS))
    assert [
        (each.points_home, each.points_away, each.vps_home, each.vps_away) for each in scored.matches
    ] == [
        (5, 3, 16, 4),
        (2, 6, 1, 19),
        (5, 3, 16, 4),
    ]
    assert totals(scored.ranking)[:3] == [("4", "1", 19), ("1", "2=", 16), ("5", "2=", 16)]


def test_the_options_for_matches_are_stored_among_the_rest_only_when_they_are_set():
    options = ScoringOptions.from_dict({"vps": "0, 2, 4", "bye_percent": "100", "split_ties": "on"})
    assert ScoringOptions.from_dict(options.as_dict()) == options
    assert options.as_dict().items() - ScoringOptions().as_dict().items() == {
        ("vps", "0,2,4"),
        ("bye_percent", 100),
        ("split_ties", True),
    }
    assert "vps" not in ScoringOptions().as_dict()


def test_a_team_that_meets_a_deal_twice_is_named():
    lines = [line for home in (1, 3, 5, 7) for line in both_tables(home, home + 1, [0], [0])]
    scored = matches_of(teams_event(lines + both_tables(1, 9, [0], [0], round=2), 9))
    assert scored.problems == ("Round 2, team 1 has played board 1 in another match too.",)


def test_local_points_go_to_the_top_third_of_teams_and_a_split_tie_still_shares_them():
    margins = {(1, 2): 20, (3, 4): 20, (5, 6): 5, (7, 8): 0}
    plan = tuple(replace(reported(1, *teams, won, 0), length=24) for teams, won in margins.items())
    options = ScoringOptions.from_dict({"split_ties": True})
    scores = score(teams_event([], 8, matches=plan), options, masterpoint_scale("ebu-club"))
    assert [scores.masterpoints_of(team(number)) for number in (1, 3, 5, 7)] == [25, 25, 10, None]
    assert (scores.masterpoints_of(team(5).pairs[1]), scores.masterpoints.notes) == (10, [])
