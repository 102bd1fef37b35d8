"""Who is let in, and what hostile or mistaken input can do."""

import re
import socket
from fractions import Fraction
from urllib.parse import urlsplit

import pytest

from station.bridge import Player
from station.errors import InputError, TooManyTriesError
from station.settings import save_settings
from station.store.journal import By, Journal
from station.store.session_facts import Phase
from station.web.access import COOKIE, Access, TableLink
from station.workflows.people import membership
from station.workflows.play import entry, setup, timer
from tests.support.lan_station import open_hall, unplug
from tests.support.routes import Markup, calls, look, one_a_route


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        yield hall


@pytest.fixture
def journal(tmp_path):
    with Journal.open(tmp_path) as journal:
        yield journal


def test_only_these_routes_are_open_to_the_hall(hall):
    hall.start(deals=1)
    head = hall.club.journal.head()
    answered = {
        f"{call.method} {call.route}" for call in calls(hall) if look(hall, hall.visitor, call).status != 401
    }
    assert answered == {
        "GET /sign-in",
        "POST /sign-in",
        "POST /api/v1/sign-in",
        "GET /card/{token}",
        "GET /watch",
        "GET /watch/events",
        "GET /table/{token}",
        "GET /table/{token}/events",
        "POST /table/{token}/results",
        "POST /table/{token}/seats",
        "GET /table/{token}/names",
        "POST /table/{token}/names",
        "GET /table/{token}/pictures/{board}",
        "POST /table/{token}/pictures/{board}",
        "GET /table/{token}/drafts/{key}/{picture}",
        "POST /table/{token}/drafts/{key}",
    }
    assert [record.who for record in hall.session.records if record.seq > head] == ["table 1"]


def test_signing_in_and_out(hall):
    browser, code = hall.visitor, hall.console.access.code
    assert browser.get("/", headers={"Accept": "text/html"}).headers["location"] == "/sign-in"
    assert browser.post("/sign-in", data={"code": "wrong"}).status_code == 422
    cookie = browser.post("/sign-in", data={"code": f"{code[:4]} {code[4:]}"}).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    assert browser.get("/").status_code == 200
    session = browser.cookies[COOKIE]
    browser.post("/sign-out")
    assert browser.get("/", headers={"Cookie": f"{COOKIE}={session}"}).status_code == 401


def test_on_loopback_alone_there_is_no_sign_in(tmp_path):
    with open_hall(tmp_path, lan=False) as hall:
        assert hall.visitor.get("/").status_code == 200
        assert hall.visitor.get("/", headers={"Host": "192.168.1.20:8470"}).status_code == 400


def test_the_page_and_the_api_share_one_limit_on_wrong_codes(hall):
    for _ in range(3):
        assert hall.visitor.post("/sign-in", data={"code": "0"}).status_code == 422
    for _ in range(2):
        assert hall.visitor.post("/api/v1/sign-in", json={"code": "0"}).status_code == 422
    right, disguise = {"code": hall.console.access.code}, {"X-Forwarded-For": "127.0.0.2"}
    assert hall.visitor.post("/sign-in", data=right, headers=disguise).status_code == 429
    assert hall.visitor.post("/api/v1/sign-in", json=right).status_code == 429
    assert hall.director.get("/").status_code == 200


def test_a_crowd_of_guessers_shuts_the_hall_out_for_five_minutes_but_not_the_laptop(journal):
    now = [0]
    access = Access(journal, lan=True, clock=lambda: now[0])
    for phone in range(30):
        with pytest.raises(InputError):
            access.sign_in("0", f"phone {phone}")
    with pytest.raises(TooManyTriesError):
        access.sign_in(access.code, "another phone")
    assert access.is_director(access.sign_in(access.code, "127.0.0.1"))
    now[0] = 301
    assert access.is_director(access.sign_in(access.code, "another phone"))


@pytest.mark.parametrize(
    ("host", "on_loopback", "in_the_hall"),
    [
        ("localhost:8470", True, True),
        ("127.0.0.1", True, True),
        ("[::1]:8470", True, True),
        ("192.168.1.20:8470", False, True),
        ("elsewhere.example", False, False),
        ("127.0.0.1.elsewhere.example", False, False),
        ("[", False, False),
        ("", False, False),
    ],
)
def test_hosts(journal, host, on_loopback, in_the_hall):
    allowed = [Access(journal, lan=lan).allows_host(host) for lan in (False, True)]
    assert allowed == [on_loopback, in_the_hall]


def test_every_route_refuses_another_host_and_another_sites_page(hall):
    hall.start()
    head = hall.club.journal.head()
    for call in one_a_route(calls(hall)):
        assert look(hall, hall.director, call, {"Host": "elsewhere.example"}).status == 400, call
        assert look(hall, hall.director, call, {"Origin": "http://elsewhere.example"}).status == 403, call
    assert hall.club.journal.head() == head


