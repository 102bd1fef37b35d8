"""Files that Windows holds open, its network folders, and a Mac's disk, libraries and camera.

The Mac's are tried against stand-ins. What only Windows does is tried there, or under Wine.
"""

import os
import runpy
import sqlite3
import sys
import threading
from contextlib import closing
from ctypes.macholib.dyld import dyld_default_search
from pathlib import Path
from types import SimpleNamespace

import pytest

from drivers import camera, labels
from station.errors import InputError, StorageError
from station.formats import files
from station.settings import load_settings, save_settings
from station.store import backups, database
from station.store.sqlite import without_host
from station.workflows.state.club import Club
from tests.support.small_clubs import fill, words_in

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses a file that is open")


def held_as_excel_does(path):
    import _winapi
    import msvcrt

    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    return os.fdopen(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb")


@pytest.fixture
def sheet(tmp_path):
    files.write_file(tmp_path / "results.csv", b"old")
    return tmp_path / "results.csv"


@on_windows
def test_a_file_that_a_scanner_holds_for_a_moment_is_written_and_read(sheet):
    threading.Timer(0.1, held_as_excel_does(sheet).close).start()
    files.write_file(sheet, b"new")
    threading.Timer(0.1, held_as_excel_does(sheet).close).start()
    assert files.read_file(sheet) == b"new"


@on_windows
def test_a_file_that_excel_keeps_open_gets_advice_and_is_unharmed(sheet):
    with held_as_excel_does(sheet):
        for step in (lambda: files.write_file(sheet, b"new"), lambda: files.read_file(sheet)):
            with pytest.raises(InputError, match=r"results\.csv: .* Close it and try again"):
                step()
    assert [path.read_bytes() for path in sheet.parent.iterdir()] == [b"old"]


@on_windows
def test_restoring_over_a_database_that_is_held_open_gets_advice_and_loses_nothing(tmp_path):
    path = fill(tmp_path, "a")
    backups.back_up(tmp_path)
    with path.open("rb"), pytest.raises(StorageError, match="Close it and try again"):
        backups.restore(tmp_path)
    assert words_in(tmp_path) == ["a"]


@pytest.mark.parametrize(("refusals", "outcome"), [(3, b"new"), (99, b"old")])
def test_a_refused_file_is_tried_again_for_a_while(sheet, monkeypatch, refusals, outcome):
    replace, left, message = Path.replace, iter(range(refusals)), ""

    def refuse(source, target):
        if next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(files, "FILES_CAN_BE_HELD", True)
    monkeypatch.setattr(files, "_PAUSES", (0, 0, 0))
    monkeypatch.setattr(Path, "replace", refuse)
    try:
        files.write_file(sheet, b"new")
    except InputError as error:
        message = str(error)
    assert [path.read_bytes() for path in sheet.parent.iterdir()] == [outcome]
    assert ("Close it and try again" in message) == (outcome == b"old")


def test_settings_are_saved_while_a_station_holds_data_in_the_same_folder(tmp_path):
    """Windows and a Mac have one folder for both."""
    with Club.open(tmp_path):
        save_settings({"club": {"name": "Riverside"}}, tmp_path)
    assert load_settings(tmp_path).club.name == "Riverside"


def test_sqlite_is_given_a_network_folder_in_the_spelling_that_it_takes():
    share = "file://hall-pc/bridge/club%20data/station.sqlite3"
    with pytest.raises(sqlite3.OperationalError, match="invalid uri authority"):
        sqlite3.connect(f"{share}?mode=memory", uri=True)
    assert without_host(share) == "file:////hall-pc/bridge/club%20data/station.sqlite3"
    sqlite3.connect(f"{without_host(share)}?mode=memory", uri=True).close()
    assert without_host("file:///C:/station.sqlite3") == "file:///C:/station.sqlite3"


def test_a_commit_is_flushed_past_a_macs_disk_cache(tmp_path):
    with closing(database.connect(tmp_path)) as connection:
        settings = [connection.execute(f"PRAGMA {name}").fetchone() for name in ("fullfsync", "synchronous")]
    assert settings == [(1,), (2,)]


def test_on_a_mac_python_is_told_to_look_for_zbar_in_homebrew(monkeypatch):
    monkeypatch.setattr(labels, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(labels, "os", SimpleNamespace(environ=(environment := {"HOME": "/Users/club"})))
    labels.zbar_problem.__wrapped__()
    places = {Path(place).as_posix() for place in dyld_default_search("libzbar.dylib", environment)}
    assert {"/opt/homebrew/lib/libzbar.dylib", "/usr/local/lib/libzbar.dylib"} <= places


MACS_OPENCV = '''
"""Fails until the user has agreed, which takes two tries from a main thread."""
import pathlib, threading

CAP_ANY = CAP_V4L2 = CAP_DSHOW = CAP_PROP_FRAME_WIDTH = CAP_PROP_FRAME_HEIGHT = CAP_PROP_FOURCC = 0
ASKED = pathlib.Path(__file__).with_name("asked")

class VideoCapture:
    def __init__(self, *_):
        self.allowed = ASKED.exists() and ASKED.read_text() == "??"
        if not self.allowed and __name__ == "cv2" and threading.current_thread() is threading.main_thread():
            ASKED.write_text("??" if ASKED.exists() else "?")

    def isOpened(self):
        return self.allowed

    def set(self, *_):
        pass

class VideoWriter:
    fourcc = max
'''


def test_a_macs_camera_is_asked_for_from_a_main_thread_and_then_opened(tmp_path, monkeypatch):
    (tmp_path / "cv2.py").write_text(MACS_OPENCV)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(camera, "cv2", SimpleNamespace(**runpy.run_path(tmp_path / "cv2.py")))
    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform="darwin"))
    assert camera._connect(0, 640, 480).isOpened()
