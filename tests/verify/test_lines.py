"""Slips in a single line: its declarer, board, tricks or score."""

from dataclasses import replace

import pytest

from benchmarks import verification_faults as faults
from station.bridge import Contract, Pair, Played, Results, Seat, TravellerLine, Vulnerability
from station.verify.findings import FindingKind
from tests.support.simulated_sessions import accept, findings, lines_of, only, session, turned, until

CLEAN = session(size=3)
LINE, NEXT_BOARD = (lines_of(CLEAN, board, [3])[0] for board in (4, 5))


def entered(line=LINE, **changes):
    return replace(line, outcome=replace(line.outcome, **changes))


def traveller(board, *outcomes):
    lines = [
        TravellerLine(board, Pair(str(n)), Pair(str(n + 10)), x, id=n) for n, x in enumerate(outcomes, 1)
    ]
    return Results(tuple(lines))


@pytest.mark.parametrize("places", [1, 3])
def test_a_declarer_on_the_wrong_side_is_corrected_and_rescored(places):
    results = faults.with_lines(CLEAN, [faults.turned(LINE, places)])
    finding = only(results)
    assert (finding.kind, finding.sure) == (FindingKind.WRONG_DECLARER, True)
    assert finding.suggested_declarer is LINE.outcome.declarer
    assert accept(results, finding) == CLEAN


def test_a_right_score_with_the_wrong_declarer_is_not_rescored():
    results = faults.with_lines(CLEAN, [entered(declarer=LINE.outcome.declarer.lho)])
    declarer, score = findings(results)
    assert (declarer.kind, score.kind, score.sure) == (
        FindingKind.WRONG_DECLARER,
        FindingKind.WRONG_SCORE,
        False,
    )
    assert accept(results, score) == accept(results, declarer) == CLEAN


def test_a_score_in_the_wrong_column_is_not_a_wrong_declarer():
    results = faults.with_lines(CLEAN, [entered(ns_score=-LINE.outcome.ns_score)])
    finding = only(results)
    assert "wrong column" in finding.message
    assert accept(results, finding) == CLEAN


def test_lines_of_a_fouled_group_are_judged_by_its_layout():
    results = turned(CLEAN, 4, 1, range(3, 9))
    ruled = accept(results, only(results))
    (line,) = lines_of(ruled, 4, [6])
    assert (
        only(faults.with_lines(ruled, [faults.turned(line, 1)])).suggested_declarer is line.outcome.declarer
    )


def test_two_results_under_each_others_numbers_are_one_finding():
    exchanged = [replace(LINE, outcome=NEXT_BOARD.outcome), replace(NEXT_BOARD, outcome=LINE.outcome)]
    results = faults.with_lines(CLEAN, [*map(faults.rescored, exchanged)])
    finding = only(results)
    assert (finding.kind, {finding.board, finding.suggested_board}) == (FindingKind.WRONG_BOARD, {4, 5})
    assert accept(results, finding) == CLEAN


def test_a_result_entered_under_the_next_board_is_moved_back():
    so_far = until(CLEAN, 3)
    so_far = replace(so_far, lines=tuple(line for line in so_far.lines if line != NEXT_BOARD))
    results = faults.with_lines(so_far, [faults.rescored(replace(LINE, board=5))])
    finding = only(results)
    assert (finding.kind, finding.board, finding.suggested_board) == (FindingKind.WRONG_BOARD, 5, 4)
    assert accept(results, finding) == so_far


def test_a_second_result_for_the_same_pairs_goes_to_the_board_they_lack():
    results = faults.with_lines(CLEAN, [faults.rescored(replace(LINE, board=5))])
    assert accept(results, only(results)) == CLEAN


def test_tricks_far_from_the_cards_are_worth_a_look():
    finding = only(faults.with_lines(CLEAN, [faults.rescored(entered(tricks=LINE.outcome.tricks - 6))]))
    assert (finding.kind, finding.sure) == (FindingKind.UNLIKELY_TRICKS, False)


@pytest.mark.parametrize(
    ("played", "expected"),
    [
        (Played(450, Contract.parse("4S"), Seat.NORTH, 10), 420),
        (Played(420, Contract.parse("4S"), Seat.EAST, 10), -420),
        (Played(430, Contract.parse("4S"), Seat.NORTH), None),
        (Played(415), None),
        (Played(620), None),
    ],
)
def test_a_wrong_score_needs_no_deal(played, expected):
    finding = only(traveller(1, played))
    assert (finding.kind, finding.expected_ns_score, finding.sure) == (
        FindingKind.WRONG_SCORE,
        expected,
        True,
    )
    assert (finding.remedy is None) == (expected is None)


def test_a_bare_score_in_the_wrong_column():
    assert only(traveller(2, Played(-620))).expected_ns_score == 620
    assert findings(traveller(2, Played(620), Played(-420), Played(0))) == ()


def test_a_traveller_scored_at_another_vulnerability_is_one_finding():
    played = Played.scored(Contract.parse("4S"), Seat.NORTH, 10, Vulnerability.ALL)
    results = replace(traveller(1, played, played, played), boards={1: CLEAN.boards[1]})
    (finding,) = (each for each in findings(results) if "scored" in each.message)
    assert finding.kind is FindingKind.WRONG_VULNERABILITY
    assert finding.remedy.boards[0].markings.vulnerability is Vulnerability.NS


def test_a_line_corrected_to_another_wrong_score_has_a_new_key():
    assert only(traveller(1, Played(415))).key != only(traveller(1, Played(425))).key
