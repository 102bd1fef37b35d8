from urllib.parse import quote

import pytest

from station.bridge import Seat, Suit
from station.formats.deal_files import read_deals
from tests.support.sample_files import boards


def hands(board, seats="SWN"):
    return ",".join("".join(suit + board.deal.holding(Seat(seat), suit) for suit in Suit) for seat in seats)


FIVE, SIX = boards(5, 6)
A, B = f"md|3{hands(FIVE)}|", f"md|4{hands(SIX)}|"


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(f"qx|o5|md|3{hands(FIVE, 'SWNE')}|qx|o6|md|4{hands(SIX)},|", id="four hands"),
        pytest.param(f"qx|o5|{A}qx|o6|{B}".replace(",", "\r\n,\r\n").replace("H", "\nH"), id="several lines"),
        pytest.param(f"qx|o5|{A}qx|o6|{B}".replace("|", "|\r\n"), id="a line for each field"),
        pytest.param(f"qx|o5|{A}qx|o6|{B}".replace("md", "m\nd"), id="a line broken within a key"),
        pytest.param(f"qx|o5|{A}qx|c5|{A}qx|o6|{B}qx|c6|pg||", id="two rooms"),
        pytest.param(f"pn|a,b||pg||{A}ah|Board 5|sv|N|pn|a|{B}ah|Board 6|", id="a surplus bar"),
        pytest.param(f"ah|Board 5|sv|n|{A}ah|Board 6|sv|e|{B}", id="headings first"),
        pytest.param(f"qx|o1|{A}ah|Board 5|st|{B}", id="a missing bar and number"),
        pytest.param("viewer.html?lin=" + quote(f"qx|o5|{A}qx|o6|{B}"), id="in a link"),
    ],
)
def test_what_real_files_do(text):
    found = read_deals(text.encode(), "set.lin")
    assert (found.boards, found.warnings) == ((FIVE, SIX), ())


def test_two_hands_are_not_made_into_a_deal():
    found = read_deals(f"qx|o5|{A}qx|o6|md|4{hands(SIX, 'SW')}|".encode(), "set.lin")
    assert found.boards == (FIVE,)
    assert found.warnings == ("board 6: only part of a deal is given, so it is left out",)
