"""``station record`` and ``station check``."""

import io
from pathlib import Path

import cv2
import pytest

from drivers.simulated.scenes import board_picture
from drivers.simulated.video import layout_frames, write_video
from station.folders import data_folder
from station.formats.deal_files import write_deals
from station.registry.labels import tray_label
from station.workflows.state.club import Club
from tests.support.desk import A_CARD, TABLE, deal, hands_of, held, picture, reveals
from tests.support.films import needs_zbar
from tests.support.hall import deals
from tests.support.reference import shared


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("blank.png", picture(deal(1)).image[:300, :300] * 0)
    Path("set.pbn").write_bytes(write_deals(list(deals().values())[:3], "pbn"))


def saved(dealt, *how, **more):
    path = Path(f"{len(list(Path().glob('*.jpg')))}.jpg")
    path.write_bytes(picture(dealt, *how, **more).jpeg())
    return path


def stored(look=held):
    with Club.open(data_folder()) as club:
        return look(club)


def statuses(run):
    assert run.status == 0, run.err
    return {board["board"]: board["status"] for board in run.json["boards"]}


def test_pictures_are_recorded_in_a_new_box_and_then_checked(cli):
    run = cli("record", "--box", "Red", saved(deal(1)), "blank.png", saved(deal(3)), "--json")
    assert statuses(run) == {1: "recorded", 2: "not_recorded", 3: "recorded"}
    assert "blank.png: No cards were found" in run.json["boards"][1]["details"][0]
    assert stored() == {1: deal(1), 3: deal(3)}
    run = cli("check", "--box", "red", saved(deal(1)), saved(deal(3).turned(1)), "--json")
    assert statuses(run) == {1: "same", 3: "turned"}
    assert stored(lambda club: reveals(club, 3)) == []
    run = cli("check", "--box", "Red", "--board", 3, "--moves", saved(deal(3).turned(1)))
    assert "move East's to North" in run.out
    assert len(stored(lambda club: reveals(club, 3))) == 1


@needs_zbar
def test_a_label_picks_the_box_and_the_board(cli):
    labelled = saved(deal(7), label=tray_label("Blue", 7))
    assert "no box called Blue" in cli("record", "--box", "Red", labelled).err
    cli("boxes", "add", "Blue")
    assert cli("record", "--box", "Red", "--board", 2, labelled).out == "Board 7 of Blue: Recorded.\n"
    assert stored(lambda club: (len(club.boxes()), held(club, "Blue")[7])) == (1, deal(7))


def test_a_hand_at_a_time_and_an_unreadable_hand_turns_no_board(cli):
    north, east, south, west = (saved(deal(1), seat) for seat in "NESW")
    run = cli("record", "--box", "Red", "blank.png", east, south, west, north, "--json")
    assert set(statuses(run).values()) == {"not_recorded"}
    assert cli("record", "--box", "Red", north, east, south, west).status == 0
    assert stored() == {1: deal(1)}


def test_one_unread_card_is_recorded_only_if_confirmed_or_retaken(cli):
    thumbed = saved(deal(1), kind="thumb")
    run = cli("record", "--box", "Red", thumbed)
    assert "has 12 cards" in run.out
    assert not A_CARD.search(run.out)
    assert stored(Club.boxes) == []
    assert statuses(cli("record", "--box", "Red", thumbed, saved(deal(1)), "--json")) == {1: "recorded"}
    cli("record", "--box", "Blue", thumbed, "--confirm")
    assert stored(lambda club: (held(club, "Blue"), club.tray(2, 1).card_confirmed)) == ({1: deal(1)}, True)


def test_a_tight_crop_is_never_recorded(cli):
    crop = next(
        path for path in sorted(shared("cards/real-codes").iterdir()) if path.suffix in (".png", ".jpg")
    )
    assert "tight crop" in cli("record", "--box", "Red", crop).out
    assert stored(Club.boxes) == []


