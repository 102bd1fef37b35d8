"""Handicaps, strata and split ties within one session."""

import datetime
from dataclasses import replace
from fractions import Fraction

import pytest

from station.bridge import Pair, Results
from station.bridge.conditions import Conditions, StrataBasis
from station.errors import InputError
from station.masterpoint_scales import masterpoint_scale
from station.scoring import score
from station.scoring.handicaps import HandicapScheme, months_before, rank_with_handicaps
from station.scoring.strata import rank_in_strata, strata_under, stratum_for
from station.scoring.ties import TieStep
from tests.support.small_events import line
from tests.support.small_sessions import howell

ONE, TWO, THREE, FOUR = map(Pair, "1234")
RANKING = score(howell([4, 3, 2, 1])).ranking


def test_the_worked_example_of_a_rolling_handicap():
    scheme = HandicapScheme(least_sessions=1)
    own = [scheme.rolling([Fraction(average)]) for average in ("55.2", "48.1")]
    assert Fraction("57.6") + scheme.of_pair(own) == Fraction("55.95")
    assert replace(scheme, partners_added=True).of_pair(own) == Fraction("-3.3")


def test_a_share_of_the_gap_to_par_needs_enough_results():
    scheme = HandicapScheme(par=Fraction(65), share=Fraction(80))
    assert scheme.rolling([Fraction(40), Fraction(45), Fraction(50)]) == 16
    assert scheme.rolling([Fraction(40), Fraction(45)]) is None


def test_a_record_starts_on_a_day_that_exists():
    assert months_before(datetime.date(2024, 3, 31), 13) == datetime.date(2023, 2, 28)


def test_handicaps_make_a_second_ranking():
    [rows] = rank_with_handicaps(RANKING, {FOUR: Fraction(100)}).values()
    assert [(row.scratch.pair, row.scratch.place, row.place) for row in rows[:2]] == [
        (FOUR, 4, 1),
        (ONE, 1, 2),
    ]
    assert rank_with_handicaps(RANKING, {}) == {}


@pytest.mark.parametrize(
    ("holdings", "by_average", "by_higher"),
    [((100, 800), 2, 1), ((500, 500), 1, 1), ((0, 3000), 0, 0), ((10, None), 0, 0), ((10,), 0, 0)],
)
def test_a_pair_is_placed_by_its_holdings(holdings, by_average, by_higher):
    assert [stratum_for(holdings, [1500, 500], basis) for basis in StrataBasis] == [by_average, by_higher]


@pytest.mark.parametrize("ceilings", [[500, 1500], [500, 500], [0], [4, 3, 2, 1]])
def test_there_are_at_most_four_strata_and_their_limits_fall(ceilings):
    with pytest.raises(InputError):
        strata_under(ceilings)


def test_strata_are_nested_and_pass_over_the_ineligible():
    conditions = Conditions(
        strata=strata_under([30, 20, 10]), lowest_stratum={THREE: 1, FOUR: 3}, ineligible=frozenset({ONE})
    )
    places = [[place for place, _ in row.overall] for row in rank_in_strata(RANKING, conditions)]
    assert places == [[], [1], [1, 1], [3, 2, 1, 1]]


def level_pairs(**conditions):
    """Pairs 1 and 2 tie for first. Over 18 boards they are alike in everything, and never meet."""
    scores = (200, 300, 100), (300, 200, 100), (300, 300, 300)
    lines = [
        line(board, ns, ew, entry)
        for board, entries in enumerate(scores * 6, 1)
        for (ns, ew), entry in zip(((1, 5), (2, 6), (3, 4) if board % 2 else (4, 3)), entries, strict=True)
    ]
    return Results(tuple(lines), conditions=Conditions(**conditions))


def test_a_tie_that_no_step_splits_waits_for_lots_and_its_masterpoints_stay_shared():
    waiting = score(level_pairs(split_down_to=1))
    assert [(split.step, split.tied) for split in waiting.splits] == [(None, (ONE, TWO))]
    drawn = score(
        level_pairs(split_down_to=1, lots=((TWO, ONE),)), masterpoints=masterpoint_scale("ebu-club")
    )
    assert [(each.pair, each.place_label) for each in drawn.ranking[:2]] == [(TWO, "1"), (ONE, "2")]
    assert drawn.splits[0].step is TieStep.LOT
    assert drawn.masterpoints_of(ONE) == drawn.masterpoints_of(TWO) == 9
    assert [each.tied for each in drawn.ranking[2:]] == [True] * 4


def test_pairs_who_met_are_split_by_their_result_against_each_other():
    # Pair 2 has a top against pair 1, which makes that up against the others.
    tables = (1, 2, 100, 3, 4, 200), (1, 3, 200, 2, 4, 100), (1, 4, 100, 2, 3, 100)
    lines = [line(board, *each[at : at + 3]) for board, each in enumerate(tables, 1) for at in (0, 3)]
    assert {each.place_label for each in score(Results(tuple(lines))).ranking} == {"1="}
    lines += [line(4, 1, 3, 200), line(4, 4, 2, 100)]
    split = score(Results(tuple(lines), conditions=Conditions(split_down_to=1)))
    assert [(each.pair, each.place_label) for each in split.ranking[:2]] == [(TWO, "1"), (ONE, "2")]
    assert (split.splits[0].step, split.splits[0].figures) == (TieStep.MUTUAL, (2, -2))
