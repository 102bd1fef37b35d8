"""Pairs and boards that depart from the movement, from the entry to the scores after the ruling."""

from collections import Counter
from fractions import Fraction

import pytest

from station.bridge import Played, Side
from station.errors import InputError
from station.formats.results_files import RESULT_FORMATS, read_results, write_results
from station.movement import Plan, build
from station.registry.progress import Status
from station.scoring import Rule, score
from station.store.journal import By
from station.workflows.boxes import checks
from station.workflows.play import entry, setup
from station.workflows.review import history, travellers
from tests.support.hall import RELAY, Hall, deals, dealt_box, standings

AWARDS = (Rule.AWARD, Rule.SESSION_AVERAGE)


def wrong_set(club, movement=RELAY):
    """In round 2 table 3 takes 9-10, which table 4 has just put down, in place of 7-8."""
    hall = Hall(club, movement)
    hall.play(1)
    hall.play(2, but=[3])
    for board in (9, 10):
        hall.type(board, 3, 8)
    return hall


def test_the_wrong_set_stands_and_those_who_lose_it_get_average_plus(club):
    hall = wrong_set(club)
    [notice] = hall.open()
    assert "That costs pairs 6 N-S and 7 E-W boards 9-10" in notice.message
    hall.accept(notice)
    hall.play()
    assert (hall.open(), hall.now.awaited) == ([], 0)
    for pair in range(1, 13):
        [(scored, side)] = hall.marks(pair, 9)
        assert scored.top == 10
        assert (scored.rule(side) in AWARDS) == (pair in (6, 7))
        assert pair not in (6, 7) or scored.percentage(side) >= 60


def test_a_pair_that_alone_loses_a_board_gets_its_award_and_the_top_is_unchanged(club):
    hall = wrong_set(club, RELAY.without(RELAY.pair_named("6")))
    hall.accept(hall.open()[0])
    hall.play()
    [(award, side)], [(result, _)] = hall.marks(7, 9), hall.marks(3, 9)
    assert award.rule(side) in AWARDS
    assert award.percentage(side) >= 60
    assert "has its own result" in award.explain(side.other)
    assert result.rule(Side.NS) not in AWARDS
    assert {each.top for each in hall.now.scores.lines} == {8}
    assert (hall.open(), hall.now.awaited) == ([], 0)
    for format in RESULT_FORMATS:
        again = read_results(write_results(hall.now.results, hall.now.scores, format), "export")
        assert standings(score(again)) == standings(hall.now.scores)


def test_the_wrong_set_is_not_laid_at_a_table_where_one_of_the_pairs_sat_out_with_it(club):
    hall = Hall(club, RELAY.without(RELAY.pair_named("6")))
    hall.play(1, 2, 3)
    for board in (1, 2):
        hall.type(board, 3, 12)
    [notice] = hall.open()
    assert notice.message.startswith("Round 4, table 3: pairs 3 N-S and 12 E-W played boards 1-2 in place of")


def test_a_late_pair_is_offered_the_award_that_an_earlier_mishap_costs_it(club):
    hall = wrong_set(club, RELAY.without(RELAY.pair_named("6")))
    hall.accept(hall.open()[0])
    hall.do(setup.choose_movement, "", RELAY)
    [notice] = hall.open()
    assert notice.remedies[0].summary == "Give pair 6 N-S average plus on boards 9-10."
    hall.accept(notice)
    hall.play()
    assert [len(hall.marks(pair, 9)) for pair in range(1, 13)] == [1] * 12
    assert {each.top for each in hall.now.scores.lines} == {10}


def test_a_board_played_twice_keeps_the_first_result(club):
    hall = wrong_set(club)
    first = hall.now.travellers[9][-1]
    hall.send(3, 3, 9, "7NT N =")
    hall.accept(hall.open("played_twice")[0])
    assert [scored.line for scored, _ in hall.marks(3, 9)] == [first]
    assert [scored.rule(side) in AWARDS for scored, side in hall.marks(7, 9)] == [True]
    hall.accept(hall.open()[0])  # Board 10 is still owed.
    assert hall.open() == []
    assert [len(hall.marks(7, board)) for board in (9, 10)] == [1, 1]


def test_an_accepted_finding_returns_when_the_rest_of_the_set_comes_in(club):
    hall = Hall(club)
    hall.play(1)
    hall.type(9, 3, 8)
    hall.accept(hall.open()[0])
    assert hall.open() == []
    hall.type(10, 3, 8)
    assert [notice.remedies[0].summary for notice in hall.open()] == [
        "Give pairs 6 N-S and 7 E-W average plus on board 10."
    ]


def test_two_tables_that_exchange_sets_cost_nobody_two_awards(club):
    hall = Hall(club)
    hall.play(1, but=[2, 3])
    for board in (3, 4):
        hall.type(board + 2, 2, 8)
        hall.type(board, 3, 9)
    hall.accept(hall.open()[0])
    while ruled := [notice for notice in hall.open() if notice.remedies]:
        hall.accept(ruled[0])
    hall.play()
    assert Counter(len(hall.marks(pair, b)) for pair in range(1, 13) for b in range(3, 7)) == {1: 48}
    assert {each.top for each in hall.now.scores.lines} == {10}


