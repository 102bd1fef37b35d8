from dataclasses import replace
from fractions import Fraction

import pytest

from station.bridge import Fine, Method, NotPlayed, Pair, Player, Results, Side
from station.scoring import Rule, Scale, SitOuts, percentage_text, place_changes, points_text, score
from tests.support.small_events import award, board, line, ns, scored, standing

NS1, NS2, NS3, EW1, EW2, EW3 = (Pair(number, side) for side in Side for number in "123")


def places(scores):
    return [(each.pair.label, each.place_label) for each in scores.ranking]


def without(lines, pair, boards):
    return [
        replace(each, ns=Pair("x")) if each.ns == Pair(pair) and each.board in boards else each
        for each in lines
    ]


def test_a_total_is_scaled_to_the_most_boards_played():
    points = [4] * 16 + [6] * 10 + [0]
    lines = [
        each
        for n, won in enumerate(points, 1)
        for each in board([95 + 5 * won, 100, 110, 120, 130, 140], number=n)
    ]
    lines = without(lines, "1", [27])
    first = standing(scored(lines), 1)
    assert (points_text(first.total), percentage_text(first.percentage), first.boards) == (
        "128.77",
        "47.69",
        26,
    )
    unscaled = standing(scored(lines, sit_outs=SitOuts.UNSCALED), 1)
    assert (unscaled.total, unscaled.percentage, unscaled.place) == (124, first.percentage, first.place)


def test_a_negative_imp_total_is_scaled_too():
    lines = without([each for n in range(1, 25) for each in board([90, 110, 110], number=n)], "1", [1, 2, 3])
    first = standing(scored(lines, method=Method.BUTLER), 1)
    assert (first.total, first.percentage, first.boards) == (-24, None, 21)


def test_where_every_pair_sits_out_totals_may_be_scaled_to_all_the_boards():
    lines = [line(1, 1, 2, 420), line(1, 3, 4, 400), line(2, 5, 6, 90), line(2, 7, 8, 90)]
    assert standing(scored(lines), 1).total == 2
    assert standing(scored(lines, sit_outs=SitOuts.ALL_BOARDS), 1).total == 4


def test_ties_share_a_place_and_the_next_is_skipped():
    lines = [
        line(1, Pair(str(n), Side.NS), Pair(str(n), Side.EW), s)
        for n, s in enumerate([600, 500, 400, 300, 300, 90], 7)
    ]
    assert places(scored(lines))[3:6] == [("10 N-S", "4="), ("11 N-S", "4="), ("12 N-S", "6")]


def test_places_rest_on_unrounded_figures():
    scores = scored(board([420, 420]), fines=[Fine(Pair("1"), Fraction(1, 10**20))])
    assert places(scores) == [("2", "1="), ("101", "1="), ("102", "1="), ("1", "4")]


def test_two_winners_are_ranked_apart_unless_one_list_is_asked_for():
    lines = [line(1, NS1, EW1, 400), line(1, NS2, EW2, 420)]
    assert places(scored(lines)) == [("2 N-S", "1"), ("1 N-S", "2"), ("1 E-W", "1"), ("2 E-W", "2")]
    assert list(scored(lines).fields()) == [Side.NS, Side.EW]
    together = scored(lines, one_ranking=True)
    assert places(together) == [("2 N-S", "1="), ("1 E-W", "1="), ("1 N-S", "3="), ("2 E-W", "3=")]
    assert list(together.fields()) == [None]


def test_pairs_that_sat_the_wrong_way_are_compared_where_they_sat_and_ranked_where_they_belong():
    scores = scored([line(1, NS1, EW1, 400), line(1, NS2, EW2, 420), line(1, EW3, NS3, 450)])
    assert {each.rule(Side.NS) for each in scores.lines} == {Rule.MATCHPOINTS}
    assert [(each.field, each.total) for each in (standing(scores, EW3), standing(scores, NS3))] == [
        (Side.EW, 4),
        (Side.NS, 0),
    ]


@pytest.mark.parametrize(
    ("options", "amount", "deducted"),
    [
        ({}, 25, 1),
        ({}, 10, Fraction("0.4")),
        ({"scale": Scale.ONE}, 25, 0.5),
        ({"method": Method.BUTLER}, 3, 3),
    ],
)
def test_a_fine_comes_off_one_total_and_leaves_the_comparisons_alone(options, amount, deducted):
    lines = board([620, 170, -100])
    before, after = scored(lines, **options), scored(lines, [Fine(Pair("1"), Fraction(amount))], **options)
    assert after.lines == before.lines
    assert standing(after, 1).fines == standing(before, 1).total - standing(after, 1).total == deducted
    assert standing(after, 2).total == standing(before, 2).total


