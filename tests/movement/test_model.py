import pytest

from station.bridge import Pair, Side
from station.errors import InputError
from station.movement import Movement, Plan, Seating, balance, build, name_boards

A, B, C, D = map(Pair, "1234")


@pytest.mark.parametrize(
    ("second", "fault"),
    [
        (Seating(1, 2, A, C, (3, 4)), "pair 1 is in two places in round 1"),
        (Seating(2, 1, C, B, (2, 3)), "pair 2 meets board 2 twice, in rounds 1 and 2"),
        (Seating(1, 1, C, D, (3, 4)), "table 1 is seated twice in round 1"),
    ],
)
def test_faults_are_named(second, fault):
    assert Movement("Test", (Seating(1, 1, A, B, (1, 2)), second)).faults() == [fault]


def test_sitting_out_beside_boards_is_not_meeting_them():
    assert Movement("Test", (Seating(1, 1, A, B, (1,)), Seating(2, 1, A, None, (1,)))).faults() == []


def test_a_half_table_at_a_sharing_table_ends_the_sharing():
    full = build(Plan("relay", 6, 4))
    assert full.sharing_with(full.seating(1, 1)) == (6,)
    half = full.without(Pair("6", Side.NS))
    assert not any(map(half.sharing_with, half.seatings))
    assert half.sitting_out(1) == (Pair("12", Side.EW),)


def test_shortening_drops_the_boards_that_are_never_reached():
    short = build(Plan("howell", 5, 3)).shortened(2)
    assert (short.rounds, name_boards(short.boards)) == (2, "boards 1-18")
    assert [relay.boards for relay in short.relays] == [(16, 17, 18), (1, 2, 3)]
    with pytest.raises(InputError, match="1 to 2 rounds"):
        short.shortened(3)


def test_a_section_marks_every_pair():
    movement = build(Plan("mitchell", 5, 5, missing="5")).in_section("B")
    assert {pair.section for pair in movement.pairs} == {"B"}
    assert movement.starting_seat(Pair("8", Side.EW, "B")) == (3, Side.EW)
    with pytest.raises(InputError, match="no pair 8 E-W"):
        movement.starting_seat(Pair("8", Side.EW))


def test_balance_agrees_with_a_sum_by_hand():
    # One board at two tables: four of the six couples compete by 1, and the two cross couples by -1.
    movement = Movement("Test", (Seating(1, 1, A, B, (1,)), Seating(1, 2, C, D, (1,))))
    assert balance(movement) == pytest.approx((2 / 6) ** 2 / 1)
    assert balance(build(Plan("howell", 4, 4))) == pytest.approx(1)
