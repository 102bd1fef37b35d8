"""A teams match from Start to Publish, with one table on a phone and the other on paper."""

import pytest
from playwright.sync_api import expect

from station.demo.sessions import TURNED_BOARD
from station.demo.teams import teams_tonight
from station.workflows.review.rulings import open_findings
from tests.support.director import Director
from tests.support.lan_station import open_hall
from tests.support.print_samples import pages
from tests.support.server import visiting
from tests.web.test_table_phone import pass_out, phone_at, screen, tap


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path, lan=False) as hall:
        yield hall


def start_match(director):
    page = director.page
    page.goto("/start?event=teams")
    page.get_by_label("Teams", exact=True).fill("2")
    expect(page.get_by_label("2-team head-to-head").first).to_be_checked()
    page.get_by_label("Another movement").check()
    page.get_by_label("Boards a round").fill("2")
    director.follow(director.button("Start"))


def give_line_ups(director):
    page = director.page
    director.open("Teams")
    page.get_by_label("The name of team 1").fill("Aces")
    for place in (1, 2, 3):
        if place == 3:
            director.button("Add a player to pair 1 N-S").click()
        page.get_by_label(f"Pair 1 N-S, player {place}").fill(f"Player {place}")
        page.keyboard.press("Tab")
        director.is_done()
    page.get_by_text("Change a line-up").click()
    page.get_by_label("Partnership").select_option(label="2 E-W")
    page.locator("[name=from_round]").select_option("2")
    director.follow(director.button("A new partnership takes their seats"))
    director.sees("2B E-W, round 2")


def test_a_match_is_played_ranked_and_published(browser, hall):
    with visiting(browser, hall.url) as page:
        director = Director(page)
        start_match(director)
        give_line_ups(director)
        director.open("Enter")
        with phone_at(browser, hall, 1) as phone:
            tap(phone, "Board 1 ", "Team 2")
            expect(phone.locator("#holds")).to_contain_text("Call the director before boards 1-2")
            expect(page.locator("#urgent")).to_contain_text("see to table 1 in round 1")
            tap(phone, "Put the pairs back as planned")
            expect(page.locator("#urgent")).not_to_contain_text("table 1")
            tap(phone, "Board 1 ", "Team 1 ", "4", "Spades", "North", "Next", "Skip the lead")
            tap(phone, "Made 10 tricks", "Yes: hand the phone to East", "I agree")
            pass_out(phone, 2)
            expect(screen(phone)).not_to_contain_text("Not sent yet")

        page.reload()
        director.type_result("170")
        assert "6 – 0" not in hall.director.get("/evenings/1/results").text
        director.type_result("110")
        assert "6 – 3" in hall.director.get("/evenings/1/results").text
        for result in ("-620", "600", "-620", "-100"):
            director.type_result(result)

        director.end_play()
        director.open("Results")
        director.sees("Player 1, Player 2, Player 3")
        director.follow(director.link("Aces").first)
        director.sees("18 – 3 IMPs")
        expect(page.get_by_role("row", name="1 4♠ N = +420 -170 6", exact=True)).to_be_visible()
        director.follow(director.link("4"))
        expect(page.get_by_role("row", name="+600 +12 -12")).to_be_visible()

        director.open("Publish")
        assert "18 – 3" in hall.director.get("/evenings/1/documents/results").text
        assert "Round 2, table 2" in pages(hall.director.get("/evenings/1/documents/travellers").content)[0]


def test_the_demonstration_has_two_matches_to_save(hall):
    session = hall.club.session(teams_tonight(hall.club))
    urgent = {(each.kind, each.boards[0]) for each in open_findings(hall.club, session) if each.next_play}
    assert urgent == {("same_way", 13), ("turned", TURNED_BOARD)}
