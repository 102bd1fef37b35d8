"""Typing from paper, by somebody who is quicker than the station."""

import re

import pytest
from playwright.sync_api import expect

from station.movement import MovementKind, Plan
from tests.support.director import Director
from tests.support.lan_station import open_hall
from tests.support.server import unanswered, visiting

TRAVELLER, PAIRS, LINE, UNDO = "**/enter?*", "**/enter/preview?*", "**/lines", "**/undo"


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        hall.start(Plan(MovementKind.MITCHELL, 5, 5))
        yield hall


@pytest.fixture
def typist(browser, hall):
    """At board 1, which is due from 1 v 6, 5 v 9, 4 v 7 and so on. Board 6 is due from 2 v 7, then 1 v 10."""
    with visiting(browser, hall.url, expected=[409, 422, "net::ERR_FAILED"]) as page:
        page.goto(f"/sign-in#{hall.console.access.code}")
        page.wait_for_url("/")
        page.goto("/evenings/1/enter")
        expect(field(page, "Result")).to_be_focused()
        yield Director(page)


def field(page, label):
    return page.get_by_label(label, exact=True)


def press(page, keys):
    """Type, with ``[Board]`` to go to a field, ``[2 v 8]`` to click that row, a tab for Tab and arrows."""
    for part in re.findall(r"\[.*?]|[\t↓↑]|[^\[\t↓↑]+", keys):
        if row := re.fullmatch(r"\[(\d+) v (\d+)]", part):
            page.locator(f"#slip tr[data-ns='{row[1]}'][data-ew='{row[2]}']").click()
        elif part.startswith("["):
            field(page, part[1:-1]).focus()
        elif key := {"\t": "Tab", "↓": "ArrowDown", "↑": "ArrowUp"}.get(part):
            page.keyboard.press(key)
        else:
            page.keyboard.type(part)


def is_taken(page, ns_score):
    expect(page.locator("#last")).to_contain_text(f"N-S {ns_score}")


def entered(hall):
    return ", ".join(
        f"{x.board}: {x.ns.number} v {x.ew.number} {x.outcome.ns_score}" for x in hall.session.lines.values()
    )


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
    lines = hall.session.travellers[1]
    assert {line.round: line.outcome.ns_score for line in lines} == {1: 420, 2: 450, 3: 430, 4: -50, 5: -100}


def test_a_pair_that_is_filled_in_under_the_cursor_is_replaced_by_the_next_key(typist):
    page = typist.page
    with unanswered(page, PAIRS):
        press(page, "[Board]6\t")
    expect(field(page, "N-S")).to_have_value("2")
    page.keyboard.type("3")
    expect(field(page, "N-S")).to_have_value("3")


@pytest.mark.parametrize(
    ("keys", "lines"),
    [
        ("[Board]6\n420\n[Board]6\t1\t\t110\n", "6: 2 v 7 420, 6: 1 v 10 110"),
        ("[Board]6\t1\t\t420\n[Board]1\t\t9\t110\n", "6: 1 v 10 420, 1: 1 v 9 110"),
        ("[N-S]4\n420\n[N-S]5\t6\t110\n", "1: 4 v 7 420, 1: 5 v 6 110"),
        ("420\n450\n[Board]6↓110\n", "1: 1 v 6 420, 1: 5 v 9 450, 6: 1 v 10 110"),
        ("420\n↓450\n↑110\n", "1: 1 v 6 420, 1: 4 v 7 450, 1: 2 v 8 110"),
        ("420\n[2 v 8]110\n", "1: 1 v 6 420, 1: 2 v 8 110"),
    ],
)
def test_lines_land_where_they_were_meant_before_the_station_has_answered_anything(typist, hall, keys, lines):
    with unanswered(typist.page, TRAVELLER, PAIRS, LINE):
        press(typist.page, keys)
    is_taken(typist.page, 110)
    assert entered(hall) == lines


def test_typed_pairs_outlast_a_refusal(typist, hall):
    press(typist.page, "[Board]66\t1\t10\t420\n")
    expect(typist.page.get_by_role("alert")).to_contain_text("no board 66")
    press(typist.page, "[Board]6\n")
    is_taken(typist.page, 420)
    assert entered(hall) == "6: 1 v 10 420"


def test_after_a_refusal_a_result_for_another_board_is_named_and_not_misplaced(typist, hall):
    with unanswered(typist.page, LINE):
        press(typist.page, "425\n[Board]6\n50\n")
    typist.is_told("type these again afterwards: 50")
    expect(field(typist.page, "Board")).to_have_value("1")
    expect(field(typist.page, "Result")).to_have_value("425 ↵ ")
    assert entered(hall) == ""


@pytest.mark.parametrize("lost", [PAIRS, LINE])
def test_a_line_whose_answer_is_lost_is_handed_back_and_counts_once(typist, hall, lost):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = typist.page
    page.route(lost, lose_the_answer)
    press(page, "[Board]6\n420\n")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    page.unroute_all(behavior="wait")
    press(page, "\n")
    is_taken(page, 420)
    assert entered(hall) == "6: 2 v 7 420"


def test_a_result_typed_straight_after_undo_takes_the_place_of_the_one_undone(typist, hall):
    press(typist.page, "420\n")
    with unanswered(typist.page, UNDO):
        typist.button("Undo").click()
        press(typist.page, "430\n")
    is_taken(typist.page, 430)
    assert entered(hall) == "1: 1 v 6 430"
