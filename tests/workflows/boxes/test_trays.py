"""Saying that a box holds a set, and taking a recording back."""

import pytest

from station.errors import ConflictError
from station.store.journal import By
from station.workflows.boxes import checks, trays
from station.workflows.boxes.boxes import add_box, box_labelled, describe_box, put_box_away
from station.workflows.boxes.deal_sets import make_set
from station.workflows.boxes.set_effects import set_effects
from station.workflows.boxes.stock import box_cautions, mixed_sets, tray_states
from tests.support.desk import deal, held
from tests.support.hall import Hall, deals, dealt_box


def other_set(club, numbers, name="Other", seed=2):
    return make_set(club, By(), name, [deals(seed)[number] for number in numbers])[0].subject


def test_the_effect_names_every_kind_of_board(club):
    add_box(club, By(), "Red", range(1, 5))
    for number, cards in ((1, deal(1)), (2, deals(2)[2].deal), (4, deal(4))):
        trays.record_tray(club, By(), 1, number, cards.scan())
    (effect,) = set_effects(club, other_set(club, [1, 2, 3, 5]), [1])
    found = (effect.replaced, effect.unchanged, effect.filled, effect.kept, effect.left_out)
    assert found == ([1], [2], [3], [4], [5])


def test_a_tray_recorded_since_the_effect_was_shown_is_not_replaced(club):
    add_box(club, By(), "Red", [1, 2])
    deal_set, seen = other_set(club, [1, 2]), club.journal.head()
    trays.record_tray(club, By(), 1, 2, deal(2).scan())
    with pytest.raises(ConflictError, match="Board 2"):
        trays.declare_dealt(club, By(), 1, deal_set, seen=seen)
    assert held(club) == {1: None, 2: deal(2)}


def test_undo_gives_back_the_trays_their_checks_and_the_hand_records(club):
    hall = Hall(club, boxes=[dealt_box(club)])
    checks.check_tray(club, By(), 1, 2, deal(2).scan())
    box, pinned = club.box(1), hall.now.boards
    trays.declare_dealt(club, By(), 1, other_set(club, range(1, 9)))
    assert hall.now.boards != pinned
    recording = trays.last_recording(club, 1)[0].action
    trays.undo_recording(club, By(), recording)
    assert (club.box(1), hall.now.boards, trays.last_recording(club, 1)) == (box, pinned, [])
    with pytest.raises(ConflictError):
        trays.undo_recording(club, By(), recording)


def test_undo_empties_a_tray_that_was_empty_and_spares_one_recorded_since(club):
    add_box(club, By(), "Red", [1, 2])
    empty = club.tray(1, 1)
    recording = trays.declare_dealt(club, By(), 1, other_set(club, [1, 2]))[0].action
    trays.record_tray(club, By(), 1, 2, deal(2).scan())
    trays.undo_recording(club, By(), recording)
    assert (club.tray(1, 1), held(club)[2]) == (empty, deal(2))


def test_each_trays_set_is_named_and_a_mix_is_told(club):
    dealt_box(club)
    trays.declare_dealt(club, By(), 1, other_set(club, [23, 24]))
    assert [state.set_name for state in tray_states(club, 1)][21:] == ["Set 1", "Other", "Other"]
    assert "boards 1-22 from Set 1; boards 23-24 from Other" in mixed_sets(club, club.box(1))
    assert mixed_sets(club, club.box(1), range(1, 23)) == ""


def test_a_file_read_twice_is_no_mix(club):
    add_box(club, By(), "Red", [1, 2, 3])
    trays.declare_dealt(club, By(), 1, other_set(club, [1]))
    trays.declare_dealt(club, By(), 1, other_set(club, [1, 2, 3], "Again"))
    assert mixed_sets(club, club.box(1)) == ""


def test_a_box_is_a_copy_only_while_it_shares_deals(club):
    for name in ("Red", "Blue"):
        add_box(club, By(), name, [1, 2])
    trays.declare_dealt(club, By(), 1, other_set(club, [1, 2]), [2])
    assert (club.box(2).copy_of, held(club, "Blue")) == (1, held(club))
    trays.record_tray(club, By(), 2, 1, deal(1).scan())
    assert box_cautions(club, club.box(2)) == ["It is not a copy of Red on board 1."]
    trays.record_tray(club, By(), 2, 2, deal(2).scan())
    assert club.box(2).copy_of is None


def test_a_printed_label_outlives_a_renaming_until_its_name_is_taken(club):
    add_box(club, By(), "Red", [1])
    describe_box(club, By(), 1, "Crimson", [1])
    assert box_labelled(club, "red").id == 1
    add_box(club, By(), "Red", [1])
    assert box_labelled(club, "red").id == 2


def test_a_box_in_play_is_not_put_away(club):
    hall = Hall(club, boxes=[dealt_box(club)])
    with pytest.raises(ConflictError):
        put_box_away(club, By(), 1)
    hall.end()
    put_box_away(club, By(), 1)
    assert (club.box_names(put_away=False), club.box(1).put_away) == ({}, True)


def test_a_box_that_was_wrongly_said_to_be_shuffled_gets_its_records_back(club):
    dealt_box(club)
    before = club.box(1)
    Hall(club, boxes=[1], predealt=False)
    assert club.box(1).boards == []
    trays.undo_recording(club, By(), trays.last_recording(club, 1)[0].action)
    assert club.box(1) == before
