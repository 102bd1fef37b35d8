"""Findings about the cards, joined to the movement and the trays: accepted, dismissed and undone."""

import random
from dataclasses import replace

import pytest

from station.bridge import (
    SEATS,
    Adjusted,
    Deal,
    Markings,
    Played,
    Results,
    Scan,
    Seat,
    TravellerLine,
    Vulnerability,
)
from station.demo.play import play
from station.errors import ConflictError
from station.movement import Plan, build
from station.store.journal import By
from station.workflows.boxes import checks, trays
from station.workflows.boxes.boxes import add_box, describe_box
from station.workflows.play import entry, pairs, setup, timer
from station.workflows.play.imports import ResultsFile, merge_results
from station.workflows.review import history, rulings, travellers
from station.workflows.review.inbox import inbox
from station.workflows.state import secrecy
from station.workflows.state.secrecy import Sight
from tests.support.hall import RELAY, Hall, deals, dealt_box, redeal, standings, text_of, turned

SEVEN = build(Plan("mitchell", 7, 2))
BOARD = 3


@pytest.fixture
def hall(club):
    return Hall(club, SEVEN, [dealt_box(club)])


def turned_in(*rounds):
    return lambda board, at: turned(board) if board == BOARD and at.round in rounds else None


def scan(hall, cards, after_round=None, box=1, board=BOARD):
    seen = cards if isinstance(cards, Scan) else cards.deal.scan()
    return checks.check_tray(hall.club, By(), box, board, seen, occasion=checks.Occasion(after_round))


def with_cards_moved(*, exchanged):
    hands = {seat: list(deals()[BOARD].deal.hand(seat)) for seat in SEATS}
    hands[Seat.EAST].append(hands[Seat.WEST].pop())
    if exchanged:
        hands[Seat.WEST].append(hands[Seat.EAST].pop(-2))
    return Scan.from_names({seat.value: [card.name for card in hand] for seat, hand in hands.items()})


def a_turned_board(hall):
    hall.play(only=[BOARD], held=turned_in(4, 5, 6, 7))
    return "turned", lambda: hall.groups(BOARD) == [0, 0, 0, 1, 1, 1, 1]


def a_layout_that_every_table_shared(hall):
    hall.play(only=[BOARD], held=turned_in(*range(8)))
    return "turned", lambda: (set(hall.groups(BOARD)), hall.now.boards[BOARD]) == ({0}, turned(BOARD))


def a_declarer_on_the_wrong_side(hall):
    hall.play(only=[BOARD])
    line = hall.now.line(2)
    wrong = text_of(replace(line.outcome, declarer=line.outcome.declarer.lho))
    hall.do(entry.correct_line, 2, entry.Correction(BOARD, line.ns.number, line.ew.number, wrong))
    return "wrong_declarer", lambda: hall.now.line(2) == line


def two_results_under_each_other_s_numbers(hall):
    hall.play(but=[2], only=[3, 4])
    for board, other in ((3, 4), (4, 3)):
        hall.type(other, 2, 9, hall.result(board))
    return "wrong_board", lambda: all(
        text_of(hall.now.travellers[board][-1].outcome) == hall.result(board) for board in (3, 4)
    )


def the_wrong_deal_on_one_board(hall):
    hall.play(only=[BOARD], held=lambda board, at: deals(2)[board])
    return "wrong_deal", lambda: BOARD not in hall.now.boards


def a_set_shifted_by_one(hall):
    hall.play(1, 2, held=lambda board, at: replace(deals()[board], deal=deals()[board + 1].deal))
    return "shifted_set", lambda: hall.now.boards[BOARD].deal == deals()[BOARD + 1].deal


def two_hands_swapped(hall):
    hands = {seat: deals()[BOARD].deal.hand(seat) for seat in SEATS}
    hands |= {Seat.NORTH: hands[Seat.EAST], Seat.EAST: hands[Seat.NORTH]}
    swapped = replace(deals()[BOARD], deal=Deal.from_hands(hands))
    hall.play(1, 2, 3, 4, only=[BOARD])
    scan(hall, deals()[BOARD])
    hall.play(only=[BOARD], held=lambda board, at: swapped)
    scan(hall, swapped)
    return "swapped", lambda: hall.groups(BOARD) == [0, 0, 0, 0, 1, 1, 1]


