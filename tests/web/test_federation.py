"""Masterpoints and Bridgewebs on the Publish page, against a stand-in and a keyring in memory."""

import logging

import pytest
from keyring.backends.fail import Keyring as NoKeyring
from playwright.sync_api import expect

from station.movement import Plan, build
from station.workflows.play import entry
from tests.support.bridgewebs import CLUB, HANG_UP, PASSWORD, MemoryKeyring, stand_in
from tests.support.director import Director
from tests.support.hall import Hall, dealt_box
from tests.support.lan_station import open_hall
from tests.support.routes import calls, look, one_a_route
from tests.support.server import visiting

UPLOAD = "Upload to Bridgewebs"
LOGIN = {"club_code": CLUB, "password": PASSWORD, "remember": "on"}


@pytest.fixture
def site():
    with stand_in() as server:
        yield server


@pytest.fixture
def station(tmp_path):
    with open_hall(tmp_path, lan=False) as opened:
        yield opened


@pytest.fixture
def hall(station):
    hall = Hall(station.club, build(Plan("howell", 3, 3)), [dealt_box(station.club)])
    hall.name_everybody()
    hall.play()
    hall.end()
    return hall


def test_a_director_awards_masterpoints_and_uploads_through_slips(browser, station, hall, site):
    keyring = MemoryKeyring()
    station.console.website = site.website(keyring)
    site.days["20260306"] = {"1": {"title": "<b>Morning</b>"}, "2": {"title": "Evening"}}
    with visiting(browser, station.url, expected=(409, 422, 503)) as page:
        director, card = Director(page), page.locator("#bridgewebs")
        page.goto("/evenings/1/publish")
        director.button("Save").click()
        expect(page.get_by_role("link", name="The club's EBU number is missing.")).to_be_visible()
        director.open("Results")
        # Two places are paid, 12 and 6. The pairs tied for second each get the least award.
        assert [each.place for each in station.club.session(1).scores.ranking][:4] == [1, 2, 2, 4]
        expect(page.locator(".ranking tbody td:last-child")).to_have_text(["12", "6", "6", "", "", ""])

        def upload():
            director.button(UPLOAD).click()
            if page.locator("#bridgewebs form[action$=bridgewebs][data-confirm]").count():
                director.agree(UPLOAD)

        director.open("Publish")
        page.get_by_label("Club code").fill("www.bridgewebs.com/Riverside/")
        card.get_by_label("Password").fill("wrong")
        upload()
        expect(card).to_contain_text("Invalid club or password")
        assert keyring.held == {}

        card.get_by_label("Password").fill(PASSWORD)
        director.button("List the day's events").click()
        expect(card.locator("optgroup option")).to_have_text(["<b>Morning</b>", "Evening"])
        page.get_by_label("Send to").select_option(label="Evening")
        upload()
        expect(page.get_by_role("dialog")).to_contain_text("Evening")
        director.agree(UPLOAD)
        expect(card.locator(".tag.good")).to_be_visible()
        expect(card.get_by_label("Password")).to_have_count(0)
        first = site.days["20260306"]["2"]["results"]

        hall.do(entry.correct_line, 1, entry.Correction(result="1CN-1"), reason="Agreed")
        expect(card).to_contain_text("Stale")
        site.meddle = lambda form, reply: HANG_UP
        upload()
        expect(card).to_contain_text("sent later")
        site.meddle = lambda form, reply: reply
        upload()
        expect(card.locator(".tag.good")).to_be_visible()
        assert list(site.days["20260306"]) == ["1", "2"]
        assert site.days["20260306"]["2"]["results"] != first

        director.button("Change the club or password").click()
        director.agree("Change the club or password")
        expect(card.get_by_label("Password")).to_be_visible()
        assert keyring.held == {}


def test_without_a_keyring_the_password_is_asked_for_each_time(station, hall, site):
    station.console.website = site.website(NoKeyring())
    assert "each time" in station.director.post("/evenings/1/bridgewebs", data=LOGIN).json()["message"]
    assert 'type="password"' in station.director.get("/evenings/1/publish").text
    assert station.director.post("/evenings/1/bridgewebs", data={"club_code": CLUB}).status_code == 422


def test_the_password_is_in_no_page_export_backup_file_or_log(station, hall, site, tmp_path, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    keyring = MemoryKeyring()
    station.console.website = site.website(keyring)
    station.director.post("/evenings/1/bridgewebs", data=LOGIN).raise_for_status()
    assert list(keyring.held.values()) == [PASSWORD]

    every = [call for call in calls(station) if call.method == "GET"]
    wanted = [*one_a_route(every), *(call for call in every if "name" in call.path and call.query)]
    texts = [look(station, station.director, call).text for call in wanted]
    texts.append(station.director.post("/evenings/1/bridgewebs", data={"password": PASSWORD * 20}).text)
    texts += [path.read_bytes().decode(errors="replace") for path in tmp_path.rglob("*") if path.is_file()]
    texts += [caplog.text, *capfd.readouterr()]
    assert any(call.route == "/settings/backup" for call in wanted)
    opening = PASSWORD[:5]  # The same however the rest is escaped.
    assert [text[:80] for text in texts if opening in text] == []


def test_a_station_that_is_given_no_website_refuses_to_upload(station, hall):
    assert station.console.website is None
    for route in ("bridgewebs", "bridgewebs/events", "bridgewebs/forget"):
        assert station.director.post(f"/evenings/1/{route}", data=LOGIN).status_code == 409
