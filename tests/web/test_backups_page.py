"""Handing over from the console: a backup on a memory stick, and a restore on another laptop."""

import shutil

import pytest
from playwright.sync_api import expect

from station.decks import deck_names, load_deck, save_deck
from station.settings import save_settings
from station.store import backups
from station.web.console import Console
from station.workflows.services.drives import Drive
from tests.released.serving import DATA
from tests.support.lan_station import listening, open_hall
from tests.support.server import visiting
from tests.support.small_clubs import cut_short, words_in


@pytest.fixture
def stick(tmp_path, monkeypatch):
    """A folder that the console takes for a memory stick."""
    (path := tmp_path / "stick").mkdir()
    monkeypatch.setattr("station.web.pages.backups.drives", lambda _data: [Drive(path, "KINGSTON")])
    return path


def test_a_club_moves_to_another_laptop_and_the_restore_can_be_undone(browser, tmp_path, stick):
    with open_hall(tmp_path / "old", lan=False) as old, visiting(browser, old.url) as page:
        old.start(title="Tuesday pairs")
        old.send(1, 1, 1, "4SN=")
        save_settings({"club": {"name": "Acol Club"}}, old.console.config)
        save_deck("Blue", load_deck(), old.console.config)
        link = old.link(1)
        page.goto("/backups")
        page.get_by_role("button", name="Back up to KINGSTON").click()
        expect(page.locator("#toast")).to_contain_text(str(stick))
    with open_hall(tmp_path / "new", lan=False) as new, visiting(browser, new.url) as page:
        new.start(title="A trial")
        page.goto("/backups")
        page.locator("#on-sticks").get_by_role("link").click()
        expect(page.get_by_text("This computer has work that the backup lacks")).to_be_visible()
        assert new.session.title == "A trial"
        page.get_by_role("button", name="Restore it").click()
        expect(page.get_by_role("heading", name="Tuesday pairs")).to_be_visible()
        assert (new.console.settings.club.name, deck_names(new.console.config)) == ("Acol Club", ["Blue"])
        assert new.visitor.post(f"{link}/results", json={"round": 1, "board": 2, "result": "p"}).is_success
        assert len(new.session.lines) == 2
        page.goto("/backups")
        page.get_by_role("link", name="As it was before the last restore").click()
        page.get_by_role("button", name="Restore it").click()
        expect(page.get_by_role("heading", name="A trial")).to_be_visible()


def test_a_released_backup_is_uploaded_and_restored_while_the_director_stays_signed_in(tmp_path):
    released = (DATA / "club" / "station.sqlite3").read_bytes()
    with open_hall(tmp_path) as hall, listening(hall.visitor, "/watch/events") as messages:
        next(messages)
        preview = hall.director.post("/backups/upload", files={"file": ("club.sqlite3", released)}).json()[
            "go"
        ]
        assert ("holds no settings" in hall.director.get(preview).text, hall.club.sessions()) == (True, [])
        hall.director.post(
            "/backups/restore", data={"backup": hall.console.uploaded_backup}
        ).raise_for_status()
        assert list(messages) == []
        assert len(hall.director.get("/api/v1/evenings").json()) > 3


@pytest.mark.parametrize("data", [b"", b"[Board 1]\n" * 99], ids=["empty", "another kind"])
def test_a_file_that_is_no_backup_is_named_and_changes_nothing(tmp_path, data):
    with open_hall(tmp_path) as hall:
        hall.start()
        club, reply = hall.club, hall.director.post("/backups/upload", files={"file": ("deals.pbn", data)})
        assert (reply.status_code, reply.json()["error"].startswith("deals.pbn: ")) == (422, True)
        (tmp_path / "deals.pbn").write_bytes(data)
        assert hall.director.post("/backups/restore", data={"backup": tmp_path / "deals.pbn"}).is_error
        assert (hall.club is club, hall.console.uploaded_backup.exists()) == (True, False)


def test_a_stick_that_has_been_pulled_out_gets_no_backup(tmp_path, stick):
    with open_hall(tmp_path) as hall:
        stick.rmdir()
        reply = hall.director.post("/backups", data={"folder": stick})
        assert (reply.status_code, stick.exists()) == (422, False)


def test_a_download_is_a_backup(tmp_path):
    with open_hall(tmp_path) as hall, hall.director.stream("GET", "/settings/backup") as reply:
        (tmp_path / "copy.sqlite3").write_bytes(reply.read())
    assert list(backups.carried_by(tmp_path / "copy.sqlite3")) == ["station.toml"]


def test_starting_behind_the_backup_brings_the_lost_changes_back_and_says_so(tmp_path):
    folder = cut_short(tmp_path, [str(number) for number in range(100)])
    with Console.open(folder) as console:
        assert ["lost its latest changes" in alert.text for alert in console.alerts()] == [True]
    shutil.rmtree(next(folder.glob("replaced-*")))
    backups.restore(folder)
    assert len(words_in(folder)) == 100