def test_what_counts_as_another_site(hall):
    def status(**headers):
        return hall.director.get(
            "/", headers={k.replace("_", "-"): v for k, v in headers.items()}
        ).status_code

    assert status(origin=hall.url) == 200
    assert {status(origin=origin) for origin in ("null", "http://127.0.0.1:1", "http://[")} == {403}
    assert status(sec_fetch_site="cross-site", sec_fetch_dest="image") == 403
    assert status(sec_fetch_site="cross-site", sec_fetch_dest="document") == 200


def test_a_tables_link_cannot_be_altered_and_outlasts_a_restart(hall):
    hall.start()
    hall.start()
    own = hall.link(1)
    for altered in ("1-A-2", "2-A-1", "1-B-1", "01-A-1", "1--1", "1-A-١"):
        assert hall.visitor.get(own.replace("1-A-1", altered)).status_code == 404
    assert hall.visitor.get(own[:-1]).status_code == 404
    token = own.removeprefix("/table/")
    assert hall.visitor.get("/", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    assert Access(hall.club.journal, lan=True).table_link(token) == TableLink(1, "A", 1)


@pytest.mark.parametrize(("path", "length"), [("/sign-in", 20_000), ("/import", 10**10)])
def test_an_oversize_body_is_refused_before_it_is_sent(hall, path, length):
    address = urlsplit(hall.url)
    head = f"POST {path} HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: {length}\r\n"
    with socket.create_connection((address.hostname, address.port), timeout=20) as line:
        line.sendall(f"{head}Cookie: {COOKIE}={hall.director.cookies[COOKIE]}\r\n\r\n".encode())
        assert line.recv(12) == b"HTTP/1.1 413"


def test_a_body_that_does_not_declare_its_size_is_cut_off(hall):
    hall.start()
    for path, kind in (("/sign-in", "x-www-form-urlencoded"), (f"{hall.link(1)}/results", "json")):
        body, headers = iter([b" " * 10_000] * 2), {"Content-Type": f"application/{kind}"}
        reply = hall.visitor.post(path, content=body, headers=headers)
        assert (reply.status_code, reply.json()) == (413, {"error": "That is too large: the limit is 16 KB."})


def play_a_round(hall):
    for at in hall.session.movement("").in_round(1):
        for board in at.boards:
            hall.send(at.table, at.round, board, "2HN= SA").raise_for_status()
    hall.send(1, 1, 1, "p").raise_for_status()
    timer.start_round(hall.club, By(), 1, 2)


def test_names_stay_text_on_every_page(hall):
    hostile = "\"' onevil=1 ></script></title></textarea><evil>{{7*7}}"
    save_settings({"club": {"name": hostile, "number": hostile}}, hall.console.config)
    hall.start(deals=1, title=hostile, name=lambda number: f"{hostile}{number}")
    play_a_round(hall)
    membership.add_members(hall.club, By(), [Player(hostile, hostile)])
    entry.fine(hall.club, By(reason=hostile), 1, 1, Fraction(10), hostile)
    pages, showing = [call for call in calls(hall) if call.method == "GET"], set()
    in_addresses = [each for call in one_a_route(pages) for each in call.variations(["\"' onevil=1 ><evil>"])]
    for phase, more in ((Phase.IN_PLAY, in_addresses), (Phase.PROVISIONAL, [])):
        setup.set_phase(hall.club, By(), 1, phase)
        for call in pages + more:
            seen = look(hall, hall.director, call, {"Accept": "text/html"})
            assert seen.status != 500, call
            if seen.kind == "text/html" or seen.text.lower().startswith("<!doctype html"):
                assert not Markup(seen.text).names & {"evil", "onevil"}, call
                showing |= {call.route} if "{{7*7}}" in seen.text else set()
    assert showing >= {"/", "/watch", "/table/{token}", "/members", "/evenings/{evening_id}/documents/{name}"}


def test_no_number_in_a_path_a_query_or_a_form_gives_a_server_error(hall):
    hall.start(deals=1)
    play_a_round(hall)
    declared = one_a_route(calls(hall))
    pages = (look(hall, hall.director, call).text for call in declared if call.method == "GET")
    # Some forms' fields are known only to the pages that show them.
    shown = {
        (re.sub(r"\d+", "1", form.route), *form.form): form for page in pages for form in Markup(page).forms
    }
    failed, tried = [], 0
    for call in (*shown.values(), *declared):
        for each in call.variations(["-1", "0", "9" * 30, "nan"]):
            tried += 1
            if (seen := look(hall, hall.director, each)).status == 500:
                failed.append(str(each))
            assert seen.status != 401
            if call.route == "/settings":
                unplug(hall.console.config)
    assert failed == []
    assert tried > 500
