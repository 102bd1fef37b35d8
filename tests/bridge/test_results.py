import pytest

from station.bridge import (
    Board,
    Deal,
    Markings,
    Pair,
    PassedOut,
    Player,
    Results,
    Seat,
    Side,
    TravellerLine,
    Vulnerability,
)


@pytest.mark.parametrize(
    ("pair", "label"),
    [
        (Pair("3"), "3"),
        (Pair("3", Side.EW), "3 E-W"),
        (Pair("3", Side.EW, "B"), "B 3 E-W"),
        (Pair("3EW", Side.EW), "3EW"),
        (Pair("(B) 3 EW", Side.EW, "B"), "(B) 3 EW"),
    ],
)
def test_a_pairs_label_says_everything_once(pair, label):
    assert pair.label == label


def test_pairs_come_from_names_and_lines_in_natural_order():
    nine, ten, east = Pair("9", Side.NS), Pair("10", Side.NS), Pair("1", Side.EW)
    lines = tuple(TravellerLine(board, ten, east, PassedOut()) for board in (10, 9))
    results = Results(lines, {nine: (Player("Player 1"), Player(""), Player("Player 2"))})
    assert results.pairs() == [nine, ten, east]
    assert list(results.travellers()) == [9, 10]
    assert (results.names(nine), results.names(ten)) == ("Player 1 & Player 2", "")


def test_a_trays_markings_govern_then_the_hand_records_then_law_2():
    recorded, printed = Markings(Seat.WEST, Vulnerability.ALL), Markings(Seat.SOUTH, Vulnerability.EW)
    boards = {number: Board(number, Deal.shuffled(), recorded) for number in (1, 2)}
    results = Results((), boards=boards, markings={1: printed})
    assert [results.markings_of(number) for number in (1, 2, 3)] == [printed, recorded, Markings.for_board(3)]
