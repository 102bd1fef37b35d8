import json
from collections import Counter
from dataclasses import asdict, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from station.bridge import Pair, Side
from station.errors import InputError
from station.movement import MovementKind, Plan, balance, build, spans
from station.movement.howell import three_quarter_rounds
from station.registry.whereabouts import moves_after, place_of, who_deals

HOWELLS = (MovementKind.HOWELL, MovementKind.THREE_QUARTER_HOWELL)


def row(movement, round):
    """A round as the books print it, for a movement with one board a set."""
    return " ".join(f"{at.ns.number}-{at.ew.number}:{spans(at.boards)}" for at in movement.in_round(round))


def meetings(movement):
    return Counter(frozenset(at.pairs) for at in movement.seatings if at.is_played)


def assert_sound(movement):
    """Checked here from the seatings alone, so as not to rely on `faults`."""
    for round in range(1, movement.rounds + 1):
        seated = Counter(pair for at in movement.seatings if at.round == round for pair in at.pairs)
        assert seated == Counter(movement.pairs)
    seen = [
        (pair, board) for at in movement.seatings if at.is_played for pair in at.pairs for board in at.boards
    ]
    assert len(seen) == len(set(seen))
    assert movement.faults() == []


@st.composite
def plans(draw, kind):
    tables = draw(
        {
            MovementKind.MITCHELL: st.integers(1, 12).map(lambda n: 2 * n + 1),
            MovementKind.RELAY: st.integers(1, 12).map(lambda n: 2 * n),
            MovementKind.SKIP: st.integers(2, 12).map(lambda n: 2 * n),
            MovementKind.WEB: st.integers(4, 40),
            MovementKind.HESITATION: st.integers(3, 18),
            MovementKind.ROVER: st.integers(3, 18),
            MovementKind.HOWELL: st.integers(2, 8),
            MovementKind.THREE_QUARTER_HOWELL: st.integers(4, 9),
        }[kind]
    )
    whole = Plan(kind, tables, draw(st.integers(1, 4)), one_winner=draw(st.booleans()))
    longest = min(tables - 2, 13) if kind is MovementKind.WEB else build(whole).rounds
    return replace(
        whole,
        rounds=draw(st.none() | st.integers(1, longest)),
        missing=draw(st.none() | st.integers(1, 2 * tables).map(str)),
        first_board=draw(st.integers(1, 13)),
        copies=draw(st.none() | st.integers(1, 3)),
    )


@pytest.mark.parametrize("kind", MovementKind)
@settings(max_examples=25)
@given(data=st.data())
def test_every_plan_builds_a_sound_movement(kind, data):
    plan = data.draw(plans(kind))
    movement = build(plan)
    assert_sound(movement)
    assert len(movement.pairs) == 2 * plan.tables + (kind is MovementKind.ROVER) - bool(plan.missing)
    assert movement.rounds == (plan.rounds or movement.rounds)
    assert movement.boards[0] == plan.first_board
    assert movement.two_winners == (not plan.one_winner and not kind.always_one_winner)
    if kind is not MovementKind.ROVER:
        assert max(meetings(movement).values()) == 1

    round = data.draw(st.integers(1, movement.rounds))
    on_tables = {(at.boards, at.copy) for at in movement.in_round(round) if at.boards}
    resting = [(relay.boards, relay.copy) for relay in movement.relays_in(round)]
    every_set = {(at.boards, at.copy) for at in movement.seatings if at.boards}
    assert sorted([*on_tables, *resting]) == sorted(every_set)
    assert len(who_deals(movement)) == len(every_set)
    assert len(moves_after(movement, round)) == movement.tables * (round < movement.rounds)


@settings(max_examples=150)
@given(
    st.builds(
        Plan,
        kind=st.sampled_from([kind for kind in MovementKind if kind not in HOWELLS]),
        tables=st.integers(-1, 12) | st.just(10**9),
        boards_per_round=st.integers(-1, 3) | st.just(10**9),
        rounds=st.none() | st.integers(-1, 14) | st.just(10**9),
        missing=st.none() | st.text("12EW ", max_size=3),
        arrow_switches=st.none() | st.tuples(st.integers(0, 9)),
        stationary=st.just(()) | st.tuples(st.sampled_from(["1", "9", "x"])),
        board_sets=st.none() | st.integers(-1, 12),
        one_winner=st.booleans(),
    )
)
def test_any_plan_at_all_is_sound_or_refused_in_one_line(plan):
    try:
        movement = build(plan)
    except InputError as error:
        refusal = str(error)
    else:
        assert_sound(movement)
        return
    assert "\n" not in refusal


