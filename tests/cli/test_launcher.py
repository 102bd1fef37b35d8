"""The shortcut's command, in processes of its own. The browser only writes down where it was sent."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx
import pytest
import typer

from station.cli import launcher
from station.errors import StorageError
from station.folders import data_folder
from station.web.running_station import running_on
from tests.support.polling import wait_until

WITHOUT_A_TERMINAL = """
import sys, webbrowser
from station.cli.app import main

def note(address):
    with open(sys.argv[1], "a") as opened:
        print(address, file=opened)

webbrowser.open = note
sys.stdout = sys.stderr = None
main(["open", "--port", sys.argv[2]])
"""


class Desktop:
    def __init__(self, folder, stack):
        self._opened, self._stack = folder / "opened.txt", stack
        self._opened.touch()

    def click(self, port=0):
        command = [sys.executable, "-c", WITHOUT_A_TERMINAL, self._opened, str(port)]
        process = self._stack.enter_context(subprocess.Popen(command, env=os.environ | {"BROWSER": "any"}))
        self._stack.callback(process.kill)
        return process

    def windows(self, count):
        wait_until(lambda: self._opened.read_text().count("\n") == count and running_on(data_folder()), 120)
        return self._opened.read_text().split()


@pytest.fixture
def desktop(tmp_path):
    with ExitStack() as stack:
        yield Desktop(tmp_path, stack)


def post(address, path, **form):
    return httpx.post(f"http://{urlsplit(address).netloc}{path}", data=form, trust_env=False, timeout=60)


def test_two_clicks_open_one_station_which_comes_back_from_a_crash_with_phones_on(desktop, cli):
    clicks = [desktop.click(), desktop.click()]
    [address] = {urlsplit(window).netloc for window in desktop.windows(2)}
    wait_until(lambda: [click.poll() for click in clicks] in ([None, 0], [0, None]))
    post(f"http://{address}", "/phones", on=True).raise_for_status()
    for click in clicks:
        click.kill()
        click.wait()
    wait_until(lambda: running_on(data_folder()) is None)

    with socket.create_server(("127.0.0.1", 0)) as another_program:
        click = desktop.click(another_program.getsockname()[1])
        window = desktop.windows(3)[-1]
    code = urlsplit(window).fragment
    assert post(window, "/quit").status_code == 401
    assert post(window, "/sign-in", code=code).is_success

    assert cli("quit").out == "The station has stopped.\n"
    assert click.wait(60) == 0
    assert cli("quit").out == "No station is running on this data.\n"
    assert (data_folder() / launcher.LOG_NAME).read_text() == ""


def test_word_of_a_station_is_not_believed_unless_the_data_is_held(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as another_program:
        word = {"url": f"http://127.0.0.1:{another_program.getsockname()[1]}", "code": "12345678"}
        for text in (json.dumps(word), "", "[]", '{"url": 1}'):
            (tmp_path / "running.json").write_text(text)
            assert running_on(tmp_path) is None


@pytest.mark.parametrize(
    ("error", "shown", "logged"),
    [
        (StorageError("the disk is full"), "cannot start.\n\nthe disk is full", "the disk is full"),
        (KeyError("seat"), "station.log", "KeyError: 'seat'"),
    ],
)
def test_a_failure_is_shown_in_a_window_and_logged(tmp_path, monkeypatch, error, shown, logged):
    windows = []
    monkeypatch.setattr(launcher, "_show", windows.append)
    with pytest.raises(typer.Exit), launcher.without_a_terminal(log := tmp_path / "new" / "station.log"):
        raise error
    assert shown in windows[0]
    assert logged in log.read_text("utf-8")


def test_suit_signs_survive_a_pipe_whatever_the_code_page(tmp_path):
    (tmp_path / "results.csv").write_text("board,ns,ew,score\n1,1,2,420\n", encoding="utf-8")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONIOENCODING"}
    environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    program = "import atexit; atexit.register(print, '\\u2660'); from station.cli.app import main; main()"
    command = [sys.executable, "-c", program, "score", tmp_path / "results.csv"]
    assert subprocess.check_output(command, env=environment).decode().split()[-1] == "♠"
