"""Everything that version 0.1.0 made public is still there. Additions pass, unless they are required.

The lists in ``data/surface`` are what these tests saw at commit 58c7eca, and ``data/inputs`` was simulated by
that commit, with ``make_inputs.py`` in this folder's history. If a test fails, mend the code, never the list.
"""

import io
import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

import station
from tests.released import adapter, surface
from tests.released.serving import DATA, api, codes_on_first_page, phone, served

MOVEMENT = {"kind": "mitchell", "tables": 3, "boards_per_round": 2}

JSON_COMMANDS = [
    "doctor",
    "record --box Red deals.pbn",
    "check --box Red --board 1 board.jpg",
    "deal --set deals --box Blue --keyboard",
    "boxes",
    "boxes list",
    "boxes show Red",
    "sets",
    "sets list",
    "read board.jpg absent.jpg --mark marked",
    "score results.csv --explain",
    "score results.csv --method butler",
    "verify results.csv --deals deals.pbn --evidence",
    "verify results.csv --deals deals.pbn --first-board 2",
    "movement relay --tables 4 --boards-per-round 2",
    "movement suggest --pairs 9",
    "movement file movements.txt",
]


@pytest.fixture(scope="module")
def director(tmp_path_factory):
    with served(tmp_path_factory.mktemp("club")) as client:
        yield client


def test_routes_and_schemas(director):
    assert surface.breaches("api", surface.of_openapi(api(director, "GET", "/openapi.json"))) == []
    assert director.get("/api/v1/docs").status_code == 200


def test_commands_and_flags():
    assert surface.breaches("commands", surface.of_command("station", adapter.command_tree())) == []


def test_the_package_s_names():
    assert surface.breaches("package", surface.of_package(station)) == []


def test_the_keys_that_commands_print(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DATA / "inputs", tmp_path / "inputs"))
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    config = Path(os.environ["STATION_CONFIG"])
    config.mkdir()
    (config / "station.toml").write_text('[camera]\nsource = "absent.avi"\n', encoding="utf-8")
    assert cli("sets", "import", "deals.pbn").status == cli("boxes", "add", "Blue").status == 0
    seen = []
    for command in JSON_COMMANDS:
        run = cli(*shlex.split(command), "--json")
        seen.append(f"{command}: exits with {run.status}")
        for line in run.out.splitlines():
            seen += surface.of_json(f"{command}: ", json.loads(line), by_kind=True)
    assert surface.breaches("command-json", seen) == []


def test_the_keys_of_the_api_s_replies(cli, tmp_path):
    assert (
        cli("record", "--box", "Red", DATA / "inputs" / "deals.pbn", "--data", tmp_path / "data").status == 0
    )
    seen = []

    def call(method, path, body=None, **values):
        reply = client.request(method, f"/api/v1{path.format(**values)}", json=body)
        name = f"{method} {path} {reply.status_code} "
        seen.extend(surface.of_json(name, reply.json(), by_kind=False))
        return reply.json()

    with served(tmp_path) as client:
        call("POST", "/sign-in", {"code": "wrong"})
        call("POST", "/evenings", {"title": "Pairs", "movement": MOVEMENT, "boxes": [1]})
        for board, ns, ew in ((1, "1", "4"), (2, "1", "4"), (3, "5EW", "2NS"), (5, "1", "4")):
            call("POST", "/evenings/1/lines", {"board": board, "ns": ns, "ew": ew, "result": "1NTN= S2"})
        action = call("PATCH", "/evenings/1/lines/1", {"result": "110"})["action"]
        call("POST", "/evenings/1/history/{action}/undo", action=action)
        ticket = call("POST", "/evenings/1/reveals", {"cards": True})["ticket"]
        for part in ("lines", "boards", "history"):
            call("GET", f"/evenings/1/{part}?ticket={{ticket}}", ticket=ticket)
        findings = call("GET", "/evenings/1/findings")
        ruling = next(ruling for finding in findings for ruling in finding["rulings"])
        call("POST", "/evenings/1/findings/{id}/dismiss", id=findings[-1]["id"])
        call("POST", "/evenings/1/rulings/{id}/accept", id=ruling["id"])
        call("PUT", "/evenings/1/phase", {"phase": "provisional"})
        assert call("PATCH", "/evenings/1/lines/1", {"result": "140"})["needs_reason"]
        for path in ("", "/1", "/1/movement", "/1/ranking", "/99"):
            call("GET", f"/evenings{path}")
        call("GET", "/boxes")
        call("GET", "/boxes/1")
    assert surface.breaches("api-json", seen) == []


def test_the_addresses_that_players_are_given(director):
    evening = api(director, "POST", "/evenings", {"title": "Pairs", "movement": MOVEMENT})["id"]
    [(kind, link)] = codes_on_first_page(director.get(adapter.TABLE_CARDS.format(evening=evening)).content)
    assert kind == "QRCODE"
    assert re.fullmatch(rf"http://127\.0\.0\.1:\d+/table/{evening}-A-1-[0-9a-f]{{20}}", link)
    with phone(director) as player:
        assert [player.get(path).status_code for path in (link, "/watch", "/sign-in")] == [200, 200, 200]
