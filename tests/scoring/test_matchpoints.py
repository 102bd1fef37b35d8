from fractions import Fraction

import pytest

from station.bridge import AVERAGE_PLUS, Adjusted, Assigned, NotPlayed, Side
from station.scoring import Rule, Scale, ShortBoards, SmallGroups, percentage_text
from tests.support.small_events import award, board, ew, ns, scored, standing, weighted


def test_two_for_each_pair_beaten_and_one_for_a_tie():
    scores = scored(board([620, 620, 170, 0, -100]))
    assert ns(scores) == [7, 7, 4, 2, 0]
    assert ew(scores) == [1, 1, 4, 6, 8]
    assert {(each.top, each.rule(Side.NS), each.datum) for each in scores.lines} == {
        (8, Rule.MATCHPOINTS, None)
    }


def test_percentages_on_a_board():
    scores = scored(board([630, 630, 600, 600, 600, 0, -200, -200, -400]))
    expected = [93.75, 93.75, 62.5, 62.5, 62.5, 37.5, 18.75, 18.75, 0]
    assert [each.percentage(Side.NS) for each in scores.lines] == expected


def test_the_north_american_scale():
    assert ns(scored(board([650, 620, 620, 170, -100]), scale=Scale.ONE)) == [4, 2.5, 2.5, 1, 0]
    first = scored(board([110, -50, -50, -50, 0, 90, 90, 110, 110, 120, 140]), scale=Scale.ONE).lines[0]
    assert (first.points_ns, first.top) == (7, 10)


def test_five_of_a_top_of_eight_in_a_game_of_24_boards():
    bottoms = [each for number in range(2, 25) for each in board([-50, 90, 90, 90, 90], number=number)]
    scores = scored([*board([110, 110, 140, 90, 90]), *bottoms])
    assert scores.lines[0].points_ns == 5
    assert percentage_text(standing(scores, 1).percentage) == "2.60"


@pytest.mark.parametrize(
    ("method", "rule", "expected"),
    [
        (ShortBoards.NEUBERG, Rule.NEUBERG, [9.8, 7.4, 5, 2.6, 0.2]),
        (ShortBoards.FACTORED, Rule.FACTORED, [10, 7.5, 5, 2.5, 0]),
        (ShortBoards.HAND, Rule.HAND_METHOD, [9, 7, 5, 3, 1]),
    ],
)
@pytest.mark.parametrize("absence", ["average", "not played", "no line"])
def test_a_short_board_is_scaled_whyever_a_result_is_absent(method, rule, expected, absence):
    sixth = {"average": [award(50, 50)], "not played": [NotPlayed()], "no line": []}[absence]
    scores = scored(board([650, 300, 230, 200, 170, *sixth]) + board([90] * 6, number=2), short_boards=method)
    assert ns(scores)[:5] == expected
    assert ew(scores)[:5] == expected[::-1]
    assert scores.lines[0].rule(Side.NS) is rule
    if absence == "average":
        assert (ns(scores)[5], ew(scores)[5]) == (5, 5)


def test_neuberg_on_the_halved_scale():
    scores = scored(board([650, 300, 230, 200, 170, award(50, 50)]), scale=Scale.ONE)
    assert [each.points_ns for each in scores.lines[:5]] == [
        m * Fraction(6, 5) + Fraction(1, 10) for m in (4, 3, 2, 1, 0)
    ]


def test_nothing_is_scaled_when_every_board_is_equally_short():
    scores = scored(board([420, 170, -50]) + board([90, 120, 120], number=2))
    assert ns(scores) == [4, 2, 0, 0, 3, 3]


@pytest.mark.parametrize("method", ShortBoards)
def test_a_board_played_once_is_an_average(method):
    last = scored(board([420, 170, -50]) + board([90], number=2), short_boards=method).lines[-1]
    assert (last.points_ns, last.points_ew, last.rule(Side.NS)) == (2, 2, Rule.ONLY_RESULT)


def test_an_assigned_score_is_compared_like_any_other():
    assert ns(scored(board([620, 170, weighted((100, 620))]))) == [3, 0, 3]


def test_a_weighted_score_weights_the_matchpoints_and_changes_the_other_tables():
    scores = scored(board([620, 620, 170, -100, weighted((70, 620), (30, -100))]))
    assert ns(scores) == [6.3, 6.3, 2.6, 0.3, 4.5]
    assert ew(scores)[4] == 3.5
    assert sum(each.points_ns for each in scores.lines) == 20
    assert scores.lines[4].rule(Side.EW) is Rule.WEIGHTED


