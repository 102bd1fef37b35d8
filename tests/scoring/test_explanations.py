import pytest

from station.bridge import Method, NotPlayed, Side
from station.scoring import CrossImps, Rule, Scale, ShortBoards
from tests.support.small_events import award, board, scored, weighted

SHORT = board([620, 170, -100, NotPlayed()])


def test_a_pair_asks_why_it_got_7_33():
    first = scored(board([170, 140, 110], [420, -50])).lines[0]
    assert first.rule(Side.NS).label == "Neuberg"
    assert first.explain(Side.NS) == (
        "The board was fouled, and this group has 3 results. +170 beats 2 results, which earns 4. "
        "There are 3 results where a full board has 5, so the Neuberg formula gives "
        "(4 + 1) × 5/3 − 1 = 7.33 out of 8."
    )


def test_each_side_is_answered_from_its_own_point_of_view():
    first = scored(board([620, 620, 650, 170])).lines[0]
    assert first.explain(Side.NS) == "+620 beats 1 result and ties with 1: 3 out of 6."
    assert first.explain(Side.EW) == "-620 beats 1 result and ties with 1: 3 out of 6."


@pytest.mark.parametrize(
    ("lines", "options", "rule", "working"),
    [
        (SHORT, {"scale": Scale.ONE}, Rule.NEUBERG, "(2 + 0.5) × 4/3 − 0.5 = 2.83 out of 3"),
        (SHORT, {"short_boards": ShortBoards.FACTORED}, Rule.FACTORED, "4 × 3/2 = 6 out of 6"),
        (SHORT, {"short_boards": ShortBoards.HAND}, Rule.HAND_METHOD, "4 + 1 × 1 = 5 out of 6"),
        (SHORT[::-1], {}, Rule.NOT_PLAYED, "does not count for either pair"),
        (board([420, NotPlayed()]), {}, Rule.ONLY_RESULT, "no other result to compare +420 with"),
        (board([420, 400], [90] * 4), {}, Rule.SMALL_GROUP, "+420 gets 65%: 6.5 out of 10"),
        (board([420], [90] * 5), {}, Rule.AWARD, "no other table played it this way. Average plus is 60%"),
        (board([weighted((100, 620)), 170]), {}, Rule.MATCHPOINTS, "The director assigned this score. +620"),
        (
            board([weighted((70, 620), (30, -100)), 620, 620, 170, -100]),
            {},
            Rule.WEIGHTED,
            "70% of the 6.3 that +620 earns and 30% of the 0.3 that -100 earns make 4.5",
        ),
        (
            board([award(60, 40), 90, 90]) + board([120, 120, 90], number=2),
            {},
            Rule.SESSION_AVERAGE,
            "at least 60% of the top (2.4 out of 4). The pair gets what it averages on the boards that it "
            "played: 75% of the top (3 out of 4)",
        ),
        (board([award(40, 60), 90]), {"method": Method.BUTLER}, Rule.AWARD, "Average minus is -3 IMPs"),
        (
            board([50, -430, -460, -490]),
            {"method": Method.BUTLER},
            Rule.BUTLER,
            "less 1 at each end, average -445 for this side, so its datum is -450. +50 differs from that by "
            "500: +11 IMPs",
        ),
        (SHORT, {"method": Method.CROSS_IMPS}, Rule.CROSS_IMPS, "+22 IMPs in all. Divided by 2, that is +11"),
        (
            SHORT,
            {"method": Method.CROSS_IMPS, "cross_imps": CrossImps.FACTORED_AVERAGE},
            Rule.CROSS_IMPS,
            "Multiplied by 4/9, that is +9.78 IMPs",
        ),
    ],
)
def test_each_rule_shows_its_working(lines, options, rule, working):
    first = scored(lines, **options).lines[0]
    assert first.rule(Side.NS) is rule
    assert working in first.explain(Side.NS)
