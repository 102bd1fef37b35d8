import pytest

from station.bridge import Player
from station.store.journal import By
from station.workflows.people import membership
from station.workflows.play import pair_names
from station.workflows.play.table_names import sent_names

NORTH, EAST, SOUTH, WEST = 1, 2, 3, 4


@pytest.fixture(autouse=True)
def _members(club):
    membership.add_members(club, By(), [Player(f"Player {n}", f"00{n}") for n in range(1, 5)])


def names(hall, pair):
    return sorted(player.name for player in hall.now.players[hall.pair(pair)])


def test_numbers_and_names_that_are_keyed_name_the_pairs(hall, mates):
    mates.software.sit("A", 2, SOUTH, "1")
    mates.look()
    assert (names(hall, 2), list(mates.software.seats)) == (["Player 1"], [("A", 2, SOUTH)])
    mates.software.sit("A", 2, NORTH, "002")
    mates.software.sit("A", 2, WEST, name="Visitor One")
    mates.look()
    assert (names(hall, 2), names(hall, "7EW")) == (["Player 1", "Player 2"], ["Visitor One"])
    mates.restart_station()
    mates.look()
    assert [mates.software.seats["A", 2, seat].player_number for seat in (NORTH, SOUTH)] == ["002", "001"]


def test_a_table_mends_its_own_slip_swaps_seats_and_empties_one(hall, mates):
    def sit(*seats):
        for direction, number in seats:
            mates.software.sit("A", 1, direction, number)
        mates.look()
        assert not sent_names(hall.now)
        return names(hall, 1)

    assert sit((NORTH, "001"), (SOUTH, "002")) == ["Player 1", "Player 2"]
    assert sit((SOUTH, "003")) == ["Player 1", "Player 3"]
    assert sit((NORTH, "003"), (SOUTH, "001")) == ["Player 1", "Player 3"]
    assert sit((NORTH, "")) == ["Player 1"]


def test_a_doubtful_number_waits_for_the_director(hall, mates):
    hall.do(pair_names.name_pairs, {hall.pair_id(1): ["Player 1", "Player 2"]})
    mates.look()
    for table, number in ((1, "003"), (2, "001"), (3, "777"), (40, "004")):
        mates.software.sit("A", table, NORTH, number)
    assert not mates.look().down
    assert [names(hall, pair) for pair in (1, 2, 3)] == [["Player 1", "Player 2"], [], []]
    assert sorted(pair.number for pair in sent_names(hall.now)) == ["1", "2", "3"]
    assert mates.software.seats["A", 3, NORTH].player_number == "777"


def test_a_repeated_seat_does_not_bring_back_a_name_that_the_director_removed(hall, mates):
    mates.software.sit("A", 1, NORTH, "001")
    mates.look()
    hall.do(pair_names.name_pairs, {hall.pair_id(1): ["Player 3", "Player 4"]})
    mates.software.forget_acknowledgement()
    mates.look()
    assert (names(hall, 1), sent_names(hall.now)) == (["Player 3", "Player 4"], {})
    assert mates.software.seats["A", 1, NORTH].player_number == "003"
