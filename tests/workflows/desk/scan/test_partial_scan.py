import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.bridge import SEATS, Card, Seat
from station.errors import InputError
from station.workflows.desk.scan.partial_scan import Collection, same_board, typed_hand
from tests.support.desk import deal

HAND = sorted(map(Card.parse, ["SA", "SK", "SQ", "S2", "HT", "H9", "H8", "H7", "C6", "C5", "C4", "C3", "C2"]))


@pytest.mark.parametrize(
    "text",
    [
        "AKQ2.T987..65432",
        "akq2 10987 - 65432",
        "AKQ2. 10 9 8 7. —. 65432",
        "♠AKQ2 ♥10987 ♦ ♣65432",
        "c 65432, s AKQ2, h T987",
        "SA SK SQ S2 H10 H9 H8 H7 C6 C5 C4 C3 C2",
        "AS KS QS 2S 10H 9H 8H 7H 6C 5C 4C 3C 2C",
    ],
)
def test_a_hand_as_people_type_it(text):
    assert sorted(typed_hand(text)) == HAND


@given(st.text("AKQJT9810SHDCNEW♠x.,:- ", max_size=40) | st.text(max_size=20))
def test_any_typing_gives_cards_or_a_clear_refusal(text):
    try:
        assert Collection().with_typing(text).before == Collection()
    except InputError as error:
        assert "\n" not in str(error)  # noqa: PT017


@pytest.mark.parametrize("first", SEATS)
def test_a_whole_deal_may_begin_at_any_seat(first):
    assert Collection().with_typing(deal(1).pbn(first)).scan == deal(1).scan()


def test_hands_keep_their_seats_through_second_looks_and_stray_columns():
    north, east, south, west = deal(1).scan().pockets
    cards = Collection()
    for column in (west[:3], north[:11], east, north, east[2:], east, south, west):
        cards = cards.with_column(column)
    assert cards.scan == deal(1).scan()


def test_a_board_is_known_again_however_its_hands_lie():
    assert same_board(deal(1).scan(), deal(1).swapped(Seat.NORTH, Seat.EAST).scan())
    assert not any(same_board(deal(1).scan(), deal(other).scan()) for other in range(2, 25))