def a_file_s_score_that_contradicts_its_contract(hall):
    hall.play(but=[2], only=[BOARD])
    played = play(deals()[BOARD], random.Random(0))
    line = TravellerLine(BOARD, *SEVEN.seating(1, 2).pairs, replace(played, ns_score=-played.ns_score))
    hall.do(merge_results, ResultsFile("night.csv", Results((line,)), hall.now.options, {}))
    return "wrong_score", lambda: hall.now.line(7).outcome == played


def the_wrong_deal_file(hall):
    hall.play(1, 2, held=lambda board, at: deals(2)[board])
    return "wrong_deal_file", lambda: not hall.now.results.boards


def fourteen_and_twelve(hall):
    hall.play(1, 2, only=[BOARD])
    scan(hall, deals()[BOARD], 1)
    scan(hall, with_cards_moved(exchanged=False), 1)
    scan(hall, with_cards_moved(exchanged=False), 2)
    return "wrong_count", lambda: [type(ln.outcome) for ln in hall.now.lines.values()] == [Played, Adjusted]


def two_devices_that_disagree(hall):
    hall.play(but=[2], only=[BOARD])
    hall.send(1, 2, BOARD, "110")
    hall.send(1, 2, BOARD, "-600")
    return "disputed", lambda: hall.now.line(7).outcome.ns_score == -600


MISHAPS = [
    a_turned_board,
    a_layout_that_every_table_shared,
    a_declarer_on_the_wrong_side,
    two_results_under_each_other_s_numbers,
    the_wrong_deal_on_one_board,
    a_set_shifted_by_one,
    two_hands_swapped,
    a_file_s_score_that_contradicts_its_contract,
    the_wrong_deal_file,
    fourteen_and_twelve,
    two_devices_that_disagree,
]


@pytest.mark.parametrize("mishap", MISHAPS)
def test_one_mishap_is_one_finding_to_accept_or_dismiss_and_either_can_be_undone(hall, mishap):
    kind, put_right = mishap(hall)
    [finding] = rulings.open_findings(hall.club, hall.now)
    before = hall.now.results
    assert (finding.kind, put_right()) == (kind, False)

    action = hall.accept(finding)
    assert (put_right(), hall.open()) == (True, [])
    hall.do(history.undo, action)
    assert (hall.now.results, hall.open(kind)) == (before, [finding])

    action = hall.dismiss(finding)
    assert (hall.now.results, hall.open(kind)) == (before, [])
    assert [record.fact.accepted for record in rulings.settled(hall.now)] == [False]
    hall.do(history.undo, action)
    assert (hall.open(kind), rulings.settled(hall.now)) == ([finding], [])


def test_a_clean_session_leaves_the_inbox_empty(hall):
    hall.play()
    assert hall.open() == []


def test_a_foul_stays_through_later_results_and_the_end_of_play_and_says_where_the_tray_is(hall):
    hall.play(1, 2, 3, 4, 5, only=[BOARD], held=turned_in(4, 5))
    [shown] = inbox(hall.club, Sight(hall.now))
    assert "from round 4" in shown.message
    assert "next played in round 6, at table 4" in shown.whereabouts
    hall.play(only=[BOARD], held=turned_in(6, 7))
    hall.end(final=True)
    [finding] = hall.open()
    assert finding.key == shown.key
    hall.accept(finding)
    assert hall.groups(BOARD) == [0, 0, 0, 1, 1, 1, 1]


def test_a_dismissal_outlasts_later_results_and_a_second_section(hall):
    hall.play(1, 2, 3, 4, 5, only=[BOARD], held=turned_in(4, 5))
    hall.dismiss(hall.open()[0])
    hall.play(only=[BOARD], held=turned_in(6, 7))
    hall.do(setup.choose_movement, "B", SEVEN)
    assert hall.open() == []


