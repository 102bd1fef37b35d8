"""Verification while the boards are still going round: both stories, rulings taken back, and holds."""

from dataclasses import replace

import pytest

from station.bridge import SEATS, Board, Deal, Scan, Seat
from station.errors import ConflictError, NotFoundError
from station.movement import Plan, build
from station.store.journal import By
from station.verify.findings import CheckKind
from station.workflows.boxes import checks, deal_sets, trays
from station.workflows.boxes.boxes import add_box
from station.workflows.play import entry, pairs
from station.workflows.play.held_boards import held_trays, hold_board, hold_notes
from station.workflows.review import history, publications
from station.workflows.review.findings import verification
from station.workflows.review.inbox import inbox
from station.workflows.review.open_findings import FindingCounter
from station.workflows.review.rulings import open_findings
from station.workflows.state.secrecy import Sight
from tests.support.hall import Hall, deals

DEAL = Deal.from_pbn("N:K42.6.98652.A974 AQ98.QJ98.Q3.Q63 T65.AT7.AK74.JT2 J73.K5432.JT.K85")
TURNED = DEAL.turned(1)
SENT = ["3H W -1 D6", "4D S -1 H2", "2H N +1 D9", "2H S +1 ST", "2H S +1 DA"]
"""Board 2's results when it is turned a quarter from round 3."""
UNTURNED = "2H E +1 ST"
SEVEN = build(Plan("mitchell", 7, 2))
VISITS = SEVEN.of_board(2)


@pytest.fixture
def hall(club):
    box = add_box(club, By(), "Red", range(1, 25))[0].subject
    made = deal_sets.make_set(club, By(), "Set", list({**deals(), 2: Board.standard(2, DEAL)}.values()))
    trays.declare_dealt(club, By(), box, made[0].subject)
    return Hall(club, SEVEN, [box])


def send(hall, *rounds, result=None):
    for round in rounds:
        hall.send(round, VISITS[round - 1].table, 2, result or SENT[round - 1])


def found(hall):
    return open_findings(hall.club, hall.now)


def scores(hall):
    return [(line.outcome.ns_score, line.group) for line in hall.now.travellers[2]][2:]


def show(hall, deal, *seats):
    checks.check_tray(hall.club, By(), 1, 2, Scan.of({seat: deal.hand(seat) for seat in seats or SEATS}))


def test_the_first_odd_line_keeps_both_stories_and_names_the_next_table(hall):
    send(hall, 1, 2, 3)
    [finding] = found(hall)
    assert (finding.sure, finding.undecided, finding.next_play) == (False, True, VISITS[3])
    assert finding.message.endswith(
        "Either the declarer is wrong or the board was turned. "
        f"Look at it before table {VISITS[3].table} plays it."
    )
    declarer, turned = (remedy.lines[0] for remedy in finding.remedies)
    assert [(each.outcome.ns_score, each.group) for each in (declarer, turned)] == [(-140, 0), (140, 1)]


@pytest.mark.parametrize("only_sure", [True, False])
def test_accepting_each_finding_as_it_comes_leaves_three_true_scores(hall, only_sure):
    for round in range(1, 6):
        send(hall, round)
        while ruled := [each for each in found(hall) if each.remedy and (each.sure or not only_sure)]:
            assert round == 3 or (ruled[0].kind, ruled[0].from_round) == ("turned", 3)
            assert round == 3 or "from round 3" in ruled[0].message
            hall.accept(ruled[0])
    assert scores(hall) == [(140, 1)] * 3
    [reminder] = found(hall)
    assert (reminder.from_round, reminder.next_play, reminder.remedies) == (3, VISITS[5], ())
    show(hall, DEAL)
    assert found(hall) == []
    board = verification(hall.now).checks[2]
    assert (board.fouled, board.passed) == (True, (CheckKind.SCORES,))


def mended_by_a_ruling(hall):
    hall.accept(found(hall)[0])


def mended_by_hand(hall):
    hall.do(entry.correct_line, 3, entry.Correction(result="2H W +1"))


@pytest.mark.parametrize("mend", [mended_by_a_ruling, mended_by_hand])
@pytest.mark.parametrize("expose", [lambda hall: send(hall, 4), lambda hall: show(hall, TURNED)])
def test_a_wrong_ruling_is_taken_back_in_one_step_which_can_be_undone(hall, mend, expose):
    send(hall, 1, 2, 3)
    mend(hall)
    assert (scores(hall), found(hall)) == ([(-140, 0)], [])
    expose(hall)
    [finding] = found(hall)
    assert "was wrong" in finding.message
    action = hall.accept(finding)
    assert set(scores(hall)) == {(140, 1)}
    assert hall.now.line(3).outcome.declarer is Seat.NORTH
    hall.do(history.undo, action)
    assert scores(hall)[0] == (-140, 0)


