"""Rendered pictures that should read, and arrays that are no pictures of cards."""

import cv2
import numpy as np
import pytest

from drivers.errors import PictureError
from drivers.readers.barcode.table import CARD_NAMES, CodeTable
from drivers.readers.reader import Reader
from drivers.simulated.scenes import BOARD_KINDS, SINGLE_KINDS, board_picture, single_picture
from drivers.simulated.stage import Pose
from tests.support.code_scenes import code_at, columns, lay, messages, read_codes
from tests.support.films import READER, TABLE, dealt

HANDS = dealt(1)


@pytest.fixture(scope="module")
def board():
    return lay(columns(HANDS))


@pytest.mark.parametrize("kind", BOARD_KINDS)
def test_each_kind_of_board_gives_the_cards_in_view(kind):
    picture = board_picture(HANDS, TABLE, kind, seed=3)
    reading = read_codes(picture.image)
    for seat, hand in reading.hands.items():
        assert set(hand) <= set(HANDS[seat])
        assert tuple(card for card in hand if card not in picture.obscured) == picture.hands[seat]
    assert reading.mirrored == (kind == "mirror")


@pytest.mark.parametrize(("kind", "card"), list(zip(SINGLE_KINDS, CARD_NAMES[1::4], strict=False)))
def test_each_kind_of_single_card_is_one_card(kind, card):
    reading = read_codes(single_picture(card, TABLE, kind, seed=3).image)
    assert (reading.cards, reading.hands, reading.complete) == ((card,), None, False)
    assert reading.mirrored == (kind == "mirror")


@pytest.mark.parametrize("mirrored", [False, True])
def test_every_card_reads_at_its_own_angle(mirrored):
    for number, card in enumerate(CARD_NAMES):
        image = lay([(card, Pose(60, 60, 7 * number))], size=(120, 120))
        reading = read_codes(image[:, ::-1] if mirrored else image)
        assert (reading.cards, reading.mirrored, reading.problems) == ((card,), mirrored, ())


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarter_turns", range(4))
def test_seats_and_order_survive_a_turn_and_a_mirror(board, quarter_turns, mirrored):
    reading = read_codes(np.rot90(board[:, ::-1] if mirrored else board, -quarter_turns))
    assert (reading.hands, reading.complete, reading.problems) == (HANDS, True, ())
    assert reading.mirrored == mirrored
    assert all(abs((code.angle - 90 * quarter_turns + 180) % 360 - 180) < 3 for code in reading.placed)


def test_a_board_may_lie_at_any_angle(board):
    padded = cv2.copyMakeBorder(board, 200, 200, 100, 100, cv2.BORDER_REPLICATE)
    turn = cv2.getRotationMatrix2D((780, 740), 38, 1)
    assert read_codes(cv2.warpAffine(padded, turn, padded.shape[::-1], borderValue=70)).hands == HANDS


@pytest.mark.parametrize("scale", [0.55, 0.75, 2.5])
def test_a_board_may_be_near_or_far(board, scale):
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    reading = read_codes(cv2.resize(board, None, fx=scale, fy=scale, interpolation=how))
    assert reading.hands == HANDS
    assert reading.placed[0].pixels_per_mm == pytest.approx(4 * scale, rel=0.03)


def test_each_code_says_where_it_is(board):
    for code, (card, pose) in zip(read_codes(board).placed, columns(HANDS), strict=True):
        assert (code.card, code.seat) == (card, "NESW"[round((pose.x - 55) / 72)])
        assert code.spot[:2] == pytest.approx(code_at(pose), abs=3)


def test_a_wrong_hint_about_the_mirror_yields_to_the_cards(board):
    reading = read_codes(board, mirrored=True)
    assert (reading.hands, reading.mirrored) == (HANDS, False)


def test_a_striped_cloth_hides_nothing(board):
    stripes = np.where(np.arange(board.shape[1]) % 9 < 4, 30, 150).astype(np.uint8)
    cloth = cv2.morphologyEx(board, cv2.MORPH_CLOSE, np.ones((35, 35), np.uint8)) < 90
    assert read_codes(np.where(cloth, stripes, board)).hands == HANDS


def test_a_tight_crop_is_taken_as_upright_and_says_so(board):
    x, y = map(round, code_at(Pose(55, 55 + 5 * 11)))
    reading = read_codes(board[y - 10 : y + 14, x - 30 : x + 30])
    assert (reading.cards, reading.tight_crop) == ((HANDS["N"][5],), True)
    assert "tight crop" in messages(reading)


def test_a_deck_with_another_table_can_be_taught_and_read():
    codes = [f"10{9 * number + 7:09b}01" for number in range(52)]
    table = CodeTable(dict(zip(CARD_NAMES, codes, strict=True)))
    for card in ("SK", "S3", "H7", "D9", "CQ"):
        image = lay([(card, Pose(60, 60, 200))], size=(120, 120), modules=table.modules)
        assert READER.read_modules(image) == table.modules[card]
        assert Reader(table).read(image).cards == (card,)


def test_teaching_needs_exactly_one_card(board):
    assert READER.read_modules(board) is None
    assert READER.read_modules(np.zeros((200, 200), np.uint8)) is None


def test_code_128_labels_are_not_card_codes():
    reading = read_codes(board_picture(HANDS, TABLE, label="A-12", labelled=True).image)
    assert reading.cards == ()


@pytest.mark.parametrize("shape", [(1, 1), (5, 400), (12, 12), (20, 40_000), (300, 300, 1), (480, 640, 4)])
def test_noise_of_any_shape_has_no_cards(shape):
    reading = read_codes(np.random.default_rng(0).integers(0, 256, shape, dtype=np.uint8))
    assert reading.cards == ()
    assert reading.problems


@pytest.mark.parametrize(
    "array",
    [np.zeros((9, 9)), np.zeros(9, np.uint8), np.zeros((0, 9), np.uint8), np.zeros((9, 9, 2), np.uint8)],
)
def test_other_arrays_are_refused(array):
    with pytest.raises(PictureError, match="8-bit grey or BGR"):
        read_codes(array)


def test_a_reading_names_no_card_in_a_log(board):
    logged = repr(read_codes(board))
    assert not any(repr(card) in logged for card in CARD_NAMES)
