"""The director's pages, when the station's answers are late, lost or out of order."""

import pytest
from playwright.sync_api import expect

from station.store.journal import By
from station.workflows.play import timer
from tests.support.director import Director
from tests.support.lan_station import open_hall
from tests.support.server import unanswered, visiting


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path, lan=False) as hall:
        hall.start()
        yield hall


@pytest.fixture
def director(browser, hall):
    with visiting(browser, hall.url, expected=["net::ERR_FAILED"]) as page:
        yield Director(page)


def test_suggestions_that_arrive_out_of_order_neither_count_nor_hold_up_the_start(director, hall):
    page, late = director.page, []
    page.route("**/movements?pairs=6&*", lambda route: late.append(route))
    page.goto("/start")
    director.type("6")
    page.get_by_label("Pairs", exact=True).fill("10")
    director.sees("5-table Howell")
    with page.expect_request_finished(lambda request: "pairs=6&" in request.url):
        late[0].continue_()
    director.follow(director.button("Start"))
    assert len(hall.club.session(2).players) == 10


def test_enter_starts_no_session_if_the_suggestions_never_come(director, hall):
    page, lost = director.page, []
    page.route("**/movements?pairs=6&*", lambda route: lost.append(route))
    page.goto("/start")
    director.sees("Type the number")
    director.type("6")
    page.keyboard.press("Enter")
    while not lost:
        page.wait_for_timeout(20)
    lost[0].abort()
    director.sees("did not answer")
    page.get_by_label("Pairs", exact=True).fill("10")
    director.follow(director.button("Start"))
    assert [len(session.players) for session in hall.club.sessions_in_play()] == [6, 10]


def test_a_change_made_while_another_is_being_saved_is_saved_too(director, hall):
    page = director.page
    page.goto("/evenings/1/setup")
    with unanswered(page, "**/scoring"):
        page.locator("#scoring [name=scale]").select_option("one")
        page.get_by_label("Scoring method").select_option("cross-imps")
        page.get_by_label("Scoring method").select_option("butler")
        expect(page.locator("[data-unsent]")).to_have_count(1)
    director.is_done()
    assert (hall.session.options.scale, hall.session.options.method) == ("one", "butler")


def test_the_answer_to_one_sheet_leaves_another_open(director):
    page = director.page
    page.goto("/evenings/1/boards/1")
    with unanswered(page, "**/lines"):
        director.button("Enter").first.click()
        director.type("420")
        page.keyboard.press("Enter")
        page.keyboard.press("Escape")
        director.button("Enter").last.click()
        director.type("3nt")
    director.is_done()
    expect(page.locator(":popover-open").get_by_label("Result or award")).to_have_value("3nt")


def test_a_page_that_could_not_be_fetched_again_is_asked_for_once_more(director, hall):
    director.page.goto("/evenings/1")
    director.page.route("**/evenings/1", lambda route: route.abort(), times=1)
    timer.start_round(hall.club, By(), 1, 1, 15)
    director.sees("Start round 2")
