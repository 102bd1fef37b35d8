"""Fouls that the results alone give away."""

import random
import re
from dataclasses import replace

import pytest

from benchmarks import verification_faults as faults
from station.bridge import SEATS, Deal, Played, Results
from station.verify.findings import CheckKind, FindingKind
from tests.support.simulated_sessions import (
    accept,
    and_then,
    findings,
    ids,
    lines_of,
    only,
    played_with,
    report,
    scores_only,
    session,
    turned,
    until,
)

N, E, S, W = SEATS
CLEAN = session()
OTHER_DEAL = Deal.shuffled(random.Random(99))


@pytest.mark.parametrize("seed", range(5))
def test_a_clean_session_has_no_findings(seed):
    assert findings(session(seed)) == ()


def test_nothing_to_verify():
    empty = report(Results(()))
    assert (empty.findings, empty.not_checked, empty.checks) == ((), (), {})
    assert findings(until(CLEAN, 0)) == ()


@pytest.mark.parametrize("turns", [1, 2, 3])
@pytest.mark.parametrize("first", [2, 5])
def test_a_turn_is_found_with_its_round(turns, first):
    results = turned(CLEAN, 4, turns, range(first, 9))
    finding = only(results)
    assert (finding.kind, finding.board, finding.quarter_turns) == (FindingKind.TURNED, 4, turns)
    assert (finding.from_round, finding.to_round) == (first, None)
    assert (finding.sure, finding.fouled, finding.needs_restoring) == (True, True, True)
    assert finding.line_ids == ids(results, 4, range(first, 9))
    assert {line.group for line in finding.remedy.lines} == {1}


@pytest.mark.parametrize("seats", [(N, E), (S, W), (E, S)])
def test_a_swap_is_found(seats):
    finding = only(played_with(CLEAN, 2, CLEAN.boards[2].deal.swapped(*seats), range(3, 9)))
    assert (finding.kind, finding.seats, finding.from_round) == (FindingKind.SWAPPED, seats, 3)


def test_results_before_the_foul_and_after_restoring_stay_together():
    results = turned(CLEAN, 4, 1, range(3, 6))
    finding = only(results)
    assert (finding.from_round, finding.to_round, finding.needs_restoring) == (3, 5, False)
    assert [line.group for line in lines_of(accept(results, finding), 4)] == [0, 0, 1, 1, 1, 0, 0, 0]


def test_one_odd_line_is_a_wrong_declarer_and_not_a_foul():
    assert only(turned(CLEAN, 4, 1, [8])).kind is FindingKind.WRONG_DECLARER


def test_a_layout_that_every_table_shared_is_no_foul():
    results = turned(CLEAN, 4, 1, range(1, 9))
    finding = only(results)
    assert (finding.kind, finding.fouled, finding.remedy.lines) == (FindingKind.TURNED, False, ())
    assert finding.remedy.boards[0].deal == CLEAN.boards[4].deal.turned(1)
    assert findings(accept(results, finding)) == ()


def test_a_wrong_deal_withdraws_the_record():
    results = played_with(CLEAN, 6, OTHER_DEAL, range(1, 9))
    finding = only(results)
    assert (finding.kind, finding.remedy.withdrawn_boards) == (FindingKind.WRONG_DEAL, (6,))
    assert [each.reason for each in report(results).not_checked] == [
        "the cards that were played are not known"
    ]
    assert findings(accept(results, finding)) == ()


def test_two_trays_with_each_others_deals_are_named():
    results = faults.with_deals(CLEAN, {2: CLEAN.boards[7].deal, 7: CLEAN.boards[2].deal})
    found = findings(results)
    assert [(each.board, each.suggested_board) for each in found] == [(2, 7), (7, 2)]
    assert found[0].remedy.boards[0].deal == CLEAN.boards[2].deal


def test_a_turn_shows_without_leads():
    finding = only(faults.without_leads(turned(CLEAN, 4, 1, range(5, 9))))
    assert (finding.kind, finding.from_round) == (FindingKind.TURNED, 5)


def test_a_line_that_says_nothing_makes_the_round_a_range():
    results = turned(CLEAN, 4, 1, range(5, 9))
    (silent,) = lines_of(results, 4, [4])
    finding = only(faults.with_lines(results, [replace(silent, outcome=Played(silent.outcome.ns_score))]))
    assert (finding.round_range, finding.ask_line_ids) == ((4, 5), (silent.id,))


def test_without_rounds_the_lines_are_grouped_and_no_round_is_claimed():
    results = turned(CLEAN, 4, 3, [1, 4, 5, 8])
    finding = only(faults.without_order(results))
    assert (finding.from_round, finding.round_range, finding.quarter_turns) == (None, None, 3)
    assert finding.line_ids == ids(results, 4, [1, 4, 5, 8])


def test_the_order_of_the_lines_does_not_matter():
    results = turned(CLEAN, 4, 1, range(5, 9))
    assert findings(replace(results, lines=results.lines[::-1])) == findings(results)


def test_one_line_without_a_round_does_not_lose_the_others():
    results = turned(CLEAN, 4, 1, range(4, 9))
    finding = only(faults.with_lines(results, [replace(lines_of(results, 4, [6])[0], round=None)]))
    assert (finding.from_round, len(finding.line_ids)) == (4, 5)


