"""Uploading to a stand-in for Bridgewebs."""

import datetime
import shutil
import subprocess
import sys
import threading

import pytest
from keyring.backends.fail import Keyring as NoKeyring

from drivers.bridgewebs import BridgewebsClient, BridgewebsError
from drivers.errors import DeviceError
from station.errors import ConflictError, InputError
from station.formats.deal_files import read_deals
from station.formats.results_files import read_results
from station.movement import Plan, build
from station.passwords import Passwords
from station.scoring import score
from station.settings import default_settings
from station.store.journal import By
from station.workflows.play import entry, pair_names, setup
from station.workflows.review.publications import order_for
from station.workflows.review.website import NEW_EVENT, Login, real_website, uploaded
from station.workflows.state.agreement import AgreementNeededError
from tests.support.bridgewebs import CLUB, HANG_UP, PASSWORD, MemoryKeyring, stand_in
from tests.support.hall import Hall, dealt_box, standings

SMALL = build(Plan("mitchell", 3, 1))
DAY = "20260306"


@pytest.fixture
def site():
    with stand_in() as server:
        yield server


@pytest.fixture
def hall(club):
    hall = Hall(club, SMALL, [dealt_box(club)])
    hall.play()
    hall.end()
    return hall


def send(hall, site, event="", agreed="", password=PASSWORD, website=None):
    order = order_for(hall.now, default_settings().club)
    (website or site.website()).upload(hall.club, By(), order, Login(CLUB, password), event, agreed)


def correct(hall):
    hall.do(entry.correct_line, 1, entry.Correction(result="7NTN="), reason="Agreed")


def on_site(site, event="1"):
    return read_results(site.days[DAY][event]["results"].encode(), "site")


def to_uploads(reply):
    return lambda form, usual: reply if form["type"] == "upload" else usual


def test_the_site_gets_the_results_and_hands_and_a_correction_replaces_them(hall, site):
    hall.do(pair_names.name_pairs, {1: ["Zoë O'Neill & Co", "Łukasz"]})
    assert uploaded(hall.now) is None
    send(hall, site)
    assert "event_id" not in site.requests[1]
    assert read_deals(site.days[DAY]["1"]["deals"].encode(), "site").boards == tuple(
        hall.now.results.boards.values()
    )
    assert on_site(site).names(hall.now.pair(1)) == "Zoë O'Neill & Co & Łukasz"
    assert not uploaded(hall.now).stale

    correct(hall)
    hall.do(setup.rename, "Another name", hall.now.date)
    assert uploaded(hall.now).stale
    send(hall, site)
    assert list(site.days[DAY]) == ["1"]
    assert standings(score(on_site(site))) == standings(hall.now.scores)
    assert not uploaded(hall.now).stale


@pytest.mark.parametrize(("chosen", "target"), [("1", "1"), ("", "2")])
def test_an_event_that_is_there_already_is_replaced_only_once_agreed(hall, site, chosen, target):
    site.days[DAY] = {"1": {"title": "Morning"}, "2": {"title": "FRIDAY Pairs"}}
    assert site.website().events(Login(CLUB, PASSWORD), hall.now) == {"1": "Morning", "2": "FRIDAY Pairs"}
    with pytest.raises(AgreementNeededError) as asked:
        send(hall, site, chosen)
    assert [each for each in site.requests if each["type"] == "upload"] == []
    send(hall, site, chosen, asked.value.token)
    send(hall, site)
    assert [key for key, event in site.days[DAY].items() if "results" in event] == [target]


def test_a_new_event_can_be_had_beside_a_namesake_and_a_vanished_one_is_refused(hall, site):
    site.days[DAY] = {"1": {"title": "Friday pairs"}}
    with pytest.raises(ConflictError, match="no longer"):
        send(hall, site, "2")
    send(hall, site, NEW_EVENT)
    send(hall, site)
    assert ["results" in event for event in site.days[DAY].values()] == [False, True]


