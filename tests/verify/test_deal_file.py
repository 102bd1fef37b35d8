import random
from dataclasses import replace

import pytest

from benchmarks import verification_faults as faults
from station.bridge import Adjusted, Board, Deal
from station.verify.findings import FindingKind, Inspection
from tests.support.simulated_sessions import accept, and_then, findings, only, session, turned, until

CLEAN = session()
FRESH = {number: Deal.shuffled(random.Random(100 + number)) for number in CLEAN.boards}
WRONG_FILE = faults.with_deals(CLEAN, FRESH)
LAST_WEEK = list(CLEAN.boards.values())


def scan_of(board):
    return Inspection(board, "", 1, CLEAN.boards[board].deal.scan(), 0)


@pytest.mark.parametrize("rounds", [1, 8])
def test_a_wrong_file_is_one_finding(rounds):
    results = until(WRONG_FILE, rounds)
    finding = only(results)
    assert (finding.kind, finding.board, finding.sure) == (FindingKind.WRONG_DEAL_FILE, None, True)
    assert accept(results, finding).boards == {}


def test_dismissing_the_wrong_file_brings_out_the_boards():
    whole = only(WRONG_FILE)
    first, *rest = findings(WRONG_FILE, dismissed={whole.key})
    assert first == whole
    assert {each.board for each in rest if each.kind is FindingKind.WRONG_DEAL} == set(CLEAN.boards)


@pytest.mark.parametrize("shift", [1, -1, 3])
def test_a_shifted_set_is_renumbered(shift):
    results = faults.with_deals(CLEAN, {n: CLEAN.boards[(n - 1 - shift) % 9 + 1].deal for n in CLEAN.boards})
    finding = only(results)
    assert (finding.kind, finding.shift) == (FindingKind.SHIFTED_SET, shift)
    assert accept(results, finding).boards == CLEAN.boards


def test_the_board_that_a_shift_leaves_without_a_deal_loses_its_record():
    results = faults.with_deals(CLEAN, {1: FRESH[1]} | {n + 1: CLEAN.boards[n].deal for n in range(1, 9)})
    assert only(results).remedy.withdrawn_boards == (9,)


def test_a_few_wrong_boards_are_not_a_wrong_file():
    results = faults.with_deals(CLEAN, {n: FRESH[n] for n in (1, 2, 3)})
    assert sorted((each.kind, each.board) for each in findings(results)) == [
        (FindingKind.WRONG_DEAL, n) for n in (1, 2, 3)
    ]


def test_a_set_recorded_from_the_wrong_seat_is_not_a_wrong_file():
    results = faults.with_deals(CLEAN, {n: board.deal.turned(1) for n, board in CLEAN.boards.items()})
    assert [each.quarter_turns for each in findings(results)] == [3] * 9


def test_one_scan_before_play_raises_the_doubt_and_two_settle_it():
    before_play = until(WRONG_FILE, 0)
    found = findings(before_play, inspections=[scan_of(1)])
    assert [(each.kind, each.sure) for each in found] == [
        (FindingKind.WRONG_DEAL, True),
        (FindingKind.WRONG_DEAL_FILE, False),
    ]
    assert only(before_play, inspections=[scan_of(1), scan_of(2)]).key == found[1].key


def test_a_scan_recognises_last_weeks_deal():
    found = findings(until(WRONG_FILE, 0), inspections=[scan_of(1)], other_deals=LAST_WEEK)
    assert {each.kind for each in found} == {FindingKind.NOT_REDEALT}


def test_results_on_last_weeks_boards_cannot_stand():
    so_far = until(WRONG_FILE, 1)
    first = only(so_far, other_deals=LAST_WEEK)
    assert (first.kind, first.board) == (FindingKind.NOT_REDEALT, None)
    ruled = accept(so_far, first)
    assert all(isinstance(line.outcome, Adjusted) for line in ruled.lines)
    assert findings(ruled, other_deals=LAST_WEEK) == ()
    assert only(and_then(ruled, until(WRONG_FILE, 2)), other_deals=LAST_WEEK).key != first.key


def test_one_board_that_was_not_redealt():
    results = faults.with_deals(CLEAN, {5: FRESH[5]})
    finding = only(results, other_deals=[CLEAN.boards[5], Board.standard(6, FRESH[6])])
    assert (finding.kind, finding.board, len(finding.remedy.lines)) == (FindingKind.NOT_REDEALT, 5, 8)


def test_boards_without_a_record_do_not_count_against_the_file():
    assert findings(replace(CLEAN, boards={n: CLEAN.boards[n] for n in (1, 2, 3)})) == ()


def test_boards_turned_all_over_the_room_are_not_a_wrong_file():
    results = CLEAN
    for board in CLEAN.boards:
        results = turned(results, board, (1, 3)[board % 2], range(2 + board % 2, 9))
    assert {(each.kind, each.board) for each in findings(results)} == {
        (FindingKind.TURNED, n) for n in CLEAN.boards
    }
