"""`station watch`, as a process beside a real Bridgemate file, and its pages in Chromium."""

import os
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import count

import httpx
import pytest
from playwright.sync_api import expect

from station.folders import data_folder
from station.formats.deal_files import write_deals
from station.web.console import Console
from station.workflows.beside.watch import Watch
from tests.support.hall import deals
from tests.support.other_scorer import database, read_stand_ins
from tests.support.polling import wait_until
from tests.support.reference import shared
from tests.support.server import serving, visiting
from tests.support.small_clubs import contents, refusal


def test_a_missing_folder_is_refused(cli, tmp_path):
    assert "absent: there is no such folder" in refusal(
        cli("watch", tmp_path, "--deals", tmp_path / "absent")
    )


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl+C as a signal")
def test_a_real_file_is_verified_and_nothing_is_left_behind(tmp_path):
    folder, scratch = tmp_path / "scorer", tmp_path / "scratch"
    for made in (folder, scratch):
        made.mkdir()
    for name in ("12tables1section.bws", "empty_template.bws"):
        shutil.copyfile(shared(f"bridgemate/{name}"), folder / name)
    (folder / "12tables1section.pbn").write_bytes(write_deals(deals().values(), "pbn"))
    before = contents(folder)
    command = [sys.executable, "-m", "station", "watch", folder, "--port", "0", "--no-browser"]
    env = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            said = ""
            while "deal file may be the wrong one" not in said or "http://" not in said:
                said += next(process.stdout)
            url = re.search(r"http://\S+", said)[0]
            lines = httpx.get(f"{url}/api/v1/evenings/1/lines", trust_env=False, timeout=60).json()
        finally:
            process.send_signal(signal.SIGINT)
    assert (len(lines), {line["result"] for line in lines}, process.returncode) == (288, {None}, 0)
    assert (contents(folder), list(scratch.iterdir()), data_folder().exists()) == (before, [], False)


def test_the_page_waits_and_then_follows_the_findings(browser, tmp_path, monkeypatch):
    read_stand_ins(monkeypatch)
    (folder := tmp_path / "scorer").mkdir()
    with (
        Console.open(tmp_path / "data", tmp_path / "config") as console,
        Watch(console.club, folder) as console.watch,
        serving(console) as url,
        visiting(browser, url) as page,
    ):
        page.goto("/")
        expect(page.locator("#beside")).to_contain_text("Waiting for a Bridgemate")
        (folder / "friday.bws").write_bytes(database(deals(), 2))
        page.wait_for_url("**/evenings/1/findings")
        expect(page.locator("#beside")).to_contain_text("deals have not been found")
        (folder / "friday.pbn").write_bytes(write_deals(deals(2).values(), "pbn"))
        expect(page.locator("#findings")).to_contain_text("deal file may be the wrong one", timeout=30_000)
        expect(page.locator("#beside")).to_contain_text("with the deals of friday.pbn")


def test_a_board_cannot_be_held_since_the_tables_have_no_phones(tmp_path, monkeypatch):
    def turned(board, round):
        return replace(board, deal=board.deal.turned(1)) if board.number == 4 and round >= 3 else board

    read_stand_ins(monkeypatch)
    (folder := tmp_path / "scorer").mkdir()
    (folder / "friday.bws").write_bytes(database(deals(), 5, held=turned, hands=True))
    with Console.open(tmp_path / "data", tmp_path / "config") as console, serving(console) as url:
        watch = Watch(console.club, folder, clock=count(step=20).__next__)
        for _ in range(3):
            watch.look()

        def offers_to_hold(path):
            return "/findings/hold" in httpx.get(url + path, trust_env=False, timeout=60).text

        for path in ("/evenings/1/findings", "/urgent-boards"):
            console.watch = None
            wait_until(partial(offers_to_hold, path))
            console.watch = watch
            assert not offers_to_hold(path)
