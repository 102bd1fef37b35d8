import datetime
from dataclasses import replace

from station.bridge import Method
from station.movement import MovementKind, Plan, build
from station.store.journal import By
from station.store.session_facts import Described
from station.workflows.boxes.ready_boxes import offer_box
from station.workflows.play import movements, regulars, setup, timer
from station.workflows.play.movements import MovementChoice
from station.workflows.play.pair_names import name_pairs
from station.workflows.play.usual_pairs import usual_pairs
from tests.support.hall import MITCHELL, Hall, dealt_box, redeal

HOWELL = Plan(MovementKind.HOWELL, 4, 3)


def start(club, plan=HOWELL, title="Tuesday pairs", **more):
    described = Described(title=title, date=datetime.date(2026, 3, 3))
    choice = MovementChoice(movements.recipe_of(plan))
    chosen = regulars.StartChoices(described, "ebu", Method.MATCHPOINTS, choice, 24, remember=True)
    return Hall(club, session=regulars.start(club, By(), replace(chosen, **more))[0].subject)


def first_offer(club, pairs, boards=24):
    offers = movements.suggestions(pairs, boards, [], None)
    return regulars.with_usual_first(club, regulars.regular(club, 1), offers, pairs, boards, None)[0]


def test_the_scoring_and_the_timer_s_pace_are_last_week_s(club):
    first = start(club)
    first.do(setup.use_preset, "acbl")
    for round, minutes in ((1, 19), (2, 19), (3, 10)):
        first.do(timer.start_round, round, minutes)
    second = start(club, title="Christmas pairs", regular=1)
    assert (second.now.options, timer.round_seconds(second.now)) == (first.now.options, 19 * 60)
    assert timer.round_seconds(start(club, Plan(MovementKind.MITCHELL, 5, 4)).now) == 25 * 60
    other = start(club, title="Friday pairs")
    assert (other.now.options != first.now.options, timer.round_seconds(other.now)) == (True, 22 * 60)
    assert [(each.name, len(each.held)) for each in regulars.regulars(club)] == [
        ("Friday pairs", 1),
        ("Tuesday pairs", 3),
    ]


def test_a_one_off_a_discarded_and_a_retired_session_are_not_offered(club):
    start(club, remember=False)
    start(club, title="Slip").do(setup.discard)
    assert regulars.regulars(club) == []
    start(club)
    regulars.retire(club, By(), regulars.regulars(club)[0].id)
    assert regulars.regulars(club) == []


def test_the_movement_last_played_by_so_many_pairs_comes_first_unless_it_was_changed(club):
    unusual = Plan(MovementKind.MITCHELL, 5, 3, one_winner=True)
    hall = start(club, unusual)
    start(club)
    assert (first_offer(club, 10).recipe, first_offer(club, 10).usual) == (movements.recipe_of(unusual), True)
    assert not first_offer(club, 10, boards=18).usual
    assert not first_offer(club, 16).usual
    hall.do(setup.choose_movement, "", build(Plan(MovementKind.HOWELL, 5, 2)))
    assert not first_offer(club, 10).usual


def test_a_movement_is_preferred_with_a_half_table_too(club):
    second = movements.suggestions(14, 24, [], None)[1]
    start(club, movement=MovementChoice(second.recipe))
    assert (first_offer(club, 13).name, first_offer(club, 13).usual) == (second.name, True)


def test_the_usual_pairs_are_those_of_the_same_regular_session(club):
    start(club).do(name_pairs, {1: ["A", "B"], 2: ["C", "D"]})
    start(club).do(name_pairs, {1: ["E", "F"], 2: ["B", "A"]})
    start(club, title="Friday pairs").do(name_pairs, {1: ["G", "H"]})
    usual = usual_pairs(club, start(club).now)
    found = [
        ["".join(one.player.name for one in pair) for pair in its] for its in (usual.last_time, usual.others)
    ]
    assert found == [["EF", "BA"], ["CD"]]


def test_the_box_offered_is_dealt_and_has_not_been_played(club):
    red, blue = dealt_box(club), dealt_box(club, "Blue", 2)
    hall = Hall(club, MITCHELL, [red])
    assert offer_box(club, hall.now).box == blue
    hall.play(1)
    hall.end()
    assert offer_box(club, hall.now).ready == {blue}
    redeal(club, red, 3)
    assert offer_box(club, hall.now).box == red


def test_a_club_that_shuffles_at_the_tables_is_offered_that_again(club):
    red = dealt_box(club)
    offer = offer_box(club, Hall(club, MITCHELL, [red], predealt=False).now)
    assert (offer.box, offer.predealt) == (red, False)
