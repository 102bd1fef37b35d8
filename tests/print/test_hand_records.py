import pypdfium2
import pytest

from station.bridge import Board, Deal, Markings, Seat, Vulnerability
from station.errors import InputError
from station.print.hand_records import hand_records
from tests.support.print_samples import LONG_NAME, MAKEABLE, PAPERS, assert_well_set, boards, pages

DEAL = Deal.from_pbn("N:AKQJT.AKQ.AKQ.AK 987.JT98.JT9.QJT 65432..8765.9876 .765432.432.5432")
ALL = "AKQJT98765432"


def part(pdf, across, down):
    """The text in one ninth of the first board, without spaces."""
    left, top = 32 + 57.3 * across, 789 - 40.4 * down
    text = pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_bounded(left, top - 38, left + 56, top - 2)
    return "".join(text.split())


def test_everything_is_in_its_place():
    pdf = hand_records([Board.standard(1, DEAL)], {1: MAKEABLE})
    assert part(pdf, 0, 0) == "1NorthdealsNeithervul."
    assert part(pdf, 1, 0) == "♠AKQJ10♥AKQ♦AKQ♣AK"
    assert part(pdf, 2, 1) == "♠987♥J1098♦J109♣QJ10"
    assert part(pdf, 1, 2) == "♠65432♥—♦8765♣9876"
    assert part(pdf, 0, 1) == "♠—♥765432♦432♣5432"
    assert part(pdf, 0, 2) == "pts35500"
    assert part(pdf, 2, 0) == "Par:N-S3004♠xEW-2"
    assert part(pdf, 2, 2) == "♣♦♥♠NT" "N··4··" "S··4·1" "E···2·" "W···2·"  # fmt: skip


def test_a_boards_own_markings_are_shown_and_decide_par():
    [text] = pages(hand_records([Board(1, DEAL, Markings(Seat.WEST, Vulnerability.EW))], {1: MAKEABLE}))
    assert "West deals E-W vul." in text
    assert "Par: N-S 420" in text


@pytest.mark.parametrize("paper", PAPERS)
def test_eighteen_go_to_a_page_even_with_thirteen_card_suits(paper):
    deals = boards(range(1, 21))
    deals[1] = Board.standard(1, Deal.from_pbn(f"N:{ALL}... .{ALL}.. ..{ALL}. ...{ALL}"))
    pdf = hand_records(reversed(deals.values()), dict.fromkeys(range(1, 20), MAKEABLE), LONG_NAME, paper)
    first, second = pages(pdf)
    assert "Boards 1-18" in first
    assert "Boards 19-20" in second
    assert (first.count("Par:"), second.count("deals"), second.count("Par:")) == (18, 2, 1)
    assert_well_set(pdf, paper)


def test_no_boards_is_an_error_and_not_a_blank_page():
    with pytest.raises(InputError, match="no deals"):
        hand_records([], {})
