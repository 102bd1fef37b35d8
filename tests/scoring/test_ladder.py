from fractions import Fraction

import pytest

from station.errors import InputError
from station.scoring.ladder import LadderOf, LadderRules, rank_ladder
from station.scoring.summary import Measure
from tests.support.small_sessions import summary

WEEKS = [
    summary(1, {"A & B": 60, "C & D": 40}),
    summary(2, {"B & A": 58, "C & E": 42}),
    summary(3, {"A & C": 50, "B & D": 50}),
]
POINTS = (Fraction(10), Fraction(6))


def rungs(sessions=WEEKS, **rules):
    return [
        (rung.place_label, rung.name, rung.score)
        for rung in rank_ladder(sessions, LadderRules(**rules)).rungs
    ]


def test_the_best_results_are_averaged_and_too_few_have_no_place():
    assert rungs(best=2, minimum=2) == [
        ("1=", "A", 59),
        ("1=", "B", 59),
        ("3", "C", 46),
        ("4", "D", 45),
        ("", "E", 42),
    ]


def test_a_partnership_is_the_same_whichever_way_it_is_named():
    assert rungs(of=LadderOf.PARTNERSHIPS, minimum=2)[:2] == [("1", "A & B", 59), ("", "A & C", 50)]


def test_a_shared_place_shares_its_points():
    assert {name: score for _, name, score in rungs(points=POINTS)} == {
        "A": 28,
        "B": 28,
        "C": 20,
        "D": 14,
        "E": 6,
    }


def test_only_so_many_results_count_with_one_partner():
    assert rungs(points=POINTS, most_with_a_partner=1)[:2] == [("1", "C", 20), ("2=", "A", 18)]


def test_imps_count_for_places_but_have_no_percentage():
    sessions = [WEEKS[0], summary(2, {"C & D": 12, "A & B": -12}, measure=Measure.IMPS)]
    assert rank_ladder(sessions, LadderRules()).left_out == (sessions[1],)
    assert {score for _, _, score in rungs(sessions, points=POINTS)} == {16}


def test_somebody_named_in_two_pairs_has_one_result():
    assert rungs([summary(1, {"A & B": 40, "A & C": 60})], points=POINTS)[0] == ("1=", "A", 10)


def test_a_tie_is_split_by_the_best_result_that_is_not_shared():
    sessions = [summary(1, {"A & B": 55, "C & D": 60}), summary(2, {"A & B": 55, "C & D": 50})]
    ladder = rank_ladder(sessions, LadderRules(LadderOf.PARTNERSHIPS, split_down_to=1))
    assert [(rung.place_label, rung.name) for rung in ladder.rungs] == [("1", "C & D"), ("2", "A & B")]
    assert "best single result that they do not share: C & D, 60; A & B, 55" in ladder.splits[0]


@pytest.mark.parametrize("rules", [{"best": 3, "minimum": 4}, {"points": POINTS[::-1]}])
def test_rules_that_cannot_be_meant_are_refused(rules):
    with pytest.raises(InputError):
        LadderRules(**rules)
