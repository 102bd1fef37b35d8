import pytest

from station.errors import InputError
from station.movement import build, suggest


@pytest.mark.parametrize("pairs", range(4, 61))
def test_every_number_of_pairs_gets_a_sensible_session(pairs):
    boards = (24, 21, 27)[pairs % 3]
    best = suggest(pairs, boards)[0]
    assert best.movement == build(best.plan)
    assert best.movement.faults() == []
    assert len(best.movement.pairs) == pairs
    assert abs(best.boards_played - boards) <= 4
    assert 0.7 * best.boards_in_play <= best.boards_played <= best.boards_in_play <= 36
    assert best.plan.boards_per_round > 1
    assert bool(best.sit_out) == bool(pairs % 2)
    assert best.sit_out <= (3 if pairs > 9 else 6)


@pytest.mark.parametrize(
    ("pairs", "boards", "description"),
    [
        (6, 24, "3-table Howell: 5 rounds of 5, 25 boards, one winner, 3 tables share"),
        (7, 24, "4-table Howell: 7 rounds of 4, 24 of 28 boards, one winner, 4-board sit-out"),
        (10, 27, "5-table Howell: 9 rounds of 3, 27 boards, one winner"),
        (15, 24, "8-table share and relay Mitchell: 8 rounds of 3, 24 boards, two winners, 3-board sit-out"),
        (18, 27, "9-table Mitchell: 9 rounds of 3, 27 boards, two winners"),
        (26, 26, "13-table Mitchell: 13 rounds of 2, 26 boards, two winners"),
        (40, 26, "20-table web Mitchell: 13 rounds of 2, 26 boards, two winners, 2 copies of the boards"),
    ],
)
def test_the_first_choice_is_the_usual_one(pairs, boards, description):
    assert suggest(pairs, boards)[0].description == description


@pytest.mark.parametrize("pairs", [4, 5, 12, 19, 41])
@pytest.mark.parametrize("one_winner", [True, False])
def test_the_number_of_winners_is_respected(pairs, one_winner):
    assert {each.movement.two_winners for each in suggest(pairs, 24, one_winner=one_winner)} == {
        not one_winner
    }


@pytest.mark.parametrize("boards", [6, 12, 36, 60])
@pytest.mark.parametrize("pairs", [4, 13, 60])
def test_a_session_of_unusual_length_still_gets_a_movement(pairs, boards):
    assert len(suggest(pairs, boards)[0].movement.pairs) == pairs


def test_what_the_box_lacks_is_avoided_and_named():
    found = suggest(18, 27, available_boards=range(1, 25))
    assert found[0].lacking == ()
    short = next(each for each in found if each.plan.kind == "mitchell")
    assert short.lacking == (25, 26, 27)
    assert short.description.endswith("the box lacks boards 25-27")


def test_a_club_with_one_box_is_not_first_offered_a_web():
    assert suggest(32, 24)[0].copies == 2
    assert suggest(32, 24, copies=1)[0].copies == 1


@pytest.mark.parametrize(("pairs", "boards"), [(3, 24), (61, 24), (12, 0), (12, 10**9)])
def test_counts_out_of_range_are_refused(pairs, boards):
    with pytest.raises(InputError, match="movements are suggested for"):
        suggest(pairs, boards)
