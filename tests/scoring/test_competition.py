from dataclasses import replace
from fractions import Fraction

import pytest

from station.errors import InputError
from station.scoring.competition import Combine, CompetitionRules, rank_overall
from station.scoring.entrants import Attendance, DoubtKind, match_entrants
from station.scoring.summary import Measure, recognise
from station.scoring.ties import PlayRecord, TieStep
from tests.support.small_sessions import players, summary


def overall(*sessions, settled=None, **rules):
    return rank_overall(sessions, match_entrants(sessions, settled), CompetitionRules(**rules))


def table(ranked):
    return [(row.place_label, row.competitor.name, row.score) for row in ranked.ranking]


LONG, SHORT = summary(1, {"A & B": 60, "C & D": 40}, 30), summary(2, {"D & C": 65, "A & B": 35}, 10)


def test_boards_count_equally_unless_sessions_do():
    assert table(overall(LONG, SHORT)) == [("1", "A & B", 53.75), ("2", "C & D", 46.25)]
    assert table(overall(LONG, SHORT, combine=Combine.SESSIONS)) == [
        ("1", "C & D", 52.5),
        ("2", "A & B", 47.5),
    ]


def test_part_of_a_session_or_a_typed_figure_is_carried_over():
    assert table(overall(LONG, SHORT, weights={1: Fraction(50)})) == [
        ("1=", "A & B", 50),
        ("1=", "C & D", 50),
    ]
    assert table(overall(LONG, SHORT, carry_overs={Attendance(2, 1): Fraction(8)}))[0] == (
        "1",
        "C & D",
        54.25,
    )


def test_imps_are_added_or_brought_to_the_longest_session():
    sessions = [
        summary(key, {"A & B": imps}, n, Measure.IMPS) for key, imps, n in ((1, 30, 24), (2, -10, 12))
    ]
    assert overall(*sessions).ranking[0].total == 20
    assert overall(*sessions, combine=Combine.SESSIONS).ranking[0].total == 10


def test_whoever_missed_a_session_is_placed_below_those_who_did_not():
    ranked = overall(summary(1, {"A & B": 70, "C & D": 30}), summary(2, {"C & D": 40, "E & F": 60}))
    assert [name for _, name, _ in table(ranked)] == ["C & D", "A & B", "E & F"]


def test_sessions_that_are_scored_unlike_are_refused_by_name():
    with pytest.raises(
        InputError, match="Week 2 is scored as pairs, by IMPs, and Week 1 as pairs, by percentage"
    ):
        overall(LONG, replace(SHORT, measure=Measure.IMPS))


def test_a_substitute_is_suggested_and_counts_once_the_director_agrees():
    second = summary(2, {"A & X": 50, "C & D": 50}, 30)
    [doubt] = overall(LONG, second).doubts
    assert (doubt.kind, doubt.candidates[0].name) == (DoubtKind.SUBSTITUTE, "A & B")
    joined = overall(LONG, second, settled={Attendance(2, 1): Attendance(1, 1)})
    assert (table(joined)[0], joined.doubts) == (("1", "A & B", 55), ())
    assert [one.player.name for one in joined.ranking[0].competitor.substitutes] == ["X"]
    apart = overall(LONG, second, settled={Attendance(2, 1): None})
    assert (len(apart.ranking), apart.doubts) == (3, ())


def test_short_names_are_a_doubt():
    ranked = overall(summary(1, {"Ann Ash & Bob Birch": 50}), summary(2, {"B Birch & A Ash": 50}))
    assert [doubt.kind for doubt in ranked.doubts] == [DoubtKind.LIKE_NAMES]


def test_a_number_outweighs_a_name_and_namesakes_stay_apart():
    listed = players("Ann Ash #007 & Anne Oak #7 & ann  ASH & Jo Lee #1 & Jo Lee #2 & Jo Lee")
    known = [recognise([one] for one in listed)[player].identity for player in listed]
    assert known[0] == known[1] == known[2]
    assert len(set(known[2:])) == 4


def test_a_tie_is_split_by_the_meetings_of_every_session_and_then_by_lot():
    def met(session, margin):
        first, second = session.performances
        records = PlayRecord({second.key: Fraction(margin)}), PlayRecord({first.key: Fraction(-margin)})
        return replace(
            session, performances=tuple(map(lambda p, r: replace(p, record=r), (first, second), records))
        )

    level = summary(1, {"A & B": 50, "C & D": 50}), summary(2, {"C & D": 50, "A & B": 50})
    decided = overall(met(level[0], 2), met(level[1], 6), split_down_to=1)
    assert table(decided) == [("1", "C & D", 50), ("2", "A & B", 50)]
    assert (decided.splits[0].step, decided.splits[0].figures) == (TieStep.MUTUAL, (4, -4))
    assert overall(*level, split_down_to=1).splits[0].step is None
    drawn = overall(*level, split_down_to=1, lots=((Attendance(1, 2), Attendance(1, 1)),))
    assert (table(drawn)[0], drawn.splits[0].step) == (("1", "C & D", 50), TieStep.LOT)


def test_a_number_that_guests_share_in_one_session_is_nobodys():
    sessions = players("Ann Ash #999 & Bob Birch #999"), players("Ann Ash & Cy Cedar #999")
    known = recognise(sessions)
    ann, bob, ann_again, cy = (known[player].identity for session in sessions for player in session)
    assert (ann == ann_again, len({ann, bob, cy})) == (True, 3)


def test_numbered_guests_are_not_short_for_each_other():
    assert (
        overall(summary(1, {"Guest 1 & Guest 2": 50}), summary(2, {"Guest 12 & Guest 21": 50})).doubts == ()
    )
