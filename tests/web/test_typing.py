"""Typing from paper, by somebody who is quicker than the station."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from station.movement import MovementKind, Plan
from tests.web.director import Director
from tests.web.hall import open_hall
from tests.web.serving import visiting

TRAVELLER, OPPONENTS, LINE = "**/enter?*", "**/enter/preview?*", "**/lines"


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        hall.start(Plan(MovementKind.MITCHELL, 5, 5))
        yield hall


@pytest.fixture
def typist(browser, hall):
    """At board 1, with pairs 1 and 6 filled in. Board 6 is played first by 2 and 7, and then by 1 and 10."""
    with visiting(browser, hall.url, expected=[422]) as page:
        page.goto(f"/sign-in#{hall.console.access.code}")
        page.wait_for_url("/")
        page.goto("/evenings/1/enter")
        expect(field(page, "Result")).to_be_focused()
        yield Director(page)


def field(page, label):
    return page.get_by_label(label, exact=True)


def type_from(page, label, keys):
    field(page, label).focus()
    for number, text in enumerate(keys.split("\t")):
        if number:
            page.keyboard.press("Tab")
        page.keyboard.type(text)


@contextmanager
def unanswered(page, *requests):
    """The station's answers to these requests come only when the block has ended."""
    held, holding = [], True
    for pattern in requests:
        page.route(pattern, lambda route: held.append(route) if holding else route.continue_())
    yield
    holding = False
    for route in held:
        route.continue_()


def is_taken(page, ns_score):
    expect(page.locator("#last")).to_contain_text(f"N-S {ns_score}")


def entered(hall):
    return [(x.board, x.ns.number, x.ew.number, x.outcome.ns_score) for x in hall.evening.lines.values()]


def test_typing_north_south_fills_in_their_opponents(typist):
    page = typist.page
    page.keyboard.press("ArrowDown")
    expect(field(page, "E-W")).to_have_value("9")
    field(page, "N-S").fill("4")
    expect(field(page, "E-W")).to_have_value("7")
    field(page, "Board").fill("2")
    typist.sees("N-S vulnerable")
    field(page, "Result").fill("-620")
    expect(page.locator("#preview")).to_contain_text("wrong column")


def test_a_refusal_stops_the_results_that_were_typed_after_it(typist, hall):
    page = typist.page
    with unanswered(page, LINE):
        page.keyboard.type("420\n450\n425\n-50\n-10")
    expect(page.get_by_role("alert")).to_contain_text("cannot score 425")
    expect(field(page, "Result")).to_have_value("425 ↵ -50 ↵ -10")
    field(page, "Result").fill("430 ↵ -50 ↵ -100")
    page.keyboard.press("Enter")
    typist.sees("Board 2")
    lines = hall.evening.travellers[1]
    assert {line.round: line.outcome.ns_score for line in lines} == {1: 420, 2: 450, 3: 430, 4: -50, 5: -100}


def test_a_pair_that_is_filled_in_under_the_cursor_is_replaced_by_the_next_key(typist):
    page = typist.page
    with unanswered(page, TRAVELLER):
        type_from(page, "Board", "6\t")
    expect(field(page, "N-S")).to_have_value("2")
    page.keyboard.type("3")
    expect(field(page, "N-S")).to_have_value("3")


@pytest.mark.parametrize(
    ("start", "keys", "line"),
    [
        pytest.param("Board", "6\n420\n", (6, "2", "7"), id="the first pairs of another board"),
        pytest.param("Board", "6\t1\t\t420\n", (6, "1", "10"), id="the same N-S on another board"),
        pytest.param("Board", "6\t\t9\t420\n", (6, "2", "9"), id="only E-W on another board"),
        pytest.param("N-S", "4\n420\n", (1, "4", "7"), id="another N-S"),
        pytest.param("N-S", "4\t6\t420\n", (1, "4", "6"), id="another N-S against the same E-W"),
    ],
)
def test_a_line_has_the_pairs_that_were_typed_and_waits_for_the_rest(typist, hall, start, keys, line):
    with unanswered(typist.page, TRAVELLER, OPPONENTS):
        type_from(typist.page, start, keys)
    is_taken(typist.page, 420)
    assert entered(hall) == [(*line, 420)]


def test_an_arrow_key_waits_for_the_traveller_of_the_board_that_was_typed(typist, hall):
    page = typist.page
    with unanswered(page, TRAVELLER):
        type_from(page, "Board", "6")
        page.keyboard.press("ArrowDown")
        page.keyboard.type("420\n")
    is_taken(typist.page, 420)
    assert entered(hall) == [(6, "1", "10", 420)]


def test_a_board_that_is_typed_while_a_line_is_on_its_way_is_kept(typist, hall):
    page = typist.page
    with unanswered(page, LINE):
        page.keyboard.type("420\n")
        type_from(page, "Board", "6")
    is_taken(typist.page, 420)
    page.keyboard.type("\n450\n")
    is_taken(typist.page, 450)
    assert entered(hall) == [(1, "1", "6", 420), (6, "2", "7", 450)]
