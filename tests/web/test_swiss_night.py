"""A Swiss in Chromium, by the API, and as two stations that differ only in what the room may not know."""

import pypdfium2
import pytest
from playwright.sync_api import expect

from station.bridge import EventKind
from station.demo.swiss import swiss_tonight
from station.workflows.play.swiss import draws
from station.workflows.play.swiss.event import swiss_of
from tests.support.director import Director
from tests.support.hall import Hall
from tests.support.lan_station import open_hall
from tests.support.routes import Markup, calls, look, one_a_route
from tests.support.server import PHONE, visiting
from tests.support.swiss_hall import SwissHall
from tests.support.twins import differing, reading


@pytest.fixture
def station(tmp_path):
    with open_hall(tmp_path, lan=False) as station:
        yield station


def test_a_director_runs_swiss_pairs_from_start_to_publish(browser, station):
    with (
        visiting(browser, station.url, expected=[409]) as page,
        visiting(browser, station.url) as projector,
        visiting(browser, station.url, PHONE) as phone,
    ):
        director = Director(page)
        page.goto("/start")
        director.open("Swiss pairs")
        for label, value in (("Pairs", 5), ("Rounds", 2), ("Boards in a match", 2)):
            page.get_by_label(label, exact=True).fill(str(value))
        director.follow(director.button("Start"))
        director.sees("Draw for round 1 of 2")
        hall = Hall(station.club, session=1)
        projector.goto("/evenings/1/projector")
        phone.goto(station.link(1))

        page.get_by_text("A pair comes late").click()
        page.get_by_label("Their first round").select_option("Round 1")
        director.button("Enter them").click()
        expect(page.get_by_role("dialog")).to_contain_text("they meet pair 5, who were sitting out")
        with page.expect_navigation():
            director.agree("Enter them")
        expect(projector.locator(".assignments li").last).to_contain_text("Table 3, E-W")
        hall.name_everybody()
        hall.play(1, but=[3])
        expect(phone.locator("#move")).to_contain_text("Wait for the draw of round 2.")
        phone.evaluate("localStorage.clear(), sessionStorage.clear()")
        phone.reload()  # As another player's phone would find it.
        expect(phone.locator("#move")).to_contain_text("Wait for the draw of round 2.")
        expect(phone.get_by_text("Go on to round 2")).to_be_hidden()
        director.sees("Round 1 lacks boards 1-2 from table 3.")
        hall.play(1)
        director.does_not_see("lacks")
        director.open("Enter")
        director.follow(director.link("Round 1 is complete, so the next can be drawn."))

        leader, second = draws.proposed(swiss_of(hall.now), 2).matches[0]
        first_round = swiss_of(hall.now).draws[0].matches
        (met,) = next({*match} for match in first_round if leader in match) - {leader}
        page.get_by_label("Put pair").select_option(met)
        page.get_by_label("in the place of").select_option(second)
        director.follow(director.button("Swap them"))
        director.sees("A rematch")
        expect(projector.locator(".assignments")).to_have_count(0)
        director.button("Release round 2").click()
        with page.expect_navigation():
            director.agree("Release round 2")
        assert swiss_of(hall.now).draws[1].matches[0] == (leader, met)
        expect(projector.locator(".assignments")).to_contain_text("Draw for round 2")
        expect(phone.locator("#move")).to_contain_text("Next: boards 3-4")
        sheet = page.request.get(director.link("Print the draw").get_attribute("href")).body()
        assert f"{met} Table 1, N-S" in pypdfium2.PdfDocument(sheet)[0].get_textpage().get_text_range()
        page.set_viewport_size(PHONE)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

        hall.play(2)
        director.end_play()
        director.sees("Every result is in.")
        assert b'EVENT_TYPE="SWISS_PAIRS"' in director.save("USEBIO")


def test_a_script_starts_a_swiss_and_releases_its_draws(station):
    def post(path, **body):
        return station.director.post(f"/api/v1{path}", json=body)

    started = post("/swisses", title="Teams", teams=True, contestants=5, rounds=3, boards_per_match=2)
    assert (started.status_code, started.json()["id"]) == (201, 1)
    proposal = station.director.get("/api/v1/evenings/1/draws/next").json()
    assert proposal["cautions"] == ["Round 1 lacks boards 1-2 from tables 1-4."]
    refused = post("/evenings/1/draws", round=2)
    assert (refused.status_code, refused.json()) == (409, {"error": proposal["cautions"][0]})
    twice = post("/evenings/1/draws", round=2, draw={"matches": [["1", "3"], ["1", "4"]]})
    assert (twice.status_code, twice.json()) == (422, {"error": "Round 2: team 1 is in two places."})
    assert post("/evenings/1/draws", round=2, draw=proposal["draw"], regardless=True).json()["action"]
    assert post("/evenings/1/departures", pair="1NS", after_round=2).status_code == 200
    assert post("/evenings/1/arrivals", from_round=3).json()["pair"] == "6"
    assert post("/evenings/1/draws", round=3, regardless=True).status_code == 200
    released = station.director.get("/api/v1/evenings/1/draws").json()
    assert released[1]["draw"]["sit_outs"] == proposal["draw"]["sit_outs"]
    last = released[2]["draw"]
    assert {*last["sit_outs"], *(team for match in last["matches"] for team in match)} == {*"23456"}


@pytest.mark.parametrize("kind", [EventKind.SWISS_PAIRS, EventKind.SWISS_TEAMS])
def test_every_page_of_the_demonstration_answers_and_a_mangled_address_is_explained(station, kind):
    swiss_tonight(station.club, kind)
    for call in one_a_route(call for call in calls(station) if reading(call) and "/evenings/" in call.route):
        assert look(station, station.director, call).status < 500, call
    page = station.director.get("/evenings/1/draw").text
    assert "Release round 3" in page
    for query in (
        "draw=1-1",
        "draw=-",
        "draw=1-2-3-4",
        "round=99",
        "round=1&change=top",
        "draw=1-2&one=x&other=1",
    ):
        assert station.director.get(f"/evenings/1/draw?{query}").status_code == 200, query
    assert station.director.get("/evenings/1/draw/sheet?round=3").status_code == 409
    for form in Markup(page).forms:
        for call in form.variations(["", "0", "999", "x"]):
            assert look(station, station.director, call).status < 500, call


def test_the_room_cannot_tell_how_the_next_round_will_be_drawn(tmp_path):
    with open_hall(tmp_path / "one") as one, open_hall(tmp_path / "two") as two:
        for station, strength in ((one, lambda number: number**2 // 9), (two, lambda number: -(2**number))):
            SwissHall(station.club, 8).play_by_strength(1, strength)
        assert draws.proposed(swiss_of(one.session), 2) != draws.proposed(swiss_of(two.session), 2)
        assert differing((one, two), "visitor", reading) == set()