def test_a_scan_that_bears_out_a_dismissed_finding_brings_it_back(hall):
    hall.play(1, 2, 3, 4, 5, only=[BOARD], held=turned_in(4, 5))
    hall.dismiss(hall.open()[0])
    scan(hall, turned(BOARD))
    hall.dismiss(hall.open("turned")[0])
    assert hall.open() == []


def test_loading_the_right_deal_file_ends_the_finding(hall):
    the_wrong_deal_file(hall)
    lines = hall.now.lines
    hall.do(setup.load_hand_records, list(deals(2).values()))
    assert (hall.open(), hall.now.lines, hall.now.boards[1]) == ([], lines, deals(2)[1])


def test_a_line_that_the_director_takes_out_of_a_fouled_group_is_queried_once(hall):
    a_turned_board(hall)
    hall.accept(hall.open()[0])
    line = hall.now.line(4)
    hall.do(entry.correct_line, 4, entry.Correction(BOARD, line.ns.number, line.ew.number, ""), 0)
    [finding] = hall.open()
    hall.dismiss(finding)
    assert (finding.line_ids, hall.groups(BOARD), hall.open()) == ((4,), [0, 0, 0, 0, 1, 1, 1], [])


def test_a_late_line_joins_the_fouled_group(hall):
    hall.play(1, 2, 3, 4, 6, only=[BOARD], held=turned_in(4, 6))
    hall.accept(hall.open()[0])
    hall.play(5, only=[BOARD], held=turned_in(5))
    hall.accept(hall.open()[0])
    assert (hall.groups(BOARD), hall.open()) == ([0, 0, 0, 1, 1, 1], [])


def test_a_ruling_that_has_changed_since_it_was_shown_is_refused(hall):
    hall.play(1, 2, 3, 4, 5, only=[BOARD], held=turned_in(4, 5))
    [shown] = hall.open()
    hall.play(6, only=[BOARD], held=turned_in(6))
    with pytest.raises(ConflictError, match="has changed"):
        hall.accept(shown)


def test_results_from_before_a_foul_and_after_restoring_form_one_group(hall):
    hall.play(1, 2, 3, 4, 5, only=[BOARD], held=turned_in(3, 4, 5))
    scan(hall, turned(BOARD))
    scan(hall, deals()[BOARD])
    hall.play(only=[BOARD])
    [finding] = hall.open()
    assert not finding.needs_restoring
    hall.accept(finding)
    assert hall.groups(BOARD) == [0, 0, 1, 1, 1, 0, 0]
    for group, size in ((0, 4), (1, 3)):
        assert sum(each.points_ns for each in hall.now.scores.lines if each.line.group == group) == 6 * size


def test_scans_bound_a_foul_that_leaves_no_trace_and_name_the_tables_to_ask(hall):
    hall.play(1, 2, 3, only=[BOARD])
    scan(hall, deals()[BOARD])
    for at in SEVEN.of_board(BOARD)[3:5]:
        hall.type(BOARD, at.ns.number, at.ew.number, "110")
    scan(hall, with_cards_moved(exchanged=True))
    [finding] = hall.open()
    asked = [f"{at.ns.number} v {at.ew.number}" in finding.message for at in SEVEN.of_board(BOARD)]
    assert (finding.kind, asked) == ("cards_moved", [False] * 3 + [True] * 2 + [False] * 2)
    assert hall.groups(BOARD) == [0] * 5


def test_each_copy_of_a_board_is_judged_by_itself(club):
    first = dealt_box(club)
    second = dealt_box(club, "Blue", copy_of=first)
    hall = Hall(club, build(Plan("web", 10, 3, rounds=7)), [first, second])
    hall.play(only=[BOARD], held=lambda board, at: turned(board) if at.copy == 2 else None)
    scan(hall, turned(BOARD), box=second)
    [finding] = hall.open()
    assert (finding.needs_restoring, finding.copy) == (True, 2)
    hall.accept(finding)
    assert {(line.copy, line.group) for line in hall.now.travellers[BOARD]} == {(1, 0), (2, 1)}


