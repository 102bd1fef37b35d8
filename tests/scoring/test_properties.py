"""Any event at all, against the definitions worked out the slow way, one comparison at a time."""

from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from station.bridge import AVERAGE_PLUS, Adjusted, Assigned, Method, NotPlayed, Results, Side
from station.scoring import OPTION_WORDING, Scale, ScoringOptions, ShortBoards, imps, score
from tests.support.small_events import award, board, line, scored, weighted

points = st.integers(-80, 80).map(lambda tens: 10 * tens) | st.sampled_from([-7600, 420, 420, 2980])
results = points | st.builds(
    lambda share, a, b: weighted((share, a), (100 - share, b)), st.integers(1, 99), points, points
)
travellers = st.lists(results, min_size=2, max_size=9)
outcomes = (
    results
    | st.just(NotPlayed())
    | st.builds(award, *[st.sampled_from([0, 40, 50, 60, 75])] * 2)
    | st.builds(Adjusted, *[st.builds(Assigned.single, points) | st.just(AVERAGE_PLUS)] * 2)
)
lines = st.builds(
    line, st.integers(1, 3), st.integers(1, 4), st.integers(5, 8), outcomes,
    group=st.integers(0, 2), section=st.sampled_from("AB"),
)  # fmt: skip
options = st.fixed_dictionaries(
    {name: st.sampled_from(list(wording.choices) or "01") for name, wording in OPTION_WORDING.items()}
).map(ScoringOptions.from_dict)


def against_the_others(entries, compare):
    parts = [[(1, entry)] if isinstance(entry, int) else entry.ns.parts for entry in entries]
    return [
        sum(
            weight * other_weight * compare(ours - theirs)
            for table, other in enumerate(parts)
            if table != own_table
            for weight, ours in own
            for other_weight, theirs in other
        )
        for own_table, own in enumerate(parts)
    ]


@given(travellers)
def test_matchpoints_are_two_for_a_win_and_one_for_a_tie(entries):
    expected = against_the_others(entries, lambda gap: 1 + (gap > 0) - (gap < 0))
    assert [each.points_ns for each in scored(board(entries)).lines] == expected


@given(travellers)
def test_cross_imps_are_the_mean_of_the_comparisons(entries):
    expected = [Fraction(total, len(entries) - 1) for total in against_the_others(entries, imps)]
    assert [each.points_ns for each in scored(board(entries), method=Method.CROSS_IMPS).lines] == expected


@given(travellers, st.integers(0, 4), st.sampled_from(ShortBoards), st.sampled_from(Method))
def test_the_sides_add_up_to_the_top_or_to_no_imps(entries, absent, short_boards, method):
    scores = scored(board(entries + [NotPlayed()] * absent), short_boards=short_boards, method=method)
    assert all(each.points_ns + each.points_ew == (each.top or 0) for each in scores.lines[: len(entries)])


@given(st.lists(lines, max_size=20))
def test_the_halved_scale_changes_no_percentage(event):
    two, one = (scored(event, scale=scale).ranking for scale in Scale)
    assert [(each.pair, each.percentage, each.total) for each in two] == [
        (each.pair, each.percentage, 2 * each.total) for each in one
    ]


@given(st.lists(lines, max_size=20), options)
def test_any_event_scores_under_any_options_whatever_the_order_of_its_lines(event, chosen):
    scores, backwards = (score(Results(tuple(order)), chosen) for order in (event, event[::-1]))
    assert [each.line for each in scores.lines] == event
    assert (backwards.lines[::-1], backwards.ranking) == (scores.lines, scores.ranking)
    for each in scores.lines:
        for side in Side:
            assert each.explain(side).endswith(".")
            assert 0 <= (each.percentage(side) or 0) <= 100
            assert each.points(side) is None or type(each.points(side)) is Fraction
