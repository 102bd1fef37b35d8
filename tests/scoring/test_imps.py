import pytest

from station.bridge import Adjusted, Assigned, Method, NotPlayed, Side
from station.scoring import CrossImps, Datum, DatumRounding, Rule, imps
from tests.support.small_events import board, ew, ns, scored, weighted


def butler(lines, **options):
    return scored(lines, method=Method.BUTLER, **options)


def cross(lines, **options):
    return scored(lines, method=Method.CROSS_IMPS, **options)


def test_the_scale_of_law_78b():
    highest = [10, 40, 80, 120, 160, 210, 260, 310, 360, 420, 490, 590, 740, 890, 1090, 1290, 1490, 1740]
    highest += [1990, 2240, 2490, 2990, 3490, 3990]
    for count, difference in enumerate(highest):
        assert (imps(difference), imps(difference + 10), imps(-difference)) == (count, count + 1, -count)
    assert imps(15200) == 24


def test_butler_drops_a_score_at_each_end_and_still_scores_it():
    scores = butler(board([50, -430, -460, -490]))
    assert ns(scores) == [11, 1, 0, -1]
    assert ew(scores) == [-11, -1, 0, 1]
    assert {(each.datum, each.top, each.percentage(Side.NS)) for each in scores.lines} == {(-450, None, None)}


def test_the_acbl_rounds_the_datum_to_the_even_ten():
    first = butler(board([50, -430, -460, -490]), butler_rounding=DatumRounding.TO_EVEN).lines[0]
    assert (first.datum, first.points_ns) == (-440, 10)


@pytest.mark.parametrize(
    ("results", "away", "even"), [([400, 450], 430, 420), ([420, 450], 440, 440), ([-400, -450], -430, -420)]
)
def test_halves_in_the_datum_of_two_results_from_which_nothing_is_dropped(results, away, even):
    assert butler(board(results)).lines[0].datum == away
    assert butler(board(results), butler_rounding=DatumRounding.TO_EVEN).lines[0].datum == even


@pytest.mark.parametrize(
    ("options", "datum"),
    [
        ({"butler_drop": 0}, 390),
        ({}, 300),
        ({"butler_drop": 2}, 250),
        ({"butler_drop": 9}, 170),
        ({"butler_datum": Datum.MEDIAN}, 170),
        ({"butler_datum": Datum.DROP_FIVE_PER_CENT}, 390),
    ],
)
def test_the_choices_of_datum(options, datum):
    assert butler(board([1430, 650, 450, 170, 140, 110, -200]), **options).lines[0].datum == datum


def test_five_per_cent_of_twenty_results_is_one_at_each_end():
    scores = butler(board([2220, 1000, *[100] * 17, -100]), butler_datum=Datum.DROP_FIVE_PER_CENT)
    assert scores.lines[0].datum == 150


def test_butler_weights_the_imps_but_puts_the_weighted_score_into_the_datum():
    scores = butler(board([620, -100, weighted((50, 620), (50, -100))]))
    assert scores.lines[2].datum == 260
    assert ns(scores) == [8, -8, 0]


def test_a_split_score_gives_each_side_its_own_datum():
    scores = butler(board([620, -100, Adjusted(Assigned.single(-100), Assigned.single(620))]))
    assert ns(scores) == [12, 0, 0]
    assert ew(scores) == [0, 12, 0]


def test_cross_imps_are_divided_by_the_comparisons():
    scores = cross(board([630, 630, 600, 600, 600, 0, -200, -200, -400]))
    assert list(dict.fromkeys(ns(scores, 3))) == [6.875, 6.25, -5.125, -8.125, -11.125]
    assert ew(scores, 3) == [-points for points in ns(scores, 3)]


@pytest.mark.parametrize(
    ("figure", "expected"),
    [
        (CrossImps.PER_COMPARISON, [11, -1.5, -9.5]),
        (CrossImps.FACTORED_AVERAGE, [9.78, -1.33, -8.44]),
        (CrossImps.TOTAL, [22, -3, -19]),
        (CrossImps.FACTORED_TOTAL, [33, -4.5, -28.5]),
        (CrossImps.PER_RESULT, [7.33, -1, -6.33]),
    ],
)
def test_each_programs_cross_imp_figure_on_a_short_board(figure, expected):
    assert ns(cross(board([620, 170, -100, NotPlayed()]), cross_imps=figure)) == [*expected, None]


def test_cross_imps_weight_each_part_of_a_weighted_score():
    scores = cross(board([620, 170, weighted((70, 620), (30, -100))]), cross_imps=CrossImps.TOTAL)
    assert ns(scores) == [13.6, -14.9, 1.3]


def test_each_group_of_a_fouled_board_is_compared_within_itself():
    lines = board([620, 170, -100], [-400, -460])
    assert [each.datum for each in butler(lines).lines] == [170, 170, 170, -430, -430]
    assert ns(cross(lines)) == [11, -1.5, -9.5, 2, -2]


@pytest.mark.parametrize("method", [butler, cross])
def test_a_lone_result_is_worth_nothing_unless_a_foul_left_it_alone(method):
    alone = method(board([620])).lines[0]
    assert (alone.points_ns, alone.rule(Side.NS)) == (0, Rule.ONLY_RESULT)
    fouled = method(board([620], [90, 110])).lines[0]
    assert (fouled.points_ns, fouled.points_ew) == (3, 3)
