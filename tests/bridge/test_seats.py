import pytest

from station.bridge import Markings, Seat, Side, Vulnerability
from station.errors import InputError

LAW_2 = {
    Vulnerability.NONE: (1, 8, 11, 14),
    Vulnerability.NS: (2, 5, 12, 15),
    Vulnerability.EW: (3, 6, 9, 16),
    Vulnerability.ALL: (4, 7, 10, 13),
}


@pytest.mark.parametrize("offset", [0, 16, 112])
def test_law_2_repeats_every_16_boards(offset):
    for vulnerability, boards in LAW_2.items():
        for board in boards:
            assert Markings.for_board(board + offset) == Markings(Seat("WNES"[board % 4]), vulnerability)


def test_board_22():
    assert Markings.for_board(22) == Markings(Seat.EAST, Vulnerability.EW)


def test_the_lead_comes_from_declarers_left():
    assert [seat.lho for seat in Seat] == list("ESWN")
    assert [seat.partner for seat in Seat] == list("SWNE")
    assert [seat.side.other for seat in Seat] == [Side.EW, Side.NS] * 2
    assert Seat.NORTH.turned(-1) is Seat.WEST


def test_seats_are_read_by_letter_or_name():
    assert Seat.parse(" west") is Seat.parse("w") is Seat.WEST
    with pytest.raises(InputError, match="'NS' is not a seat"):
        Seat.parse("NS")
