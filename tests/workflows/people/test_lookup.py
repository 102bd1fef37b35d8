import pytest

from station.bridge import Player
from station.errors import InputError
from station.store.journal import By
from station.workflows.people import attendance, membership
from station.workflows.people.completion import complete
from station.workflows.people.lookup import find_person, person_text
from station.workflows.play.pair_names import name_pairs
from station.workflows.state.members import Person
from tests.support.hall import Hall

LISTED = [
    Player("Łucja O'Żółta-Bjørk", "001234"),
    Player("Ann Lee", "K77"),
    Player("Ann Day"),
    Player("Bo Day"),
]


@pytest.fixture
def members(club):
    membership.add_members(club, By(), LISTED)
    return club.members()


@pytest.mark.parametrize(
    "text",
    [
        "lucja ozolta bjork",
        "BJORK-O\u2019ZOLTA, Lucja",
        "1234",
        "001234",
        "EBU 001 234",
        "#1234",
        "Lucja O'Zolta Bjork 1234",
        "001234 L. Bjork",
        "L. Bjork (1234)",
    ],
)
def test_a_member_is_found_however_typed(members, text):
    assert find_person(text, members) == Person(LISTED[0], 1)


@pytest.mark.parametrize(
    "text",
    ["9", "12 345", "K78", "EBU 4321", "12.0", "#2", "Bo Day (1234)", "Bo (#99)", "no. 9", "Bo Day 1234"],
)
def test_a_number_that_is_nobody_s_or_another_s_is_queried(members, text):
    with pytest.raises(InputError):
        find_person(text, members)


def test_a_guest_s_number_does_not_become_part_of_the_name(members):
    assert find_person("Cy Fox 765432", members) == Person(Player("Cy Fox", "765432"))
    assert find_person("Guest 2", members) == Person(Player("Guest 2"))


def test_namesakes_are_queried_and_each_can_be_typed(club, members):
    for player in (Player("Ann Day"), Player("Ann Day", "5")):
        membership.add_member(club, By(), player)
    members = club.members()
    with pytest.raises(InputError, match="Which is it"):
        find_person("ann day", members)
    people = [*members.everybody, Person(Player("Ann Day")), Person(Player("Ann Lee (senior)"))]
    assert len(set(people)) == 8
    assert [find_person(person_text(person, members), members) for person in people] == people


def test_completion_takes_the_starts_of_words_in_any_order(members):
    assert [each.text for each in complete(members, "da a")] == ["Ann Day"]
    assert [each.text for each in complete(members, "zol")] == []
    assert [each.text for each in complete(members, "12")] == ["Łucja O'Żółta-Bjørk (001234)"]
    assert complete(members, "") == []


def test_the_usual_partner_is_offered_first_unless_seated_already(club, members):
    for partner in ("Bo Day", "Bo Day", "Guest A"):
        Hall(club).do(name_pairs, {1: ["Ann Lee", partner]})
    hall, ann = Hall(club), find_person("Ann Lee", members)
    recent = list(attendance.appearances(club, club.sessions()))

    def offered(typed):
        return [each.text for each in complete(members, typed, recent, ann, hall.now)]

    assert (offered(""), offered("day")) == (["Bo Day", "Guest A"], ["Bo Day", "Ann Day"])
    hall.do(name_pairs, {2: ["Bo Day"]})
    assert (offered(""), offered("day")) == (["Guest A"], ["Ann Day", "Bo Day"])