def test_fines_add_up_and_cost_a_pair_that_sat_out_no_more():
    lines = without(board([90, 90]) + board([90, 90], number=2), "1", [2])
    fines = [Fine(Pair("1"), Fraction(10)), Fine(Pair("1"), Fraction(15)), Fine(Pair("2"), Fraction(25))]
    scores = scored(lines, fines)
    assert standing(scores, 1).percentage == standing(scores, 2).percentage == 37.5


def test_passed_out_counts_while_not_played_and_a_missing_line_do_not():
    scores = scored(board([90, 90, 90, 90]) + board([-50, 0, NotPlayed()], number=2))
    assert [standing(scores, pair).boards for pair in (1, 2, 3, 4)] == [2, 2, 1, 1]
    assert ns(scores)[4:] == [1, 5, None]
    assert scores.lines[-1].rule(Side.EW) is Rule.NOT_PLAYED
    assert standing(scores, 3).percentage == standing(scores, 4).percentage == 50


def test_a_session_scores_without_its_last_round():
    lines = [each for n in range(1, 4) for each in board([420, 400, 170], number=n)]
    scores = scored([each for each in lines if each.ns != Pair(str(each.board))])
    assert {each.top for each in scores.lines} == {2}
    assert [standing(scores, pair).percentage for pair in (1, 2, 3)] == [100, 50, 0]


@pytest.mark.parametrize("method", Method)
def test_a_session_with_no_results_ranks_nobody(method):
    scores = score(Results((), {NS1: (Player("Player 1"),)}, fines=(Fine(NS1, Fraction(10)),), method=method))
    assert (scores.lines, scores.ranking, scores.unranked, scores.options.method) == ((), (), (NS1,), method)


def test_a_pair_with_no_score_has_no_place():
    scores = scored([line(1, NS1, EW1, 420), line(1, NS2, EW2, NotPlayed())])
    assert (places(scores), scores.unranked) == ([("1 N-S", "1"), ("1 E-W", "1")], (NS2, EW2))


def test_everybody_is_average_after_the_first_round():
    scores = scored([line(1, NS1, EW1, 420), line(2, NS2, EW2, -50), line(3, NS3, EW3, award(50, 50))])
    assert {(each.place_label, each.percentage, each.total) for each in scores.ranking} == {("1=", 50, 0)}


class TestSections:
    @pytest.fixture
    def lines(self):
        return [
            line(1, Pair(str(table), Side.NS, name), Pair(str(table), Side.EW, name), points, section=name)
            for name, results in {"A": [650, 620], "B": [170, 140, -100]}.items()
            for table, points in enumerate(results, 1)
        ]

    def test_they_are_scored_across_the_field(self, lines):
        scores = scored(lines)
        assert ns(scores) == [8, 6, 4, 2, 0]
        assert [(each.place, each.section_place) for each in scores.ranking[:5]] == [
            (1, 1),
            (2, 2),
            (3, 1),
            (4, 2),
            (5, 3),
        ]

    def test_or_each_by_itself_and_then_ranked_by_percentage(self, lines):
        scores = scored(lines, separate_sections=True)
        assert (ns(scores), [each.top for each in scores.lines]) == ([2, 0, 4, 2, 0], [2, 2, 4, 4, 4])
        assert places(scores)[:3] == [("A 1 N-S", "1="), ("B 1 N-S", "1="), ("B 2 N-S", "3")]
        assert scores.ranking[0].section_place_label == "1"

    def test_a_pair_that_strayed_into_another_section_keeps_both_scores(self, lines):
        stray = replace(lines[2], board=2, ns=lines[0].ns)
        found = standing(scored([*lines, stray], separate_sections=True), lines[0].ns)
        assert (found.boards, found.percentage) == (2, Fraction(100 * (2 + 2), 2 + 4))


class TestPlaceChanges:
    def test_only_the_pairs_affected_are_listed(self):
        changes = place_changes(scored(board([620, 170, -100])), scored(board([140, 170, -100])))
        assert [(each.pair.number, each.places_gained) for each in changes] == [
            ("2", 2),
            ("1", -2),
            ("101", 2),
            ("102", -2),
        ]
        assert all(each.moved for each in changes)

    def test_a_score_may_change_without_a_place(self):
        lines = [line(1, NS1, EW1, 400), line(1, NS2, EW2, 420)]
        (change,) = place_changes(scored(lines), scored(lines, [Fine(NS2, Fraction(10))]))
        assert (change.pair, change.moved, change.after.percentage) == (NS2, False, 90)

    def test_pairs_enter_and_leave_the_ranking(self):
        few, more = scored(board([90, 90])), scored(board([90, 90, 90]))
        entered = [each for each in place_changes(few, more) if each.before is None]
        left = place_changes(more, few)[-2:]
        assert [(each.pair.number, each.moved, each.places_gained) for each in entered] == [
            ("3", True, 0),
            ("103", True, 0),
        ]
        assert [(each.pair.number, each.after) for each in left] == [("3", None), ("103", None)]
