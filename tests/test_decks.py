import pytest

from drivers.readers.barcode.table import CARD_NAMES, CodeTable
from station.decks import deck_names, load_deck, save_deck
from station.errors import InputError, NotFoundError

OTHER = CodeTable(dict(zip(reversed(CARD_NAMES), load_deck().modules.values(), strict=True)))


def test_a_taught_deck_is_kept_beside_the_shipped_one():
    assert deck_names() == []
    save_deck("Blue backs", OTHER)
    assert deck_names() == ["Blue backs"]
    assert load_deck("blue BACKS") == OTHER != load_deck()


def test_teaching_again_replaces_the_deck(tmp_path):
    save_deck("Röd", OTHER, tmp_path)
    save_deck("röd", load_deck(), tmp_path)
    assert (deck_names(tmp_path), load_deck("Röd", tmp_path)) == (["Röd"], load_deck())


def test_an_unknown_deck_lists_the_known_ones():
    save_deck("blue", OTHER)
    with pytest.raises(NotFoundError, match="no deck called 'red': the taught decks are blue"):
        load_deck("red")


@pytest.mark.parametrize("name", ["", " ", "../outside", "a/b", "a.b", "NUL", "x" * 61])
def test_a_name_must_be_a_plain_file_name_on_every_system(name, tmp_path):
    with pytest.raises(InputError, match="cannot name a deck"):
        save_deck(name, OTHER, tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_deck_may_be_saved_again_by_notepad(encoding):
    save_deck("blue", OTHER).write_text("# Blå\n" + OTHER.to_csv(), encoding=encoding)
    assert load_deck("blue") == OTHER


@pytest.mark.parametrize(
    ("text", "cause"),
    [("SA,12", "line 1: the code of SA"), ("x" * 200_000, "too large")],
    ids=["code", "size"],
)
def test_a_damaged_deck_names_its_file(text, cause):
    save_deck("blue", OTHER).write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=rf"blue\.csv: .*{cause}"):
        load_deck("blue")


def test_a_folder_that_cannot_be_written_is_a_clear_error(tmp_path):
    (tmp_path / "decks").touch()
    with pytest.raises(InputError, match="cannot be written"):
        save_deck("blue", OTHER, tmp_path)
