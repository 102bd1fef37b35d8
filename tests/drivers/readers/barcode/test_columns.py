"""Counting cards, finding columns, and saying what is wrong with them."""

import math

import cv2
import numpy as np
import pytest

from drivers.readers.barcode.table import CARD_NAMES
from drivers.readers.overlay import mark_spots
from drivers.readers.reading import Reading
from drivers.simulated.stage import Pose
from tests.support.code_scenes import SCALE, code_at, columns, lay, messages, paint, read_codes, seen_aslant
from tests.support.films import dealt

HANDS = dealt(3)
LAID = columns(HANDS)


@pytest.fixture(scope="module")
def board():
    return lay(LAID)


def ringed(reading, pose):
    """The problems whose spot takes in this card's code."""
    spotted = [problem for problem in reading.problems if problem.spot]
    return [one.message for one in spotted if math.dist(one.spot[:2], code_at(pose)) < one.spot[2]]


def test_fourteen_and_twelve_are_reported_as_they_lie():
    hands = HANDS | {"E": HANDS["E"] + HANDS["W"][:1], "W": HANDS["W"][1:]}
    reading = read_codes(lay(columns(hands)))
    assert (reading.hands, reading.complete) == (hands, False)
    assert "East has 14 cards" in messages(reading)
    assert "West has 12 cards" in messages(reading)


def test_a_missing_card_is_not_made_up():
    hands = HANDS | {"S": HANDS["S"][1:]}
    reading = read_codes(lay(columns(hands)))
    assert (reading.hands, reading.complete, len(reading.cards)) == (hands, False, 51)


@pytest.mark.parametrize("original", [HANDS["N"][4], HANDS["S"][-1], HANDS["E"][-1]])
def test_a_card_that_is_there_twice_is_two_entries(original):
    hands = HANDS | {"S": (*HANDS["S"][:-2], original, HANDS["S"][-1])}
    reading = read_codes(lay(columns(hands)))
    assert (reading.hands, reading.complete, reading.cards.count(original)) == (hands, False, 2)
    assert any("twice" in message for message in ringed(reading, LAID[37][1]))
    assert original not in messages(reading)


@pytest.mark.parametrize("second", [Pose(122, 60), Pose(60, 152), Pose(130, 90, 40)])
def test_two_whole_copies_of_a_card_are_two_entries(second):
    assert read_codes(lay([("SA", Pose(60, 60)), ("SA", second)], size=(200, 210))).cards == ("SA", "SA")


def test_a_covered_code_is_ringed_in_its_column(board):
    card, pose = LAID[13 + 6]
    reading = read_codes(paint(board.copy(), pose, -3, 16, 150))
    assert reading.hands == HANDS | {"E": tuple(other for other in HANDS["E"] if other != card)}
    assert [unread.seat for unread in reading.unread] == ["E"]
    assert any("East's column is covered" in message for message in ringed(reading, pose))


def test_a_column_stays_whole_across_five_covered_codes(board):
    image = board.copy()
    for _, pose in LAID[4:9]:
        paint(image, pose, -3, 16, 150)
    assert read_codes(image).hands == HANDS | {"N": HANDS["N"][:4] + HANDS["N"][9:]}


def test_the_bottom_card_may_be_read_by_its_lower_code(board):
    assert read_codes(paint(board.copy(), LAID[25][1], -3, 16, 150)).hands == HANDS


def test_the_code_above_a_covered_one_is_not_the_bottom_cards_twin_however_alike():
    hand = (*CARD_NAMES[:11], "H7", "H6")
    laid = columns({"N": hand})
    image = paint(lay(laid, size=(110, 250)), laid[-1][1], -3, 16, 150)
    assert read_codes(image).groups == (hand,)


@pytest.mark.parametrize("squeeze", [(1, 0.62), (0.68, 1)], ids=["from the foot", "from the side"])
def test_foreshortening_does_not_make_two_cards_of_the_bottom_one(board, squeeze):
    reading = read_codes(seen_aslant(board, squeeze=squeeze))
    assert (reading.hands, reading.complete) == (HANDS, True)


@pytest.mark.parametrize("shear", [-0.35, 0.35])
def test_a_board_seen_from_a_corner_is_read(board, shear):
    assert read_codes(seen_aslant(board, squeeze=(1, 0.85), shear=shear)).hands == HANDS


