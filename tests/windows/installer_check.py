"""The installer, from a new Windows to its removal. `scripts/run.py windows check` runs these, in order."""

import json
import os
import random
import re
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
from tests.support.polling import wait_until
from tests.support.uploads import accept, choose_file
from tests.windows.laptop import PATIENCE, Laptop

pytestmark = pytest.mark.timeout(4 * PATIENCE)

INSTALLER = os.environ["STATION_INSTALLER"]
BOARDS = {board.number: board for board in random_boards(range(1, 16), random.Random(1))}
SESSION = "/evenings/1"
ORDINARY_AWARDS = [20, 10, 0, 0, 0]
"""Five tables and 15 boards pay the top quarter each way."""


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
    assert "♠" in laptop.station("read", r"C:\documents\labels.png", "--by", "labels")


def test_it_scores_a_bridgemate_file(laptop):
    (laptop.documents / "monday.bws").write_bytes(other_scorer.database(BOARDS, rounds=7))
    scored = json.loads(laptop.station("score", r"C:\documents\monday.bws", "--json"))
    assert (len(scored["lines"]), len(scored["ranking"])) == (98, 14)


def test_the_shortcut_opens_the_console_and_a_second_click_the_same_one(laptop, console):
    assert "Start a session" in console.get("/").text
    assert console.get("/static/forms.js").headers["content-type"].startswith("text/javascript")
    assert laptop.click().startswith(f"{console.base_url}/sign-in#")
    wait_until(lambda: laptop.running() == 1, PATIENCE)


def test_phones_are_switched_on_without_a_restart(console):
    console.post("/phones", data={"on": True})
    assert "Allow an app through Windows Firewall" in console.get("/phones").text
    assert httpx.get(f"{console.base_url}/members", trust_env=False, timeout=PATIENCE).status_code == 401


def test_a_session_is_set_up_with_names_and_hands(laptop, console):
    console.post(
        "/settings", data={"club.name": "Riverside", "club.number": "202123", "club.contact": "Secretary"}
    )
    movement = {"kind": "mitchell", "tables": 5, "boards_per_round": 3}
    console.post("/api/v1/evenings", json={"title": "Tuesday pairs", "movement": movement})
    write_deals(deals := laptop.documents / "tuesday.pbn", list(BOARDS.values()))
    accept(console, choose_file(console, f"{SESSION}/hand-records", deals.read_bytes(), deals.name))
    names = {f"pair-{pair}": [f"Player {pair}a", f"Player {pair}é"] for pair in range(1, 11)}
    console.post(f"{SESSION}/pairs", data=names)


def test_the_tables_results_come_in(console):
    for at in console.get(f"/api/v1{SESSION}/movement").json()["seatings"]:
        for board in at["boards"]:
            line = {
                "board": board,
                "ns": at["ns"]["pair"],
                "ew": at["ew"]["pair"],
                "result": f"1NTN+{at['table']}",
            }
            console.post(f"/api/v1{SESSION}/lines", json=line)
    session = console.put(f"/api/v1{SESSION}/phase", json={"phase": "provisional"}).json()
    assert (session["lines"], session["awaited"]) == (75, 0)


def test_masterpoints_are_awarded_and_reach_the_ebus_file(console):
    console.post(f"{SESSION}/federation", data={"masterpoints": "ebu-club", "charge_code": "10"})
    usebio = ElementTree.fromstring(console.get(f"{SESSION}/documents/usebio").content)
    assert (usebio.findtext("CLUB/CLUB_ID_NUMBER"), usebio.findtext("EVENT/P2P_CHARGE_RATE")) == (
        "202123",
        "10",
    )
    north_south = {
        pair.findtext("PLAYER/PLAYER_NAME"): int(pair.findtext(".//MASTER_POINTS_AWARDED") or 0)
        for pair in usebio.iter("PAIR")
        if pair.findtext("DIRECTION") == "NS"
    }
    assert [north_south[f"Player {pair}a"] for pair in (5, 4, 3, 2, 1)] == ORDINARY_AWARDS


def test_the_results_and_hands_reach_bridgewebs_and_the_password_only_the_keyring(laptop, console, website):
    login = {"club_code": bridgewebs.CLUB, "password": bridgewebs.PASSWORD, "remember": True}
    assert console.post(f"{SESSION}/bridgewebs", data=login).json()["message"].endswith("and the hands.")
    console.post(f"{SESSION}/bridgewebs", data={"club_code": bridgewebs.CLUB})
    [[event]] = (day.values() for day in website.days.values() if day)
    assert ("Player 5é" in event["results"], event["deals"].count("[Deal ")) == (True, 15)
    files = [path for path in laptop.data.rglob("*") if path.is_file()]
    assert [path for path in files if bridgewebs.PASSWORD.encode() in path.read_bytes()] == []


def test_the_solver_works_and_paper_is_printed(console):
    wait_until(lambda: 'class="makeable' in console.get(f"{SESSION}/boards/1").text, PATIENCE)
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
    wait_until(lambda: laptop.running() == 0, PATIENCE)


def test_uninstalling_stops_the_station_and_leaves_only_the_data(laptop):
    laptop.click()
    laptop.windows.run(laptop.named(laptop.program / "uninstall.exe"), "/S")
    wait_until(lambda: "bridge-station" not in laptop.installed(), PATIENCE)
    assert (laptop.running(), laptop.program.exists(), list(laptop.user.rglob("Bridge*"))) == (0, False, [])
    assert (laptop.data / "station.log").read_text("utf-8") == ""
    assert "Riverside" in (laptop.data / "station.toml").read_text("utf-8")
    with Club.open(laptop.data) as club:
        assert len(club.session(1).lines) == 75
