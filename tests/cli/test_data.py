import pytest

from station.decks import deck_names, load_deck, save_deck
from station.folders import config_folder, data_folder
from station.settings import load_settings, save_settings
from station.store.journal import Journal
from tests.support.small_clubs import contents, fill, refusal, say, sql, words_in


def test_backup_and_restore_are_one_command_each_and_what_is_replaced_is_kept(cli):
    fill(data_folder(), "a")
    assert cli("backup").out.startswith(f"Backed up to {data_folder() / 'backups'}")
    fill(data_folder(), "b")
    restored = cli("restore")
    (aside,) = data_folder().glob("replaced-*")
    assert (restored.status, str(aside) in restored.out) == (0, True)
    assert (words_in(data_folder()), words_in(aside)) == (["a"], ["a", "b"])


@pytest.mark.parametrize("target", ["stick", "stick/club.sqlite3"])
def test_a_backup_of_a_running_station_moves_the_club_to_another_computer(cli, tmp_path, target):
    (tmp_path / "stick").mkdir()
    with Journal.open(tmp_path / "old") as journal:
        say(journal, "a")
        assert cli("backup", tmp_path / target, "--data", journal.folder).status == 0
    assert cli("restore", tmp_path / target, "--data", tmp_path / "new").status == 0
    assert words_in(tmp_path / "new") == ["a"]
    assert len(list((tmp_path / "stick").iterdir())) == 1


def test_a_backup_never_replaces_a_file_or_invents_a_memory_stick(cli, tmp_path):
    database = fill(data_folder(), "a")
    before = contents(data_folder())
    assert "never replaces a file" in refusal(cli("backup", database))
    for absent in ("stick/club.sqlite3", "stick", "stick/", "club.backups/", "backups 1.2"):
        assert "no such folder" in refusal(cli("backup", f"{tmp_path}/{absent}"))
    assert list(tmp_path.iterdir()) == []
    assert contents(data_folder()) == before


@pytest.mark.parametrize("name", ["tuesday", "old/club-2026-03-06", "old/club.20260306", "old/06.03.26"])
def test_a_new_file_needs_no_extension_if_it_has_a_date_or_no_folder(cli, tmp_path, monkeypatch, name):
    fill(data_folder(), "a")
    (tmp_path / "old").mkdir()
    monkeypatch.chdir(tmp_path)
    assert "same disk as the data" in cli("backup", name).out
    assert cli("restore", name, "--data", "new").status == 0
    assert words_in(tmp_path / "new") == ["a"]


def test_with_no_data_both_commands_say_so(cli, tmp_path):
    assert "no station data" in refusal(cli("backup"))
    assert "no backup here" in refusal(cli("restore"))
    assert "no such file" in refusal(cli("restore", tmp_path / "absent"))


def test_restore_waits_for_the_station_to_be_stopped(cli):
    with Journal.open(data_folder()) as journal:
        cli("backup")
        say(journal, "a")
        assert "another station is using this data" in refusal(cli("restore"))
    assert words_in(data_folder()) == ["a"]


def test_restore_mends_a_damaged_database_and_keeps_the_remains(cli):
    database = fill(data_folder(), "a")
    cli("backup")
    database.write_bytes(b"rubbish" * 999)
    assert "damaged" in refusal(cli("backup"))
    assert cli("restore").status == 0
    assert words_in(data_folder()) == ["a"]
    assert next(data_folder().glob("replaced-*/station.sqlite3")).read_bytes() == b"rubbish" * 999


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "Choose another backup"),
        (lambda path: path.write_text("[Board 1]\n" * 99), "damaged"),
        (lambda path: path.write_bytes(b""), "holds no station data"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "newer bridge-station"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "not a bridge-station database"),
    ],
)
def test_an_unusable_backup_replaces_nothing(cli, spoil, cause):
    fill(data_folder(), "a")
    cli("backup")
    (backup,) = data_folder().glob("backups/*")
    spoil(backup)
    before = contents(data_folder())
    message = refusal(cli("restore"))
    assert (backup.name in message, cause in message) == (True, True)
    assert contents(data_folder()) == before


def test_one_backup_carries_the_settings_and_decks_but_no_password(cli, tmp_path, monkeypatch):
    fill(data_folder(), "a")
    save_settings({"club": {"name": "Café"}, "dealer": {"port": "socket://ann:hunter2@127.0.0.1:7777"}})
    save_deck("Blue backs", load_deck())
    (config_folder() / "passwords.toml").write_text('website = "hunter2"')
    assert cli("backup", file := tmp_path / "club.sqlite3").status == 0
    assert b"hunter2" not in file.read_bytes()
    monkeypatch.setenv("STATION_CONFIG", str(tmp_path / "config"))
    monkeypatch.setenv("STATION_DATA", str(tmp_path / "data"))
    fill(data_folder(), "theirs")
    save_settings({"club": {"name": "Other"}})
    assert cli("restore", file).status == 0
    settings = load_settings()
    assert (settings.club.name, settings.dealer.port) == ("Café", "socket://127.0.0.1:7777")
    assert (deck_names(), words_in(data_folder())) == (["Blue backs"], ["a"])
    assert cli("restore", next(data_folder().glob("replaced-*/station.sqlite3"))).status == 0
    assert (load_settings().club.name, words_in(data_folder())) == ("Other", ["theirs"])
