"""Choosing and changing the movement once there are results and names."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from station.bridge import Pair, Side
from station.errors import InputError
from station.movement import MovementKind, Plan, build
from station.workflows.play import entry, movements, pairs, room_changes, setup
from station.workflows.state.club import Club
from tests.support.hall import MITCHELL, RELAY, Hall, standings


def by_name(hall):
    """Who scored what against whom, without any pair number."""
    name = hall.now.results.names
    return {n: (line.board, name(line.ns), name(line.ew), line.outcome) for n, line in hall.now.lines.items()}


def seated(hall):
    movement = hall.now.movement("")
    return {movement.starting_seat(pair): hall.now.results.names(pair) for pair in movement.pairs}


def after_round_one(club, movement=RELAY):
    hall = Hall(club, movement)
    hall.name_everybody()
    hall.play(1)
    return hall


CHANGES = {
    "larger": Plan("mitchell", 7, 2),
    "smaller": Plan("mitchell", 5, 2),
    "skip": Plan("skip", 6, 2),
    "howell": Plan("howell", 6, 2),
    "rover": Plan("rover", 6, 2),
    "one winner": Plan("relay", 6, 2, one_winner=True),
    "E-W from 1": Plan("relay", 6, 2, ew_from_one=True),
}


@pytest.mark.parametrize("plan", CHANGES.values(), ids=CHANGES)
def test_names_and_results_stay_with_the_seat_and_come_back_on_changing_back(club, plan):
    hall = after_round_one(club)
    lines, seats, ranking = by_name(hall), seated(hall), standings(hall.now.scores)
    hall.do(setup.choose_movement, "", build(plan))
    assert by_name(hall) == lines
    assert all(seats.get(seat, "") == names for seat, names in seated(hall).items())
    assert len(hall.open()) <= 1
    hall.do(setup.choose_movement, "", RELAY)
    assert (by_name(hall), seated(hall), standings(hall.now.scores)) == (lines, seats, ranking)
    assert hall.open() == []


PLANS = [
    *CHANGES.values(),
    Plan("relay", 6, 2, missing="9"),
    Plan("relay", 6, 2, missing="6"),
    Plan("rover", 5, 2),
    Plan("howell", 4, 2, missing="8"),
    Plan("howell", 4, 2, stationary=("3",)),
    Plan("hesitation", 5, 2),
    Plan("mitchell", 5, 2, rounds=3, ew_from_one=True, missing="2EW"),
]


@settings(max_examples=15)
@given(st.lists(st.sampled_from(PLANS), min_size=2, max_size=4))
def test_no_run_of_changes_loses_a_result_or_gives_it_to_another_pair(plans):
    with tempfile.TemporaryDirectory() as folder, Club.open(Path(folder)) as club:
        hall = Hall(club, None)
        for round, plan in enumerate(plans, 1):
            before = by_name(hall)
            hall.do(setup.choose_movement, "", build(plan))
            assert by_name(hall) == before
            assert len(set(hall.now.roster.values())) == len(hall.now.roster) == len(hall.now.pair_ids)
            for notice in hall.open():
                assert notice.kind == "movement_changed"
                hall.accept(notice)
            hall.name_everybody()
            hall.play(round, only=range(1, 13, 2))
        marked = [
            (each.line.board, each.line.pair(side))
            for each in hall.now.scores.lines
            for side in Side
            if each.points(side) is not None
        ]
        assert len(marked) == len(set(marked))


def test_travellers_typed_after_the_change_are_still_the_old_movement_s(club):
    hall = Hall(club)
    hall.do(setup.choose_movement, "", build(Plan("skip", 6, 2)))
    for at in RELAY.in_round(1):
        hall.type(at.boards[0], at.ns.number, at.ew.number)
    assert [notice.kind for notice in hall.open()] == ["movement_changed"]


@pytest.mark.parametrize("plan", [Plan("mitchell", 5, 2), Plan("howell", 5, 2), Plan("howell", 4, 2)])
def test_pairs_typed_by_table_in_both_directions_stay_apart_under_any_movement(club, plan):
    hall = Hall(club, None)
    for table in range(1, 6):
        hall.type(2 * table, table, table)
    hall.name_everybody()
    lines, typed = (
        by_name(hall),
        {(int(p.number), p.side): hall.now.results.names(p) for p in hall.now.players},
    )
    hall.do(setup.choose_movement, "", build(plan))
    assert by_name(hall) == lines
    assert seated(hall).items() <= typed.items()


def test_a_howell_pair_typed_in_both_columns_becomes_one_pair(club):
    hall, howell = Hall(club, None), build(Plan("howell", 4, 2))
    for at in howell.seatings[:12]:
        hall.type(at.boards[0], at.ns.number, at.ew.number)
    hall.do(setup.choose_movement, "", howell)
    assert [standing.boards for standing in hall.now.scores.ranking] == [3] * 8
    assert [line.round for line in hall.now.lines.values()] == [at.round for at in howell.seatings[:12]]
    assert hall.open() == []


def test_a_pair_that_must_stay_still_keeps_its_names(club):
    hall = Hall(club, build(Plan("howell", 4, 2)))
    hall.name_everybody()
    names = dict(hall.now.players)
    hall.do(setup.choose_movement, "", build(Plan("howell", 4, 2, stationary=("3",))))
    assert hall.now.players == names
    assert hall.now.movement("").stationary_pairs == (Pair("3"),)


@pytest.mark.parametrize("missing", ["6", "12", "9"])
def test_a_half_table_becomes_a_rover_with_every_pair_placed(club, missing):
    hall = after_round_one(club, RELAY.without(RELAY.pair_named(missing)))
    everybody = set(seated(hall).values())
    hall.do(setup.choose_movement, "", build(Plan("rover", 5, 2)))
    assert set(seated(hall).values()) == everybody


def test_the_event_scores_without_a_dropped_round(club):
    hall = Hall(club, MITCHELL)
    hall.play(1, 2, 3, 4)
    ranking = standings(hall.now.scores)
    hall.do(setup.choose_movement, "", MITCHELL.shortened(4))
    assert (hall.now.awaited, hall.open(), standings(hall.now.scores)) == (0, [], ranking)


@pytest.mark.parametrize("keep_results", [False, True])
def test_a_round_that_some_tables_had_begun_is_dropped_with_or_without_their_results(club, keep_results):
    hall = Hall(club, MITCHELL)
    hall.play(1, 2, 3, 4)
    without = standings(hall.now.scores)
    hall.play(5, but=(1, 2, 3))
    with_them = standings(hall.now.scores)
    hall.do(room_changes.drop_rounds, "", 4, keep_results=keep_results)
    assert with_them != without
    assert (hall.now.awaited, standings(hall.now.scores)) == (0, with_them if keep_results else without)


def test_a_second_section_is_scored_across_the_field(club):
    hall = after_round_one(club, MITCHELL)
    lines = by_name(hall)
    hall.do(setup.choose_movement, "B", MITCHELL)
    hall.play(1, section="B")
    assert hall.now.sections == ["A", "B"]
    assert lines.items() <= by_name(hall).items()
    assert {each.top for each in hall.now.scores.lines} == {2}
    assert (len(hall.now.scores.ranking), hall.open()) == (20, [])
    with pytest.raises(InputError, match="no section"):
        hall.type(3, 1, 10, section="C")


def test_a_fine_and_the_director_s_seat_follow_their_pair(club):
    hall = after_round_one(club, MITCHELL)
    hall.do(entry.fine, hall.pair_id(7), 10, "Slow play")
    hall.do(pairs.seat_director, hall.pair_id(7))
    hall.do(setup.choose_movement, "", build(Plan("mitchell", 7, 2)))
    assert hall.now.director == hall.now.results.fines[0].pair == Pair("9", Side.EW)


def built(club, recipe, **wishes):
    return movements.first_movement(club, movements.MovementChoice(recipe, **wishes)).movement


def test_every_suggestion_can_be_built_again_from_its_recipe(club):
    for choice in movements.suggestions(11, 24, [], None):
        assert len(built(club, choice.recipe).pairs) == 11
    recipe = movements.recipe_of(Plan(MovementKind.RELAY, 6, 2, missing="12"))
    assert Pair("6", Side.EW) not in built(club, recipe, ew_from_one=True).pairs
    with pytest.raises(InputError, match="from the list"):
        built(club, "own 1 2")
