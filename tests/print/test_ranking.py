import re

import pytest

from station.bridge import Method, Pair, Player, Results
from station.print.ranking import ranking
from station.scoring import score
from tests.support import print_samples
from tests.support.print_samples import LONG_NAME, NAMES, PAPERS, assert_well_set, pages


def printed(results, paper="A4"):
    return ranking(results, score(results), paper)


def test_two_winners_get_a_list_each():
    [text] = pages(printed(print_samples.three_tables(title="Tuesday Pairs")))
    assert text == (
        "Tuesday Pairs Matchpoints "
        "North-South Place Pair Players Boards Points % "
        "1 2 Player 3 & Player 4 1 4.00 100.00 2 1 1 2.00 50.00 3 3 1 0.00 0.00 "
        "East-West Place Pair Players Boards Points % "
        "1 6 1 4.00 100.00 2 4 1 2.00 50.00 3 5 1 0.00 0.00"
    )


def test_imps_are_signed_and_have_no_percentage():
    [text] = pages(printed(print_samples.three_tables(method=Method.BUTLER)))
    assert "Boards IMPs 1 2 Player 3 & Player 4 1 +6.00 2 1 1 0.00 3 3 1 -6.00" in text


@pytest.mark.parametrize("paper", PAPERS)
def test_names_are_whole_and_fines_and_scaling_are_explained(paper):
    pdf = printed(print_samples.troubled(print_samples.event(print_samples.movement("howell", 6))), paper)
    [text] = pages(pdf)
    assert all(name in text for name in (*NAMES, LONG_NAME))
    assert "Example Club · Tuesday 3 March 2026" in text
    assert "fewer boards is scaled up. Pair 1: 2.5 points deducted." in text
    assert_well_set(pdf, paper)


@pytest.mark.parametrize("paper", PAPERS)
def test_a_long_list_runs_on_under_its_heading(paper):
    pdf = printed(print_samples.two_sections(31, 1, 3), paper)
    text = " ".join(pages(pdf))
    assert sorted(map(int, re.findall(r"Player (\d+)", text))) == list(range(1, 4 * 62 + 1))
    assert "North-South, continued Place Pair Players In section" in text
    assert_well_set(pdf, paper)


def test_a_session_that_has_not_begun():
    assert pages(printed(Results(()))) == ["Results Matchpoints There are no results yet."]
    assert "No results yet for: 7." in pages(printed(Results((), {Pair("7"): (Player("Player 1"),)})))[0]
