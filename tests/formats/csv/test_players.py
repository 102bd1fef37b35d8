import pytest

from station.bridge import Player, Side
from station.errors import InputError
from station.formats.choices import Choices
from station.formats.csv.player_columns import MEMBERS
from station.formats.csv.players import read_players
from station.formats.deal_files import write_deals
from station.formats.text import spellings
from tests.support.cases import case
from tests.support.sample_files import boards

ONE, TWO = Player("Playér One", "00123"), Player("Player Two", "04567")


def read(text):
    return read_players(text.encode("cp1252"), "list.csv").players


def members(data, name="list.csv", **choices):
    return [one.player for one in read_players(data, name, Choices(**choices), MEMBERS).players]


def placed(text):
    return [(one.player, one.pair or one.table, one.side) for one in read(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Member number\nPlayér One,00123\nPlayer Two,04567",
        "Our members\n\nEBU No.;Surname;Forename;Email\n00123;One;Playér;a@example.org\n\n04567;Two;Player;",
        'No,Name,Surname\n="00123",Playér,One\n\'04567,Player,Two',
        "Playér One\t00123\nPlayer Two\t04567",
        "Our members\n00123,Playér,One,a@example.org\n04567,Player,Two,b@example.org",
        "N° de licence;Nom;Prénom\n00123;One;Playér\n04567;Two;Player",
        "Mitgliedsnummer;Name;Vorname\n00123;One;Playér\n04567;Two;Player",
        "Nazwisko;Imie;PID\nOne;Playér;00123\nTwo;Player;04567",
        "Medlemsnr;Förnamn;Efternamn\n00123;Playér;One\n04567;Player;Two",
        "Navn;Medlemsnummer\nPlayér One;00123\nPlayer Two;04567",
        "Jäsen;Etunimi;Sukunimi\n00123;Playér;One\n04567;Player;Two",
    ],
)
def test_a_list_of_members(text):
    assert placed(text) == [(ONE, "", None), (TWO, "", None)]
    assert members(text.encode()) == [ONE, TWO]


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
    assert placed(text) == [(ONE, "3", Side.EW), (TWO, "3", Side.EW)]


def test_a_table_to_a_row():
    listed = read("Table,North,South,East,West\n2,A,B,C,D")
    assert [(one.player.name, one.table, one.side) for one in listed[1:3]] == [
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
        ("Name,Direction\nPlayer One,up", "line 2: the direction is 'up'"),
        ("Name,Member\n", "no players"),
        ("123\n456", "no column holds the players' names"),
    ],
)
def test_what_cannot_be_used_is_named(text, cause):
    with pytest.raises(InputError, match=f"list.csv: .*{cause}"):
        read(text)


def test_a_rounded_number_is_left_out_and_the_name_kept():
    found = read_players(b"Name,Member\nPlayer One,1.23E+11", "list.csv")
    assert [one.player for one in found.players] == [Player("Player One")]
    assert found.warnings[0].startswith("line 2: a spreadsheet has rounded")


@pytest.mark.parametrize("first_line", [0, 1])
def test_a_surname_keeps_its_prefix(first_line):
    data = b"\n".join(case("members-dutch-headings.csv")[0].splitlines()[first_line:])
    assert [one.name for one in members(data)] == ["Speler van Een", "Speler Twee", "Speler de Drie"]


def test_a_further_column_of_numbers_is_left_out():
    assert members(*case("members-extra-number.csv")) == [
        Player(f"Player {name}", f"10000{n}") for n, name in enumerate(("One", "Two", "Three"), 1)
    ]


def test_split_names_keep_their_numbers():
    listed = read_players(*case("pairs-two-players-split-names.csv")).players
    assert [one.player for one in listed] == [
        Player(f"Player {name}", f"10000{n}") for n, name in enumerate(("One", "Two", "Three", "Four"), 1)
    ]


def test_the_alphabet_is_picked_by_how_it_spells_the_names():
    data, _ = case("members-cp1250.csv")
    assert spellings(data)["cp1250"] == "Hráč První Żółty"
    assert [one.name for one in members(data, alphabet="cp1250")] == ["Hráč První", "Gracz Żółty"]
    assert spellings(data.decode("cp1250").encode()) == {}


@pytest.mark.parametrize("format", ["pbn", "lin", "dlm", "dup"])
def test_a_deal_file_is_never_shown_as_a_list(format):
    with pytest.raises(InputError, match="this is a deal file"):
        members(write_deals(boards(1), format))


