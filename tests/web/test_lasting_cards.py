"""Table cards that are printed once."""

import datetime
from contextlib import closing

import pypdfium2
import pytest
from playwright.sync_api import expect

from station.store.journal import By
from station.store.session_facts import Phase
from station.web.access import own_name
from station.workflows.play import lasting_cards, setup
from tests.support.lan_station import open_hall
from tests.support.server import PHONE, visiting

RESULT = {"round": 1, "board": 3, "result": "3NTN="}


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        yield hall


def card(hall, table=2):
    return f"/card/{hall.console.access.card_token('A', table)}"


def opened(hall, path):
    return hall.visitor.get(path).headers.get("location")


def test_the_printed_codes_hold_the_address_and_the_name(hall):
    zbar = pytest.importorskip("pyzbar.pyzbar", reason="libzbar is absent", exc_type=ImportError)
    with closing(pypdfium2.PdfDocument(hall.director.get("/table-cards/print?last_table=3").content)) as pdf:
        assert len(pdf) == 3
        codes = {code.data.decode() for code in zbar.decode(pdf[1].render(scale=2).to_pil())}
    by_name = hall.url.replace("127.0.0.1", own_name())
    assert codes == {hall.url + card(hall), by_name + card(hall)}
    assert hall.visitor.get(card(hall), headers={"Host": own_name()}).status_code == 200


def test_one_card_serves_week_after_week_and_a_restart(tmp_path):
    with open_hall(tmp_path) as hall:
        path = card(hall)
        hall.start()
        hall.visitor.post(f"{opened(hall, path)}/results", json=RESULT).raise_for_status()
        setup.set_phase(hall.club, By(), 1, Phase.PROVISIONAL)
        assert opened(hall, path) is None
    with open_hall(tmp_path) as hall:
        hall.start()
        hall.visitor.post(f"{opened(hall, path)}/results", json=RESULT).raise_for_status()
        assert [[line.table for line in hall.club.session(n).lines.values()] for n in (1, 2)] == [[2], [2]]


def test_a_table_that_is_not_in_the_movement_waits(hall):
    hall.start()
    assert opened(hall, card(hall, 3))
    assert opened(hall, card(hall, 4)) is None


def test_a_session_left_in_play_last_week_is_passed_over(hall, monkeypatch):
    hall.start()
    monkeypatch.setattr(lasting_cards, "_ABANDONED_AFTER", datetime.timedelta(0))
    assert opened(hall, card(hall)) is None


def test_withdrawing_asks_and_stops_one_card_and_its_pages_until_undone(hall):
    hall.start()
    hall.director.get("/table-cards/print?last_table=3")
    old, neighbour = card(hall), card(hall, 1)
    link = opened(hall, old)
    question = hall.director.post("/table-cards/withdraw", data={"table": 2}).json()
    assert opened(hall, old) == link
    hall.director.post("/table-cards/withdraw", data={"table": 2, "agreed": question["agree"]})
    assert hall.visitor.get(old).status_code == 404
    assert hall.visitor.post(f"{link}/results", json=RESULT).status_code == 404
    assert opened(hall, neighbour)
    assert opened(hall, card(hall))
    assert hall.visitor.get(hall.link(2)).status_code == 200
    hall.director.post("/table-cards/reinstate", data={"table": 2}).raise_for_status()
    assert opened(hall, old) == link
    assert hall.director.post("/table-cards/reinstate", data={"table": 2}).status_code == 409


def test_a_card_cannot_be_altered_or_used_as_a_link(hall):
    hall.start()
    token = card(hall).removeprefix("/card/")
    wrong = [f"/card/{token.replace('A-2', 'A-1')}", f"/table/{token}", "/card/é", "/card/x"]
    wrong.append(hall.link(2).replace("/table/", "/card/"))
    assert [hall.visitor.get(path).status_code for path in wrong] == [404] * 5


def test_the_director_is_told_when_the_address_has_changed(hall):
    hall.director.get("/table-cards/print?last_table=3")
    assert hall.console.alerts() == []
    hall.console.hall_address = "http://127.0.0.2:8470"
    assert [alert.link for alert in hall.console.alerts()] == ["/table-cards"]
    hall.director.get("/table-cards/print?last_table=3")
    assert hall.console.alerts() == []


def test_a_phone_that_scans_early_waits_and_is_asked_between_two_sessions(hall, browser):
    with visiting(browser, hall.url, PHONE) as phone:
        phone.goto(card(hall))
        expect(phone.get_by_text("Play has not started")).to_be_visible()
        hall.start(title="Main room")
        phone.wait_for_url("**/table/1-A-2-*")
        hall.start(title="Beginners")
        phone.goto(card(hall))
        phone.get_by_role("link", name="Beginners").click()
        phone.wait_for_url("**/table/2-A-2-*")