def test_the_five_table_mitchell():
    movement = build(Plan(MovementKind.MITCHELL, 5, 5))
    first, last = movement.seating(2, 1), movement.seating(2, 5)
    assert (first.ew, first.boards) == (Pair("10", Side.EW), (6, 7, 8, 9, 10))
    assert (last.ew, last.boards) == (Pair("9", Side.EW), (1, 2, 3, 4, 5))
    assert movement.relays == ()
    assert balance(movement) == pytest.approx(1)


def test_the_six_table_share_and_relay():
    movement = build(Plan(MovementKind.RELAY, 6, 4))
    assert [place_of(movement, 1, 1).tables, place_of(movement, 21, 6).tables] == [(1, 6), (1, 6)]
    resting = {relay.round: spans(relay.boards) for relay in movement.relays}
    assert (resting[1], resting[2], resting[6]) == ("13-16", "17-20", "9-12")
    assert {relay.after_table for relay in movement.relays} == {3}


@pytest.mark.parametrize(
    ("kind", "tables", "rounds", "skips"),
    [
        ("skip", 4, None, (2,)),
        ("skip", 8, None, (4,)),
        ("skip", 8, 4, ()),
        ("web", 16, 12, (6,)),
        ("rover", 8, None, (4,)),
        ("rover", 7, None, ()),
        ("relay", 8, None, ()),
        ("howell", 3, None, ()),
        ("hesitation", 7, None, ()),
    ],
)
def test_a_skip_is_recognised_from_the_seatings(kind, tables, rounds, skips):
    assert build(Plan(kind, tables, 2, rounds, missing="3")).skips_after == skips


@pytest.mark.parametrize("sets", [7, 8, 9, 12, 13])
def test_in_a_web_everybody_plays_every_board_and_nobody_shares(sets):
    for tables in range(sets + 1, 32):
        if tables % 2 == 0 or sets % 2:
            movement = build(Plan(MovementKind.WEB, tables, 1, sets))
            assert_sound(movement)
            assert len(movement.boards) == movement.rounds == sets
            assert not any(map(movement.sharing_with, movement.seatings))
            assert movement.copies == 2 or tables % 2 or tables > 2 * sets


def test_the_ten_table_web():
    movement = build(Plan(MovementKind.WEB, 10, 1, 9))
    assert [at.boards[0] for at in movement.in_round(1)] == [1, 2, 3, 4, 5, 4, 3, 2, 1, 9]
    assert [at.copy for at in movement.in_round(1)] == [1] * 5 + [2] * 5


def test_the_seven_table_hesitation():
    movement = build(Plan(MovementKind.HESITATION, 7, 1))
    assert row(movement, 1) == "1-8:1 2-9:2 3-10:3 4-11:5 5-12:6 6-13:7 7-14:8"
    assert row(movement, 2) == "1-7:2 2-8:3 3-9:4 4-10:6 5-11:7 6-12:8 14-13:1"
    assert {(at.round, at.table) for at in movement.arrow_switched} == {(8, table) for table in range(1, 7)}


@pytest.mark.parametrize("tables", range(5, 17))
def test_a_rover_joins_a_mitchell_after_round_one_and_nobody_sits_out_twice(tables):
    movement = build(Plan(MovementKind.ROVER, tables, 2, ew_from_one=True))
    plain = build(Plan("mitchell" if tables % 2 else "skip", tables, 2, ew_from_one=True))
    assert movement.in_round(1)[:-1] == plain.in_round(1)
    resting = [pair for round in range(1, movement.rounds + 1) for pair in movement.sitting_out(round)]
    assert len(set(resting)) == len(resting) == movement.rounds
    assert sum(times - 1 for times in meetings(movement).values()) == (tables in (9, 15))


@pytest.mark.parametrize("tables", range(2, 10))
def test_in_a_howell_everybody_meets_everybody(tables):
    movement = build(Plan(MovementKind.HOWELL, tables, 1))
    assert_sound(movement)
    assert len(meetings(movement)) == tables * (2 * tables - 1)
    assert balance(movement) > (0.59 if tables == 3 else 0.8)


