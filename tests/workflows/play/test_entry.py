"""Entering and correcting results, the phases of a session, and its history."""

import datetime
from fractions import Fraction

import pytest

from station.bridge import SEATS, Method
from station.errors import ConflictError, InputError, NotFoundError
from station.scoring import ScoringOptions
from station.store.journal import By
from station.store.session_facts import Phase
from station.workflows.play import entry, setup
from station.workflows.play.entry import Typed
from station.workflows.review import history, publications, travellers
from station.workflows.state.actions import ReasonNeededError
from station.workflows.state.club import Club
from station.workflows.state.secrecy import Sight
from tests.support.hall import MITCHELL, Hall, dealt_box


@pytest.fixture
def hall(club):
    return Hall(club, MITCHELL)


def scores(hall):
    return [line.outcome.ns_score for line in hall.now.lines.values()]


def test_a_repeated_key_repeats_nothing_even_after_a_correction_and_a_restart(tmp_path):
    tap = By("table 1", key="one tap")
    with Club.open(tmp_path) as club:
        hall = Hall(club, MITCHELL)
        first = hall.send(1, 1, 1, "110", tap)
        hall.do(entry.correct_line, 1, Typed(1, "1", "6", "140"))
    with Club.open(tmp_path) as club:
        hall = Hall(club, session=hall.id)
        assert hall.send(1, 1, 1, "110", tap) == first
        assert (scores(hall), hall.open()) == ([140], [])


def test_a_second_device_that_agrees_but_for_the_lead_is_no_dispute(hall):
    hall.send(1, 1, 1, "4S N = SA")
    assert hall.send(1, 1, 1, "4S N = D2") == []


def test_a_table_is_answered_alike_whether_or_not_its_lead_fits(club):
    hall = Hall(club, MITCHELL, [dealt_box(club)])
    deal = hall.now.boards[1].deal
    cards = [hand[0] for hand in map(deal.hand, SEATS)]
    replies = [
        hall.send(at.round, at.table, 1, f"1NT N = {card}")
        for at, card in zip(MITCHELL.of_board(1), cards, strict=False)
    ]
    assert [[record.fact.kind for record in reply] for reply in replies] == [["line.entered"]] * 4


def test_choosing_between_three_versions_comes_to_an_end(hall):
    for result in ("110", "140", "170", "140"):
        hall.send(1, 1, 1, result)
    assert (scores(hall), len(hall.open())) == ([110], 2)
    hall.accept(hall.open()[0])
    hall.accept(hall.open()[0])
    assert (scores(hall), hall.open()) == ([170], [])


def test_a_dispute_ends_when_the_line_is_corrected_to_agree(hall):
    hall.send(1, 1, 1, "4S N = SA")
    hall.send(1, 1, 1, "4S N +1 D2")
    hall.do(entry.correct_line, 1, Typed(1, "1", "6", "4S N +1"))
    assert hall.open() == []
    assert hall.now.line(1).outcome.lead.name == "SA"


def test_devices_can_disagree_on_who_sat_where(hall):
    hall.send(1, 1, 1, "110")
    hall.send(1, 1, 1, "110", switched=True)
    hall.accept(hall.open()[0])
    assert hall.now.line(1).ns == hall.pair(6)


def test_a_table_can_enter_only_its_own_results_and_not_after_they_are_final(hall):
    with pytest.raises(NotFoundError, match="does not play board 3"):
        hall.send(1, 1, 3, "110")
    with pytest.raises(InputError, match="Only the director"):
        hall.send(1, 1, 1, "60/60")
    hall.end(final=True)
    with pytest.raises(ConflictError, match="final"):
        hall.send(1, 1, 1, "110")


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
    hall.do(entry.correct_line, 1, Typed(1, "1", "6", ""), 1)
    hall.do(entry.correct_line, 1, Typed(2, "1", "6", ""), 1)
    assert (scores(hall), hall.now.line(1).group) == ([620], 0)


def test_undoing_one_correction_leaves_a_later_one(hall):
    hall.type(1, 1, 6, "110")
    action = hall.do(entry.correct_line, 1, Typed(1, "1", "6", "140"))[0].action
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
        hall.do(entry.correct_line, 1, Typed(1, "1", "6", "420"), reason=" ")
    hall.do(entry.correct_line, 1, Typed(1, "1", "6", "420"), reason="Both pairs agree")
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
