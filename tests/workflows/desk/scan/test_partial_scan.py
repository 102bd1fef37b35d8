import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.bridge import SEATS, Card, Seat
from station.errors import InputError
from station.workflows.desk.scan.corrections import corrected
from station.workflows.desk.scan.partial_scan import PartialScan, same_board
from station.workflows.desk.scan.typed_hands import typed_hand
from tests.support.desk import deal, photo_of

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
        assert PartialScan().with_typing(text).before == PartialScan()
    except InputError as error:
        assert "\n" not in str(error)  # noqa: PT017


@pytest.mark.parametrize("first", SEATS)
def test_a_whole_deal_may_begin_at_any_seat(first):
    assert PartialScan().with_typing(deal(1).pbn(first)).scan == deal(1).scan()


def test_hands_keep_their_seats_through_second_looks_and_stray_columns():
    north, east, south, west = deal(1).scan().pockets
    cards = PartialScan()
    for column in (west[:3], north[:11], east, north, east[2:], east, south, west):
        cards = cards.with_photo(photo_of([column]))
    assert cards.scan == deal(1).scan()


def test_a_board_is_known_again_however_its_hands_lie():
    assert same_board(deal(1).scan(), deal(1).swapped(Seat.NORTH, Seat.EAST).scan())
    assert not any(same_board(deal(1).scan(), deal(other).scan()) for other in range(2, 25))


def test_a_second_picture_adds_to_the_first():
    one, other = deal(1).hand(Seat.NORTH)[0], deal(1).hand(Seat.WEST)[0]
    cards = PartialScan().with_photo(photo_of(deal(1), [one])).with_photo(photo_of(deal(1), [other]))
    assert (cards.read_scan, cards.corrected, cards.north_in_doubt) == (deal(1).scan(), False, False)


def test_a_close_up_of_part_of_a_hand_adds_to_that_hand():
    west = deal(1).hand(Seat.WEST)
    cards = PartialScan().with_photo(photo_of(deal(1), west[:1])).with_photo(photo_of([west[:5]]))
    assert cards.scan == deal(1).scan()


def test_a_picture_from_another_side_adds_too_but_puts_north_in_doubt():
    one, other = deal(1).hand(Seat.NORTH)[0], deal(1).hand(Seat.WEST)[0]
    first = PartialScan().with_photo(photo_of(deal(1), [one]))
    cards = first.with_photo(photo_of(deal(1).turned(1), [other]))
    assert (cards.scan, cards.north_in_doubt) == (deal(1).turned(1).scan(), True)
    told = corrected(cards, "north E")
    assert (told.scan, told.north_in_doubt, told.top) == (deal(1).scan(), False, Seat.WEST)
    assert told.with_photo(photo_of(deal(1).turned(1))).scan == deal(1).scan()


def test_a_later_picture_is_a_witness_against_a_card_that_was_placed_wrongly():
    north, east = deal(1).hand(Seat.NORTH), deal(1).hand(Seat.EAST)
    cards = PartialScan().with_photo(photo_of(deal(1), [north[0], east[0]]))
    cards = corrected(corrected(cards, f"place {north[0]} E"), f"place {east[0]} N")
    assert cards.complete
    assert not cards.with_photo(photo_of(deal(1), [north[1], east[1]])).complete
    assert cards.with_photo(photo_of(deal(1))).read_scan == deal(1).scan()
