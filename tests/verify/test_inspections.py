"""Scans bound a foul, and the travellers narrow it."""

import random
import re
from dataclasses import replace

from benchmarks import verification_faults as faults
from station.bridge import AVERAGE, SEATS, Adjusted, Deal, Scan
from station.verify.findings import CheckKind, FindingKind, Inspection
from tests.support.simulated_sessions import (
    accept,
    and_then,
    findings,
    ids,
    lines_of,
    moved,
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
DEAL = CLEAN.boards[4].deal
GOOD, TURNED = DEAL.scan(), DEAL.turned(1).scan()
NEVER_LED = {
    seat: next(
        card for card in DEAL.hand(seat)[::-1] if card not in [x.outcome.lead for x in lines_of(CLEAN, 4)]
    )
    for seat in SEATS
}
EXCHANGED = moved(GOOD, (NEVER_LED[N], E), (NEVER_LED[E], N))
FOURTEEN = moved(GOOD, (NEVER_LED[N], E))


def scans(*seen):
    return {"inspections": [Inspection(4, "", 1, scan, after_round) for after_round, scan in seen]}


def test_a_good_scan_passes_and_part_of_one_does_not():
    assert CheckKind.SCAN in report(CLEAN, **scans((0, GOOD))).checks[4].passed
    partial = report(CLEAN, **scans((0, Scan.of({N: DEAL.hand(N)}))))
    assert partial.findings == ()
    assert CheckKind.SCAN in partial.checks[4].not_made


def test_the_travellers_narrow_what_the_scans_bound():
    results = until(turned(CLEAN, 4, 1, range(5, 9)), 6)
    finding = only(results, **scans((3, GOOD), (6, TURNED)))
    assert (finding.kind, finding.from_round, finding.round_range) == (FindingKind.TURNED, 5, (5, 5))
    assert (finding.probability, finding.needs_restoring) == (1, True)


def test_with_a_scan_one_line_is_enough():
    finding = only(until(turned(CLEAN, 4, 1, [6]), 6), **scans((6, TURNED)))
    assert (finding.kind, finding.line_ids) == (FindingKind.TURNED, ids(CLEAN, 4, [6]))


def test_silent_travellers_leave_the_bounds_as_they_are():
    finding = only(scores_only(until(CLEAN, 6)), **scans((3, GOOD), (6, TURNED)))
    assert (finding.from_round, finding.round_range, finding.remedy) == (None, (4, 6), None)
    assert finding.ask_line_ids == ids(CLEAN, 4, [4, 5, 6])


def test_a_good_scan_after_a_bad_one_means_restored():
    results, seen = turned(CLEAN, 4, 1, range(4, 7)), scans((6, TURNED), (6, GOOD))
    finding = only(results, **seen)
    assert (finding.from_round, finding.to_round, finding.needs_restoring) == (4, 6, False)
    ruled = accept(results, finding)
    assert [line.group for line in lines_of(ruled, 4)] == [0, 0, 0, 1, 1, 1, 0, 0]
    assert findings(ruled, **seen) == ()


def test_a_fault_caught_before_play_is_only_to_be_restored():
    finding = only(until(CLEAN, 0), **scans((0, TURNED)))
    assert (finding.needs_restoring, finding.fouled, finding.remedy) == (True, False, None)
    assert findings(CLEAN, **scans((0, TURNED), (0, GOOD))) == ()


def test_a_turn_after_the_last_table_and_restored_touches_no_result():
    assert findings(CLEAN, **scans((6, TURNED), (6, GOOD))) == ()


def test_a_later_line_joins_an_unrestored_foul_even_without_a_contract():
    whole, seen = turned(CLEAN, 4, 1, range(4, 9)), scans((6, TURNED))
    first = only(until(whole, 6), **seen)
    ruled = accept(until(whole, 6), first)
    assert findings(ruled, **seen) == ()
    second = only(and_then(ruled, scores_only(until(whole, 7))), **seen)
    assert second.key != first.key
    assert [(line.round, line.group) for line in second.remedy.lines] == [(7, 1)]


def test_exchanged_cards_that_leave_no_trace_list_the_tables_to_ask():
    finding = only(CLEAN, **scans((3, GOOD), (6, EXCHANGED), (6, GOOD)))
    assert (finding.kind, finding.from_round, finding.remedy) == (FindingKind.CARDS_MOVED, None, None)
    assert finding.ask_line_ids == ids(CLEAN, 4, [4, 5, 6])
    assert "no trace" in finding.message
    assert not re.search("[♠♥♦♣]", finding.message)
    assert NEVER_LED[N].label in " ".join(finding.evidence)


def test_a_moved_card_that_is_led_dates_the_exchange():
    (line,) = lines_of(CLEAN, 4, [5])
    leader = line.outcome.declarer.lho
    card, other = NEVER_LED[leader.lho], NEVER_LED[leader]
    results = faults.with_lines(until(CLEAN, 6), [replace(line, outcome=replace(line.outcome, lead=card))])
    finding = only(results, **scans((3, GOOD), (6, moved(GOOD, (card, leader), (other, leader.lho)))))
    assert finding.line_ids == ids(CLEAN, 4, [5, 6])
    assert (finding.round_range, finding.ask_line_ids) == ((4, 5), ids(CLEAN, 4, [4]))


def test_cards_that_every_table_shared_correct_the_record():
    seen = scans((0, EXCHANGED), (8, EXCHANGED))
    finding = only(CLEAN, **seen)
    assert (finding.kind, finding.fouled) == (FindingKind.HAND_RECORD_WRONG, False)
    assert finding.remedy.boards[0].deal == EXCHANGED.deal()
    assert findings(accept(CLEAN, finding), **seen) == ()


def test_fourteen_and_twelve_asks_the_last_table():
    finding = only(until(CLEAN, 6), **scans((6, FOURTEEN)))
    assert (finding.kind, finding.remedy, finding.ask_line_ids) == (
        FindingKind.WRONG_COUNT,
        None,
        ids(CLEAN, 4, [6]),
    )
    assert "Law 13" in finding.message


def test_play_with_fourteen_cards_gets_an_award_and_not_a_group():
    seen = scans((5, GOOD), (5, FOURTEEN), (6, FOURTEEN), (6, GOOD))
    finding = only(CLEAN, **seen)
    assert [(x.round, x.group, x.outcome) for x in finding.remedy.lines] == [
        (6, 0, Adjusted(AVERAGE, AVERAGE))
    ]
    assert findings(accept(CLEAN, finding), **seen) == ()


def test_good_scans_outweigh_odd_results_between_them():
    results = turned(CLEAN, 4, 2, [7, 8])
    assert FindingKind.TURNED in [each.kind for each in findings(results)]
    assert FindingKind.TURNED not in [each.kind for each in findings(results, **scans((7, GOOD), (8, GOOD)))]


def test_a_scan_of_another_deal_supplies_the_record():
    deal = Deal.shuffled(random.Random(5))
    finding = only(played_with(CLEAN, 4, deal, range(1, 9)), **scans((8, deal.scan())))
    assert (finding.kind, finding.remedy.boards[0].deal) == (FindingKind.WRONG_DEAL, deal)


def test_a_scan_of_one_copy_says_nothing_of_the_other():
    second = [
        replace(line, copy=2, id=line.id + 100) for line in lines_of(turned(CLEAN, 4, 1, range(5, 9)), 4)
    ]
    checked = report(replace(CLEAN, lines=CLEAN.lines + tuple(second)), **scans((8, GOOD)))
    assert [(each.copy, each.from_round) for each in checked.findings] == [(2, 5)]
    assert CheckKind.SCAN in checked.checks[4].not_made


def test_a_scan_helps_lines_that_have_no_rounds():
    results = faults.without_order(turned(CLEAN, 4, 1, [7, 8]))
    assert only(results, **scans((8, TURNED))).line_ids == ids(CLEAN, 4, [7, 8])
