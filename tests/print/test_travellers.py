import pytest

from station.bridge import Markings, Seat, Vulnerability
from station.errors import InputError
from station.movement import Movement
from station.print.travellers import travellers
from tests.support.print_samples import LONG_NAME, PAPERS, assert_well_set, movement, pages


def slips(pdf):
    return [slip.strip() for slip in " ".join(pages(pdf)).split("Board ")[1:]]


def test_the_pairs_are_filled_in_in_order_of_play_without_the_sit_out():
    found = slips(travellers(movement("mitchell", 5, 2, missing="10"), "A", "Tuesday Pairs"))
    assert len(found) == 10
    assert found[2].startswith("3 South deals E-W vulnerable Section A · Tuesday Pairs")
    assert found[2].endswith("E-W + 1 2 7 3 5 8 4 4 6 5 3 9")


def test_board_numbers_alone_give_empty_slips_with_the_trays_markings():
    pdf = travellers(range(1, 6), markings={5: Markings(Seat.WEST, Vulnerability.ALL)})
    assert len(pages(pdf)) == 2
    assert slips(pdf)[4].startswith("5 West deals Both vulnerable")
    assert slips(pdf)[4].endswith("E-W +")


def test_each_copy_of_a_board_has_its_own():
    plan = movement("web", 12, 1, rounds=9)
    found = slips(travellers(plan))
    assert len(found) == 2 * len(plan.boards)
    assert sum(len(slip.split("E-W +")[1].split()) for slip in found) == 3 * 12 * 9


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize(("tables", "slips_a_board"), [(13, 1), (27, 1), (37, 2)])
def test_no_line_is_lost_however_many_play_the_board(tables, slips_a_board, paper):
    whole = movement("mitchell", tables, 1)
    pdf = travellers(Movement("Board 1 alone", whole.of_board(1)), "A", LONG_NAME, paper)
    assert len(slips(pdf)) == slips_a_board
    figures = [figure for slip in slips(pdf) for figure in slip.split("E-W +")[1].split()]
    assert figures[::3] == [str(round) for round in range(1, tables + 1)]
    assert_well_set(pdf, paper)


def test_no_boards_is_an_error_and_not_a_blank_page():
    with pytest.raises(InputError, match="no boards"):
        travellers([])
