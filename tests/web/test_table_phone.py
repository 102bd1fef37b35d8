"""The table's page, in Chromium at the size of a phone."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from station.bridge import Markings, PassedOut, Seat, Vulnerability, describe
from station.movement import MovementKind, Plan, build
from station.store.journal import By
from station.store.session_facts import Phase
from station.store.table_facts import ResultSent
from station.workflows.play import room_changes, setup, timer
from station.workflows.review.rulings import open_findings
from tests.support.lan_station import open_hall
from tests.support.polling import wait_until
from tests.support.server import PHONE, visiting


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        yield hall


@contextmanager
def phone_at(browser, hall, table, **more):
    with visiting(browser, hall.url, PHONE, **more) as page:
        page.goto(hall.link(table))
        yield page


def button(page, name):
    return page.get_by_role("button", name=name, exact=name[-1] != " ")


def tap(page, *names):
    """A name that ends in a space is the start of one."""
    for name in names:
        # Waiting here, Playwright does not scroll about in search of a place to click.
        page.wait_for_function("() => !document.querySelector('.settling')")
        button(page, name).click()


def double_tap(page, name):
    page.wait_for_function("() => !document.querySelector('.settling')")
    box = button(page, name).bounding_box()
    # Both taps are made inside the page, so that a busy machine cannot draw them apart.
    page.evaluate(
        "([x, y]) => { document.elementFromPoint(x, y).click(); document.elementFromPoint(x, y).click(); }",
        [box["x"] + box["width"] * 0.7, box["y"] + box["height"] / 2],
    )


def pass_out(page, board):
    tap(page, f"Board {board} ", "Passed out", "Yes: hand the phone to East", "I agree")


def screen(page):
    return page.locator("[data-screen]:visible")


def test_north_enters_east_confirms_and_the_table_is_told_where_to_move(browser, hall):
    hall.start()
    with phone_at(browser, hall, 1) as page:
        expect(screen(page)).to_contain_text("N-SPair 1 Player 1 & Player 2")
        expect(button(page, "Board 2 ")).to_contain_text("Dealer East · N-S vulnerable")
        tap(page, "Board 2 ", "4", "Spades", "Doubled")
        expect(button(page, "Next")).to_be_disabled()
        tap(page, "South", "Next", "Diamonds", "10", "Next", "+1 11 tricks")
        expect(screen(page)).to_contain_text("N-S +990")
        tap(page, "Yes: hand the phone to East", "No", "West", "Next", "Next", "−3 7 tricks")
        expect(screen(page)).to_contain_text("4♠ doubled by West")
        expect(screen(page)).to_contain_text("N-S +500")
        tap(page, "Yes: hand the phone to East")
        assert not hall.session.lines
        tap(page, "I agree")
        expect(button(page, "Board 2 ")).to_contain_text("Done")
        assert "500" not in page.locator("main").text_content() + page.evaluate(
            "JSON.stringify([localStorage, Object.values(sessionStorage)])"
        )
        expect(page.locator("#move")).to_be_hidden()
        tap(page, "Where do we go next?")
        expect(page.locator("#move")).to_be_visible()

        pass_out(page, 1)
        expect(page.locator("#move")).to_contain_text("E-W (pair 4) go to table 2, E-W.")
        expect(button(page, "Board 1 ")).to_contain_text("Done")
        tap(page, "Go on to round 2")
        expect(screen(page)).to_contain_text("Round 2 of 3")
    played, passed = (line.outcome for line in hall.session.lines.values())
    assert (describe(played), played.ns_score, played.lead.name) == ("4♠x W -3", 500, "DT")
    assert passed == PassedOut()


def test_a_double_tap_neither_confirms_for_east_nor_sends_twice(browser, hall):
    hall.start()
    with phone_at(browser, hall, 1) as page:
        posts = []
        page.on("request", lambda request: request.method == "POST" and posts.append(request))
        tap(page, "Board 1 ", "3", "No trumps", "North")
        double_tap(page, "Doubled")
        tap(page, "Next", "Skip the lead", "Made 9 tricks")
        double_tap(page, "Yes: hand the phone to East")
        expect(screen(page)).to_contain_text("East, do you agree?")
        double_tap(page, "I agree")
        expect(button(page, "Board 1 ")).to_contain_text("Done")
        assert len(posts) == 1
    assert [line.outcome.ns_score for line in hall.session.lines.values()] == [550]


def test_play_goes_on_offline_and_the_results_follow(browser, hall):
    hall.start()
    with phone_at(browser, hall, 1, expected=["net::ERR_"]) as page:
        timer.start_round(hall.club, By(), 1, 1, 15)
        expect(page.locator("#clock")).to_contain_text("Round 1")  # The stream has now caught up.
        expect(screen(page)).to_contain_text("Round 1 of 3")
        page.context.set_offline(True)
        expect(page.locator("#delivery")).to_contain_text("No connection")
        pass_out(page, 1)
        pass_out(page, 2)
        tap(page, "Go on to round 2", "Board 3 ", "6", "Hearts", "East", "Next", "Skip the lead", "Made ")
        expect(screen(page)).to_contain_text("E-W +1430")
        tap(page, "Yes: hand the phone to East", "I agree")
        expect(page.locator("#delivery")).to_contain_text("Not sent yet: Board 1, Board 2, Board 3.")
        assert not hall.session.lines
        page.context.set_offline(False)
        expect(button(page, "Board 3 ")).to_contain_text("Done")
        expect(page.locator("#delivery")).to_be_hidden()
    assert [(line.board, line.outcome.ns_score) for line in hall.session.lines.values()] == [
        (1, 0),
        (2, 0),
        (3, -1430),
    ]


def test_a_result_whose_answer_is_lost_survives_a_reload_and_a_move_and_counts_once(browser, hall):
    hall.start()
    keys = []

    def lose_the_answer(route):
        keys.append(route.request.headers["idempotency-key"])
        route.fetch()
        route.fulfill(body="<h1>Welcome to the hall's wifi</h1>")

    with phone_at(browser, hall, 1) as page:
        page.route("**/results", lose_the_answer)
        tap(page, "Board 1 ", "Passed out")
        page.reload()
        tap(page, "Yes: hand the phone to East", "I agree")
        expect(page.locator("#delivery")).to_contain_text("Not sent yet: Board 1.")
        with page.expect_response("**/results"):
            page.goto(hall.link(2))
        expect(page.locator("#delivery")).to_contain_text("Not sent yet: Board 1 at table 1.")
        page.unroute_all(behavior="wait")
        expect(page.locator("#delivery")).to_be_hidden()
        assert page.evaluate("localStorage.length") == 0
    assert len(keys) > 1
    assert len(set(keys)) == 1
    assert [line.table for line in hall.session.lines.values()] == [1]


def test_a_result_that_comes_once_the_result_is_final_goes_to_the_director(browser, hall):
    hall.start()
    with phone_at(browser, hall, 1) as page:
        tap(page, "Board 1 ", "Passed out", "Yes: hand the phone to East")
        for phase in (Phase.PROVISIONAL, Phase.FINAL):
            setup.set_phase(hall.club, By(), 1, phase)
        tap(page, "I agree")
        expect(page.locator("#delivery")).to_contain_text("Board 1 came too late to count.")
    assert [(f.kind, f.boards) for f in open_findings(hall.club, hall.session)] == [("not_counted", (1,))]


def test_a_result_that_the_station_cannot_take_stays_on_the_phone_and_is_tried_again(browser, hall):
    hall.start()
    with phone_at(browser, hall, 1, expected=[409]) as page:
        tap(page, "Board 1 ", "Passed out", "Yes: hand the phone to East")
        setup.discard(hall.club, By(), 1)
        tap(page, "I agree")
        expect(page.locator("#delivery")).to_contain_text("Board 1 was not accepted.")
        expect(page.get_by_text("Round 1: passed out")).to_be_hidden()
        page.get_by_text("For the director only").click()
        expect(page.get_by_text("Round 1: passed out")).to_be_visible()
        assert page.locator("#delivery button").count() == 0
        setup.bring_back(hall.club, By(), 1)
        page.reload()
        expect(button(page, "Board 1 ")).to_contain_text("Done")


def test_a_result_queued_offline_is_its_own_pairs_after_the_movement_has_changed(browser, hall):
    hall.start()
    with phone_at(browser, hall, 1, expected=["net::ERR_"]) as page:
        tap(page, "Later round")
        page.context.set_offline(True)
        pass_out(page, 3)
        room_changes.leave(hall.club, By(), 1, 6, 1)
        room_changes.arrive(hall.club, By(), 1, "", 2)
        page.context.set_offline(False)
        expect(screen(page)).to_contain_text("E-WPair 7")
        expect(page.locator("#delivery")).to_be_hidden()
        wait_until(lambda: hall.session.lines)
    assert hall.session.line(1).ew.number == "6"


def test_sitting_the_other_way_reaches_the_boards_that_are_in_and_a_second_phone(browser, hall):
    hall.start()
    with phone_at(browser, hall, 1) as first, phone_at(browser, hall, 1) as second:
        pass_out(first, 1)
        tap(first, "We sat the other way")
        expect(screen(second)).to_contain_text("N-SPair 4")
        pass_out(second, 2)
        expect(button(first, "Board 2 ")).to_contain_text("Done")
    assert [line.ns.number for line in hall.session.lines.values()] == ["4", "4"]


def test_a_table_that_sat_out_is_not_told_that_it_has_not_finished(browser, hall):
    hall.start(Plan(MovementKind.MITCHELL, 3, 2, missing="4"))
    with phone_at(browser, hall, 1) as page:
        tap(page, "Go on to round 2")
        expect(screen(page)).to_contain_text("Round 2 of 3")
        expect(screen(page)).not_to_contain_text("has not finished")
        tap(page, "Later round")
        expect(screen(page)).to_contain_text("has not finished round 2")


def test_a_table_may_sit_the_other_way_and_may_send_an_earlier_board_again(browser, hall):
    hall.start()
    hall.send(1, 1, 1, "4SN=")
    hall.send(1, 1, 2, "4SN=")
    with phone_at(browser, hall, 1) as page:
        tap(page, "We sat the other way")
        expect(screen(page)).to_contain_text("N-SPair 6")
        pass_out(page, 3)
        tap(page, "Earlier round", "Board 1 ", "It was wrong: enter it again")
        tap(page, "Passed out", "Yes: hand the phone to East", "I agree")
        expect(button(page, "Board 1 ")).to_contain_text("Done")
    assert hall.session.line(3).ns.number == "6"
    assert [(fact.board, fact.outcome) for fact in hall.session.every(ResultSent)] == [(1, PassedOut())]


def test_the_page_follows_the_movement_the_markings_and_the_clock(browser, hall):
    hall.start()
    with phone_at(browser, hall, 1) as page:
        setup.mark_board(hall.club, By(), 1, 1, Markings(Seat.WEST, Vulnerability.ALL))
        expect(button(page, "Board 1 ")).to_contain_text("Dealer West · Both vulnerable")
        setup.choose_movement(hall.club, By(), 1, "", build(Plan(MovementKind.RELAY, 4, 2)))
        expect(screen(page)).to_contain_text("Share these boards with table 4.")
        hall.send(1, 1, 1, "p")
        hall.send(1, 1, 2, "p")
        expect(page.locator("#move")).to_be_visible()

        hide = (
            "(hidden) => { Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });"
        )
        hide += "document.dispatchEvent(new Event('visibilitychange')); }"
        assert hall.console.open_streams.total() == 1
        page.evaluate(hide, True)
        wait_until(lambda: hall.console.open_streams.total() == 0)
        timer.start_round(hall.club, By(), 1, 2, 15)
        page.evaluate(hide, False)
        expect(page.locator("#clock")).to_contain_text("Round 2 · 14:")
        expect(screen(page)).to_contain_text("Round 2 of 4")


def test_names_stay_text_and_nothing_is_wider_than_a_small_phone(browser, hall):
    hostile = "</script><img src=x onerror=alert(1)>"
    hall.start(title=hostile, name=lambda n: f"{hostile}{'W' * 60}{n}")
    with phone_at(browser, hall, 1) as page:
        page.set_viewport_size({"width": 320, "height": 568})
        for name in ("Board 1 ", "1", "Clubs", "East", "Next", "Skip the lead", "Made ", "Yes: "):
            assert page.evaluate("document.documentElement.scrollWidth") == 320
            tap(page, name)
        expect(screen(page)).to_contain_text(hostile)
        assert page.locator("img").count() == 0