def test_the_european_bridge_leagues_weighted_score():
    scores = scored(board([weighted((60, 110), (40, -50)), *[110] * 5, *[50] * 3, -50, -50, -110, -110]))
    assert list(dict.fromkeys(ns(scores))) == [13.8, 19.4, 10.8, 5.4, 1]


def test_a_weighted_score_on_a_short_board_has_its_frequencies_scaled():
    scores = scored(board([620, 620, 170, -100, weighted((70, 620), (30, -100)), award(50, 50)]))
    assert ns(scores)[:5] == [7.76, 7.76, 3.32, 0.56, 5.6]


def test_a_split_score_is_matchpointed_once_for_each_side():
    scores = scored(board([620, 170, -100, Adjusted(Assigned.single(-100), Assigned.single(620))]))
    assert ns(scores) == [6, 4, 1, 1]
    assert ew(scores) == [1, 4, 6, 1]


def test_one_side_may_have_an_award_and_the_other_a_score():
    scores = scored(board([620, 170, -100, Adjusted(AVERAGE_PLUS, Assigned.single(620))]))
    assert ns(scores) == [5.67, 3, 0.33, 3.6]
    assert ew(scores) == [1, 4, 6, 1]


class TestFouledBoards:
    @pytest.mark.parametrize("rule", [SmallGroups.EBU, SmallGroups.ACBL, SmallGroups.WBF])
    def test_seven_and_three(self, rule):
        scores = scored(board([170, 150, 140, 120, 110, 100, 90], [420, 400, -50]), small_groups=rule)
        assert ns(scores) == [17.57, 14.71, 11.86, 9, 6.14, 3.29, 0.43, 12.6, 10.8, 9]
        assert ew(scores)[7:] == [9, 10.8, 12.6]
        assert scores.lines[7].rule(Side.NS) is Rule.SMALL_GROUP

    @pytest.mark.parametrize(
        ("rule", "expected"),
        [
            (SmallGroups.EBU, [7.33, 4, 0.67, 6.5, 1.5]),
            (SmallGroups.ACBL, [7.33, 4, 0.67, 5.2, 4.4]),
            (SmallGroups.WBF, [5.6, 4.8, 4, 5.2, 4.4]),
            (SmallGroups.NONE, [7.33, 4, 0.67, 6.5, 1.5]),
        ],
    )
    def test_three_and_two(self, rule, expected):
        assert ns(scored(board([170, 140, 110], [420, -50]), small_groups=rule)) == expected

    @pytest.mark.parametrize(
        ("group", "expected"),
        [
            ([420], [60]),
            ([420, 400], [65, 55]),
            ([420, 420], [60, 60]),
            ([420, 400, -50], [70, 60, 50]),
            ([420, 420, -50], [65, 65, 50]),
        ],
    )
    def test_a_small_groups_sides_add_up_to_120_per_cent(self, group, expected):
        lines = scored(board(group, [90] * 8)).lines[: len(group)]
        assert [each.percentage(Side.NS) for each in lines] == expected
        assert [120 - each.percentage(Side.EW) for each in lines] == expected

    def test_two_groups_of_three_are_both_small_for_the_acbl(self):
        scores = scored(board([170, 140, 110], [420, 400, -50]), small_groups=SmallGroups.ACBL)
        assert ns(scores) == [7, 6, 5, 7, 6, 5]

    @pytest.mark.parametrize(("others", "rule"), [(5, Rule.NEUBERG), (6, Rule.SMALL_GROUP)])
    def test_three_are_small_for_the_ebu_only_as_a_third_of_the_board(self, others, rule):
        assert scored(board([420, 400, -50], [90] * others)).lines[0].rule(Side.NS) is rule

    def test_any_number_of_groups(self):
        scores = scored(board([170, 140, 110, 90], [420, 400], [-50], [600, 600, 630, 660]))
        assert ns(scores) == [18.25, 12.75, 7.25, 1.75, 13, 11, 12, 4.5, 4.5, 12.75, 18.25]

    @pytest.mark.parametrize(
        ("rule", "points"), [(SmallGroups.EBU, 4), (SmallGroups.ACBL, 2.4), (SmallGroups.NONE, 2)]
    )
    def test_a_lone_result_is_average_plus_and_so_follows_the_session_except_for_the_acbl(self, rule, points):
        scores = scored(board([420], [90, 110]) + board([400, 150, 120], number=2), small_groups=rule)
        assert ns(scores)[0] == points

    def test_a_layout_that_every_table_played_is_not_fouled(self):
        assert ns(scored(board([], [420, 400]), small_groups=SmallGroups.WBF)) == [2, 0]

    def test_a_board_shortened_by_awards_is_no_small_group(self):
        scores = scored(board([420, 400, *[award(50, 50)] * 4]))
        assert ns(scores)[:2] == [8, 2]
