from dataclasses import replace

import pytest

from station.bridge import Board, Deal, Method, Pair, Results
from station.print.results_page import results_page
from station.scoring import ScoringOptions, score
from tests.support import print_samples
from tests.support.print_samples import LONG_NAME, MAKEABLE, NAMES

MARKUP = '"><img src=x onerror=alert(1)></title></style>'


@pytest.fixture
def show(browser, tmp_path):
    """Open an event's page from a file. The test fails if the page complains or asks for anything."""
    page, trouble, file = browser.new_page(), [], tmp_path / "results.html"
    page.on("request", lambda request: request.url.startswith(file.as_uri()) or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))

    def open_page(results, options=None, width=1200):
        file.write_text(results_page(results, score(results, options), {1: MAKEABLE}), "utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert not trouble


@pytest.fixture(scope="module")
def troubled():
    return print_samples.troubled(print_samples.event(print_samples.movement("mitchell", 7)))


def texts(page, selector):
    return [" ".join(text.replace("\ufe0e", "").split()) for text in page.locator(selector).all_inner_texts()]


def test_a_traveller_stands_beside_its_hands(show):
    deal = Deal.from_pbn("N:AKQJT.AKQ.AKQ.AK 987.JT98.JT9.QJT 65432..8765.9876 .765432.432.5432")
    page = show(print_samples.three_tables(boards={1: Board.standard(1, deal)}))
    assert texts(page, "#board-1 .traveller tbody tr") == [
        "2 5 4♠ N = +420 4 0",
        "1 4 2♠ N +2 ♦K +170 2 2",
        "3 6 4♠ S -1 -50 0 4",
    ]
    assert texts(page, ".hand.south") == ["♠ 6 5 4 3 2 ♥ — ♦ 8 7 6 5 ♣ 9 8 7 6"]
    assert texts(page, ".makeable tr")[2] == "S · · 4 · 1"
    assert texts(page, ".par") == ["Par: N-S 300 4♠x EW -2"]
    west, north, east, traveller = (
        page.locator(part).bounding_box()["x"]
        for part in (".hand.west", ".hand.north", ".hand.east", ".traveller")
    )
    assert west < north < east < traveller


def test_a_pair_can_follow_its_figure_to_the_rule_that_gave_it(show, troubled):
    page = show(troubled)
    page.locator("#ranking").get_by_role("link", name="1", exact=True).click()
    assert texts(page, ":target h3") == [f"Pair 1 N-S · {NAMES[0]} & {NAMES[1]}"]
    page.locator(":target tbody th a").first.click()
    assert texts(page, ":target caption")[-1] == "Rule: Neuberg"
    page.click(":target summary")
    [workings] = texts(page, ":target dl")
    assert "N-S 1 Average plus is" in workings
    assert "the Neuberg formula gives" in workings


def test_a_fouled_board_is_shown_in_its_groups(show, troubled):
    page = show(troubled)
    assert [table.locator("tbody tr").count() for table in page.locator("#board-2 .list").all()] == [5, 2]
    assert "group 1, other cards" in texts(page, "#board-2 caption")[1]


def test_sections_scored_apart_have_a_datum_each(show):
    options = ScoringOptions(method=Method.BUTLER, separate_sections=True)
    page = show(print_samples.two_sections(3, 1, 3), options)
    assert [text[:17] for text in texts(page, "#board-2 caption")] == [f"Section {s} · Datum" for s in "AB"]
    assert texts(page, "#ranking thead")[0] == "Place Pair Players In section Boards IMPs"


def test_what_users_typed_stays_text(show, troubled):
    lines = (replace(troubled.lines[0], ns=Pair(MARKUP, section=MARKUP)), *troubled.lines[1:])
    page = show(replace(troubled, lines=lines, title=MARKUP, club=MARKUP))
    assert page.locator("img, script").count() == 0
    assert texts(page, "h1") == [MARKUP]
    assert all(name in texts(page, "#ranking")[0] for name in NAMES)


def test_it_fits_a_phone(show, troubled):
    page = show(replace(troubled, title=LONG_NAME.replace("-", "")), width=360)
    too_wide = "all => all.filter(each => each.scrollWidth > each.clientWidth).length"
    assert page.locator("html, .traveller").evaluate_all(too_wide) == 0


def test_in_print_the_ranking_has_the_first_page_to_itself(show):
    first, second, *_ = print_samples.pages(show(print_samples.three_tables()).pdf(format="A4"))
    assert "East-West" in first
    assert "Scorecards" not in first
    assert second.startswith("Boards Board 1")


def test_a_session_that_has_not_begun_still_has_a_page():
    results = Results((), boards=print_samples.boards([1]))
    page = results_page(results, score(results), {})
    assert "There are no results yet." in page
    assert "There are no results on this board." in page
