import json

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from drivers.readers.barcode.table import CodeTable
from drivers.simulated.stage import Pose
from drivers.simulated.tables import table_picture
from station.decks import save_deck
from station.limits import MAX_FILE_BYTES
from station.settings import save_settings
from tests.support.code_scenes import columns, lay
from tests.support.films import ORDINARY, TABLE, dealt
from tests.support.reference import shared

HANDS = dealt(4)


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    images = {
        "board.jpg": lay(columns(HANDS)),
        "short.jpg": lay(columns(HANDS)[1:]),
        "äss.png": lay([("SA", Pose(60, 60, 30))], size=(120, 120)),
        "cloth.png": np.full((300, 400), 90, np.uint8),
    }
    for name, image in images.items():
        (folder / name).write_bytes(cv2.imencode(name[-4:], image)[1].tobytes())
    return folder


def test_a_board_is_one_line_of_json(cli, pictures):
    run = cli("read", pictures / "board.jpg", "--json")
    assert (run.status, run.err) == (0, "")
    assert run.json == {
        "file": str(pictures / "board.jpg"),
        "cards": [card for hand in HANDS.values() for card in hand],
        "hands": {seat: list(hand) for seat, hand in HANDS.items()},
        "complete": True,
        "problems": [],
        "mirrored": False,
    }


def test_pictures_that_are_no_whole_board_are_not_errors(cli, pictures):
    run = cli("read", *(pictures / name for name in ("short.jpg", "äss.png", "cloth.png")), "--json")
    short, single, cloth = map(json.loads, run.out.splitlines())
    assert run.status == 0
    assert (short["complete"], short["hands"]["N"]) == (False, list(HANDS["N"][1:]))
    assert short["problems"][0].startswith("North has 12 cards")
    assert (single["cards"], single["hands"], single["complete"]) == (["SA"], None, False)
    assert (cloth["cards"], cloth["hands"], len(cloth["problems"])) == ([], None, 1)


@pytest.mark.parametrize("name", ["text.jpg", "half.jpg", "huge.jpg", "absent.jpg", "."])
def test_an_unusable_file_gets_an_error_and_the_others_are_still_read(cli, pictures, tmp_path, name):
    (tmp_path / "text.jpg").write_bytes(b"North: AKQ")
    (tmp_path / "half.jpg").write_bytes((pictures / "board.jpg").read_bytes()[:40_000])
    with (tmp_path / "huge.jpg").open("wb") as huge:
        huge.truncate(MAX_FILE_BYTES + 1)
    run = cli("read", tmp_path / name, pictures / "äss.png", "--json")
    bad, good = map(json.loads, run.out.splitlines())
    assert (run.status, bad["file"], good["cards"]) == (2, str(tmp_path / name), ["SA"])
    assert run.err == f"station: {tmp_path / name}: {bad['error']}\n"


def test_without_json_the_hands_are_a_table(cli, pictures):
    run = cli("read", pictures / "board.jpg", pictures / "short.jpg")
    spades = "".join(rank for rank in "AKQJT98765432" if "S" + rank in HANDS["E"])
    assert "a complete board" in run.out
    assert ["East", spades] in [line.split()[:2] for line in run.out.splitlines()]
    assert "North has 12 cards" in run.out


def test_a_taught_deck_is_chosen_by_flag_or_by_setting(cli, pictures):
    save_deck("odd", CodeTable({**TABLE.modules, "SA": TABLE.modules["C2"], "C2": TABLE.modules["SA"]}))
    picture = pictures / "äss.png"
    assert cli("read", picture, "--json", "--by", "codes", "--deck", "odd").json["cards"] == ["C2"]
    save_settings({"camera": {"deck": "odd"}})
    assert cli("read", picture, "--json", "--by", "codes").json["cards"] == ["C2"]
    disputed = cli("read", picture, "--json").json
    assert disputed["cards"] == []
    assert "reads two ways" in disputed["problems"][0]
    assert cli("read", picture, "--json", "--deck", "").json["cards"] == ["SA"]
    assert cli("read", picture, "--deck", "even").status == 2


def test_marked_pictures_never_replace_a_file(cli, pictures, tmp_path):
    run = cli("read", pictures / "short.jpg", pictures / "short.jpg", "--json", "--mark", tmp_path / "new")
    first, second = (json.loads(line)["marked"] for line in run.out.splitlines())
    assert first != second
    marked = cv2.imread(second).astype(int)
    assert (marked[:, :, 2] - marked[:, :, 0] > 100).any()


@pytest.fixture(scope="module")
def fans(tmp_path_factory):
    """An ordinary pack as an iPhone saves it, with West at the top and one of East's cards hidden."""
    path = tmp_path_factory.mktemp("phone") / "IMG_0001.HEIC"
    picture = table_picture(HANDS, 1, design=ORDINARY, top="W", hidden=HANDS["E"][5:6], size=(1600, 1200))
    pillow_heif.from_pillow(Image.fromarray(picture.image[:, :, ::-1])).save(
        path, enc_params={"preset": "ultrafast"}
    )
    return path, {seat: list(hand) for seat, hand in picture.hands.items()}


def test_top_says_whose_hand_is_at_the_top(cli, fans):
    path, hands = fans
    board = cli("read", path, "--json", "--top", "w").json
    assert (board["hands"], board["complete"]) == (hands, False)
    assert [problem[:23] for problem in board["problems"]] == ["East has 12 cards: one "]
    assert cli("read", path, "--json").json["hands"]["N"] == hands["W"]


@pytest.mark.parametrize(
    ("means", "count"), [(["codes"], 0), (["codes", "labels"], 0), (["labels", "faces"], 51)]
)
def test_by_names_the_only_means_to_use(cli, fans, means, count):
    run = cli("read", fans[0], "--json", *(word for name in means for word in ("--by", name)))
    assert (run.status, len(run.json["cards"])) == (0, count)


@pytest.mark.parametrize("option", [("--by", "smell"), ("--top", "X")])
def test_an_unknown_means_or_seat_is_refused(cli, fans, option):
    run = cli("read", fans[0], "--json", *option)
    assert (run.status, run.out) == (2, "")
    assert option[0] in run.err


def test_by_codes_nothing_is_read_from_a_real_board_without_codes(cli):
    run = cli("read", shared("cards/no-codes/deal5-md-sq.jpg"), "--json", "--by", "codes")
    assert (run.status, run.json["cards"], run.json["hands"]) == (0, [], None)
