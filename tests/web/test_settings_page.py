"""Saving the settings from the console, and mending a file that cannot be read."""

import pytest

from drivers.errors import DeviceError
from station.web.console import Console
from tests.support.lan_station import open_hall


@pytest.fixture
def hall(tmp_path):
    with open_hall(tmp_path) as hall:
        yield hall


def test_a_field_that_is_emptied_is_cleared_and_one_that_is_not_sent_is_kept(hall):
    hall.director.post("/settings", data={"club.name": " Acol ", "club.number": "7", "dealer.baud": "300"})
    hall.director.post("/settings", data={"club.number": ""})
    settings = hall.console.settings
    assert (settings.club.name, settings.club.number, settings.dealer.baud) == ("Acol", "", 300)
    refused = hall.director.post("/settings", data={"club.name": "x" * 500_000})
    assert refused.json() == {"error": "The club's name may have at most 200 characters."}


def test_a_broken_file_is_explained_by_the_doctor_and_mended_from_the_console(hall, monkeypatch):
    monkeypatch.setattr("drivers.camera.open_camera", _no_camera)
    broken = '[club]\nname = "Acol"\n"\n'
    (hall.console.config / "station.toml").write_text(broken, encoding="utf-8")
    for path in ("/settings", "/settings/doctor"):
        page = hall.director.get(path)
        assert (page.status_code, "line 3" in page.text) == (200, True)
    hall.director.post("/settings/reset").raise_for_status()
    assert hall.console.settings.club.name == ""
    assert (hall.console.config / "station-old.toml").read_text(encoding="utf-8") == broken


def test_a_broken_file_stops_neither_the_shortcut_nor_a_session(hall, tmp_path):
    hall.director.post("/settings", data={"club.name": "Acol"})
    assert hall.console.settings.club.name == "Acol"
    (hall.console.config / "station.toml").write_text('[club]\n"\n', encoding="utf-8")
    new = {"title": "Pairs", "movement": {"kind": "mitchell", "tables": 3, "boards_per_round": 2}}
    hall.director.post("/api/v1/evenings", json=new).raise_for_status()
    assert hall.session.described.club == "Acol"
    assert "The settings cannot be read" in hall.director.get("/").text
    with Console.open(tmp_path / "other", hall.console.config) as console:
        assert [alert.link for alert in console.alerts()] == ["/settings"]


def _no_camera(*_):
    """The default settings would open the camera of the computer that runs the tests."""
    raise DeviceError("no camera")
