"""The room changes, and two pages disagree: in Chromium, and through the API."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from station.formats.results_files import read_results
from station.movement import MovementKind, Plan
from station.settings import save_settings
from station.store.journal import By
from station.workflows.play import entry, timer
from tests.support.director import Director
from tests.support.lan_station import open_hall
from tests.support.server import visiting

SESSION = "/api/v1/evenings/1"


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path, lan=False) as hall:
        yield hall


@pytest.fixture
def director(browser, hall):
    with visiting(browser, hall.url, expected=[409, 422]) as page:
        yield Director(page)


def second_tab(director):
    page = director.page.context.new_page()
    page.goto(director.page.url)
    return Director(page)


def rounds_of(hall, number):
    seatings = hall.director.get(f"{SESSION}/movement").json()["seatings"]
    return [at["round"] for at in seatings if number in [p["pair"] for p in (at["ns"], at["ew"]) if p]]


def test_the_api_takes_departures_and_arrivals_and_undoes_them(hall):
    hall.start(Plan(MovementKind.MITCHELL, 5, 2))
    api = hall.director
    assert api.post(f"{SESSION}/arrivals", json={"from_round": 2, "rover": False}).status_code == 409
    for body in ({"pair": "44", "after_round": 3}, {"pair": "4", "after_round": 5}, {"pair": "4"}):
        assert api.post(f"{SESSION}/departures", json=body).status_code == 422
    left = api.post(f"{SESSION}/departures", json={"pair": "4", "after_round": 3}).json()
    assert api.post(f"{SESSION}/departures", json={"pair": "4", "after_round": 2}).status_code == 409
    key = {"Idempotency-Key": "late"}
    came, again = (api.post(f"{SESSION}/arrivals", json={"from_round": 5}, headers=key).json() for _ in "12")
    assert came == again == {"action": left["action"] + 1, "pair": "11", "section": "", "direction": "NS"}
    assert (rounds_of(hall, "4"), rounds_of(hall, "11")) == ([1, 2, 3], [5])
    for change in (came, left):
        api.post(f"{SESSION}/history/{change['action']}/undo").raise_for_status()
    assert (rounds_of(hall, "4"), rounds_of(hall, "11")) == ([1, 2, 3, 4, 5], [])
    api.post(f"{SESSION}/arrivals", json={"from_round": 3}).raise_for_status()
    assert rounds_of(hall, "11") == [3, 4, 5]


def test_corrections_of_one_line_at_the_same_moment_are_all_kept(hall):
    hall.start()
    parts = [{"result": "4SN="}, {"ew": "5"}, {"ns": "2"}, {"board": 2}]
    with ThreadPoolExecutor(len(parts)) as pool:
        for line in range(1, 9):
            entry.enter_line(hall.club, By(), 1, entry.Typed(1, "1", "4", "p"))
            replies = pool.map(
                lambda part, n=line: hall.director.patch(f"{SESSION}/lines/{n}", json=part), parts
            )
            assert {reply.status_code for reply in replies} == {200}
            now = hall.session.line(line)
            assert (now.board, now.ns.number, now.ew.number, now.outcome.ns_score) == (2, "2", "5", 620)
            entry.cancel_line(hall.club, By(), 1, line)


def test_a_fifteenth_pair_is_offered_a_rover_and_the_table_cards_go_stale_until_it_is_undone(director, hall):
    page = director.page
    hall.start(Plan(MovementKind.MITCHELL, 7, 3))
    hall.send(1, 1, 1, "p")
    hall.director.get("/evenings/1/documents/table-cards").raise_for_status()
    page.goto("/evenings/1/setup")
    director.follow(director.link("Change it"))
    expect(page.get_by_label("Change it from")).to_have_value("2")
    page.get_by_label("Pairs", exact=True).fill("15")
    expect(page.locator(".choice").first).to_contain_text("Carry on: 7-table Mitchell with a rover")
    director.sees("Pairs meet a board again")
    director.button("Use this movement").click()
    expect(page.get_by_role("dialog")).to_contain_text("pair 15, from round 2")
    assert rounds_of(hall, "15") == []
    with page.expect_navigation():
        director.agree("Use this movement")
    assert rounds_of(hall, "15") == [2, 3, 4, 5, 6, 7]
    director.open("Publish")
    director.sees("Stale")
    director.open("Set-up")
    director.button("Undo").click()
    director.sees("14 pairs")
    director.open("Publish")
    director.does_not_see("Stale")


def test_change_it_starts_from_who_cannot_move(director, hall):
    page = director.page
    page.goto("/start")
    page.get_by_label("Pairs", exact=True).fill("8")
    page.get_by_label("4-table Howell").first.check()
    page.get_by_text("The missing pair, stationary pairs").click()
    page.get_by_label("Pairs who cannot move").fill("3")
    director.follow(director.button("Start"))
    page.goto("/evenings/1/movement")
    expect(page.get_by_label("Pairs who cannot move")).to_have_value("3")


def test_a_sheet_left_open_keeps_another_tab_s_swap_and_a_swap_keeps_its_result(director, hall):
    hall.start()
    hall.send(1, 1, 1, "110")
    director.page.goto("/evenings/1/boards/1")
    director.button("Open").click()
    other = second_tab(director)
    other.button("Open").click()
    other.page.locator(":popover-open").get_by_label("Result or award").fill("140")
    other.button("They sat the other way").click()
    other.is_told("swapped")
    assert hall.session.line(1).outcome.ns_score == 140
    director.page.bring_to_front()
    director.page.locator(":popover-open").get_by_label("Scoring group").fill("1")
    director.button("Save").click()
    director.is_told("Corrected")
    line = hall.session.line(1)
    assert (line.ns.number, line.outcome.ns_score, line.group) == ("4", 140, 1)


def test_a_second_tab_keeps_the_names_saved_in_the_first(director, hall):
    def name(tab, player, text):
        tab.page.get_by_label(f"Pair 1 N-S, player {player}").fill(text)
        with tab.page.expect_response("**/pairs"):
            tab.page.keyboard.press("Tab")
        tab.is_done()

    hall.start(name=lambda _: "")
    director.page.goto("/evenings/1/pairs")
    other = second_tab(director)
    name(director, 1, "Ann")
    name(other, 2, "Bob")
    name(director, 1, "Anne")
    name(other, 2, "Bobby")
    assert [player.name for player in hall.session.names[hall.session.pair(1)]] == ["Anne", "Bobby"]


def test_a_table_s_versions_stand_side_by_side_and_their_leads_only_with_the_cards(director, hall):
    def rows():
        cells = (row.locator("th, td") for row in director.page.locator(".versions tr").all()[1:])
        return {name: rest for name, *rest in (each.all_inner_texts() for each in cells)}

    hall.start()
    for result in ("4SN= HA", "4SN-1 D2", "4SN= D2"):
        hall.send(1, 1, 1, result).raise_for_status()
    director.page.goto("/evenings/1/findings")
    assert rows() == {}
    director.follow(director.button("Show the results"))
    assert (rows()["N-S score"], "Lead" in rows()) == (["420", "-50", "420"], False)
    assert director.page.locator(".versions mark").all_inner_texts() == [rows()["Result"][1], "-50"]
    hall.director.put(f"{SESSION}/phase", json={"phase": "provisional"}).raise_for_status()
    director.page.goto("/evenings/1/findings")
    assert rows()["Lead"] == ["♥A", "♦2", "♦2"]


def test_the_countdown_ignores_the_time_of_day_even_if_it_is_set_while_the_page_is_hidden(director, hall):
    def set_hidden(hidden):
        page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    page, face = director.page, director.page.get_by_role("timer")
    hall.start()
    timer.start_round(hall.club, By(), 1, 1, 30)
    page.clock.install()
    page.goto("/evenings/1")
    for hours, shown in ((2, "1[0-9]:"), (-2, "^[0-9]:")):
        page.clock.set_system_time(time.time() + 3600 * hours)
        page.clock.fast_forward("10:00")
        expect(face).to_have_text(re.compile(shown))
    set_hidden(True)
    page.clock.set_system_time(time.time() + 3600)
    set_hidden(False)
    expect(face).to_have_text(re.compile("2[0-9]:"))  # The station's own timer has hardly moved.


def test_the_club_s_name_reaches_usebio_although_it_was_saved_after_the_start(hall):
    hall.start()
    hall.send(1, 1, 1, "110")
    save_settings({"club": {"name": "Riverside", "number": "202345"}}, hall.console.config)
    hall.director.put(f"{SESSION}/phase", json={"phase": "provisional"}).raise_for_status()
    exported = read_results(hall.director.get("/evenings/1/documents/usebio").content, "a.xml")
    assert (exported.club, exported.club_number) == ("Riverside", "202345")


def test_the_set_up_forms_change_only_what_they_send(hall):
    hall.start(deals=1)
    for form in ({"preset": "acbl"}, {"method": "butler"}, {"session_average": "no", "reason": "Club rule"}):
        hall.director.post("/evenings/1/scoring", data=form).raise_for_status()
    options = hall.session.options
    assert (options.scale, options.method, options.session_average) == ("one", "butler", False)
    assert hall.director.post("/evenings/1/scoring", data={"butler_drop": "many"}).status_code == 422
    for box, chosen in (("", []), ("1", [(1, True)])):
        hall.director.post("/evenings/1/boxes", data={"box--1": box, "predealt": "yes"}).raise_for_status()
        assert [(use.box, use.predealt) for use in hall.session.boxes] == chosen
