import pytest

from station.bridge import Player
from station.errors import ConflictError, InputError
from station.store.journal import By
from station.workflows.play import pairs
from tests.support.hall import MITCHELL, Hall

ONE, TWO = Player("Player 1", "001"), Player("Player 2", "002")


def test_names_are_completed_from_the_club_s_list_and_visitors_join_it(club):
    pairs.add_members(club, By(), [ONE, TWO])
    hall = Hall(club, MITCHELL)
    hall.do(pairs.name_pairs, {1: ["player 1", "002"], 2: [" Player  3 (77) ", "Player 4"]})
    visitors = [Player("Player 3", "77"), Player("Player 4")]
    assert [hall.now.players[hall.now.pair(n)] for n in (1, 2)] == [(ONE, TWO), tuple(visitors)]
    assert club.members() == [ONE, TWO, *visitors]


def test_the_list_keeps_one_entry_for_each_member(club):
    pairs.add_members(club, By(), [Player("Player One", "001"), Player("player 2"), Player("Player 2")])
    assert len(club.members()) == 2
    pairs.add_members(club, By(), [ONE, TWO])
    assert pairs.add_members(club, By(), [ONE, Player("PLAYER 2")]) == []
    pairs.remove_member(club, By(), TWO)
    assert club.members() == [ONE]


def test_namesakes_are_told_apart_by_number():
    members = [ONE, Player("Player 1", "009")]
    with pytest.raises(InputError, match="Which is it"):
        pairs.find_player("Player 1", members)
    assert [pairs.find_player(pairs.player_text(member), members) for member in members] == members


def named(hall):
    return [player.name for player in hall.now.players[hall.pair(1)]]


def test_a_second_page_does_not_erase_the_name_that_the_first_saved(club):
    hall = Hall(club)
    hall.do(pairs.name_pairs, {1: ["Ann", ""]}, {1: ["", ""]})
    hall.do(pairs.name_pairs, {1: ["", "Bob"]}, {1: ["", ""]})
    assert named(hall) == ["Ann", "Bob"]
    hall.do(pairs.name_pairs, {1: ["Anne", ""]}, {1: ["Ann", ""]})
    assert named(hall) == ["Anne", "Bob"]
    for texts, were in ((["Cy", "Bob"], ["", "Bob"]), (["Annie", ""], ["Ann", ""])):
        with pytest.raises(ConflictError, match="another page"):
            hall.do(pairs.name_pairs, {1: texts}, {1: were})
    hall.do(pairs.name_pairs, {1: ["", ""]}, {1: ["", "Bob"]})
    assert named(hall) == ["Anne"]


def test_a_number_that_is_in_use_takes_nobody_off_the_list(club):
    hall, ann = Hall(club), Player("Ann", "12")
    pairs.add_member(club, By(), ann)
    with pytest.raises(ConflictError, match="Ann"):
        pairs.add_member(club, By(), Player("Bob", "12"))
    hall.do(pairs.name_pairs, {1: ["Bob (12)"]})
    assert club.members() == [ann]
