import pytest

from station.bridge import DECK, Card
from station.errors import InputError


def test_every_card_reads_back_in_both_spellings():
    assert len({card.name for card in DECK}) == 52
    assert all(Card.parse(card.name) == Card.parse(card.label) == card for card in DECK)


@pytest.mark.parametrize("text", ["DT", "d10", "10♦", "td", " D 10 ", "♢T", "♦\ufe0f10"])
def test_a_card_as_people_write_it(text):
    assert Card.parse(text).name == "DT"


@pytest.mark.parametrize("text", ["", "S", "S1", "S11", "XA", "SAK"])
def test_what_is_not_a_card(text):
    with pytest.raises(InputError, match="not a card"):
        Card.parse(text)


def test_cards_sort_as_a_hand_is_written():
    assert [card.name for card in sorted(map(Card.parse, ["CA", "S2", "HT", "SK", "H9"]))] == [
        "SK",
        "S2",
        "HT",
        "H9",
        "CA",
    ]


def test_high_card_points():
    assert [card.points for card in DECK[13:26]] == [4, 3, 2, 1] + [0] * 9
