"""The desk's pages, in Chromium."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from firmware_bridge.simulator import Simulator
from station.bridge import Card, Scan, Seat
from station.demo.demonstrator import Demonstrator
from station.folders import data_folder
from station.registry.labels import tray_label
from station.settings import save_settings
from station.store.journal import By
from station.web.console import Console
from station.workflows.boxes.boxes import add_box
from station.workflows.play import pairs
from station.workflows.state.club import Club
from tests.support.desk import A_CARD, TABLE, deal, held, make_set, pack, picture, reveals
from tests.support.director import Director
from tests.support.hall import Hall, dealt_box
from tests.support.server import PHONE, serving, unanswered, visiting

LISTEN = """
    window.notes = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) {
        notes.push(this.frequency.value);
        start.call(this, when);
    };
"""


@pytest.fixture
def console():
    with Console.open(data_folder()) as opened:
        yield opened


@pytest.fixture
def url(console):
    with serving(console) as address:
        yield address


def empty_box(club):
    make_set(club)
    add_box(club, By(), "Red", range(1, 4))


def press(page, name):
    page.get_by_role("button", name=name).click()


def begin(page, way):
    press(page, way)
    page.wait_for_url("**/desk/jobs/*")
    page.evaluate("new Promise(requestAnimationFrame)")  # Keys are lost until the page is first drawn.


def scan(page, *texts):
    """As a scanner that acts as a keyboard does."""
    page.keyboard.type("".join(f"{text}\n" for text in texts))


def photograph(page, data):
    page.wait_for_load_state()
    page.locator("[capture]").set_input_files({"name": "image.jpg", "mimeType": "image/jpeg", "buffer": data})


def says(page, text, part="#news"):
    expect(page.locator(part)).to_contain_text(text)


def test_two_cards_for_one_seat_look_and_sound_like_two(browser, console, url):
    empty_box(console.club)
    first, second = deal(2).hand(Seat.NORTH)[:2]
    with visiting(browser, url) as page:
        page.add_init_script(LISTEN)
        page.goto("/boxes/1/deal?set=1")
        begin(page, "Keyboard")
        scan(page, tray_label("Red", 2))
        says(page, "Board 2 of Red", "h1")
        scan(page, first.name)
        expect(page.locator(".cue-N:not(.again)")).to_have_text("N")
        page.locator("h1").click()
        scan(page, second.name)
        says(page, "card 2 in a row", ".cue-N.again")
        page.wait_for_function("() => notes.filter((note) => note === 1319).length === 2")
        assert page.locator(".cue").bounding_box()["height"] > 250
        page.get_by_role("button", name="Undo").dblclick()
        says(page, "Take the top card back from North")
        scan(page, *(name for name in pack() if Card.parse(name) != first))
        says(page, "board 2 is dealt")
        assert not A_CARD.search(page.inner_text("#heading") + page.inner_text("#news"))
        press(page, "Stop")
        says(page, "1 of 3 dealt. Board 1 of Red is next.", ".resume")
        press(page, "Give up this run")
        page.locator("#ask [value=yes]").click()
        expect(page.locator(".resume")).to_have_count(0)
    assert held(console.club) == {1: None, 2: deal(2), 3: None}


def test_a_phone_records_a_board_and_is_shown_what_to_mend(browser, console, url):
    empty_box(console.club)
    with visiting(browser, url, PHONE, expected=[422]) as page:
        page.goto("/boxes/1/record?board=2")
        photograph(page, b"no picture")
        says(page, "image.jpg: this is not a picture", ".form-error")
        photograph(page, picture(deal(2), kind="thumb").jpeg())
        says(page, "1 card is still unread")
        page.wait_for_load_state()
        page.wait_for_function("() => document.querySelector('#news img').naturalWidth > 0")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        photograph(page, picture(deal(2)).jpeg())
        says(page, "Board 2 of Red: Recorded.")
        Director(page).is_done()
        with unanswered(page, "**/picture"):
            for seat in "NE":
                photograph(page, picture(deal(3), seat).jpeg())
        says(page, "East has 13")
        for seat, answer in (("S", "South has 13"), ("W", "Recorded")):
            photograph(page, picture(deal(3), seat).jpeg())
            says(page, answer)
        press(page, "Finish")
        says(page, "Recorded: boards 2-3 of Red.", "main:has([data-over]) .summary")
        page.get_by_role("link", name="Back to the box").click()
        page.wait_for_url("**/boxes/1")
    assert held(console.club) == {1: None, 2: deal(2), 3: deal(3)}


def test_a_verdict_waits_for_the_checker(browser, console, url):
    hall = Hall(console.club, boxes=[dealt_box(console.club)])
    hall.do(pairs.seat_director, hall.pair_id(1))
    with visiting(browser, url, PHONE) as page:
        page.goto("/boxes/1/check?board=3")
        page.get_by_label("After round").fill("1")
        photograph(page, picture(deal(3).turned(1)).jpeg())
        says(page, "It needs checking")
        assert "turned" not in page.content()
        press(page, "I am the checker")
        says(page, "turned")
        press(page, "Show how to restore board 3")
        says(page, "move East's to North")
    assert len(reveals(console.club, 3)) == 2


def test_the_demonstrations_camera_deals_checks_and_teaches(browser, console, url):
    dealt_box(console.club)
    with (
        Demonstrator(console.club, Simulator(TABLE.modules)) as demonstrator,
        visiting(browser, url, expected=[409]) as page,
    ):
        console.desk.equip = demonstrator.equip
        page.goto("/boxes/1/check?board=10")
        begin(page, "Webcam")
        says(page, "turned")
        page.goto("/desk/teach")
        page.get_by_label("A name for this deck").fill("Other")
        press(page, "Start the webcam")
        says(page, "The camera is in use: Checking box Red", ".form-error")
        console.desk.stop(console.desk.in_use["camera"])
        begin(page, "Start the webcam")
        says(page, "is learnt")
        press(page, "Stop")
        page.wait_for_url("**/desk")
        page.goto("/boxes/1/deal")
        begin(page, "Webcam")
        expect(page.locator(".cue")).to_be_visible()
        console.desk.stop(console.desk.in_use["camera"])


@contextmanager
def doomed_station():
    command = [sys.executable, "-u", "-m", "station", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            process.kill()


def test_machine_dealing_resumes_after_the_station_is_killed(browser):
    with Club.open(data_folder()) as club:
        empty_box(club)
    with Simulator(TABLE.modules) as machine:
        machine.arrange("jam", 70)
        save_settings({"dealer": {"port": machine.url}})
        with doomed_station() as url, visiting(browser, url) as page:
            page.goto("/boxes/1/deal")
            begin(page, "Dealing machine")
            says(page, "jammed")
            job_page = page.url.removeprefix(url)
        with doomed_station() as url, visiting(browser, url) as page:
            page.goto(job_page)
            says(page, "Board 2 of Red was interrupted", ".resume")
            begin(page, "Dealing machine")
            says(page, "jammed")
            page.keyboard.press("Enter")
            says(page, "All 3 boards are dealt.", "#state")
        in_trays = [Scan.from_names(board).deal() for board in machine.boards]
    with Club.open(data_folder()) as club:
        assert in_trays == list(held(club).values()) == [deal(1), deal(2), deal(3)]


def test_a_card_that_does_not_arrive_takes_the_last_seats_letter_away(browser, console, url):
    empty_box(console.club)
    with visiting(browser, url, expected=["ERR_FAILED"]) as page:
        page.goto("/boxes/1/deal")
        begin(page, "Keyboard")
        scan(page, pack()[0])
        expect(page.locator(".cue")).to_be_visible()
        page.route("**/typed", lambda route: route.abort())
        scan(page, pack()[1])
        says(page, "That did not arrive.")
        expect(page.locator(".cue")).to_have_count(0)
