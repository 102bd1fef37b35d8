"""Entering and correcting results, the phases of a session, and its history."""

import datetime
from fractions import Fraction

import pytest

from station.bridge import Markings, Method
from station.errors import ConflictError, InputError
from station.movement import Plan, build
from station.scoring import ScoringOptions
from station.store.session_facts import Phase
from station.workflows.play import entry, setup
from station.workflows.play.entry import Correction, Typed
from station.workflows.review import history, publications, travellers
from station.workflows.state.actions import ReasonNeededError
from station.workflows.state.secrecy import Sight
from tests.support.hall import MITCHELL, Hall, dealt_box


@pytest.fixture
def hall(club):
    return Hall(club, MITCHELL)


def scores(hall):
    return [line.outcome.ns_score for line in hall.now.lines.values()]


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        (Typed(11, "1", "6", "p"), "no board 11"),
        (Typed(1, "1", "11", "p"), "no pair '11'"),
        (Typed(1, "1", "1", "p"), "against itself"),
        (Typed(1, "1", "", "p"), "Which pair sat E-W"),
        (Typed(2, "6", "1", "p"), "already has a line"),
    ],
)
def test_a_line_that_cannot_be_is_refused(hall, typed, says):
    hall.type(2, 1, 6)
    with pytest.raises((InputError, ConflictError), match=says):
        hall.do(entry.enter_line, typed)


def test_a_line_moved_to_another_board_is_rescored_and_leaves_its_group(hall):
    hall.type(1, 1, 6, "4S N =")
    hall.do(entry.correct_line, 1, Correction(1, "1", "6", ""), 1)
    hall.do(entry.correct_line, 1, Correction(2, "1", "6", ""), 1)
    assert (scores(hall), hall.now.line(1).group) == ([620], 0)


def test_undoing_one_correction_leaves_a_later_one(hall):
    hall.type(1, 1, 6, "110")
    action = hall.do(entry.correct_line, 1, Correction(1, "1", "6", "140"))[0].action
    hall.do(entry.swap_pairs, 1)
    hall.do(history.undo, action)
    assert (scores(hall), hall.now.line(1).ns) == ([110], hall.pair(6))
    assert hall.do(history.undo, action) == []


def test_a_cancellation_cannot_be_undone_into_a_second_line(hall):
    hall.type(1, 1, 6, "110")
    cancelled = hall.do(entry.cancel_line, 1)[0].action
    hall.type(1, 1, 6, "140")
    with pytest.raises(ConflictError, match="another line on board 1"):
        hall.do(history.undo, cancelled)
    hall.do(entry.cancel_line, 2)
    hall.do(history.undo, cancelled)
    assert scores(hall) == [110]


def test_the_start_of_a_session_cannot_be_undone(hall):
    with pytest.raises(ConflictError, match="cannot be undone"):
        hall.do(history.undo, hall.now.records[0].action)


def test_the_phases_come_in_order_and_ending_play_releases_the_cards(hall):
    with pytest.raises(ConflictError, match="provisional before"):
        hall.do(setup.set_phase, Phase.FINAL)
    assert not Sight(hall.now).cards(1)
    hall.end()
    assert Sight(hall.now).cards(1)
    hall.type(1, 1, 6)
    hall.do(setup.set_phase, Phase.FINAL)
    with pytest.raises(ReasonNeededError):
        hall.type(2, 1, 6)


def test_a_late_correction_gives_its_reason_shows_the_places_and_makes_exports_stale(hall):
    for at, result in zip(MITCHELL.of_board(1), ("110", "140", "170"), strict=False):
        hall.type(1, at.ns.number, at.ew.number, result)
    hall.end()
    hall.do(publications.note_published, "usebio", hall.now.seq)
    hall.do(setup.set_phase, Phase.FINAL)
    assert not publications.published(hall.now)["usebio"].stale
    with pytest.raises(ReasonNeededError):
        hall.do(entry.correct_line, 1, Correction(1, "1", "6", "420"), reason=" ")
    hall.do(entry.correct_line, 1, Correction(1, "1", "6", "420"), reason="Both pairs agree")
    change = history.history(hall.now)[0]
    assert (change.reason, change.after_play, change.undoable) == ("Both pairs agree", True, True)
    assert change.steps[0].told(Sight(hall.now)) == "Board 1, 1 N-S v 6 E-W: result changed: +110 became +420"
    winner = history.effect_of(hall.now, change.action)[0]
    assert (winner.pair, winner.places_gained) == (hall.pair(1), 2)
    assert publications.published(hall.now)["usebio"].stale


def test_the_history_tells_every_action_and_no_result_during_play(hall):
    hall.send(1, 1, 1, "4S N = SA")
    hall.send(1, 1, 1, "4S N +1")
    hall.do(history.undo, hall.accept(hall.open()[0]))
    hall.do(entry.fine, 1, Fraction(10), "Slow play")
    hall.do(setup.rename, "Cup night", datetime.date(2026, 3, 7))
    changes = history.history(hall.now)
    told = " ".join(step.told(Sight(hall.now)) for change in changes for step in change.steps)
    assert [change.undone for change in changes] == [False, False, False, True, False, False, False]
    assert "Pair 1 N-S fined 10" in told
    assert "4♠" not in told
    assert "4S" not in told


