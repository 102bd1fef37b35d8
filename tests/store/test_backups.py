import itertools
import shutil
import threading

import pytest

from station.errors import StorageError
from station.store import backups
from station.store.journal import Journal
from tests.support.small_clubs import fill, say, words_in


def at(monkeypatch, moment):
    monkeypatch.setattr(backups, "_now", lambda: moment)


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
    assert backups.backed_up_to(tmp_path) == 2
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
