"""Opening a database that is old, new, damaged or somebody else's."""

import random
import shutil

import pytest

from station.errors import StorageError
from station.store import schema
from station.store.backups import back_up, backups, restore
from station.store.examination import checksum
from station.store.journal import Journal
from tests.support.small_clubs import contents, fill, say, sql, words_in

WORDS = [f"word {n} " * 30 for n in range(60)]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return fill(tmp_path_factory.mktemp("whole"), *WORDS).read_bytes()


def refused(folder):
    """Why the folder does not open. Trying has changed nothing in it."""
    before = contents(folder)
    with pytest.raises(StorageError) as raised:
        words_in(folder)
    assert contents(folder) == before
    assert "\n" not in str(raised.value)
    return str(raised.value)


def crashed(tmp_path, *words):
    """A folder as a killed station leaves it, with its latest facts in the log alone."""
    fill(tmp_path / "live", *WORDS)
    with Journal.open(tmp_path / "live") as journal:
        say(journal, *words)
        return shutil.copytree(
            journal.folder, tmp_path / "crashed", ignore=shutil.ignore_patterns("*.lock", "*-shm")
        )


def test_a_migration_is_made_once_and_after_a_backup_that_the_older_station_can_restore(
    tmp_path, monkeypatch
):
    folder = crashed(tmp_path, "last")
    older = len(schema.MIGRATIONS)
    with monkeypatch.context() as newer:
        newer.setattr(
            schema, "MIGRATIONS", (*schema.MIGRATIONS, "INSERT INTO notes VALUES ('step', 'made');")
        )
        assert words_in(folder) == [*WORDS, "last"]
        with Journal.open(folder) as journal:
            assert journal.note("step") == "made"
    (backup,) = backups(folder)
    assert backup.stem.endswith(f"format-{older}")
    assert "newer bridge-station" in refused(folder)
    restore(folder)
    assert words_in(folder) == [*WORDS, "last"]


def test_a_failed_migration_undoes_the_steps_before_it_too(tmp_path, monkeypatch):
    database = fill(tmp_path, "a")
    before = database.read_bytes()
    steps = ("DROP TABLE mentions;", "DROP TABLE notes; DROP TABLE absent;")
    with monkeypatch.context() as newer:
        newer.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, *steps))
        with pytest.raises(StorageError, match=r"absent.* not upgraded.* There is a copy in"):
            words_in(tmp_path)
    assert database.read_bytes() == before
    assert words_in(tmp_path) == ["a"]


def test_there_is_no_migration_without_a_backup(tmp_path, monkeypatch):
    fill(tmp_path, "a")
    (tmp_path / "backups").write_text("in the way")
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, "DROP TABLE mentions;"))
    assert "backups" in refused(tmp_path)


@pytest.mark.parametrize(("kind", "version"), [("evening.teams", 1), ("cards.revealed", 2)])
def test_one_newer_fact_anywhere_is_found_on_opening(tmp_path, kind, version):
    row = ("evening/9", kind, version, "{}")
    sql(fill(tmp_path, "a"), f"INSERT INTO facts VALUES {(2, 1, *row, checksum(*row))}")
    assert "written by a newer bridge-station" in refused(tmp_path)


def test_another_programs_database_is_left_alone(tmp_path):
    sql(tmp_path / "station.sqlite3", "CREATE TABLE recipes (name)")
    assert "not a bridge-station database" in refused(tmp_path)


DAMAGE = {
    "text": lambda data: b"These are not the results.\n" * 40,
    "header": lambda data: bytes(100) + data[100:],
    "cut at a page": lambda data: data[:-4096],
    "cut anywhere": lambda data: data[: len(data) // 2 + 7],
    "a page of zeros": lambda data: data[:8192] + bytes(4096) + data[12288:],
    "one digit of one fact": lambda data: data.replace(b'"word 42 ', b'"word 43 '),
    "a fact that is not text": lambda data: data.replace(b'"word 42 ', b'"word \xff\xfe '),
    "the schema": lambda data: data.replace(b"CREATE TABLE facts", b"CREATE \xff\xfe\xfd\xfc\xfb facts"),
    "a column's name": lambda data: data.replace(b"checksum INTEGER", b"checksun INTEGER"),
    "an index": lambda data: data.replace(b"set/1\x05", b"set/2\x05"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_named_and_left_as_it_is(tmp_path, whole, damage):
    (tmp_path / "station.sqlite3").write_bytes(DAMAGE[damage](whole))
    message = refused(tmp_path)
    assert "station.sqlite3: the database is damaged" in message
    assert "`station restore`" in message


def test_garbage_anywhere_is_refused_or_changes_no_fact(tmp_path, whole):
    luck, outcomes = random.Random(8), set()
    for trial in range(150):
        at, size = luck.randrange(len(whole) - 64), luck.choice([1, 8, 64])
        (folder := tmp_path / str(trial)).mkdir()
        (folder / "station.sqlite3").write_bytes(whole[:at] + luck.randbytes(size) + whole[at + size :])
        try:
            assert words_in(folder) == WORDS
            outcomes.add("whole")
        except StorageError:
            outcomes.add("refused")
    assert outcomes == {"whole", "refused"}


def test_a_crashs_log_is_not_folded_into_a_damaged_file(tmp_path):
    database = crashed(tmp_path, "last") / "station.sqlite3"
    database.write_bytes(DAMAGE["one digit of one fact"](database.read_bytes()))
    assert "damaged" in refused(database.parent)


@pytest.mark.parametrize("left", [None, b"", b"S"])
def test_a_lost_database_is_not_quietly_started_afresh(tmp_path, left):
    database = fill(tmp_path, "a")
    back_up(tmp_path)
    database.unlink()
    if left is not None:
        database.write_bytes(left)
    assert "missing or empty" in refused(tmp_path)
    restore(tmp_path)
    assert words_in(tmp_path) == ["a"]


def test_a_log_without_its_database_is_kept(tmp_path):
    folder = crashed(tmp_path, "last")
    (folder / "station.sqlite3").unlink()
    assert "missing or empty" in refused(folder)


def test_a_folders_name_may_hold_what_means_something_in_an_address(tmp_path):
    folder = tmp_path / "Club #1 100% é&mode=rw"
    fill(folder, "a")
    restore(folder, back_up(folder))
    assert words_in(folder) == ["a"]
