"""``station boxes``, ``station sets`` and ``station labels``."""

import subprocess
import sys

import pypdfium2
import pytest

from station.bridge import Seat
from station.folders import data_folder
from station.formats.deal_files import read_deals
from station.store.club_facts import set_stream
from station.workflows.state.club import Club
from tests.support.desk import A_CARD, deal, hands_of


def test_boxes_are_added_listed_and_shown(cli, tmp_path):
    cli("boxes", "add", "[red]Red", "--boards", "1-2")
    cli("boxes", "add", "Blue", "--boards", "2", "--copy-of", "[red]red")
    assert cli("boxes", "list", "--json").json["boxes"][1] == {
        "name": "Blue",
        "boards": [2],
        "known": 0,
        "copy_of": "[red]Red",
    }
    assert "[red]Red" in cli("boxes").out
    assert "not known" in cli("boxes", "show", "blue").out
    assert cli("boxes", "--data", tmp_path, "--json", "list").json == {"boxes": []}


def test_a_set_is_made_exported_and_imported_without_showing_a_card(cli, tmp_path):
    file = tmp_path / "friday.dup"
    runs = [
        cli("sets", "new", "Friday", "--boards", "1-4"),
        cli("sets", "export", "friday", file, "--blind"),
        cli("sets", "import", file, "--name", "Again"),
        cli("record", "--box", "Red", file),
        cli("boxes", "show", "Red", "--json"),
        cli("sets"),
    ]
    assert [(run.status, A_CARD.search(run.out)) for run in runs] == [(0, None)] * 6
    assert [made["name"] for made in cli("sets", "--json").json["sets"]] == ["friday.dup", "Again", "Friday"]
    with Club.open(data_folder()) as club:
        assert club.deal_set(1).boards == club.deal_set(2).boards == read_deals(file.read_bytes(), "").boards
        assert club.journal.read(set_stream(1))[-1].fact.what == "a DUP file"


def test_labels_are_printed_for_a_box_and_for_cards(cli, tmp_path):
    cli("boxes", "add", "Red", "--boards", "1-24")
    for arguments, pages in ((["--box", "red"], 3), (["--box", "New", "--boards", "5"], 1), (["--cards"], 2)):
        assert cli("labels", tmp_path / "labels.pdf", *arguments, "--paper", "letter").status == 0
        assert len(pypdfium2.PdfDocument((tmp_path / "labels.pdf").read_bytes())) == pages


@pytest.mark.parametrize(
    "arguments",
    [
        ["boxes", "add", "Red", "--boards", "1-999"],
        ["boxes", "add", "Red", "--copy-of", "Blue"],
        ["boxes", "show", "Red"],
        ["sets", "new", " "],
        ["sets", "import", "absent.pbn"],
        ["sets", "export", "1", "out.pbn"],
        ["labels", "out.pdf"],
        ["labels", "out.pbn", "--cards"],
        ["labels", "out.pdf", "--cards", "--paper", "A9"],
    ],
)
def test_a_refusal_is_one_line_and_stores_nothing(cli, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli(*arguments)
    assert (run.status, run.out, run.err.count("\n"), list(tmp_path.iterdir())) == (2, "", 1, [])
    with Club.open(data_folder()) as club:
        assert club.journal.head() == 0


def test_the_desks_commands_need_neither_the_web_stack_nor_opencv_until_they_see_a_card():
    script = (
        "import sys; from station.cli.app import app\n"
        "for line in ('sets new A', 'deal --set A --box B --keyboard', 'record --box B --keyboard'):\n"
        "    app(line.split(), standalone_mode=False)\n"
        "print({'fastapi', 'uvicorn', 'cv2', 'numpy', 'endplay'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], input="", capture_output=True, text=True, check=True)
    assert run.stdout.endswith("set()\n")


def test_a_lesson_is_typed_and_copied(cli):
    north, east, south, _ = hands_of(deal(1))
    typed = ("--north", north, "--east", east, "--south", south)
    assert cli("sets", "type", "Lesson", "--boards", 1, *typed).status == 0
    assert cli("sets", "type", "Lesson", "--boards", "2-3", "--like", 1).status == 0
    swapped = ("--like", 1, "--north", east, "--east", north)
    assert "other cards for board 3" in cli("sets", "type", "Lesson", "--boards", 3, *swapped).err
    assert cli("sets", "type", "Lesson", "--boards", 3, *swapped, "--replace").status == 0
    with Club.open(data_folder()) as club:
        dealt = [board.deal for board in club.deal_set(1).boards]
    assert dealt == [deal(1), deal(1), deal(1).swapped(Seat.NORTH, Seat.EAST)]


def test_a_recording_is_undone_and_things_are_put_away(cli, tmp_path):
    cli("sets", "new", "Friday", "--boards", "1-2")
    cli("sets", "export", "Friday", tmp_path / "one.dup", "--boards", 2)
    cli("record", "--box", "Red", tmp_path / "one.dup")
    assert [tray["set"] for tray in cli("boxes", "show", "Red", "--json").json["trays"]] == ["one.dup"]
    assert cli("boxes", "undo", "Red").status == 0
    assert cli("boxes", "--json").json["boxes"][0]["known"] == 0
    assert cli("boxes", "undo", "Red").status == 2
    cli("boxes", "put-away", "Red")
    cli("sets", "put-away", "Friday")
    assert cli("boxes", "--json").json == {"boxes": []}
    assert [len(cli("sets", "list", "--json", *more).json["sets"]) for more in ([], ["--all"])] == [1, 2]
