import pytest

from station.bridge import Player
from station.errors import InputError
from station.formats.csv.player_columns import MEMBERS
from station.formats.csv.players import read_players
from station.movement.plan import Plan, build
from station.store.journal import By
from station.workflows.people.membership import add_members
from station.workflows.play.player_lists import members_from_list, pairs_from_list
from tests.support.cases import case
from tests.support.hall import Hall

MITCHELL = build(Plan("mitchell", 3, 2))
FIRST, SECOND = ["Player One", "Player Two"], ["Player Three", "Player Four"]
THIRD, FOURTH = ["Player Five", "Player Six"], ["Player Seven", "Player Eight"]


def listed(club, data, movement=MITCHELL, members=()):
    add_members(club, By(), members)
    return pairs_from_list(Hall(club, movement).now, read_players(data, "list.csv"))


def by_number(found):
    return {pair.number: [one.player.name for one in players] for pair, players in found.names.items()}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("east-west-only", {"4": SECOND, "5": FOURTH}),
        ("by-table-and-direction", {"1": FIRST, "4": SECOND, "2": THIRD, "5": FOURTH}),
        ("table-slips", {"1": FIRST, "4": SECOND}),
        ("initial-seating", {"1": FIRST, "4": SECOND}),
        ("two-players-split-names", {"1": FIRST, "4": SECOND}),
        ("first-names-only", {"1": ["PlayerA", "PlayerB"], "2": SECOND, "3": ["PlayerE", "PlayerF"]}),
    ],
)
def test_lists_as_clubs_have_them(club, name, expected):
    found = listed(club, case(f"pairs-{name}.csv")[0])
    assert (by_number(found), found.warnings) == (expected, ())


@pytest.mark.parametrize(
    "text",
    [
        "Pair,Names\n01,Player One + Player Two\n4,Player Three / Player Four",
        "Pair,Dir,Names\n1,NS,Player One & Player Two\n4,EW,Player Three & Player Four",
        "Pair,Names\n1NS,Player One - Player Two\n1EW,Player Three-Player Four",
        "Table,N-S,E-W\n1,Player One & Player Two,Player Three & Player Four",
        "Table,N,E,S,W\n1,Player One,Player Three,Player Two,Player Four",
        "Table,Seat,Name\n1,N,Player One\n,S,Player Two\n,E,Player Three\n,W,Player Four",
        "Tafel;Richting;Speler 1;Speler 2\n1;NZ;Player One;Player Two\n1;OW;Player Three;Player Four",
        "Table;Nord;Sud;Est;Ouest\n1;Player One;Player Two;Player Three;Player Four",
        "1,Player,One\n1,Player,Two\n4,Player,Three\n4,Player,Four",
    ],
)
def test_the_ways_of_saying_who_starts_at_table_one(club, text):
    found = listed(club, text.encode())
    assert (by_number(found), found.warnings) == ({"1": FIRST, "4": SECOND}, ())


def test_a_table_and_direction_name_the_pair_that_starts_there_in_a_howell(club):
    howell = build(Plan("howell", 4, 2))
    start = next(at for at in howell.seatings if (at.round, at.table) == (1, 1))
    found = listed(club, case("pairs-table-slips.csv")[0], howell)
    assert by_number(found) == {start.ns.number: FIRST, start.ew.number: SECOND}


def test_what_fits_no_pair_is_left_out_and_a_number_finds_its_member(club):
    text = b"Pair,Name,Member\n1,Player One\n1,,007\n70,Player Three\n2,,008\n3,A\n3,B\n3,C"
    found = listed(club, text, members=[Player("Player Two", "007")])
    assert by_number(found) == {"1": FIRST}
    assert [said.partition(":")[0] for said in found.warnings] == [
        "line 4, Player Three",
        "line 5, (008)",
        "pair 3 N-S",
    ]


def test_a_list_that_names_no_pair_is_refused(club):
    with pytest.raises(InputError, match="goes under Members"):
        listed(club, b"Name\nPlayer One")


def test_no_member_is_replaced_by_another_with_the_same_number(club):
    one, two = Player("Player One", "1"), Player("Player Two", "2")
    text = b"Name,Number\nPLAYER ONE,1\nPlayer Two,2\nPlayer Two,2\nPlayer Three,1\nPlayer Four,2\n,9"
    add_members(club, By(), [one])
    found = members_from_list(club.members(), read_players(text, "list.csv", kind=MEMBERS))
    assert (found.new, found.known) == ((two,), (one,))
    assert [said[:6] for said in found.warnings] == ["line 5", "line 6", "line 7"]


def test_a_table_slip_may_hold_member_numbers_alone(club):
    members = [Player(name, str(401 + n)) for n, name in enumerate(FIRST + SECOND)]
    found = listed(club, b"Table,North,South,East,West\n2,401,402,403,404", members=members)
    assert by_number(found) == {"2": FIRST, "5": SECOND}


def test_a_namesake_without_a_number_is_not_passed_over_in_silence(club):
    found = members_from_list(club.members(), read_players(b"Name\nAnn Lee\nLEE Ann", "list", kind=MEMBERS))
    assert found.new == (Player("Ann Lee"),)
    assert [said[:34] for said in found.warnings] == ["line 3: LEE Ann is on line 2 too. "]
