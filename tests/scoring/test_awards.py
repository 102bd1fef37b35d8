from fractions import Fraction

import pytest

from station.bridge import Method, Side
from station.scoring import AwardImps, CrossImps, Rule
from tests.support.small_events import award, board, ew, line, ns, scored, standing

OTHERS = [100, 110, 120, 130, 140]


def running_at(percent, boards=20):
    """Boards with a top of 10, on which pair 1 averages this percentage, and pair 101 the rest."""
    wanted, lines = Fraction(percent) * boards / 10, []
    for number in range(2, 2 + boards):
        points = min(10, int(wanted))
        lines += board([95 + 5 * points, *OTHERS], number=number)
        wanted -= points
    assert not wanted
    return lines


def test_awards_are_shares_of_the_top_and_need_not_balance():
    scores = scored(board([award(60, 60), award(50, 40), award(40, 40), award(0, 100), 420, 400]))
    assert ns(scores)[:4] == [6, 5, 4, 0]
    assert ew(scores)[:4] == [6, 4, 4, 10]
    assert scores.lines[0].rule(Side.NS) is Rule.AWARD


@pytest.mark.parametrize("method", Method)
def test_an_award_to_a_pair_that_has_a_result_counts_only_for_its_opponents(method):
    plain = scored(board(OTHERS), method=method)
    scores = scored([line(1, 3, 106, award(50, 60)), *board(OTHERS)], method=method)
    alone = scores.lines[0]
    assert scores.lines[1:] == plain.lines
    assert (alone.points_ns, alone.rule(Side.NS)) == (None, Rule.SCORED_ELSEWHERE)
    assert alone.points_ew == (Fraction("4.8") if method is Method.MATCHPOINTS else 3)
    assert standing(scores, 3).total == standing(plain, 3).total


def test_average_plus_keeps_a_pair_at_its_65_per_cent():
    # 149.5 from 23 boards needs a half, which a short board supplies: Neuberg gives the second of four 6.5.
    short = board([130, 140, 120, 110], number=30)
    scores = scored(board([award(60, 40), *OTHERS]) + running_at(65, boards=22) + short)
    assert scores.lines[0].points_ns == 6.5
    assert scores.lines[0].rule(Side.NS) is Rule.SESSION_AVERAGE
    assert (standing(scores, 1).total, standing(scores, 1).percentage) == (156, 65)


@pytest.mark.parametrize(
    ("given", "running", "points"),
    [
        (40, 52, 4),
        (40, 35, 3.5),
        (60, 52, 6),
        (60, 35, 6),
        (40, 65, 4),
        (50, 65, 5),
        (50, 35, 5),
        (55, 65, 5.5),
    ],
)
def test_only_average_plus_rises_and_only_average_minus_falls(given, running, points):
    assert ns(scored(board([award(given, 50), *OTHERS]) + running_at(running)))[0] == points


def test_the_session_rule_can_be_turned_off():
    first = scored(board([award(60, 40), *OTHERS]) + running_at(65), session_average=False).lines[0]
    assert (first.points_ns, first.points_ew) == (6, 4)


def test_awards_are_no_part_of_the_session_average():
    earlier = board([award(100, 0), *OTHERS], number=40) + board([award(60, 40), *OTHERS], number=41)
    scores = scored(earlier + running_at(65) + board([award(60, 40), *OTHERS]))
    assert (ns(scores)[-6], ew(scores)[-6]) == (6.5, 3.5)


@pytest.mark.parametrize("method", [Method.BUTLER, Method.CROSS_IMPS])
@pytest.mark.parametrize(("choice", "worth"), list(zip(AwardImps, [3, 2, 1.5, 1], strict=True)))
def test_awards_at_imps(method, choice, worth):
    scores = scored(board([award(60, 40), award(50, 55), 420, 400]), method=method, award_imps=choice)
    assert (ns(scores)[:2], ew(scores)[:2]) == ([worth, 0], [-worth, worth / 2])


def test_an_award_counts_for_each_comparison_where_cross_imps_are_summed():
    scores = scored(
        board([award(60, 40), 420, 400, 170]), method=Method.CROSS_IMPS, cross_imps=CrossImps.TOTAL
    )
    assert ns(scores)[0] == 9


def test_the_session_rule_at_imps():
    lines = [line(1, 1, 101, award(60, 40)), *board([620, 170, -100], number=2)]
    first = scored(lines, method=Method.BUTLER).lines[0]
    assert (first.points_ns, first.points_ew) == (10, -10)