@pytest.mark.parametrize("tables", range(4, 13))
def test_three_quarter_howells_of_every_usual_length(tables):
    for rounds in (rounds for rounds in three_quarter_rounds(tables) if rounds <= 14):
        movement = build(Plan(MovementKind.THREE_QUARTER_HOWELL, tables, 1, rounds))
        assert_sound(movement)
        assert len(movement.boards) == rounds
        assert len(meetings(movement)) == tables * rounds
        assert len(movement.stationary_pairs) == 2 * tables - rounds
        assert balance(movement) > 0.7


def test_howells_begin_as_the_table_cards_do():
    five = build(Plan(MovementKind.HOWELL, 5, 1))
    assert row(five, 1) == "2-4:1 8-7:2 10-1:3 6-3:4 9-5:5"
    assert row(five, 2) == "3-5:2 9-8:3 10-2:4 7-4:5 1-6:6"
    six = build(Plan(MovementKind.THREE_QUARTER_HOWELL, 6, 3))
    assert {(at.round, at.table) for at in six.arrow_switched} == {(3, 6), (6, 6), (9, 6)}


def test_a_searched_howell_never_changes_under_cards_that_are_already_printed():
    assert row(build(Plan(MovementKind.THREE_QUARTER_HOWELL, 5, 1, 8)), 1) == "9-7:1 4-5:2 8-2:3 10-3:3 6-1:5"


def test_one_winner_switches_an_eighth_of_the_rounds_played_or_those_chosen():
    def switched(**choices):
        movement = build(Plan(MovementKind.MITCHELL, 13, 2, one_winner=True, **choices))
        return sorted({at.round for at in movement.arrow_switched})

    assert switched() == [12, 13]
    assert switched(rounds=9) == [9]
    assert switched(arrow_switches=(3, 7)) == [3, 7]
    plain = Plan(MovementKind.MITCHELL, 9, 3, one_winner=True)
    assert balance(build(plain)) > balance(build(replace(plain, arrow_switches=()))) + 0.2


def test_a_missing_pair_is_named_by_its_direction_where_both_count_from_one():
    movement = build(Plan(MovementKind.MITCHELL, 5, 5, ew_from_one=True, missing="e-w 2"))
    assert Pair("2", Side.EW) not in movement.pairs
    assert movement.sitting_out(2) == (Pair("3", Side.NS),)


def test_a_pair_can_be_kept_still():
    movement = build(Plan(MovementKind.THREE_QUARTER_HOWELL, 6, 3, stationary=("1", "12"), missing="10"))
    assert_sound(movement)
    assert movement.stationary_pairs == (Pair("1"), Pair("12"))


def test_a_plan_survives_json():
    plan = Plan(MovementKind.MITCHELL, 7, 4, one_winner=True, arrow_switches=(6,), stationary=("9",))
    assert build(Plan(**json.loads(json.dumps(asdict(plan))))) == build(plan)


@pytest.mark.parametrize(
    ("plan", "advice"),
    [
        (Plan("mitchell", 6, 4), "choose relay or skip"),
        (Plan("relay", 7, 4), "choose mitchell"),
        (Plan("skip", 8, 3, rounds=8), "at most 7 rounds"),
        (Plan("web", 9, 3, rounds=9), "more tables than sets"),
        (Plan("howell", 15, 1), "choose three-quarter-howell"),
        (Plan("three-quarter-howell", 3, 5), "choose howell"),
        (Plan("three-quarter-howell", 5, 3, rounds=9), "at most 8 rounds"),
        (Plan("mitchell", 33, 4), "fewer boards a round"),
        (Plan("mitchell", 5, 5, missing="11"), "its pairs are 1 N-S to 10 E-W"),
        (Plan("mitchell", 5, 5, missing="3", ew_from_one=True), "say 3NS or 3EW"),
        (Plan("mitchell", 5, 5, stationary=("8",)), "have one winner"),
        (Plan("howell", 4, 4, stationary=("1", "2")), "three-quarter Howell or a Mitchell keeps more"),
        (Plan("howell", 4, 4, arrow_switches=(2,)), "its own arrow switches"),
        (Plan("howell", 4, 4, ew_from_one=True), "its own number"),
    ],
)
def test_a_plan_that_cannot_work_says_what_would(plan, advice):
    with pytest.raises(InputError, match=advice):
        build(plan)