def test_a_playing_director_learns_only_that_a_board_needs_checking(hall):
    due = SEVEN.of_board(BOARD)[5]
    hall.do(pairs.seat_director, hall.now.pair_ids[due.ns])
    hall.play(1, 2, 3, 4, 5, only=[BOARD], held=turned_in(4, 5))
    scan(hall, turned(BOARD))
    [shown] = inbox(hall.club, Sight(hall.now))
    assert shown.message == "Board 3 needs checking, and you have yet to play it."
    assert (shown.remedies, shown.evidence) == ((), None)
    assert shown.checker in SEVEN.of_board(BOARD)[0].pairs
    tile = travellers.overview(hall.club, Sight(hall.now))[BOARD - 1]
    assert (tile.scan, tile.needs_attention, tile.entered, tile.awaited) == ("", True, 5, 2)

    ticket = hall.do(secrecy.reveal, BOARD, cards=True)[0].seq
    asked = Sight.by_ticket(hall.now, ticket)
    assert inbox(hall.club, asked)[0].evidence
    assert not asked.results(BOARD + 1)
    assert not Sight.by_ticket(hall.now, ticket - 1).cards(BOARD)

    hall.do(timer.start_round, 6)
    hall.play(6, only=[BOARD], held=turned_in(6))
    [shown] = inbox(hall.club, Sight(hall.now))
    assert (shown.kind, shown.evidence) == ("turned", None)


def last_week(club):
    box = dealt_box(club)
    hall = Hall(club, RELAY, [box])
    hall.play(1, 2)
    hall.end(final=True)
    return hall, box


def test_trays_that_were_not_redealt_are_flagged_before_play_until_they_are(club):
    past, box = last_week(club)
    before = past.now.results
    hall = Hall(club, RELAY, [box])
    [finding] = hall.open()
    assert "boards 1-12 were played in Friday pairs" in finding.message
    redeal(club, box, 2)
    assert (hall.open(), hall.now.boards[1]) == ([], deals(2)[1])
    assert past.now.results == before


def test_a_box_wrongly_believed_redealt_is_caught_by_one_scan(club):
    _, box = last_week(club)
    redeal(club, box, 2)
    hall = Hall(club, RELAY, [box])
    assert hall.open() == []
    assert "not redealt" in scan(hall, deals()[BOARD]).message
    assert [finding.kind for finding in hall.open()] == ["not_redealt"]


def test_a_box_wrongly_believed_redealt_is_caught_in_round_one_and_no_result_stands(club):
    _, box = last_week(club)
    redeal(club, box, 2)
    hall = Hall(club, RELAY, [box])
    hall.play(1)
    [finding] = hall.open()
    assert finding.kind == "not_redealt"
    hall.accept(finding)
    assert not any(isinstance(line.outcome, Played) for line in hall.now.lines.values())


def test_two_boxes_with_one_set_are_flagged_until_they_are_declared_copies(hall):
    other = dealt_box(hall.club, "Blue")
    assert [finding.kind for finding in hall.open()] == ["twins"]
    describe_box(hall.club, By(), other, "Blue", range(1, 25), copy_of=1)
    assert hall.open() == []


def test_a_second_copy_that_differs_and_a_box_that_is_too_small(club):
    small = add_box(club, By(), "Small", range(1, 25))[0].subject
    redeal(club, small, 2)
    hall = Hall(club, build(Plan("web", 10, 3)), [dealt_box(club), small])
    assert sorted(finding.kind for finding in hall.open()) == ["boards_lacking"] * 2 + ["copies_differ"]


def test_a_tray_s_own_markings_govern_tonight_and_change_no_past_session(club):
    past, box = last_week(club)
    ranking = standings(past.now.scores)
    redeal(club, box, 2)
    hall = Hall(club, RELAY, [box])
    hall.type(1, 1, 7, "4S N =")
    hall.type(1, 6, 12, "420")
    trays.mark_tray(club, By(), box, 1, Markings(Seat.NORTH, Vulnerability.ALL))
    assert [line.outcome.ns_score for line in hall.now.lines.values()] == [620, 420]
    assert standings(past.now.scores) == ranking
    assert past.now.markings_of(1) == Markings.for_board(1)
    assert Hall(club, RELAY, [box]).now.markings_of(1).vulnerability is Vulnerability.ALL
