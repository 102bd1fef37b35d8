"""A club's folders, as version 0.1.0 left them, open whole. If a test fails, mend the code, never the data.

``data/club`` was made at commit 58c7eca, from simulated play: one small evening for each family of mishap,
with a dismissed finding of every kind. ``notes.json`` is what that commit showed of it. The script ran only
on that commit's modules, and is in the history as ``tests/released/make_club.py``.
"""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.released import adapter, surface
from tests.released.serving import DATA, api, codes_on_first_page, phone, served, zbar
from tests.support.access_files import access_file, tables_in

CLUB = DATA / "club"
NOTES = json.loads((CLUB / "notes.json").read_text(encoding="utf-8"))

THIRD_ROUND = "RoundData:1,1,3,1,2,3,3\nRoundData:1,2,3,2,3,1,1\nRoundData:1,3,3,3,1,2,2\n"


def send_results(client, evening, name, data):
    reply = adapter.send_results(client, evening, name, data)
    assert reply.is_success, reply.text


def send_bridgemate(client, evening, tables):
    send_results(client, evening, "club.bws", access_file(tables_in(tables)))


def opened(client, evening):
    """An evening's lines and ranking, a row of text for each."""
    path = f"/evenings/{evening}"
    ticket = api(client, "POST", f"{path}/reveals", {"cards": True})["ticket"]
    lines = [
        line | line["result"] | {side: line[side]["pair"] for side in ("ns", "ew")}
        for line in api(client, "GET", f"{path}/lines?ticket={ticket}")
    ]
    ranking = api(client, "GET", f"{path}/ranking")["ranking"]
    return [
        *rows(lines, "id section board ns ew contract declarer tricks lead score_ns points_ns points_ew"),
        *rows(ranking, "section direction place pair total percentage names"),
    ]


def rows(objects, keys):
    return [" ".join(str(each[key]) for key in keys.split()) for each in objects]


def copy_of_the_club(folder):
    shutil.copytree(CLUB / "config", folder / "config")
    (folder / "data").mkdir()
    shutil.copyfile(CLUB / "station.sqlite3", folder / "data" / "station.sqlite3")
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return copy_of_the_club(tmp_path_factory.mktemp("club"))


@pytest.fixture(scope="module")
def director(folder):
    """The station, shared by tests that each leave the lines and the dismissals as they found them."""
    with served(folder) as client:
        yield client


@pytest.fixture
def station(cli, tmp_path, monkeypatch):
    """The command line, on a copy of its own."""
    copy_of_the_club(tmp_path)
    monkeypatch.setenv("STATION_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("STATION_CONFIG", str(tmp_path / "config"))
    return cli


def facts(folder, evening, after=0):
    """The sequence number, kind and body of an evening's facts."""
    query = "SELECT seq, kind, body FROM facts WHERE stream = ? AND seq > ? ORDER BY seq"
    with closing(sqlite3.connect(folder / "data" / "station.sqlite3")) as database:
        found = database.execute(query, (f"evening/{evening}", after)).fetchall()
    return [(seq, kind, json.loads(body)) for seq, kind, body in found]


def test_results_and_rankings_are_the_same(director):
    assert {evening: opened(director, evening) for evening in NOTES["evenings"]} == NOTES["evenings"]


@pytest.mark.parametrize("evening", NOTES["dismissed"])
def test_dismissed_findings_stay_dismissed_and_keep_their_kinds_and_keys(director, folder, evening):
    path, dismissed = f"/evenings/{evening}", NOTES["dismissed"][evening]
    kinds = {note["kind"] for note in dismissed}
    assert [each for each in api(director, "GET", f"{path}/findings") if each["kind"] in kinds] == []

    # A finding that was no longer made at all would look dismissed too, so bring each one back.
    for note in dismissed:
        api(director, "POST", f"{path}/history/{note['action']}/undo")
        again = []
        for finding in api(director, "GET", f"{path}/findings"):
            api(director, "POST", f"{path}/findings/{finding['id']}/dismiss")
            again.append((finding["kind"], facts(folder, evening)[-1][2]["key"]))
        assert (note["kind"], note["key"]) in again


def test_a_csv_file_that_is_read_again_adds_nothing(director, folder):
    last = facts(folder, 2)[-1][0]
    send_results(director, 2, "scores.csv", (CLUB / "scores.csv").read_bytes())
    assert facts(folder, 2, last) == []


def test_a_bridgemate_file_that_is_read_again_adds_nothing_and_its_movement_is_followed(director, folder):
    evening, tables = NOTES["bridgemate"], (CLUB / "bridgemate.txt").read_text(encoding="utf-8")
    last = facts(folder, evening)[-1][0]
    send_bridgemate(director, evening, tables)
    assert facts(folder, evening, last) == []
    assert api(director, "GET", f"/evenings/{evening}/movement")["rounds"] == 2

    send_bridgemate(director, evening, tables + THIRD_ROUND)
    assert api(director, "GET", f"/evenings/{evening}/movement")["rounds"] == 3
    assert opened(director, evening) == NOTES["evenings"][str(evening)]


def test_a_printed_table_link_still_works(director):
    with phone(director) as player:
        assert player.get(NOTES["link"]).status_code == 200
        assert player.get(NOTES["link"].replace("-A-2-", "-A-3-")).status_code == 404


def test_the_settings_still_govern_a_new_evening(director, folder):
    evening = api(director, "POST", "/evenings", {"title": "Pairs"})["id"]
    described = facts(folder, evening)[0][2]
    assert (described["club"], described["club_number"]) == ("Café Club", "0042")
    assert api(director, "GET", f"/evenings/{evening}/ranking")["options"]["small_groups"] == "acbl"


def test_a_printed_label_and_the_taught_deck_are_still_read(station):
    zbar()
    [board] = station("check", "--box", "Box 2", CLUB / "labelled.jpg", "--json").json["boards"]
    assert (board["box"], board["board"], board["status"]) == ("Rosé 2", 7, "same")


def test_a_new_label_carries_the_same_codes(station, tmp_path):
    assert station("labels", tmp_path / "label.pdf", "--box", "Rosé 2", "--boards", 7).status == 0
    assert codes_on_first_page(tmp_path / "label.pdf") == {
        (kind, NOTES["label"]) for kind in ("CODE128", "QRCODE")
    }


def test_every_kind_of_fact_keeps_its_stored_name_and_fields():
    assert surface.breaches("facts", surface.of_facts(adapter.fact_models())) == []