def test_each_tray_is_judged_by_itself():
    results = turned(faults.in_sections([CLEAN, CLEAN]), 4, 1, range(1, 9), section="B")
    finding = only(results)
    assert (finding.section, finding.fouled, len(finding.remedy.lines)) == ("B", True, 8)


def test_trays_share_a_group_only_if_they_held_the_same_cards():
    results = faults.in_sections([CLEAN] * 3)
    for section, turns in zip("ABC", (1, 3, 1), strict=True):
        results = turned(results, 4, turns, range(4, 9), section=section)
    assert {each.section: each.remedy.lines[0].group for each in findings(results)} == {
        "A": 1,
        "B": 2,
        "C": 1,
    }


def test_a_record_that_is_wrong_for_every_tray_is_one_finding():
    finding = only(turned(faults.in_sections([CLEAN, CLEAN]), 4, 1, range(1, 9)))
    assert (finding.fouled, len(finding.line_ids)) == (False, 16)


def test_the_key_lasts_as_lines_arrive():
    results = turned(CLEAN, 4, 1, range(3, 9))
    assert len({only(until(results, last)).key for last in range(5, 9)}) == 1


@pytest.mark.parametrize("view", [lambda results: results, faults.without_order], ids=["rounds", "no rounds"])
def test_after_a_ruling_only_a_later_line_is_news(view):
    whole = turned(CLEAN, 4, 1, range(3, 9))
    so_far = view(until(whole, 7))
    first = only(so_far)
    ruled = accept(so_far, first)
    assert findings(ruled) == ()

    later = and_then(ruled, view(whole))
    second = only(later)
    assert second.key != first.key
    assert [(line.id, line.group) for line in second.remedy.lines] == [(*ids(whole, 4, [8]), 1)]
    assert findings(accept(later, second)) == ()


def test_a_board_restored_after_a_ruling_raises_nothing():
    whole = turned(CLEAN, 4, 1, range(3, 7))
    so_far = until(whole, 6)
    assert findings(and_then(accept(so_far, only(so_far)), whole)) == ()


def test_only_the_evidence_names_cards():
    finding = only(turned(CLEAN, 4, 1, range(3, 9)))
    assert not re.search("[♠♥♦♣]", finding.message + finding.remedy.summary + repr(finding))
    assert re.search("led [♠♥♦♣]", " ".join(finding.evidence))


def test_scores_alone_are_not_checked_and_not_fine():
    checked = report(scores_only(turned(CLEAN, 4, 1, range(3, 9))))
    assert checked.findings == ()
    assert {each.reason for each in checked.not_checked} == {"only the score was recorded"}
    assert checked.checks[4].passed == (CheckKind.SCORES,)
    assert set(checked.checks[4].not_made) == {CheckKind.CONTRACTS, CheckKind.LEADS, CheckKind.SCAN}


def test_each_board_says_what_it_passed():
    checks = report(turned(CLEAN, 4, 1, range(3, 9))).checks
    assert checks[3].passed == (CheckKind.SCORES, CheckKind.CONTRACTS, CheckKind.LEADS)
    assert checks[4].failed == (CheckKind.CONTRACTS, CheckKind.LEADS)


def test_a_traveller_of_thousands_of_lines():
    crowd = [replace(line, id=n, round=n) for n, line in enumerate(lines_of(CLEAN, 4) * 250, 1)]
    crowd[1500:] = [faults.turned(line, 1) for line in crowd[1500:]]
    finding = only(replace(CLEAN, lines=tuple(crowd)))
    assert (finding.kind, len(finding.line_ids)) == (FindingKind.TURNED, 500)


@pytest.mark.parametrize(("last", "to_round"), [(8, None), (6, 6)])
def test_a_line_missing_from_the_start_of_a_group_does_not_mean_that_the_board_was_restored(last, to_round):
    results = turned(CLEAN, 4, 1, range(3, last + 1))
    grouped = ids(results, 4, range(4, last + 1))
    lines = tuple(replace(line, group=1) if line.id in grouped else line for line in results.lines)
    finding = only(replace(results, lines=lines))
    assert (finding.line_ids, finding.to_round) == (ids(results, 4, [3]), to_round)
    assert finding.needs_restoring == (to_round is None)


def test_a_turn_that_may_not_date_from_round_one_does_not_surely_change_the_record():
    results = faults.without_leads(turned(CLEAN, 4, 1, range(1, 9)))
    (first,) = lines_of(results, 4, [1])
    finding = only(faults.with_lines(results, [replace(first, outcome=Played(first.outcome.ns_score))]))
    assert (finding.round_range, finding.sure, finding.ask_line_ids) == ((1, 2), False, (first.id,))
    assert [(len(remedy.boards), len(remedy.lines)) for remedy in finding.remedies] == [(1, 0), (0, 7)]


def test_a_ruling_on_declarer_that_the_traveller_refutes_is_offered_back():
    (true,) = lines_of(CLEAN, 4, [1])
    results = faults.with_lines(CLEAN, [faults.turned(true, 1)])
    assert accept(results, only(results, sent={true.id: true.outcome})) == CLEAN
