"""Switching phones on and off, and Quit. The hall is a second loopback address, and a phone a third."""

import socket
import sys
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest

from station.web.console import Console
from station.web.phones import Phones, left_on
from station.web.server import Server
from tests.support.lan_station import open_hall
from tests.support.server import visiting

HALL, PHONE = "127.0.0.2", "127.0.0.3"

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")


def client(url, source="127.0.0.1"):
    transport = httpx.HTTPTransport(local_address=source, verify=False)
    return httpx.Client(base_url=url, transport=transport, trust_env=False, timeout=30)


@contextmanager
def running(folder, **options):
    with Console.open(folder / "data", folder / "config") as console:
        server = Server(console, 0, **options)
        console.quit = server.stop
        (thread := threading.Thread(target=server.serve_forever)).start()
        try:
            with client(server.url) as laptop, client(f"http://{HALL}:{server.port}", PHONE) as phone:
                yield SimpleNamespace(
                    console=console, server=server, thread=thread, laptop=laptop, phone=phone
                )
        finally:
            server.stop()
            thread.join()


@pytest.fixture(autouse=True)
def _hall(monkeypatch):
    monkeypatch.setenv("STATION_HALL_ADDRESS", HALL)


@pytest.fixture
def station(tmp_path):
    with running(tmp_path) as station:
        yield station


def switch(station, on):
    return station.laptop.post("/phones", data={"on": on})


def test_phones_reach_the_station_only_while_the_switch_is_on(station):
    for _ in range(2):
        with pytest.raises(httpx.ConnectError):
            station.phone.get("/watch")
        switch(station, True).raise_for_status()
        assert station.console.hall_address == f"http://{HALL}:{station.server.port}"
        assert [station.phone.get(path).status_code for path in ("/watch", "/")] == [200, 401]
        assert station.phone.post("/phones", data={"on": False}).status_code == 401
        assert station.laptop.get("/").status_code == 200
        with client(station.server.url) as another_browser:
            assert another_browser.get("/").status_code == 401
        switch(station, False).raise_for_status()
        assert station.console.hall_address is None
        with client(station.server.url) as another_browser:
            assert another_browser.get("/").status_code == 200


def test_switching_off_ends_what_phones_have_open(station):
    switch(station, True)
    with station.phone.stream("GET", "/watch/events") as stream:
        switch(station, False)
        with pytest.raises(httpx.TransportError):
            stream.read()


def test_another_device_is_never_the_director_while_phones_are_off(station):
    with client(station.server.url, PHONE) as phone:
        assert phone.get("/").status_code == 403


def test_the_directors_phone_cannot_shut_itself_out(station):
    switch(station, True)
    station.phone.post("/sign-in", data={"code": station.console.access.code})
    refusal = station.phone.post("/phones", data={"on": False})
    assert (refusal.status_code, station.console.access.lan) == (409, True)


def test_a_port_that_cannot_be_had_leaves_the_console_as_it_was(station):
    with socket.create_server((HALL, station.server.port)):
        assert "Phones cannot be switched on" in switch(station, True).json()["error"]
    with client(station.server.url) as another_browser:
        assert "Phones are off" in another_browser.get("/phones").text
    assert not left_on(station.console.club.journal)
    assert switch(station, True).is_success


def test_the_switch_is_remembered_and_a_station_can_start_with_it_on(tmp_path):
    with running(tmp_path) as station:
        switch(station, True)
    with running(tmp_path, phones=True) as station:
        assert left_on(station.console.club.journal)
        assert (station.phone.get("/watch").status_code, station.laptop.get("/").status_code) == (200, 401)
        station.laptop.post("/sign-in", data={"code": station.console.access.code})
        switch(station, False).raise_for_status()
        assert not left_on(station.console.club.journal)


def test_under_lan_phones_stay_on(tmp_path):
    with open_hall(tmp_path) as hall:
        assert hall.director.post("/phones", data={"on": False}).status_code == 409
        assert hall.visitor.get("/").status_code == 401


def test_the_console_warns_when_no_phone_has_got_through_for_two_minutes(station, monkeypatch):
    now = [0]
    monkeypatch.setattr(station.console.phones, "_clock", lambda: now[0])
    switch(station, True)
    assert station.console.alerts() == []
    now[0] = 121
    with client(f"http://{HALL}:{station.server.port}", HALL) as the_laptop_itself:
        the_laptop_itself.get("/watch")
    assert "a firewall may be in the way" in station.laptop.get("/").text
    station.phone.get("/watch")
    assert station.console.alerts() == []


def test_phones_that_are_off_are_not_blocked():
    phones = Phones(clock=iter([0, 1000]).__next__)
    phones.switched(True)
    phones.switched(False)
    assert not phones.seem_blocked


def test_a_director_switches_phones_on_tries_one_and_quits(browser, station):
    from playwright.sync_api import expect

    with visiting(browser, station.server.url) as page:
        page.goto("/")
        page.get_by_role("link", name="Phones").click()
        page.get_by_role("button", name="Switch phones on").click()
        expect(page.get_by_text("No phone has got through yet")).to_be_visible()
        expect(page.get_by_text("The usual cause is")).to_contain_text("firewall")
        station.phone.get("/watch")
        expect(page.get_by_text("1 phone has got through")).to_be_visible()
        page.get_by_role("link", name="Quit").click()
        page.get_by_role("button", name="Quit the station").click()
        expect(page.get_by_role("heading", name="The station has stopped")).to_be_visible()
    station.thread.join(30)
    assert not station.thread.is_alive()
