"""``station deal`` and ``station teach``."""

import io
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from drivers.readers.barcode.table import CARD_NAMES, CodeTable
from drivers.simulated.video import dealing_frames, write_video
from firmware_bridge.simulator import Simulator
from station.bridge import DECK, Card, Scan, Seat
from station.decks import deck_names, load_deck
from station.folders import data_folder
from station.settings import load_settings
from station.workflows.state.club import Club
from tests.support.desk import A_CARD, TABLE, deal, held, make_set, pack, table_photo
from tests.support.polling import wait_until

ALL_THREE = {n: deal(n) for n in (1, 2, 3)}
FRIDAY_INTO_RED = ("deal", "--set", "friday", "--box", "Red")


@pytest.fixture(autouse=True)
def _a_set():
    with Club.open(data_folder()) as club:
        make_set(club)


def stored():
    with Club.open(data_folder()) as club:
        return held(club)


@contextmanager
def running(*arguments, stdin=subprocess.PIPE):
    """The command in a process of its own, which is killed outright at the end."""
    command = [sys.executable, "-m", "station", *arguments]
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_video_of_a_pack_with_one_card_shown_twice_and_one_worn(cli, tmp_path, monkeypatch):
    cards = pack()
    worn, shown = cards[20], [*cards[:10], cards[7], *cards[10:]]
    video = write_video(tmp_path / "pack.avi", dealing_frames(shown, TABLE, unreadable={worn}))
    monkeypatch.setattr("sys.stdin", io.StringIO("placed\n"))
    run = cli(*FRIDAY_INTO_RED, "--video", video)
    called = [
        line.split()[0]
        for line in run.out.splitlines()
        if line.startswith(("North", "East", "South", "West"))
    ]
    assert called == [deal(1).holder_of(Card.parse(card)).label for card in cards if card != worn]
    assert (run.out.count("shown before"), run.out.count("This card will not read")) == (1, 1)
    assert not A_CARD.search(run.out)
    assert run.out.endswith("1 of 3 dealt. Board 2 of Red is next when you resume.\n")
    assert stored() == {1: deal(1), 2: None, 3: None}


def test_dealing_by_hand_resumes_at_the_right_board_after_a_kill(cli, monkeypatch):
    with running(*FRIDAY_INTO_RED, "--keyboard") as process:
        process.stdin.write("\n".join([*pack(1), *pack(2)[:30], "undo", ""]).encode())
        process.stdin.flush()
        assert any(b"Take the top card back" in line for line in process.stdout)
        assert "another station" in cli("deal", "--resume", "--keyboard").err
    assert stored() == {1: deal(1), 2: None, 3: None}
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*pack(2)[29:], *pack(2)])))
    run = cli("deal", "--resume", "--keyboard", "--json")
    assert run.err.startswith("Board 2 of Red was interrupted at card 29.")
    assert (run.json, stored()) == ({"set": "Friday", "dealt": 3, "waiting": []}, ALL_THREE)


def test_a_board_that_the_machine_finished_during_a_crash_is_not_dealt_twice(cli, monkeypatch):
    with Simulator(TABLE.modules, card_seconds=0.02) as machine:

        def fed():
            with machine.bench() as bench:
                return bench.mechanics.fed

        with running(*FRIDAY_INTO_RED, "--machine", "--port", machine.url):
            wait_until(lambda: fed() > 55)
        wait_until(lambda: len(machine.boards) == 2)
        assert stored() == {1: deal(1), 2: None, 3: None}
        monkeypatch.setattr("sys.stdin", io.StringIO())
        assert cli("deal", "--resume", "--port", machine.url).out.endswith("All 3 boards are dealt.\n")
        in_trays = [Scan.from_names(board).deal() for board in machine.boards]
        assert (in_trays, stored(), fed()) == (list(ALL_THREE.values()), ALL_THREE, 3 * 52)


def test_a_question_that_nobody_can_answer_stops_the_run(cli, monkeypatch):
    with Simulator(TABLE.modules) as machine:
        machine.arrange("jam", 60)
        monkeypatch.setattr("sys.stdin", io.StringIO())
        run = cli(*FRIDAY_INTO_RED, "--machine", "--port", machine.url, "--json")
        assert "jammed" in run.err
        assert [tray["board"] for tray in run.json["waiting"]] == [2, 3]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_at_a_terminal_the_command_ends_cleanly_with_the_last_board():
    keys, terminal = os.openpty()
    with running(*FRIDAY_INTO_RED, "--boards", "2", "--keyboard", stdin=terminal) as process:
        os.write(keys, "\n".join([*pack(), ""]).encode())
        assert process.communicate(timeout=60)[0].endswith(b"The board is dealt.\n")
        assert process.returncode == 0
    os.close(keys)
    os.close(terminal)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["deal"], "give --set and --box"),
        (["deal", "--resume"], "no unfinished dealing"),
        (["deal", "--set", "Monday", "--box", "Red"], "no set of deals called Monday"),
        ([*FRIDAY_INTO_RED, "--boards", "3-4", "--keyboard"], "has no board 4"),
        ([*FRIDAY_INTO_RED, "--video", "absent.avi"], "absent.avi"),
        ([*FRIDAY_INTO_RED, "--scanner"], "No serial scanner"),
        (["teach", "a/b", "--video", "absent.avi"], "cannot name a deck"),
    ],
)
def test_a_refusal_is_one_line_and_makes_no_box(cli, arguments, cause):
    run = cli(*arguments)
    assert (run.status, run.err.count("\n"), cli("boxes", "--json").json) == (2, 1, {"boxes": []})
    assert cause in run.err


def test_a_deck_is_taught_whole_or_not_at_all(cli, tmp_path):
    other = CodeTable(dict(zip(pack(), TABLE.modules.values(), strict=True)))
    short = write_video(tmp_path / "short.avi", dealing_frames(CARD_NAMES[:2], other))
    assert "after 2 of the 52" in cli("teach", "Other", "--video", short).err
    assert deck_names() == []
    whole = write_video(tmp_path / "whole.avi", dealing_frames(CARD_NAMES, other))
    assert cli("teach", "Other", "--video", whole, "--use").status == 0
    assert (load_deck("Other"), load_settings().camera.deck) == (other, "Other")
    assert "There is a deck called" in cli("teach", "other", "--video", whole).err


def test_an_ordinary_pack_is_dealt_from_pictures(cli, tmp_path):
    hidden = deal(9).hand(Seat.EAST)[5:6]
    (tmp_path / "1.jpg").write_bytes(table_photo(deal(9), hidden))
    (tmp_path / "2.jpg").write_bytes(table_photo(deal(9)))
    run = cli(*FRIDAY_INTO_RED, "--boards", 1, tmp_path / "1.jpg", tmp_path / "2.jpg")
    told = {
        Card.parse(label): seat
        for seat, _, labels in (line.strip().partition(": ") for line in run.out.splitlines())
        for label in labels.split()
    }
    assert told == {card: deal(1).holder_of(card).label for card in DECK}
    assert stored() == {1: deal(1)}