def test_a_fine_comes_off_the_total_and_holds_the_method(hall):
    hall.play(only=[1])
    before = {s.pair: s.total for s in hall.now.scores.ranking}
    hall.do(entry.fine, hall.pair_id(1), Fraction(25), "Slow play")
    assert {s.pair: s.total for s in hall.now.scores.ranking} == before | {
        hall.pair(1): before[hall.pair(1)] - 2
    }
    with pytest.raises(ConflictError, match="IMPs"):
        hall.do(setup.set_options, ScoringOptions(method=Method.BUTLER))


def test_typing_from_paper_is_led_from_line_to_line(hall):
    assert travellers.opponents(hall.now, Typed(1, "5", "", "")) == "9"
    hall.play(only=[1])
    assert travellers.next_due(hall.now, "", 1) == (MITCHELL.seating(1, 1), 2)
    hall.play()
    assert travellers.next_due(hall.now, "", 1) == (None, 1)


def test_one_box_cannot_be_both_copies(club):
    box = dealt_box(club)
    hall = Hall(club, MITCHELL, [box])
    with pytest.raises(InputError, match="box of its own"):
        hall.do(setup.choose_boxes, {("", 2): box}, predealt=True)


def test_an_earlier_correction_is_not_undone_from_under_a_later_one(hall):
    hall.type(1, 1, 6, "110")
    first, second = (
        hall.do(entry.correct_line, 1, Correction(result=text))[0].action for text in ("140", "170")
    )
    assert [change.undoable for change in history.history(hall.now)[:2]] == [True, False]
    with pytest.raises(ConflictError, match="Undo that first"):
        hall.do(history.undo, first)
    hall.do(history.undo, second)
    assert scores(hall) == [140]
    hall.do(history.undo, first)
    assert scores(hall) == [110]
    told = {change.action: change.steps[0].result for change in history.history(hall.now)}
    assert (told[first], told[second]) == ("+110 became +140", "+140 became +170")


def test_nor_is_an_earlier_marking_or_the_correction_of_a_line_that_is_gone(hall):
    hall.type(1, 1, 6, "110")
    corrected = hall.do(entry.correct_line, 1, Correction(result="140"))[0].action
    hall.do(entry.cancel_line, 1)
    marked = hall.do(setup.mark_board, 2, Markings.for_board(3))[0].action
    hall.do(setup.mark_board, 2, Markings.for_board(4))
    for action in (corrected, marked):
        with pytest.raises(ConflictError, match="Undo that first"):
            hall.do(history.undo, action)


def test_a_stale_sheet_saves_its_result_and_leaves_a_swap_alone(hall):
    hall.type(1, 1, 6, "110")
    seen = entry.last_change(hall.now, 1)
    for _ in range(2):  # On two pages, both drawn before either was sent.
        hall.do(entry.correct_line, 1, Correction(1, "1", "6"), switched=True, seen=seen)
    hall.do(entry.correct_line, 1, Correction(1, "1", "6", "140"), seen=seen)
    assert (scores(hall), hall.now.line(1).ns) == ([140], hall.pair(6))


def test_a_stale_sheet_cannot_overwrite_or_remove_what_it_has_not_seen(hall):
    hall.type(1, 1, 6, "110")
    seen = hall.now.seq
    hall.do(entry.correct_line, 1, Correction(result="140"))
    with pytest.raises(ConflictError, match="elsewhere"):
        hall.do(entry.correct_line, 1, Correction(result="170"), seen=seen)
    with pytest.raises(ConflictError, match="elsewhere"):
        hall.do(entry.cancel_line, 1, seen=seen)


def test_a_stale_sheet_s_numbers_are_those_of_its_own_time(hall):
    hall.type(1, 1, 6, "110")
    seen, pair = hall.now.seq, hall.pair_id(7)
    hall.do(setup.choose_movement, "", build(Plan("mitchell", 7, 2)))
    hall.do(entry.correct_line, 1, Correction(1, "1", "7"), seen=seen)
    assert hall.now.entered[1].ew == pair


def test_swapping_the_pairs_keeps_the_result_typed_beside_it(hall):
    hall.type(1, 1, 6, "110")
    hall.do(entry.correct_line, 1, Correction(1, "1", "6", "-140"), switched=True)
    assert (scores(hall), hall.now.line(1).ns) == ([-140], hall.pair(6))


@pytest.mark.parametrize("movement", [MITCHELL, None])
def test_a_pair_s_number_may_be_typed_with_a_zero_in_front(club, movement):
    hall = Hall(club, movement)
    hall.type(1, "01", "06", "420")
    hall.type(2, "1", "6", "110")
    assert [(line.ns.number, line.ew.number) for line in hall.now.lines.values()] == [("1", "6")] * 2
    assert MITCHELL.pair_named("06EW").number == "6"
