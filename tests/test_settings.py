import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from station.errors import InputError
from station.folders import config_folder, data_folder
from station.scoring import PRESETS
from station.settings import load_settings, save_settings


@pytest.fixture
def file(tmp_path):
    return tmp_path / "station.toml"


def test_without_a_file_the_shipped_defaults_apply():
    settings = load_settings()
    assert (settings.club.paper, settings.camera.width, settings.dealer.port) == ("A4", 1920, "")
    assert not config_folder().exists()


def test_the_environment_chooses_the_folders(monkeypatch, tmp_path):
    monkeypatch.setenv("STATION_DATA", str(tmp_path))
    assert data_folder() == tmp_path
    monkeypatch.delenv("STATION_DATA")
    assert data_folder().name == "bridge-station"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_as_editors_save_it_changes_only_its_own_keys(file, encoding, newline):
    lines = ["[club]", 'name = "Café Club"', 'paper = "letter"', "[camera]", "source = 1"]
    file.write_bytes(newline.join(lines).encode(encoding))
    settings = load_settings(file.parent)
    assert (settings.club.name, settings.club.paper, settings.club.preset) == (
        "Café Club",
        "Letter",
        "default",
    )
    assert (settings.camera.source, settings.camera.height) == ("1", 1080)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[clubs]", r"no section \[clubs\]; did you mean 'club'"),
        ('[club]\nnmae = "x"', "no key 'nmae'; did you mean 'name'"),
        ("[dealer]\nzzz = 1", "the choices are port, baud"),
        ('[club]\npaper = "A5"', "paper must be 'A4' or 'Letter', not 'A5'"),
        ("[club]\nname = true", "name must be text"),
        ("[dealer]\nbaud = 0", "baud must be above 0, not 0"),
        ("[dealer]\nbaud = true", "baud must be a whole number, not True"),
        ("[club]\nname = Acol", "line 2"),
    ],
)
def test_a_wrong_setting_is_named_with_its_file(file, text, message):
    file.write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=rf"station\.toml: .*{message}"):
        load_settings(file.parent)


def test_a_folder_in_the_files_place_is_reported(file):
    file.mkdir()
    with pytest.raises(InputError, match="is a folder"):
        load_settings(file.parent)


def test_saving_keeps_the_users_comments_and_other_keys(file):
    file.write_text('# The hall\'s laptop\n[club]\nnumber = "007"\n', encoding="utf-8")
    name = 'The "Café" \\ Club'
    saved = save_settings({"club": {"name": name}, "dealer": {"baud": 9600}}, file.parent)
    assert saved == load_settings(file.parent)
    assert (saved.club.name, saved.club.number, saved.dealer.baud) == (name, "007", 9600)
    assert file.read_text(encoding="utf-8").startswith("# The hall's laptop\n")


def test_a_wrong_value_saves_nothing():
    before = save_settings({"club": {"name": "Tuesday Club"}})
    with pytest.raises(InputError, match="paper"):
        save_settings({"club": {"name": "Other", "paper": "A0"}})
    assert load_settings() == before


@pytest.mark.parametrize("preset", PRESETS)
def test_every_scoring_preset_can_be_chosen(preset):
    assert save_settings({"club": {"preset": preset}}).club.preset == preset


def test_saves_at_one_moment_all_last():
    changes = [("club", "name"), ("club", "number"), ("dealer", "port"), ("scanner", "port")]
    together = threading.Barrier(len(changes))

    def save(section, key):
        for turn in range(5):
            together.wait()
            save_settings({section: {key: f"{key} {turn}" * (9 - turn)}})

    with ThreadPoolExecutor(len(changes)) as pool:
        list(pool.map(save, *zip(*changes, strict=True)))
    saved = load_settings().model_dump()
    assert [saved[section][key] for section, key in changes] == [f"{key} 4" * 5 for _, key in changes]


def test_a_huge_name_is_refused_but_one_that_was_saved_earlier_still_opens(file):
    with pytest.raises(InputError, match="name may have at most 200 characters"):
        save_settings({"club": {"name": "x" * 201}}, file.parent)
    file.write_text(f'[club]\nname = "{"x" * 500_000}"\n', encoding="utf-8")
    assert save_settings({"dealer": {"baud": 300}}, file.parent).club.name == "x" * 200