def test_a_deal_file_fills_a_box_and_is_compared_without_counting_as_a_check(cli):
    Path("set.pbn").rename("hands.txt")
    assert cli("record", "--box", "Red", "hands.txt").status == 0
    assert stored() == {n: deal(n) for n in (1, 2, 3)}
    assert statuses(cli("check", "--box", "Red", "hands.txt", "--board", 2, "--json")) == {2: "same"}
    assert stored(lambda club: club.tray(1, 2).last_check) is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["record", "--box", "New", "good.jpg", "words.jpg"], "words.jpg: this is not a picture"),
        (["record", "--box", "New", "twice.pbn"], "twice.pbn"),
        (["record", "--box", "New", "absent.jpg"], "no such file"),
        (["record", "--box", "New", "good.jpg", "set.pbn"], "by itself"),
        (["record", "--box", "New", "--board", 0, "good.jpg"], "numbered from 1"),
        (["record", "--box", " ", "good.jpg"], "name is missing"),
        (["record", "--box", "New"], "give pictures"),
        (["record", "--box", "New", "--camera", "--machine"], "only one of"),
        (["record", "--box", "New", "--video", "words.jpg"], "words.jpg"),
        (["record", "--box", "New", "--machine"], "No dealing machine"),
        (["record", "--box", "Red", "--evening", 4, "good.jpg"], "no session 4"),
        (["record", "--box", "Red", "--board", 2, "good.jpg"], "--replace"),
        (["check", "--box", "Blue", "good.jpg"], "The boxes are Red"),
        (["check", "--box", "Red", "--board", 3, "good.jpg", "good.jpg"], "no board 4"),
        (["check", "--box", "Red", "--table", 0, "good.jpg"], "no table 0"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(cli, arguments, cause):
    saved(deal(7)).rename("good.jpg")
    Path("words.jpg").write_text("no picture", encoding="utf-8")
    north, east, south, _ = hands_of(deal(1))
    Path("twice.pbn").write_text(
        f'[Board "1"]\n[Deal "N:{north} {east} {south} {north}"]\n', encoding="utf-8"
    )
    cli("record", "--box", "Red", "set.pbn")
    head = stored(lambda club: club.journal.head())
    run = cli(*arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err
    assert stored(lambda club: club.journal.head()) == head


def test_typed_boards_are_recorded_and_checked(cli, monkeypatch):
    lines = [*hands_of(deal(4)), "nonsense", deal(5).pbn(), "SA"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\ufeff" + "\r\n".join(lines)))
    run = cli("record", "--box", "Red", "--board", 4, "--keyboard", "--json")
    assert statuses(run) == {4: "recorded", 5: "recorded", 6: "not_recorded"}
    monkeypatch.setattr("sys.stdin", io.StringIO(f"5\r{deal(5).turned(3).pbn()}\r"))
    assert statuses(cli("check", "--box", "Red", "--keyboard", "--json")) == {5: "turned"}


def test_a_video_of_one_board_after_another(cli):
    pictures = [board_picture(deal(n).scan().names(), TABLE, "720p", 2) for n in (1, 2)]
    video = write_video(Path("boards.avi"), layout_frames(pictures, 0.4))
    assert statuses(cli("record", "--box", "Red", "--video", video, "--json")) == {
        1: "recorded",
        2: "recorded",
    }
    assert stored() == {1: deal(1), 2: deal(2)}


def test_another_boxs_label_takes_neither_the_later_pictures_nor_replace_with_it(cli):
    cli("record", "--box", "Blue", "set.pbn")
    labelled = saved(deal(7), label=tray_label("Blue", 2))
    run = cli("record", "--box", "Red", "--replace", labelled)
    assert (run.status, stored(lambda club: held(club, "Blue")[2])) == (2, deal(2))
    run = cli("record", "--box", "Red", saved(deal(8), label=tray_label("Blue", 8)), saved(deal(1)), "--json")
    assert [(board["box"], board["board"]) for board in run.json["boards"]] == [("Blue", 8), ("Red", 1)]


def test_a_second_picture_of_a_board_moves_no_later_board(cli):
    run = cli("record", "--box", "Red", saved(deal(1)), saved(deal(1)), saved(deal(2)))
    assert stored() == {1: deal(1), 2: deal(2)}
    assert run.out.endswith("Recorded: boards 1-2 of Red.\n")
    run = cli("check", "--box", "Red", saved(deal(9)), saved(deal(1)), saved(deal(2)), "--json")
    checks = [(board["board"], board["status"]) for board in run.json["boards"]]
    assert checks == [(1, "other_deal"), (1, "same"), (2, "same")]


def test_a_label_picks_the_board_without_zbar_too(cli, monkeypatch):
    monkeypatch.setattr("drivers.labels.zbar_problem", lambda: "zbar is not installed")
    cli("record", "--box", "Red", saved(deal(7), label=tray_label("Red", 7)))
    assert stored() == {7: deal(7)}


def test_a_file_that_cannot_be_opened_keeps_its_board_when_asked_to(cli):
    Path("broken.jpg").write_bytes(b"")
    files = saved(deal(1)), "broken.jpg", saved(deal(3))
    assert "--keep-going" in cli("record", "--box", "Red", *files).err
    run = cli("record", "--box", "Red", *files, "--keep-going", "--json")
    assert statuses(run) == {1: "recorded", 2: "not_recorded", 3: "recorded"}
    assert run.json["boards"][1]["details"][0].count("broken.jpg") == 1
    assert stored() == {1: deal(1), 3: deal(3)}
