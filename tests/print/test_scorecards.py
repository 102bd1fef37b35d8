import pytest

from station.bridge import Method, Results
from station.errors import InputError
from station.print.scorecards import scorecards
from station.scoring import score
from tests.support import print_samples
from tests.support.print_samples import NAMES, PAPERS, assert_well_set, pages


def printed(results, paper="A4"):
    return scorecards(results, score(results), paper)


def cards(pdf):
    return [card.strip() for card in " ".join(pages(pdf)).split("Pair ")[1:]]


def test_each_pair_sees_the_board_from_its_own_side():
    found = cards(printed(print_samples.three_tables()))
    assert found[0].endswith("1 N-S 4 2♠ N +2 ♦K +170 2 50")
    assert found[1].startswith("2 N-S · Player 3 & Player 4 Place 1 of 3 N-S · 100.00% · 4.00 points")
    assert found[4].endswith("1 E-W 2 · Player 3 & Player 4 4♠ N = -420 0 0")


def test_awards_and_fouled_boards_say_what_they_are():
    found = cards(printed(print_samples.troubled(print_samples.event(print_samples.movement("mitchell", 7)))))
    assert NAMES[0] in found[0]
    assert "3 points deducted" in found[0]
    assert "60% / 40%" in found[0]
    assert "40% / 60%" in found[7]
    for phrase in ("Ruled 70% +420, 30% -50", "Ruled 70% -420, 30% +50", "-420 / +100", "scaled from"):
        assert phrase in " ".join(found)
    assert all("Fouled" in card for card in found)


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("method", [Method.MATCHPOINTS, Method.CROSS_IMPS])
def test_two_cards_of_twenty_seven_boards_share_a_page(method, paper):
    pdf = printed(print_samples.event(print_samples.movement("mitchell", 3, 9), method=method), paper)
    assert len(pages(pdf)) == 3
    assert_well_set(pdf, paper, first_pages=1)


def test_a_very_long_card_runs_on_under_the_pairs_name():
    pdf = printed(print_samples.troubled(print_samples.event(print_samples.movement("mitchell", 3, 25))))
    first, second, *_ = pages(pdf)
    assert first.startswith("Pair 1 N-S")
    assert second.startswith("Pair 1 N-S")
    assert " 75 " in second
    assert_well_set(pdf, "A4", first_pages=6)


def test_no_results_is_an_error_and_not_a_blank_page():
    with pytest.raises(InputError, match="no results"):
        printed(Results(()))
