import pytest

from station.bridge import Player
from station.errors import ConflictError, InputError
from station.store.journal import By
from station.workflows.people.membership import add_members
from station.workflows.play import pair_names
from station.workflows.review.publications import cautions
from station.workflows.state.agreement import AgreementNeededError
from station.workflows.state.members import Person
from tests.support.hall import MITCHELL, Hall

ONE, TWO = Player("Player 1", "001"), Player("Player 2", "002")


def test_names_are_found_on_the_list_and_a_new_one_is_a_guest(club):
    add_members(club, By(), [ONE, TWO])
    hall = Hall(club, MITCHELL)
    hall.do(pair_names.name_pairs, {1: ["1, PLAYÉR", "2"], 2: [" Player  3 (77) ", "Player 4"]})
    assert [hall.now.people[hall.now.pair(n)] for n in (1, 2)] == [
        (Person(ONE, 1), Person(TWO, 2)),
        (Person(Player("Player 3", "77")), Person(Player("Player 4"))),
    ]
    assert [member.player for member in club.members()] == [ONE, TWO]


def test_a_player_in_another_pair_is_moved_only_when_that_is_agreed(club):
    add_members(club, By(), [ONE])
    hall = Hall(club)
    hall.do(pair_names.name_pairs, {1: ["Player 1", "Guest A"]})
    with pytest.raises(AgreementNeededError) as question:
        hall.do(pair_names.name_pairs, {2: ["001"]}, agreed="")
    assert named(hall) == ["Player 1", "Guest A"]
    hall.do(pair_names.name_pairs, {2: ["001"]}, agreed=question.value.token)
    assert (named(hall), hall.now.players[hall.now.pair(2)]) == (["Guest A"], (ONE,))


def test_a_player_whom_a_file_put_in_two_pairs_is_queried_before_publishing(club):
    hall = Hall(club)
    hall.name_everybody()
    hall.do(pair_names.seat_people, {2: [Person(Player("player 1"))]})
    assert list(pair_names.in_two_pairs(hall.now, hall.now.people).values()) == [
        [hall.now.pair(1), hall.now.pair(2)]
    ]
    assert "pairs" in [caution.page for caution in cautions(club, hall.now)]


def test_nobody_partners_themselves_but_partners_may_change_places(club):
    hall = Hall(club)
    hall.do(pair_names.name_pairs, {1: ["Ann", "Bob"]})
    with pytest.raises(InputError, match="twice"):
        hall.do(pair_names.name_pairs, {1: ["Ann", "ann"]}, {1: ["Ann", "Bob"]})
    hall.do(pair_names.name_pairs, {1: ["Bob", "Ann"]}, {1: ["Ann", "Bob"]})
    assert named(hall) == ["Bob", "Ann"]


def named(hall):
    return [player.name for player in hall.now.players[hall.pair(1)]]


def test_a_second_page_does_not_erase_the_name_that_the_first_saved(club):
    hall = Hall(club)
    hall.do(pair_names.name_pairs, {1: ["Ann", ""]}, {1: ["", ""]})
    hall.do(pair_names.name_pairs, {1: ["", "Bob"]}, {1: ["", ""]})
    assert named(hall) == ["Ann", "Bob"]
    hall.do(pair_names.name_pairs, {1: ["Anne", ""]}, {1: ["Ann", ""]})
    assert named(hall) == ["Anne", "Bob"]
    for texts, were in ((["Cy", "Bob"], ["", "Bob"]), (["Annie", ""], ["Ann", ""])):
        with pytest.raises(ConflictError, match="another page"):
            hall.do(pair_names.name_pairs, {1: texts}, {1: were})
    hall.do(pair_names.name_pairs, {1: ["", ""]}, {1: ["", "Bob"]})
    assert named(hall) == ["Anne"]
