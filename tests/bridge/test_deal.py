import random
from collections import Counter
from math import comb

import pytest

from station.bridge import DECK, SEATS, Card, Deal, Scan, Seat, Suit
from station.errors import InputError

ONE_SUIT_EACH = Deal.from_pbn("N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432")


def chi_squared(seen, expected):
    return sum((seen[key] - count) ** 2 / count for key, count in expected.items())


@pytest.fixture(scope="module")
def deals():
    source = random.Random(1)
    return [Deal.shuffled(source) for _ in range(10_000)]


def test_each_card_goes_to_each_seat_equally_often(deals):
    seen = Counter(place for deal in deals for place in enumerate(deal.holders))
    expected = {(card.index, seat): len(deals) / 4 for card in DECK for seat in SEATS}
    # The 0.1% and 99.9% points for 51 x 3 degrees of freedom.
    assert 104 < chi_squared(seen, expected) * 51 / 52 < 213


@pytest.mark.parametrize("seat", SEATS)
def test_suit_lengths_are_as_common_as_they_should_be(deals, seat):
    seen = Counter(min(7, deal.holders[:13].count(seat)) for deal in deals)
    expected = Counter()
    for length in range(14):
        expected[min(7, length)] += len(deals) * comb(13, length) * comb(39, 13 - length) / comb(52, 13)
    assert chi_squared(seen, expected) < 24.3  # The 99.9% point for 7 degrees of freedom.


def test_real_deals_do_not_come_from_the_seedable_generator():
    state = random.getstate()
    first = Deal.shuffled()
    random.setstate(state)
    assert Deal.shuffled() != first


@pytest.mark.parametrize("first", SEATS)
def test_a_deal_reads_back(deals, first):
    for deal in deals[:20]:
        assert Deal.from_pbn(deal.pbn(first)) == Scan.from_names(deal.scan().names()).deal() == deal
        assert sum(deal.points(seat) for seat in SEATS) == 40


def test_turning_and_swapping():
    assert ONE_SUIT_EACH.turned(1).holding(Seat.EAST, Suit.SPADES) == "AKQJT98765432"
    swapped = ONE_SUIT_EACH.swapped(Seat.EAST, Seat.WEST)
    assert [swapped.holder_of(Card.parse(suit + "A")) for suit in Suit] == list("NWSE")


def scan(take=(), add=()):
    hands = ONE_SUIT_EACH.scan().names()
    for seat, name in take:
        hands[seat].remove(name)
    for seat, name in add:
        hands[seat].append(name)
    return Scan.from_names(hands)


@pytest.mark.parametrize(
    ("faulty", "discreet", "named"),
    [
        (scan([("W", "C2")], [("E", "C2")]), ["East has 14 cards", "West has 12 cards"], "East has 14 cards"),
        (scan([("N", "SK")]), ["North has 12 cards"], "North has 12 cards, SK is missing"),
        (
            scan([("E", "HA")], [("E", "SA")]),
            ["a card is there more than once"],
            "SA is there more than once, HA is missing",
        ),
        (scan([], [("N", "SA")]), ["a card is there more than once", "North has 14 cards"], "SA is there"),
        (Scan.of({}), [f"{seat.label} has 0 cards" for seat in SEATS], "West has 0 cards$"),
    ],
)
def test_a_faulty_scan_is_no_deal_and_names_cards_only_when_asked(faulty, discreet, named):
    assert not faulty.complete
    assert faulty.faults() == discreet
    with pytest.raises(InputError, match=named):
        faulty.deal()


def test_a_whole_scan_has_no_faults():
    assert (scan().complete, scan().faults(name_cards=True)) == (True, [])


def test_no_other_kind_of_deal_can_be_built():
    with pytest.raises(InputError, match="13 cards"):
        Deal((Seat.NORTH,) * 52)
    with pytest.raises(InputError, match="four hands"):
        Deal.from_pbn("N:AKQ.JT9.876.5432")


def test_a_deals_repr_keeps_its_cards_secret():
    assert repr(ONE_SUIT_EACH) == "<Deal>"
