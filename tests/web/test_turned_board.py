"""A board is turned in a live session: the director, the desk and the next table's phone, in Chromium."""

import random
from dataclasses import replace

from playwright.sync_api import expect

from station.movement import MovementKind, Plan
from tests.support.desk import picture
from tests.support.director import Director, as_typed
from tests.support.lan_station import open_hall
from tests.support.server import PHONE, visiting
from tests.support.simulated_sessions import careful_play

BOARD = 3

NOTE_THE_SOUNDS = """
    window.notes = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) {
        notes.push(this.frequency.value);
        start.call(this, when);
    };
"""


def photograph(page, deal, verdict):
    director = Director(page)
    director.follow(director.link("See the finding"))
    director.follow(director.link("Scan the board"))
    page.wait_for_load_state()
    file = {"name": "image.jpg", "mimeType": "image/jpeg", "buffer": picture(deal).jpeg()}
    page.locator("[capture]").set_input_files(file)
    expect(page.locator("#news")).to_contain_text(verdict, timeout=60_000)


def test_the_director_is_called_in_time_and_one_photograph_settles_it(browser, tmp_path):
    with (
        open_hall(tmp_path) as hall,
        visiting(browser, hall.url) as page,
        visiting(browser, hall.url, PHONE) as phone,
    ):
        hall.start(Plan(MovementKind.MITCHELL, 5, 1), deals=1)
        board, luck = hall.session.boards[BOARD], random.Random(0)
        turned = replace(board, deal=board.deal.turned(1))
        visits = hall.session.movement("").of_board(BOARD)

        def send(round, cards):
            result = as_typed(careful_play(cards, luck))
            hall.send(visits[round - 1].table, round, BOARD, result).raise_for_status()

        director, strip = Director(page), page.locator("#urgent")
        page.context.add_cookies(
            [{"name": n, "value": v, "url": hall.url} for n, v in hall.director.cookies.items()]
        )
        page.add_init_script(NOTE_THE_SOUNDS)
        page.goto("/")
        director.open("Members")
        send(1, board)
        send(2, board)
        send(3, turned)
        true_result = hall.session.travellers[BOARD][-1].outcome

        expect(strip).to_contain_text(f"Board 3: look at it before table {visits[3].table} plays it.")
        page.wait_for_function("() => notes.length > 0")
        director.button("Hold the board", strip).click()
        phone.goto(hall.link(visits[3].table))
        for _ in range(3):
            phone.locator('.round-line [data-do="later"]').click()
        expect(phone.locator(".hold")).to_have_text("Call the director before board 3.")

        director.follow(director.link("See the finding"))
        director.sees("Either the declarer is wrong or the board was turned.")
        photograph(page, turned.deal, "turned")
        expect(phone.locator(".hold")).to_be_visible()
        photograph(page, board.deal, "matches")
        expect(phone.locator(".hold")).to_have_count(0)
        expect(strip).to_have_text("")

        send(4, board)
        send(5, board)
        page.goto("/evenings/1/findings")
        director.button("Accept", director.finding("hands turned")).click()
        director.sees("Nothing needs your attention.")
        lines = hall.session.travellers[BOARD]
        assert ([line.group for line in lines], lines[2].outcome) == ([0, 0, 1, 0, 0], true_result)
        page.goto(f"/evenings/1/boards/{BOARD}")
        director.sees("Fouled")
        director.does_not_see("Passed")