def test_a_card_tipped_towards_a_close_lens_is_read():
    flat = np.float32([(30, 15), (90, 15), (90, 105), (30, 105)]) * SCALE
    tipped = np.float32([(35, 20), (85, 20), (98, 105), (22, 105)]) * SCALE
    image = lay([("SK", Pose(60, 60))], size=(120, 120), cloth=215)
    view = cv2.getPerspectiveTransform(flat, tipped)
    image = cv2.warpPerspective(image, view, image.shape, borderMode=cv2.BORDER_REPLICATE)
    assert read_codes(image).cards == ("SK",)


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_feet_of_the_columns_may_be_out_of_the_picture(board, mirrored):
    reading = read_codes(board[: 190 * SCALE, :: -1 if mirrored else 1])
    assert (reading.hands, reading.mirrored) == (HANDS, mirrored)


@pytest.mark.parametrize(
    "spacing", [{"drift": 2, "apart": 75}, {"drift": -2}, {"apart": 57}, {"step": 6.5}, {"step": 24}], ids=str
)
def test_columns_may_slant_touch_or_be_closely_or_widely_spread(spacing):
    assert read_codes(lay(columns(HANDS, **spacing), size=(345, 400))).hands == HANDS


def test_a_table_as_white_as_the_cards_will_do():
    assert read_codes(lay(LAID, cloth=215)).hands == HANDS


def test_one_hand_is_one_column():
    reading = read_codes(lay(columns({"N": HANDS["N"]}), size=(110, 250)))
    assert (reading.groups, reading.hands, reading.problems) == ((HANDS["N"],), None, ())


def test_three_columns_are_not_given_seats():
    reading = read_codes(lay(LAID[:39]))
    assert (reading.groups, reading.hands, len(reading.cards)) == ((), None, 39)
    assert "only three of the four hands" in messages(reading)


def test_columns_that_face_different_ways_are_read_but_not_given_seats():
    turned = [(card, Pose(pose.x, 250 - pose.y, 180)) for card, pose in LAID[39:]]
    reading = read_codes(lay(LAID[:39] + turned))
    assert (sorted(reading.cards), reading.hands, reading.complete) == (sorted(CARD_NAMES), None, False)


def test_whole_cards_in_rows_are_each_counted_once():
    laid = [(card, Pose(40 + n % 5 * 61, 55 + n // 5 * 92)) for n, card in enumerate(CARD_NAMES[:10])]
    reading = read_codes(lay(laid))
    assert (sorted(reading.cards), reading.groups) == (sorted(CARD_NAMES[:10]), ())


def test_a_stray_card_belongs_to_no_hand():
    stray = Pose(370, 120, 70)
    reading = read_codes(lay([*LAID[1:], (LAID[0][0], stray)], size=(440, 270)))
    assert (reading.hands["N"], len(reading.cards), reading.complete) == (HANDS["N"][1:], 52, False)
    assert "apart from the hands" in messages(reading)


def test_a_column_that_is_too_tight_is_called_so():
    tight = [(card, Pose(55, 55 + 5.5 * n - 3 * (n > 6))) for n, card in enumerate(HANDS["N"])]
    reading = read_codes(lay(tight + LAID[13:]))
    assert not reading.complete
    assert "too tight" in messages(reading)


def test_a_dark_picture_asks_for_light(board):
    assert "more light" in messages(read_codes(cv2.blur(board // 8, (15, 15))))


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


@pytest.mark.parametrize("sharp", [False, True])
def test_the_marked_picture_rings_the_spot_and_shows_cards_only_on_request(board, sharp):
    image = paint(board.copy(), LAID[19][1], -3, 16, 150)
    marked = decoded(mark_spots(image, read_codes(image), sharp=sharp))
    ys, xs = np.nonzero(marked[:, :, 2].astype(int) - marked[:, :, 0] > 100)
    assert (xs.mean(), ys.mean()) == pytest.approx(code_at(LAID[19][1]), abs=8)
    assert bool(read_codes(marked).cards) == sharp


@pytest.mark.parametrize("read", [True, False])
def test_the_veil_does_not_tell_a_king_from_a_two(read):
    images = [lay([(card, Pose(160, 120))]) for card in ("SK", "D2")]
    king, two = (decoded(mark_spots(image, read_codes(image) if read else Reading())) for image in images)
    assert cv2.absdiff(*images).max() > 100
    assert cv2.absdiff(king, two).max() < 12