@pytest.mark.parametrize(
    "clear",
    [
        lambda hall: send(hall, 4, result=UNTURNED),
        lambda hall: show(hall, DEAL),
        lambda hall: show(hall, DEAL, Seat.EAST),
        lambda hall: hall.end(),
    ],
    ids=["a later line", "a scan", "one hand", "the end of play"],
)
def test_the_declarer_becomes_sure_once_the_board_is_cleared(hall, clear):
    send(hall, 1, 2, 3)
    clear(hall)
    [finding] = found(hall)
    assert (finding.kind, finding.sure, finding.next_play) == ("wrong_declarer", True, None)
    hall.accept(finding)
    assert (scores(hall)[0], found(hall)) == ((-140, 0), [])


@pytest.mark.parametrize("result", ["passed out", "110"])
def test_a_later_line_that_says_nothing_clears_nothing(hall, result):
    send(hall, 1, 2, 3)
    send(hall, 4, result=result)
    [finding] = found(hall)
    assert (finding.undecided, finding.next_play) == (True, VISITS[4])


def test_a_scan_from_before_the_odd_line_clears_nothing(hall):
    send(hall, 1, 2)
    show(hall, DEAL)
    send(hall, 3)
    assert found(hall)[0].undecided


@pytest.mark.parametrize("seat", SEATS)
def test_any_one_hand_shows_the_turn_and_then_that_the_board_is_restored(hall, seat):
    send(hall, 1, 2, 3)
    show(hall, TURNED, seat)
    [finding] = found(hall)
    assert (finding.kind, finding.quarter_turns, finding.from_round) == ("turned", 1, 3)
    assert (finding.sure, finding.line_ids, finding.next_play) == (True, (3,), VISITS[3])
    show(hall, DEAL, seat)
    [finding] = found(hall)
    assert (finding.line_ids, finding.next_play) == ((3,), None)


def test_a_board_restored_after_its_first_play_keeps_its_hand_record(hall):
    send(hall, 1, result=SENT[2])
    show(hall, TURNED)
    assert found(hall)[0].remedy.boards[0].deal == TURNED
    show(hall, DEAL)
    hall.accept(found(hall)[0])
    assert (hall.now.boards[2].deal, hall.groups(2)) == (DEAL, [1])


def test_what_can_be_saved_comes_before_what_is_sure(hall):
    hall.type(1, 1, 8, "np")
    send(hall, 1, 2, 3)
    assert [(each.board, each.sure) for each in found(hall)] == [(2, False), (1, True)]
    assert FindingCounter(hall.club).waiting(hall.now).count == 2


def test_a_playing_director_is_called_without_being_told_why(hall):
    hall.do(pairs.seat_director, hall.now.pair_ids[VISITS[5].ns])
    send(hall, 1, 2, 3)
    [finding] = inbox(hall.club, Sight(hall.now))
    assert (finding.kind, finding.next_play, finding.remedies) == ("needs_checking", VISITS[3], ())
    [urgent] = FindingCounter(hall.club).waiting(hall.now).urgent
    assert not {"turned", "declarer"} & set(urgent.text.replace(".", "").split())


def test_paper_typed_after_the_room_has_moved_on_calls_nobody(hall):
    hall.play(only=[1])
    send(hall, 1, 2, 3)
    assert [(each.undecided, each.next_play) for each in found(hall) if each.board == 2] == [(True, None)]


@pytest.mark.parametrize(
    "release",
    [
        lambda hall: hall.do(hold_board, 2, held=False),
        lambda hall: show(hall, DEAL, Seat.SOUTH),
        lambda hall: hall.dismiss(found(hall)[0]),
        lambda hall: hall.accept(found(hall)[0]),
        lambda hall: hall.end(),
    ],
    ids=["let go", "seen right", "dismissed", "ruled right", "the end of play"],
)
def test_a_hold_reaches_the_tables_to_come_until_it_ends(hall, release):
    send(hall, 1, 2, 3)
    hall.do(hold_board, 2)
    assert [bool(hold_notes(hall.now, at)) for at in VISITS] == [False] * 3 + [True] * 4
    assert hold_notes(hall.now, replace(VISITS[3], copy=2)) == ()
    release(hall)
    assert held_trays(hall.now) == []


def test_a_board_that_is_still_turned_stays_held(hall):
    send(hall, 1, 2, 3)
    hall.do(hold_board, 2)
    hall.accept(found(hall)[0], 1)
    show(hall, TURNED)
    assert (held_trays(hall.now), found(hall)[0].next_play) == ([(2, "", 1)], VISITS[3])


def test_only_a_board_in_play_can_be_held(hall):
    with pytest.raises(NotFoundError):
        hall.do(hold_board, 99)
    hall.end()
    with pytest.raises(ConflictError):
        hall.do(hold_board, 2)


def test_a_board_not_played_waits_for_a_decision_before_publishing(hall):
    hall.type(1, 1, 8, "np")
    assert "findings" in [caution.page for caution in publications.cautions(hall.club, hall.now)]
    hall.accept(found(hall)[0], 1)
    assert (hall.now.line(1).outcome.ns.percent, found(hall)) == (60, [])