def test_a_skip_that_the_whole_room_misses_is_one_finding(club):
    skip = build(Plan("skip", 6, 2))
    hall = Hall(club, skip)
    hall.play(1, 2, 3)
    before = dict(hall.now.lines)
    for at in skip.in_round(4):
        from_below = skip.seating(3, (at.table - 2) % 6 + 1).ew
        for board in at.boards:
            hall.type(board, at.ns.number, from_below.number)
    [notice] = hall.open()
    assert notice.message.startswith("Round 4: 6 tables had a pair that had played the boards.")
    hall.accept(notice)
    assert {n: line for n, line in hall.now.lines.items() if isinstance(line.outcome, Played)} == before
    assert hall.open() == []


def misnumbered(club):
    hall = Hall(club, boxes=[dealt_box(club)])
    hall.type(3, 2, 8)
    hall.type(8, 2, 8, "4S N =")
    return hall


def test_a_result_under_another_number_is_one_finding_and_moves_to_its_vulnerability(club):
    hall = misnumbered(club)
    [notice] = hall.open()
    action = hall.accept(notice)
    assert (hall.now.line(2).board, hall.now.line(2).outcome.ns_score) == (4, 620)
    hall.do(history.undo, action)
    assert (hall.now.line(2).board, hall.now.line(2).outcome.ns_score) == (8, 420)
    assert [each.key for each in hall.open()] == [notice.key]


def test_ruling_that_the_number_was_right_after_all_settles_it(club):
    hall = misnumbered(club)
    hall.accept(hall.open()[0], which=1)
    assert hall.now.line(2).board == 8
    assert hall.open("wrong_board_number") == []


@pytest.mark.parametrize(
    ("one_winner", "round", "kind"), [(False, 1, "wrong_way"), (True, 6, "missed_arrow_switch")]
)
def test_pairs_that_sit_the_other_way_swap_on_that_line_and_foul_nothing(club, one_winner, round, kind):
    hall = Hall(club, build(Plan("relay", 6, 2, one_winner=one_winner)))
    at = hall.now.movement("").seating(round, 2)
    board = at.boards[0]
    hall.send(round, 2, board, "7NT N =")
    hall.play(only=[board])
    hall.do(entry.swap_pairs, 1)
    [(scored, side)] = hall.marks(at.ew.number, board)
    assert (side, scored.points(side), scored.points(side.other)) == (Side.NS, 10, 0)
    assert (set(hall.groups(board)), hall.open(), len(hall.open(kind))) == ({0}, [], 1)
    assert {standing.field for standing in hall.now.scores.ranking} == ({None} if one_winner else set(Side))


def test_a_dismissal_outlasts_renumbering_and_a_second_section(club):
    hall = wrong_set(club)
    hall.dismiss(hall.open()[0])
    hall.do(setup.choose_movement, "", build(Plan("relay", 6, 2, ew_from_one=True)))
    hall.do(setup.choose_movement, "B", RELAY)
    assert hall.open() == []


def test_a_finding_stays_when_the_last_round_is_dropped(club):
    hall = wrong_set(club)
    [before] = hall.open()
    hall.do(setup.choose_movement, "", RELAY.shortened(5))
    assert [(notice.key, notice.kind) for notice in hall.open()] == [(before.key, "wrong_boards")]


def test_a_tray_seen_at_the_wrong_table_is_reported_until_it_is_seen_at_the_right_one(club):
    box = dealt_box(club)
    hall = Hall(club, boxes=[box])
    hall.play(1)
    scan = deals()[9].deal.scan()
    checks.check_tray(club, By(), box, 9, scan, occasion=checks.Occasion(1, 3))
    assert "pairs 6 N-S and 7 E-W will lose it" in hall.open("stray_tray")[0].message
    checks.check_tray(club, By(), box, 9, scan, occasion=checks.Occasion(2, 3))
    assert hall.open("stray_tray") == []


@pytest.mark.parametrize(("text", "says"), [("425", "cannot score"), ("-420", "wrong column")])
def test_an_impossible_score_is_refused_as_it_is_typed(club, text, says):
    hall = Hall(club)
    with pytest.raises(InputError, match=says):
        hall.type(3, 2, 8, text)
    assert not hall.now.lines


def test_sit_out_not_played_passed_out_and_not_yet_entered_are_four_things(club):
    hall = Hall(club, RELAY.without(RELAY.pair_named("6")))
    hall.type(3, 2, 8, "np")
    hall.type(3, 1, 12, "p")
    rows = travellers.traveller(hall.now, 3, "")
    assert Counter(row.status for row in rows) == {
        Status.NOT_PLAYED: 1,
        Status.ENTERED: 1,
        Status.SIT_OUT: 1,
        Status.WAITING: 3,
    }
    assert (len(hall.marks(2, 3)), len(hall.marks(1, 3))) == (0, 1)


def test_the_traveller_says_which_rule_gave_a_figure(club):
    hall = Hall(club, build(Plan("mitchell", 5, 1)))
    hall.play(only=[1])
    for at, result in zip(hall.now.movement("").of_board(2), ("110", "140", "90"), strict=False):
        hall.type(2, at.ns.number, at.ew.number, result)
    best = travellers.traveller(hall.now, 2, "")[1].scored
    assert best.points_ns == Fraction(22, 3)
    assert "Neuberg formula" in best.explain(Side.NS)
    assert "7.33 out of 8" in best.explain(Side.NS)
