"""The installer, from a new Windows to its removal. `scripts/run.py windows check` runs these, in order."""

import json
import os
import random
import re
from math import ceil
from statistics import mean
from xml.etree import ElementTree

import cv2
import httpx
import pytest

from drivers.simulated.scenes import board_picture
from scripts.windows.wine import new_windows
from station.formats.deal_files import write_deals
from station.workflows.boxes.deal_sets import random_boards
from station.workflows.state.club import Club
from tests.support import bridgewebs, other_scorer
from tests.support.desk import deal, table_photo
from tests.support.films import TABLE, dealt
from tests.support.uploads import accept, choose_file
from tests.windows.laptop import PATIENCE, Laptop, wait_for

pytestmark = pytest.mark.timeout(4 * PATIENCE)

INSTALLER = os.environ["STATION_INSTALLER"]
BOARDS = {board.number: board for board in random_boards(range(1, 21), random.Random(1))}
SESSION = "/evenings/1"
LINES = 5 * len(BOARDS)
AWARDS = [20, 10, 0, 0, 0]
"""For each way of five tables."""


@pytest.fixture(scope="module")
def website():
    with bridgewebs.stand_in() as server:
        yield server


@pytest.fixture(scope="module")
def laptop(tmp_path_factory, website):
    with new_windows(tmp_path_factory.mktemp("windows")) as windows:
        windows.environment["STATION_BRIDGEWEBS"] = website.address
        yield Laptop(windows)


@pytest.fixture(scope="module")
def console(laptop):
    with laptop.console() as client:
        yield client


def test_it_installs_where_there_is_no_python(laptop):
    assert list(laptop.windows.drive.rglob("python*")) == []
    laptop.windows.run(INSTALLER, "/S")
    assert (laptop.shortcut.exists(), "bridge-station" in laptop.installed()) == (True, True)
    assert "x265" in (laptop.program / "licences" / "README.txt").read_text("utf-8")
    assert "Usage: station" in laptop.windows.run(
        "cmd", "/c", "call", laptop.named(laptop.program / "station.cmd"), "--help"
    )


def test_it_reads_card_faces_and_labels_and_prints_suit_signs_into_a_pipe(laptop):
    (laptop.documents / "faces ♠.jpg").write_bytes(table_photo(deal(1)))
    cv2.imwrite(laptop.documents / "labels.png", board_picture(dealt(3), TABLE, "720p", labelled=True).image)
    output = laptop.station("read", r"C:\documents\faces ♠.jpg", r"C:\documents\labels.png", "--json")
    faces, labels = (json.loads(line)["hands"] for line in output.splitlines())
    assert {seat: set(cards) for seat, cards in faces.items()} == {
        seat: set(cards) for seat, cards in deal(1).scan().names().items()
    }
    assert labels == {seat: list(cards) for seat, cards in dealt(3).items()}
    assert "faces ♠.jpg" in laptop.station("read", r"C:\documents\faces ♠.jpg", "--by", "codes")


def test_it_scores_a_bridgemate_file(laptop):
    (laptop.documents / "monday.bws").write_bytes(other_scorer.database(BOARDS, rounds=7))
    scored = json.loads(laptop.station("score", r"C:\documents\monday.bws", "--json"))
    assert (len(scored["lines"]), len(scored["ranking"])) == (98, 14)


def test_the_shortcut_opens_the_console_and_a_second_click_the_same_one(laptop, console):
    assert "Start a session" in console.get("/").text
    assert console.get("/static/forms.js").headers["content-type"].startswith("text/javascript")
    assert laptop.click().startswith(f"{console.base_url}/sign-in#")
    wait_for(lambda: laptop.running() == 1)


def test_phones_are_switched_on_without_a_restart(console):
    console.post("/phones", data={"on": True})
    assert "Allow an app through Windows Firewall" in console.get("/phones").text
    assert httpx.get(f"{console.base_url}/members", trust_env=False, timeout=PATIENCE).status_code == 401


def test_a_session_is_set_up_with_names_and_hands(console):
    console.post(
        "/settings", data={"club.name": "Riverside", "club.number": "202123", "club.contact": "Secretary"}
    )
    movement = {"kind": "mitchell", "tables": 5, "boards_per_round": 4}
    console.post("/api/v1/evenings", json={"title": "Tuesday pairs", "movement": movement})
    deals = write_deals(BOARDS.values(), "pbn")
    accept(console, choose_file(console, f"{SESSION}/hand-records", deals, "tuesday.pbn"))
    names = {f"pair-{pair}": [f"Player {pair}a", f"Player {pair}é"] for pair in range(1, 11)}
    console.post(f"{SESSION}/pairs", data=names)


