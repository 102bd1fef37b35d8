import pytest

from station.bridge import Player, Side
from station.errors import InputError
from station.formats.csv.players import ListedPlayer, read_players

ONE, TWO = Player("Playér One", "00123"), Player("Player Two", "04567")


def read(text):
    return read_players(text.encode("cp1252"), "list.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Name,Member number\nPlayér One,00123\nPlayer Two,04567",
        "Our members\n\nEBU No.;Surname;Forename;Email\n00123;One;Playér;a@example.org\n\n04567;Two;Player;",
        'No,Name,Surname\n="00123",Playér,One\n\'04567,Player,Two',
        "Playér One\t00123\nPlayer Two\t04567",
        "Our members\n00123,Playér,One,a@example.org\n04567,Player,Two,b@example.org",
    ],
)
def test_a_list_of_members(text):
    assert read(text) == [ListedPlayer(ONE), ListedPlayer(TWO)]


@pytest.mark.parametrize(
    "text",
    [
        "Pair,Direction,Player 1,Member 1,Player 2,Member 2\n3,E-W,Playér One,00123,Player Two,04567",
        "Pair,Name,ACBL number\n3EW,Playér One,00123\n3 e/w,Player Two,04567",
        "Table,Seat,Name,ID\n3,East,Playér One,00123\n3,West,Player Two,04567",
        "Pair,Dir,Name,Member\n3,EW,Playér One,00123\n,,Player Two,04567",
        "3,EW,Playér One,00123,Player Two,04567",
    ],
)
def test_a_list_of_pairs(text):
    assert read(text) == [ListedPlayer(ONE, "3", Side.EW), ListedPlayer(TWO, "3", Side.EW)]


def test_a_table_to_a_row():
    listed = read("Table,North,South,East,West\n2,A,B,C,D")
    assert [(one.player.name, one.pair, one.side) for one in listed[1:3]] == [
        ("B", "2", "NS"),
        ("C", "2", "EW"),
    ]


@pytest.mark.parametrize(
    "text", ["Player 1\nPlayer 2", "Name\nPlayer 1\nPlayer 2", "Pair,Names\n1,Player 1 & Player 2"]
)
def test_names_alone(text):
    assert [one.player for one in read(text)] == [Player("Player 1"), Player("Player 2")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Member\nPlayer One,1.23E+11", "line 2: a spreadsheet has rounded"),
        ("Name,Direction\nPlayer One,up", "line 2: the direction is 'up'"),
        ("Name,Member\n", "no players"),
        ("123\n456", "no column holds the players' names"),
    ],
)
def test_what_cannot_be_used_is_named(text, cause):
    with pytest.raises(InputError, match=f"list.csv: .*{cause}"):
        read(text)
