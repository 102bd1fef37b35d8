import itertools
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from station.errors import StorageError
from station.settings import load_settings, save_settings
from station.store import backup_names, backups
from station.store.histories import tip_of
from station.store.journal import Journal
from station.workflows.state.club import Club
from tests.support.small_clubs import contents, cut_short, fill, say, sql, words_in


def at(monkeypatch, moment):
    monkeypatch.setattr(backup_names, "now", lambda: moment)


def test_a_backup_made_during_entry_holds_whole_actions_and_all_that_came_before_it(tmp_path):
    stop, made = threading.Event(), []
    with Journal.open(tmp_path / "live") as journal:

        def enter():
            while not stop.is_set():
                say(journal, "first half", "second half")

        say(journal, "first half", "second half")
        (writer := threading.Thread(target=enter)).start()
        try:
            made = [(journal.head(), backups.back_up(journal.folder)) for _ in range(5)]
        finally:
            stop.set()
            writer.join()
    for head, backup in made:
        backups.restore(tmp_path / "other", backup)
        words = words_in(tmp_path / "other")
        assert len(words) >= head
        assert words == ["first half", "second half"] * (len(words) // 2)
    assert sorted((tmp_path / "live" / "backups").iterdir()) == [backup for _, backup in made]


def test_the_newest_backup_is_the_last_one_made_whatever_the_clock_said(tmp_path, monkeypatch):
    for word, moment in [("a", "2030-01-01-200000"), ("b", "1970-01-01-000100")]:
        fill(tmp_path, word)
        at(monkeypatch, moment)
        backups.back_up(tmp_path)
    assert backups.newest_backup_holds(tmp_path) == (2, {})
    backups.restore(tmp_path)
    assert words_in(tmp_path) == ["a", "b"]


def test_old_automatic_backups_are_thinned_and_no_others(tmp_path, monkeypatch):
    fill(tmp_path, "a")
    manual = backups.back_up(tmp_path)
    days = [f"2030-{month:02}-{day:02}" for month in (1, 2) for day in range(1, 21)]
    moments = [f"{day}-{hour}0000" for day, hour in itertools.product(days, (19, 20, 21))]
    for serial, moment in enumerate(moments[:-1], 9900):
        manual.with_name(f"station-{serial}-{moment}-auto.sqlite3").touch()
    (mine := manual.with_name("before the final-auto.sqlite3")).touch()
    manual.with_name("station-0002-2030-01-01-190000-auto.sqlite3.0a1b2c3d.part").touch()
    at(monkeypatch, moments[-1])
    backups.back_up_automatically(tmp_path)
    kept = {path.stem.split("-", 2)[2].removesuffix("-auto") for path in backups.backups(tmp_path)[:-1]}
    assert kept == {*moments[-12:], *(f"{day}-210000" for day in days[-30:])}
    assert set(manual.parent.iterdir()) == {*backups.backups(tmp_path), manual, mine}


def test_damage_is_never_copied_over_the_good_backups(tmp_path):
    database = fill(tmp_path, "420")
    good = backups.back_up(tmp_path)
    database.write_bytes(database.read_bytes().replace(b'"420"', b'"430"'))
    with pytest.raises(StorageError, match="damaged"):
        backups.back_up_automatically(tmp_path)
    assert list(good.parent.iterdir()) == [good]


def test_a_crashs_log_goes_aside_with_the_database_that_it_belongs_to(tmp_path):
    with Journal.open(tmp_path / "live") as journal:
        say(journal, "a")
        backups.back_up(journal.folder)
        say(journal, "b")
        crashed = shutil.copytree(
            journal.folder, tmp_path / "crashed", ignore=shutil.ignore_patterns("*.lock", "*-shm")
        )
    _, aside = backups.restore(crashed)
    assert words_in(crashed) == ["a"]
    backups.restore(crashed, aside / "station.sqlite3")
    assert words_in(crashed) == ["a", "b"]


def test_a_database_behind_its_backup_is_neither_opened_nor_backed_up_and_restore_mends_it(tmp_path):
    folder = cut_short(tmp_path, [str(number) for number in range(100)])
    before = contents(folder)
    for attempt in (words_in, backups.back_up, backups.back_up_automatically):
        with pytest.raises(backups.BehindBackupError, match="lost its latest changes"):
            attempt(folder)
    assert contents(folder) == before
    backups.restore(folder)
    assert len(words_in(folder)) == 100


def test_a_shorter_history_that_is_newer_does_not_displace_the_longer(tmp_path):
    (stick := tmp_path / "stick").mkdir()
    fill(tmp_path / "one", "a")
    backups.restore(tmp_path / "stale", backups.back_up(tmp_path / "one"))
    fill(tmp_path / "one", "b")
    for laptop in ("one", "stale"):
        backups.back_up(tmp_path / laptop, stick)
    backups.restore(tmp_path / "new", stick)
    assert words_in(tmp_path / "new") == ["a", "b"]


@pytest.mark.parametrize("evidence_removed", ["replaced-*/*", "backups/*-restored.sqlite3"])
def test_going_back_on_purpose_is_not_taken_for_a_loss(tmp_path, evidence_removed):
    fill(tmp_path, "a")
    older = backups.back_up(tmp_path)
    fill(tmp_path, "b")
    backups.back_up(tmp_path)
    backups.restore(tmp_path, older)
    for path in tmp_path.glob(evidence_removed):
        path.unlink()
    assert words_in(tmp_path) == ["a"]


KILLED_IN_MID_BACKUP = """
import os, sys
from pathlib import Path
from station.store import backups
os.fsync = lambda _: os._exit(9)
backups.back_up(Path(sys.argv[1]), Path(sys.argv[2]))
"""


def test_the_next_backup_clears_what_a_killed_one_left(tmp_path):
    fill(tmp_path / "data", "a")
    (stick := tmp_path / "stick").mkdir()
    killed = subprocess.run([sys.executable, "-c", KILLED_IN_MID_BACKUP, tmp_path / "data", stick])
    assert (killed.returncode, len(list(stick.iterdir())), backup_names.backups_in(stick)) == (9, 1, [])
    (stick / "holiday.mp4.download.part").touch()
    made = backups.back_up(tmp_path / "data", stick)
    assert set(stick.iterdir()) == {made, stick / "holiday.mp4.download.part"}


def test_a_backup_made_in_memory_restores(tmp_path):
    save_settings({"club": {"name": "Acol"}}, tmp_path / "config")
    with Journal.open(tmp_path / "data") as journal:
        say(journal, "a")
        (file := tmp_path / "b.sqlite3").write_bytes(
            backups.backup_in_memory(journal.folder, tmp_path / "config")
        )
    backups.restore(tmp_path / "new", file, config=tmp_path / "new")
    assert (words_in(tmp_path / "new"), load_settings(tmp_path / "new").club.name) == (["a"], "Acol")


def test_a_backup_cannot_write_elsewhere_or_leave_settings_that_stop_the_station(tmp_path):
    fill(tmp_path / "data", "a")
    file = backups.back_up(tmp_path / "data")
    rows = "('../outside.csv', 'x'), ('decks/../../outside.csv', 'x'), ('station.toml', '[club')"
    sql(file, f"CREATE TABLE carried_files (name, data); INSERT INTO carried_files VALUES {rows}")
    backups.restore(tmp_path / "new", file, config=tmp_path / "config")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "new"]


def test_a_backup_of_the_released_version_restores_and_leaves_the_settings_alone(tmp_path):
    released = Path(__file__).parents[1] / "released" / "data" / "club" / "station.sqlite3"
    file = shutil.copyfile(released, tmp_path / "station-0007-2025-03-04-220000-manual.sqlite3")
    before = save_settings({"club": {"name": "Acol"}}, tmp_path / "config")
    backups.restore(tmp_path / "data", tmp_path, config=tmp_path / "config")
    with Club.open(tmp_path / "data") as club:
        assert club.journal.head() == tip_of(file).seq > 100
        assert all(club.session(heading.id).title for heading in club.sessions())
    assert load_settings(tmp_path / "config") == before