def test_the_bridgemates_are_started_by_their_pipe_and_every_result_comes_in(laptop, console):
    with laptop.control_software():
        start = {"address": "", "leads": True}
        asked = console.post(f"{SESSION}/bridgemates/start", data=start).json()
        console.post(f"{SESSION}/bridgemates/start", data=start | {"agreed": asked["agree"]})
        wait_for(lambda: console.get(f"/api/v1{SESSION}").json()["awaited"] == 0)
        session = console.put(f"/api/v1{SESSION}/phase", json={"phase": "provisional"}).json()
    assert session["lines"] == LINES


def test_masterpoints_are_awarded_and_reach_the_ebus_file(console):
    console.post(f"{SESSION}/federation", data={"masterpoints": "ebu-club", "charge_code": "10"})
    usebio = ElementTree.fromstring(console.get(f"{SESSION}/documents/usebio").content)
    about = ("CLUB/CLUB_ID_NUMBER", "EVENT/P2P_CHARGE_RATE", "EVENT/MPS_AWARDED_FLAG")
    assert [usebio.findtext(path) for path in about] == ["202123", "10", "Y"]
    for side in ("NS", "EW"):
        pairs = usebio.findall(f".//PAIR[DIRECTION='{side}']")
        places = [int(pair.findtext("PLACE")) for pair in pairs]
        shares = [mean(AWARDS[place - 1 :][: places.count(place)]) for place in places]
        awarded = [int(pair.findtext(".//MASTER_POINTS_AWARDED") or 0) for pair in pairs]
        assert (len(pairs), awarded) == (5, [share and max(6, ceil(share)) for share in shares])


def test_the_results_and_hands_reach_bridgewebs_and_the_password_only_the_keyring(laptop, console, website):
    login = {"club_code": bridgewebs.CLUB, "password": bridgewebs.PASSWORD, "remember": True}
    assert console.post(f"{SESSION}/bridgewebs", data=login).json()["message"].endswith("and the hands.")
    console.post(f"{SESSION}/bridgewebs", data={"club_code": bridgewebs.CLUB})
    [[event]] = (day.values() for day in website.days.values() if day)
    assert ("Player 5é" in event["results"], event["deals"].count("[Deal ")) == (True, 20)
    files = [path for path in laptop.data.rglob("*") if path.is_file()]
    assert [path for path in files if bridgewebs.PASSWORD.encode() in path.read_bytes()] == []


def test_the_solver_works_and_paper_is_printed(console):
    wait_for(lambda: 'class="makeable' in console.get(f"{SESSION}/boards/1").text)
    links = set(re.findall(rf'href="({SESSION}/documents/[^"]+)"', console.get(f"{SESSION}/publish").text))
    assert sum(console.get(link).content.startswith(b"%PDF") for link in links) >= 4


def test_a_backup_goes_to_a_network_folder(laptop, console):
    share = laptop.windows.drive.parent / "dosdevices" / "unc" / "office" / "bridge"
    share.mkdir(parents=True)
    console.post("/backups", data={"folder": r"\\office\bridge"})
    assert len(list(share.glob("*.sqlite3"))) == 1


def test_an_upgrade_stops_the_station_clears_the_old_program_and_keeps_the_data(laptop, console):
    ranking = console.get(f"/api/v1{SESSION}/ranking").json()
    (left_over := laptop.program / "python" / "Lib" / "left_over.py").touch()
    laptop.windows.run(INSTALLER, "/S")
    assert (laptop.running(), left_over.exists()) == (0, False)
    with laptop.console() as upgraded:
        assert upgraded.get(f"/api/v1{SESSION}/ranking").json() == ranking
        assert "Phones are on" in upgraded.get("/phones").text
        upgraded.post("/quit")
    wait_for(lambda: laptop.running() == 0)


def test_uninstalling_stops_the_station_and_leaves_only_the_data(laptop):
    laptop.click()
    laptop.windows.run(laptop.named(laptop.program / "uninstall.exe"), "/S")
    wait_for(lambda: "bridge-station" not in laptop.installed())
    assert (laptop.running(), laptop.program.exists(), laptop.shortcut.exists()) == (0, False, False)
    assert list(laptop.user.rglob("Bridge*")) == []
    assert (laptop.data / "station.log").read_text("utf-8") == ""
    assert "Riverside" in (laptop.data / "station.toml").read_text("utf-8")
    with Club.open(laptop.data) as club:
        assert len(club.session(1).lines) == LINES
