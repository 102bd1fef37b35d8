"""Pairs who leave and arrive, dropped rounds and changes of movement: each has a time, and can be undone."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from station.bridge import Pair, Side
from station.errors import ConflictError, InputError
from station.movement import MovementKind, Plan, build, suggest
from station.print.table_cards import table_cards
from station.registry.whereabouts import moves_after, who_deals
from station.workflows.play import change_offers, movements, room_changes, setup
from station.workflows.play.movement_facts import kept_still
from station.workflows.play.movements import MovementChoice
from station.workflows.review import history, travellers
from station.workflows.state.agreement import AgreementNeededError
from tests.support.hall import MITCHELL, RELAY, Hall, standings

THIRTEEN = build(Plan("mitchell", 7, 2, missing="7"))
FOURTEEN = build(Plan("mitchell", 7, 2))


def rounds_of(hall, pair):
    return [at.round for at in hall.now.movement("").of_pair(pair)]


def arrive(hall, from_round, **more):
    made = hall.do(room_changes.arrive, "", from_round, **more)
    return room_changes.who_arrived(hall.now, made)


def recipe_of(plan):
    return movements.recipe_of(replace(plan, kind=MovementKind(plan.kind)))


def change(hall, plan, from_round, **wishes):
    return hall.do(room_changes.change_movement, "", MovementChoice(recipe_of(plan), **wishes), from_round)


def who_sits(hall):
    """The names in each seat of each round."""
    name = hall.now.results.names
    return {
        (at.round, at.table): [p and name(p) for p in (at.ns, at.ew)] for at in hall.now.movement("").seatings
    }


def question(hall, workflow, *arguments, **more):
    with pytest.raises(AgreementNeededError) as asked:
        hall.do(workflow, *arguments, agreed="", **more)
    return asked.value


def test_a_pair_that_leaves_keeps_its_past_and_paper_is_typed_in_order(club):
    hall = Hall(club, THIRTEEN)
    leaver = hall.pair(5)
    hall.do(room_changes.leave, hall.pair_id(5), 3)
    assert rounds_of(hall, leaver) == [1, 2, 3]
    paper = [
        (at, board)
        for board in THIRTEEN.boards
        for at in THIRTEEN.of_board(board)
        if at.is_played and (at.ns != leaver or at.round <= 3)
    ]
    for at, board in paper:
        assert travellers.next_due(hall.now, "", board) == (at, board)
        hall.type(board, at.ns.number, at.ew.number, "p")
    assert (hall.now.awaited, hall.open()) == (0, [])
    assert {s.pair: s.boards for s in hall.now.scores.ranking}[leaver] == 6


def test_a_late_pair_is_not_due_in_the_rounds_that_it_missed(club):
    hall = Hall(club, THIRTEEN)
    before = hall.now.awaited
    newcomer = arrive(hall, 3)
    assert (newcomer, rounds_of(hall, newcomer)) == (Pair("7", Side.NS), [3, 4, 5, 6, 7])
    assert hall.now.awaited == before + 10
    hall.play()
    missed = FOURTEEN.seating(1, 7)
    hall.type(missed.boards[0], 7, missed.ew.number)  # Played late, with the pair that sat out.
    assert hall.open() == []


def test_a_newcomer_takes_a_leaver_s_seats_and_not_its_number_or_results(club):
    hall = Hall(club, RELAY)
    hall.name_everybody()
    hall.play(1)
    leaver = hall.pair(9)
    hall.do(room_changes.leave, hall.pair_id(9), 1)
    newcomer = arrive(hall, 3)
    hall.play()
    assert (newcomer.number, hall.now.players[newcomer], hall.open()) == ("13", (), [])
    boards = {s.pair: s.boards for s in hall.now.scores.ranking}
    assert (boards[leaver], boards[newcomer]) == (2, 8)


def test_a_pair_may_miss_a_round_and_come_back(club):
    hall = Hall(club, MITCHELL)
    hall.do(room_changes.leave, hall.pair_id(7), 2)
    with pytest.raises(InputError):
        arrive(hall, 2, returning=hall.pair_id(7))
    assert rounds_of(hall, arrive(hall, 4, returning=hall.pair_id(7))) == [1, 2, 4, 5]


@pytest.mark.parametrize("pairs", [6, 8, 10, 12, 14, 16, 18, 22])
@pytest.mark.parametrize("from_round", [2, 4])
def test_a_full_room_takes_a_rover_and_then_an_extra_table_without_a_board_met_twice(club, pairs, from_round):
    first = suggest(pairs, 24)[0].movement
    hall = Hall(club, first)
    rover = arrive(hall, from_round)
    with_rover = hall.now.movement("")
    second = arrive(hall, from_round)
    both = hall.now.movement("")
    for movement in (with_rover, both):
        assert movement.faults() == []
        assert movement.shortened(from_round - 1).seatings == first.shortened(from_round - 1).seatings
        assert table_cards(movement).startswith(b"%PDF")
        assert who_deals(movement)
        assert all(moves_after(movement, round) for round in range(1, movement.rounds))
    assert set(both.pairs) == {*first.pairs, rover, second}
    assert all(at.is_played for at in both.seatings)
    assert rounds_of(hall, rover) == rounds_of(hall, second) == list(range(from_round, first.rounds + 1))


@pytest.mark.parametrize("tables", [5, 6])
def test_a_hesitation_mitchell_takes_a_rover_although_too_few_pairs_stay_still(club, tables):
    hall = Hall(club, build(Plan("hesitation", tables, 2)))
    assert rounds_of(hall, arrive(hall, 2)) == list(range(2, tables + 2))
    assert hall.now.movement("").faults() == []


def test_late_pairs_may_be_entered_in_any_order_but_not_from_before_another_movement(club):
    hall = Hall(club, THIRTEEN)
    second, first = arrive(hall, 4), arrive(hall, 2)
    assert (rounds_of(hall, second), rounds_of(hall, first)) == ([4, 5, 6, 7], [2, 3, 4, 5, 6, 7])
    assert all(
        any(at.is_played and first in at.pairs for at in hall.now.movement("").in_round(round))
        for round in range(2, 8)
    )
    change(hall, Plan("howell", 8, 2, missing="16"), 5)
    with pytest.raises(ConflictError, match="changed from round 5"):
        arrive(hall, 4)


def test_a_late_pair_goes_to_the_section_that_has_a_half_table(club):
    hall = Hall(club, MITCHELL)
    hall.do(setup.choose_movement, "B", THIRTEEN)
    sections = [
        room_changes.who_arrived(hall.now, made).section
        for made in [hall.do(room_changes.arrive, None, 2) for _ in "12"]
    ]
    assert sections == ["B", "A"]


def test_when_the_rover_leaves_nobody_is_displaced_any_more(club):
    hall = Hall(club, FOURTEEN)
    hall.do(room_changes.leave, hall.pair_id(arrive(hall, 2).number), 3)
    assert all(hall.now.movement("").in_round(r) == FOURTEEN.in_round(r) for r in (4, 5, 6, 7))


def test_going_from_14_pairs_to_15_offers_to_carry_on_first_and_prices_the_rest(club):
    hall = Hall(club, build(Plan("mitchell", 7, 3)))
    hall.play(1)
    offers = [change_offers.CARRY_ON, *movements.suggestions(15, 21, [], None)]
    first, *others = change_offers.ProposedChange(hall.now, "", 15, 2).priced(club, offers)
    assert (first.recipe, first.met_again) == (movements.CONTINUE, 0)
    dear = others[-1]
    hall.do(room_changes.change_movement, "", MovementChoice(dear.recipe, 15), 2)
    seen = {(pair, line.board) for line in hall.now.lines.values() for pair in (line.ns, line.ew)}
    later = [at for at in hall.now.movement("").seatings if at.round > 1 and at.is_played]
    assert dear.met_again == sum((p, b) in seen for at in later for p in at.pairs for b in at.boards) > 0


def test_boards_met_again_are_not_awaited_and_their_awards_are_offered(club):
    hall = Hall(club, RELAY)
    change(hall, Plan("howell", 6, 2), 3)
    assert hall.now.movement("").met_again
    hall.play()
    (finding,) = hall.open()
    assert finding.kind == "movement_changed"
    hall.accept(finding)
    assert (hall.open(), hall.now.awaited) == ([], 0)


@pytest.mark.parametrize("plan", [Plan("howell", 6, 2), Plan("skip", 6, 2), Plan("mitchell", 7, 2)])
def test_the_rounds_before_a_change_stay_as_they_were(club, plan):
    hall = Hall(club, RELAY)
    hall.name_everybody()
    past = {seat: names for seat, names in who_sits(hall).items() if seat[0] < 3}
    change(hall, plan, 3)
    assert {seat: names for seat, names in who_sits(hall).items() if seat[0] < 3} == past


@pytest.mark.parametrize(
    "plan",
    [
        Plan("relay", 6, 2),
        Plan("skip", 6, 2, missing="6"),
        Plan("howell", 6, 2, missing="12"),
        Plan("rover", 5, 2),
    ],
)
def test_a_change_seats_everybody_who_is_there_and_not_the_pair_that_left(club, plan):
    hall = Hall(club, RELAY)
    hall.name_everybody()
    gone = hall.now.results.names(hall.pair(3))
    staying = {hall.now.results.names(pair) for pair in RELAY.pairs} - {gone}
    hall.do(room_changes.leave, hall.pair_id(3), 1)
    change(hall, plan, 2)
    assert {
        name
        for (round, _), names in who_sits(hall).items()
        if round > 1
        for name in names
        if name is not None
    } == staying
    assert gone in who_sits(hall)[1, 3]


def test_a_change_keeps_a_late_pair_and_its_number(club):
    hall = Hall(club, RELAY)
    hall.do(room_changes.leave, hall.pair_id(3), 1)
    newcomer = arrive(hall, 2)
    change(hall, Plan("skip", 6, 2), 3)
    assert (rounds_of(hall, newcomer), rounds_of(hall, Pair("3", Side.NS))) == ([2, 3, 4, 5], [1])


@pytest.mark.parametrize(
    "plan", [Plan("howell", 4, 3), Plan("howell", 5, 2, missing="10"), Plan("howell", 5, 2)]
)
def test_a_change_remembers_who_cannot_move(club, plan):
    hall = Hall(club, None)
    change(hall, Plan("howell", 4, 2), 1, stationary="3")
    hall.name_everybody()
    (still,) = kept_still(hall.now, "")
    names = hall.now.results.names(still)
    change(hall, plan, 1, stationary=still.number)
    assert [hall.now.results.names(pair) for pair in hall.now.movement("").stationary_pairs] == [names]


CHANGES = {
    "leave": lambda hall, **more: hall.do(room_changes.leave, hall.pair_id(4), 2, **more),
    "arrive": lambda hall, **more: hall.do(room_changes.arrive, "", 3, **more),
    "drop": lambda hall, **more: hall.do(room_changes.drop_rounds, "", 1, **more),
    "change": lambda hall, **more: hall.do(
        room_changes.change_movement, "", MovementChoice(recipe_of(Plan("howell", 6, 2))), 3, **more
    ),
}


@pytest.mark.parametrize("make", CHANGES.values(), ids=CHANGES)
def test_each_change_asks_first_and_can_be_undone(club, make):
    hall = Hall(club, MITCHELL)
    hall.name_everybody()
    hall.play(1, 2)
    before = hall.now
    with pytest.raises(AgreementNeededError) as asked:
        make(hall, agreed="")
    assert hall.now is before
    action = make(hall, agreed=asked.value.token)[0].action
    assert hall.now.movements != before.movements
    assert history.history(hall.now)[0].undoable
    hall.do(history.undo, action)
    assert (hall.now.movements, hall.now.players, hall.now.lines) == (
        before.movements,
        before.players,
        before.lines,
    )
    assert standings(hall.now.scores) == standings(before.scores)


def test_an_effect_that_has_changed_since_it_was_shown_is_shown_again(club):
    hall = Hall(club, MITCHELL)
    token = question(hall, room_changes.drop_rounds, "", 4).token
    hall.play(5, but=(1, 2, 3, 4))
    with pytest.raises(AgreementNeededError, match="cancels 2 results"):
        hall.do(room_changes.drop_rounds, "", 4, agreed=token)


def test_departures_are_undone_in_any_order_and_other_changes_from_the_last(club):
    hall = Hall(club, MITCHELL)
    first, second = (hall.do(room_changes.leave, hall.pair_id(n), 2)[0].action for n in (1, 7))
    hall.do(history.undo, first)
    assert hall.now.schedules[""].left == {hall.pair(7): 2}
    came = hall.do(room_changes.arrive, "", 3)[0].action
    dropped = hall.do(room_changes.drop_rounds, "", 4)[0].action
    for action in (second, came):
        with pytest.raises(ConflictError, match="Undo that"):
            hall.do(history.undo, action)
    for action in (dropped, came, second):
        hall.do(history.undo, action)
    assert hall.now.movement("") == MITCHELL


def test_undoing_a_change_keeps_a_newcomer_s_results_apart_from_the_pair_that_gets_its_number_back(club):
    hall = Hall(club, build(Plan("howell", 4, 2)))
    hall.name_everybody()
    action = change(hall, Plan("howell", 5, 2), 2)[0].action
    hall.name_everybody()
    hall.play(2)
    played = [(hall.now.results.names(x.ns), hall.now.results.names(x.ew)) for x in hall.now.lines.values()]
    hall.do(history.undo, action)
    assert [
        (hall.now.results.names(x.ns), hall.now.results.names(x.ew)) for x in hall.now.lines.values()
    ] == played
    assert len(set(hall.now.roster.values())) == 10


def test_departures_at_the_same_moment_are_all_kept(club):
    hall = Hall(club, FOURTEEN)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda pair: hall.do(room_changes.leave, pair, 3), [1, 2, 3, 9]))
    assert len(hall.now.schedules[""].left) == 4


@pytest.mark.parametrize("at_once", [True, False])
def test_dropping_the_only_arrow_switch_offers_two_winners(club, at_once):
    hall = Hall(club, build(Plan("mitchell", 5, 2, one_winner=True)))
    hall.play(1, 2, 3, 4)
    assert "never compared" in str(question(hall, room_changes.drop_rounds, "", 4))
    made = hall.do(room_changes.drop_rounds, "", 4, two_winners=at_once)
    if not at_once:
        made = hall.do(room_changes.rank_directions_apart, "")
    fields = {side: {s.pair.number for s in field} for side, field in hall.now.scores.fields().items()}
    assert fields == {Side.NS: {*"12345"}, Side.EW: {*"6789", "10"}}
    assert (hall.now.awaited, hall.open()) == (0, [])
    hall.do(history.undo, made[0].action)
    assert list(hall.now.scores.fields()) == [None]


def test_a_change_in_one_section_leaves_the_other_alone(club):
    hall = Hall(club, MITCHELL)
    left = hall.do(room_changes.leave, hall.pair_id(2), 1)[0].action
    hall.do(setup.choose_movement, "B", MITCHELL)
    hall.do(room_changes.drop_rounds, "B", 3)
    assert (hall.now.movements["A"].rounds, list(hall.now.schedules["A"].left)) == (
        5,
        [Pair("2", Side.NS, "A")],
    )
    hall.do(history.undo, left)
    assert hall.now.movements == {"A": MITCHELL.in_section("A"), "B": MITCHELL.shortened(3).in_section("B")}


def test_a_change_for_more_pairs_than_are_there_gives_a_leaver_s_seat_to_a_new_pair(club):
    hall = Hall(club, RELAY)
    hall.do(room_changes.leave, hall.pair_id(3), 1)
    change(hall, Plan("skip", 6, 2), 2, pairs=12)
    assert (rounds_of(hall, hall.pair(3)), rounds_of(hall, hall.pair(13))) == ([1], [2, 3, 4, 5])


def test_a_newcomer_does_not_inherit_the_names_or_absence_of_a_pair_that_lost_its_seat(club):
    hall = Hall(club, MITCHELL)
    first = arrive(hall, 4)
    hall.name_everybody()
    change(hall, Plan("mitchell", 5, 2), 1)
    second = arrive(hall, 2)
    assert (second != first, hall.now.players[second], rounds_of(hall, second)) == (True, (), [2, 3, 4, 5])


def test_a_departure_can_be_undone_after_the_change_that_seated_the_pair_was(club):
    hall = Hall(club, THIRTEEN)
    before, known = hall.now.movement(""), set(hall.now.roster)
    changed = change(hall, Plan("mitchell", 7, 2), 2)
    (newcomer,) = hall.now.roster.keys() - known
    went = hall.do(room_changes.leave, newcomer, 3)
    hall.do(history.undo, changed[0].action)
    hall.do(history.undo, went[0].action)
    assert hall.now.movement("") == before
    assert hall.now.schedules[""].left == {}