@pytest.mark.parametrize(
    ("cell", "number"), [("401,000", "401000"), ("1 001", "1001"), ("1001.0", "1001"), ("n/a", ""), ("-", "")]
)
def test_a_member_number_as_a_spreadsheet_shows_it(cell, number):
    assert members(f"Name;Number\nPlayer One;{cell}".encode()) == [Player("Player One", number)]


def test_travellers_are_never_shown_as_a_list():
    with pytest.raises(InputError, match="a sheet of results"):
        members(b"Board,NS,EW,Contract,Lead\n1,1,4,4SN=,DQ")


@pytest.mark.parametrize(
    "text",
    [
        "EW Pair,Names\n1,C & D",
        "Pair no. E-W,Player 1,Player 2\n1,C,D",
        "West Club\nEast-West pairs\nPair,Names\n1,C & D",
        "Oost-West\nTafel;Speler 1;Speler 2\n1;C;D",
        "Start,Names\nE1,C+D",
    ],
)
def test_a_list_of_east_west_alone_says_so_in_its_heading_or_title(text):
    assert placed(text) == [(Player("C"), "1", Side.EW), (Player("D"), "1", Side.EW)]


@pytest.mark.parametrize(
    "text",
    [
        "North-South\nPair,Names\n1,A & B\n\nEast-West\nPair,Names\n2,C & D",
        "NS,Names,EW,Names\n1,A & B,2,C & D",
    ],
)
def test_the_two_directions_one_below_the_other_or_side_by_side(text):
    assert [(one.name, pair, side) for one, pair, side in placed(text)] == [
        ("A", "1", "NS"),
        ("B", "1", "NS"),
        ("C", "2", "EW"),
        ("D", "2", "EW"),
    ]


@pytest.mark.parametrize("title", ["East Park Bridge Club", "N-S and E-W"])
def test_a_title_that_names_no_one_direction_gives_none(title):
    assert {side for _, _, side in placed(f"{title}\nPair,Names\n1,A & B")} == {None}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Pair,Player 1,Player 2,EBU 2\n1,A Lee,B Dam,402", [("A Lee", ""), ("B Dam", "402")]),
        ("Pair,Name,Partner,EBU\n1,A Lee,B Dam,401", [("A Lee", "401"), ("B Dam", "")]),
        ("Pair,Name,Name,EBU\n1,A Lee,B Dam,402", [("A Lee", ""), ("B Dam", "402")]),
        ("Pair,Player 1,Player 2,EBU 2,EBU 1\n1,A Lee,B Dam,402,401", [("A Lee", "401"), ("B Dam", "402")]),
        (
            "Paar;Voornaam 1;Achternaam 1;Voornaam 2;Tussenvoegsel 2;Achternaam 2\n1;A;Lee;B;van;Dam",
            [("A Lee", ""), ("B van Dam", "")],
        ),
        ("Pair,Surname 1,First name 2,Surname 2\n1,Lee,B,Dam", [("Lee", ""), ("B Dam", "")]),
        ("Pair,Member 1,Member 2\n1,401,402", [("", "401"), ("", "402")]),
    ],
)
def test_a_column_that_only_one_partner_has_goes_to_that_partner(text, expected):
    assert [one.player for one in read(text)] == [Player(*each) for each in expected]


@pytest.mark.parametrize(
    "text",
    [
        "No.,Player 1,Player 2\n3,A Lee,B Dam",
        "Pair,Names\nPair 3,A Lee & B Dam",
        "Tafel;Noord;Zuid\nTafel 03;A Lee;B Dam",
        "3. A Lee & B Dam\n-----",
        "3 A Lee + B Dam",
    ],
)
def test_a_pair_s_number_however_it_is_written(text):
    assert [(one.player.name, one.pair or one.table) for one in read(text)] == [
        ("A Lee", "3"),
        ("B Dam", "3"),
    ]


@pytest.mark.parametrize(
    "slip",
    [
        "Table {}\nNorth,A Lee\nEast,B Dam\n",
        "Tafel {};\nN;A Lee\nO;B Dam\n\n",
        "Table no. {}\nSeat,Name\nN,A Lee\nE,B Dam\n",
        "Table {}\nNorth,East\nA Lee,B Dam\n",
    ],
)
def test_slips_one_below_the_other(slip):
    assert placed(slip.format(1) + slip.format(2)) == [
        (Player(name), table, side)
        for table in "12"
        for name, side in (("A Lee", Side.NS), ("B Dam", Side.EW))
    ]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (b"Surname,Initials\nLee,A B", "A B Lee"),
        (b"Surname,Initials,First name\nLee,A B,Ann", "Ann Lee"),
        (b"Name,Initials\nAnn Lee,AL", "Ann Lee"),
    ],
)
def test_initials_stand_in_for_a_first_name(text, name):
    assert members(text) == [Player(name)]
