"""The Bridgemates page and the doctor, against the stand-in."""

import pytest
from playwright.sync_api import expect

from drivers.bridgemate.simulator import ConnectorStandIn, TableBoard
from station.errors import InputError
from station.passwords import Passwords
from station.store.journal import By
from station.workflows.bridgemates.address import ConnectorAddress, read_address
from station.workflows.play import entry, pairs
from station.workflows.services.doctor import examine
from tests.support.bridgewebs import MemoryKeyring
from tests.support.director import Director
from tests.support.lan_station import open_hall
from tests.support.server import visiting

PAGE = "/evenings/1/bridgemates"


@pytest.fixture
def stand_in():
    with ConnectorStandIn() as running:
        yield running


@pytest.fixture
def station(tmp_path):
    with open_hall(tmp_path, lan=False) as opened:
        opened.start(deals=1)
        opened.console.connector_address = ConnectorAddress(opened.console.config)
        yield opened


def start(station, stand_in, **more):
    form = {"address": stand_in.address, **more}
    asked = station.director.post(f"{PAGE}/start", data=form).json()
    return station.director.post(f"{PAGE}/start", data=form | {"agreed": asked.get("agree")})


def test_a_director_starts_them_through_slips_and_sees_the_link_fail(browser, station, stand_in):
    with visiting(browser, station.url, expected=(409, 422, 503)) as page:
        director, main = Director(page), page.locator("main")
        page.goto("/evenings/1")
        page.get_by_role("link", name="Bridgemates").click()
        page.get_by_label("Address of").fill(stand_in.address.removeprefix("http://"))
        page.get_by_label("Director's PIN").fill("12")
        director.button("Start the Bridgemates").click()
        expect(main).to_contain_text("PIN is four digits")
        page.get_by_label("Director's PIN").fill("1234")
        stand_in.unplugged = True
        director.button("Start the Bridgemates").click()
        expect(main).to_contain_text("does not answer")
        stand_in.unplugged = False
        director.button("Start the Bridgemates").click()
        expect(page.locator("#question")).to_contain_text("Every Bridgemate is cleared")
        page.locator("#ask button.primary").click()
        expect(main).to_contain_text("Connected")
        stand_in.software.enter(TableBoard("A", 1, 1, 1), level=0)
        expect(main).to_contain_text("has 1 result")
        page.goto("/evenings/1")
        stand_in.unplugged = True
        expect(page.locator("#alerts")).to_contain_text("The link to the Bridgemates is down")
        expect(main).to_contain_text("Link down")
        stand_in.unplugged = False
        expect(page.locator("#alerts")).to_be_empty()
    assert (stand_in.software.resets, len(stand_in.software.hands), stand_in.software.invalid) == (1, 6, [])


def test_the_licence_key_is_kept_only_in_the_keyring(station, stand_in, tmp_path):
    stand_in.software.credentials, keyring = ("12", "the-key"), MemoryKeyring()
    station.console.connector_address = ConnectorAddress(
        station.console.config, Passwords("test", lambda: keyring)
    )
    assert "licence key" in start(station, stand_in, club_id="12", key="another").json()["error"]
    start(station, stand_in, club_id="12", key="the-key").raise_for_status()
    ConnectorAddress(station.console.config, Passwords("test", lambda: keyring)).connector().greet()
    assert "the-key" not in station.director.get(PAGE).text
    files = [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".lock"]
    assert not [path for path in files if b"the-key" in path.read_bytes()]


def test_the_forms_of_a_running_link_stop_it_carry_on_and_start_again(station, stand_in):
    def post(name, **form):
        return station.director.post(f"{PAGE}/{name}", data=form)

    start(station, stand_in).raise_for_status()
    post("switch", on="false").raise_for_status()
    assert "Stopped" in station.director.get("/evenings/1").text
    post("settings", pin="2468", leads="on").raise_for_status()
    assert post("connection", address="the laptop").status_code == 422
    post("switch", on="true").raise_for_status()
    assert (stand_in.software.settings_3["A"].bm3_pi_ncode, stand_in.software.resets) == ("2468", 1)
    asked = post("start-again").json()
    assert "They have it already" in asked["error"]
    post("start-again", agreed=asked["agree"]).raise_for_status()
    assert stand_in.software.resets == 2


def test_a_playing_director_is_not_told_what_happened_to_a_board_still_to_come(station, stand_in):
    start(station, stand_in).raise_for_status()
    entry.enter_line(station.club, By(), 1, entry.Typed(1, "1", "4", "60/40"))
    station.console.bridgemates.look()
    stand_in.software.erase(TableBoard("A", 1, 1, 1))
    station.console.bridgemates.look()
    assert "board 1: it was erased" in station.director.get(PAGE).text
    assert "not followed" in station.director.get("/evenings/1").text
    pairs.seat_director(station.club, By(), 1, 2)
    assert "erased" not in station.director.get(PAGE).text
    assert "not followed" not in station.director.get("/evenings/1").text


def test_a_station_that_was_given_no_address_reaches_no_bridgemates(station, stand_in):
    station.console.connector_address = None
    assert start(station, stand_in).json() == {"error": "This station does not use Bridgemates."}
    assert stand_in.software.resets == 0


def test_the_doctor_greets_only_a_data_connector_that_is_configured(station, stand_in):
    def diagnosis():
        checks = examine(config=station.console.config, in_use=["camera"])
        return next(check for check in checks if check.subject == "Bridgemates")

    assert "none are configured" in diagnosis().detail
    station.console.connector_address.save(stand_in.address, "", "")
    assert (diagnosis().ok, "Control Software is closed" in diagnosis().detail) == (True, True)
    stand_in.unplugged = True
    assert (diagnosis().ok, stand_in.software.resets) == (False, 0)


def test_an_address_is_read_as_people_type_it():
    assert (
        read_address(" 192.168.1.50 ")
        == read_address("HTTP://192.168.1.50:5079/")
        == "http://192.168.1.50:5079"
    )
    assert (read_address("Scoring-PC:80"), read_address("Pipe")) == ("http://Scoring-PC:80", "pipe")
    for typed in ("", "192.168.1.50:99999", "the laptop", "file:///tmp", "host/path"):
        with pytest.raises(InputError, match="Type the address"):
            read_address(typed)