def test_after_a_change_of_date_the_old_id_is_not_used_on_the_new_day(hall, site):
    send(hall, site)
    site.days["20260307"] = {"1": {"title": "Saturday"}}
    hall.do(setup.rename, "Friday pairs", datetime.date(2026, 3, 7))
    send(hall, site)
    assert ["results" in event for event in site.days["20260307"].values()] == [False, True]


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        ("message = Upload Unsuccessful", BridgewebsError),
        ("message = Upload not successful", BridgewebsError),
        (f"message = Bad login {PASSWORD}", BridgewebsError),
        ("<html>Successful! Sign in to the hall's Wi-Fi</html>", DeviceError),
        ("", DeviceError),
        (502, DeviceError),
        (HANG_UP, DeviceError),
    ],
)
def test_a_failure_is_told_and_trying_again_makes_no_second_event(hall, site, reply, error):
    site.meddle = to_uploads(reply)
    with pytest.raises(error) as raised:
        send(hall, site)
    assert PASSWORD not in str(raised.value)
    assert uploaded(hall.now) is None
    site.meddle = lambda form, usual: usual
    send(hall, site, agreed=None)
    assert list(site.days[DAY]) == ["1"]


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("openssl"), reason="needs Linux's openssl")
def test_the_password_goes_only_to_a_site_that_the_system_trusts(hall, site, tmp_path, monkeypatch):
    certificate, key = tmp_path / "site.pem", tmp_path / "site.key"
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=site -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    site.use_https(certificate, key)
    with pytest.raises(DeviceError, match="could not prove that it is Bridgewebs"):
        send(hall, site)
    assert site.requests == []
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    send(hall, site)
    assert list(site.days[DAY]) == ["1"]


def test_a_wrong_or_missing_password_sends_nothing(hall, site):
    with pytest.raises(BridgewebsError, match="Invalid club or password"):
        send(hall, site, password="wrong")
    with pytest.raises(InputError, match="password"):
        send(hall, site, password="")
    assert not site.days


@pytest.mark.parametrize(
    ("reply", "events"),
    [
        ('{"events": {"1": {"title": "Pairs"}, "2": {"title": "Create New Event"}}}', {"1": "Pairs"}),
        ('message = Download Successful\njson = {"events": []}', {}),
    ],
)
def test_a_list_may_be_the_whole_reply_or_empty(site, reply, events):
    site.meddle = lambda form, usual: reply
    client = BridgewebsClient(site.address, CLUB, PASSWORD)
    assert client.events(datetime.date(2026, 3, 6)) == events
    assert PASSWORD not in repr(client) + repr(Login(CLUB, PASSWORD))


def test_a_list_that_cannot_be_read_does_not_stop_an_upload_to_a_new_event(hall, site):
    site.meddle = lambda form, usual: usual if form["type"] == "upload" else "message = Successful\njson = ["
    with pytest.raises(BridgewebsError, match="new event"):
        send(hall, site)
    send(hall, site, NEW_EVENT)
    assert list(site.days[DAY]) == ["1"]


def test_nothing_is_sent_while_the_deals_are_in_play_in_any_session(hall, site):
    later = Hall(hall.club, SMALL, [1])
    later.play()
    for each in (later, hall):
        with pytest.raises(ConflictError, match="play"):
            send(each, site)
    assert site.requests == []
    later.end()
    send(hall, site)
    assert uploaded(hall.now)


def test_a_slow_site_blocks_no_correction_and_the_upload_is_then_stale(hall, site):
    arrived, released, website = threading.Event(), threading.Event(), site.website()

    def slowly(form, reply):
        arrived.set()
        assert released.wait(60)
        return reply

    site.meddle = slowly
    sender = threading.Thread(target=send, args=(hall, site), kwargs={"website": website})
    sender.start()
    assert arrived.wait(60)
    correct(hall)
    with pytest.raises(ConflictError, match="on its way"):
        send(hall, site, website=website)
    released.set()
    sender.join()
    assert uploaded(hall.now).stale


@pytest.mark.parametrize(
    "typed",
    [
        " Riverside ",
        "www.bridgewebs.com/riverside/",
        "https://www.bridgewebs.com/cgi-bin/bw.cgi?club=riverside&pid=1",
    ],
)
def test_the_clubs_code_may_be_pasted_as_its_address(typed):
    assert Login.typed(typed, "").club == "riverside"


@pytest.mark.parametrize("typed", ["", "Riverside Bridge Club", "https://example.org/riverside"])
def test_what_is_no_code_is_refused(typed):
    with pytest.raises(InputError):
        Login.typed(typed, "")


@pytest.mark.parametrize(("keyring", "kept"), [(MemoryKeyring, True), (NoKeyring, False)])
def test_a_password_is_kept_only_where_there_is_a_keyring(keyring, kept):
    passwords = Passwords("test", keyring)
    assert (passwords.keep(CLUB, PASSWORD), passwords.holds(CLUB)) == (kept, kept)
    assert (passwords.forget(CLUB), passwords.holds(CLUB), passwords.get(CLUB)) == (True, False, "")


def test_a_station_that_the_tests_start_has_no_website():
    assert real_website() is None
