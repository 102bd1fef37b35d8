"""Every way we know to make one card look like another. Unread is acceptable; misread is not."""

import cv2
import numpy as np
import pytest

from drivers.readers.barcode.card import TWIN_ACROSS, TWIN_ALONG
from drivers.readers.barcode.marks import CodeMark
from drivers.readers.barcode.table import CARD_NAMES
from drivers.readers.barcode.twins import find_twins
from drivers.readers.clues import Flaw
from drivers.simulated.stage import Pose
from tests.support.code_scenes import (
    SCALE,
    code_at,
    columns,
    lay,
    messages,
    paint,
    read_codes,
    without_a_side,
)
from tests.support.films import TABLE, dealt

HANDS = dealt(2)
LAID = columns(HANDS)
UPRIGHT = Pose(60, 60)
ONE_BAR_MORE, ONE_BAR_FEWER = "H7", "H6"


@pytest.fixture(scope="module")
def board():
    return lay(LAID)


def one_card(card, cloth=70):
    return lay([(card, UPRIGHT)], size=(120, 120), cloth=cloth)


def paper(image, pose):
    x, y = code_at(pose)
    return int(np.median(image[round(y) - 3 : round(y) + 3, round(x) - 40 : round(x) - 25]))


def assert_nothing_wrong(reading):
    assert len(set(reading.cards)) == len(reading.cards)
    for code in reading.placed:
        pose = dict(LAID)[code.card]
        ends = [code_at(Pose(pose.x, pose.y, degrees)) for degrees in (0, 180)]
        assert code.spot[:2] in [pytest.approx(end, abs=12) for end in ends]


@pytest.mark.parametrize("shade", [0.4, 0.8, 1.0])
@pytest.mark.parametrize(("first", "last"), [(-9, 1.5), (-9, 3), (-9, 5), (11.5, 20), (10, 20), (8, 20)])
def test_what_a_thumb_leaves_of_a_code_is_not_read(board, first, last, shade):
    image, covered = board.copy(), LAID[1::3]
    for _, pose in covered:
        paint(image, pose, first, last, round(shade * paper(board, pose)))
    reading = read_codes(image)
    assert_nothing_wrong(reading)
    assert len(reading.cards) >= 51 - len(covered)
    assert not reading.complete


@pytest.mark.parametrize("module", range(2, 11))
def test_a_glint_that_wipes_out_a_bar_gives_no_other_card(board, module):
    image = board.astype(np.float32)
    ys, xs = np.mgrid[-20:21, -20:21]
    for _, pose in LAID[module % 3 :: 3]:
        x, y = code_at(pose)
        x, y = round(x + (module - 6) * 2.83), round(y)
        image[y - 20 : y + 21, x - 20 : x + 21] += 220 * np.exp(-((xs / 3) ** 2) - (ys / 14) ** 2)
    assert_nothing_wrong(read_codes(image.clip(0, 255).astype(np.uint8)))


@pytest.mark.parametrize("pixels", range(3, 14))
def test_movement_across_the_bars_gives_no_other_card(board, pixels):
    reading = read_codes(cv2.blur(board, (pixels, 1)))
    assert_nothing_wrong(reading)
    assert reading.complete or pixels > 4


@pytest.mark.parametrize("spread", [1.2, 1.6, 2.0, 2.5, 3.0])
def test_a_picture_out_of_focus_gives_no_other_card(board, spread):
    reading = read_codes(cv2.GaussianBlur(board, (0, 0), spread))
    assert_nothing_wrong(reading)
    assert reading.complete or spread > 1.2


@pytest.mark.parametrize("scale", [0.25, 0.33, 0.4, 0.45])
def test_too_few_pixels_give_no_other_card(board, scale):
    reading = read_codes(cv2.resize(board, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    for code in reading.placed:
        assert (code.spot.x / scale, code.spot.y / scale) == pytest.approx(
            code_at(dict(LAID)[code.card]), abs=12
        )
    assert reading.complete or "closer" in messages(reading)


def test_a_black_patch_the_size_of_a_code_is_not_seven_blurred_bars(board):
    card, pose = LAID[5]
    image = cv2.GaussianBlur(paint(board.copy(), pose, 0.2, 12.8, 100, rows=(-3.3, 3.3)), (0, 0), 0.8)
    assert sorted(read_codes(image).cards) == sorted(set(CARD_NAMES) - {card})


def test_two_ends_that_disagree_are_no_card():
    assert TABLE.modules[ONE_BAR_MORE].replace("101", "100", 1) == TABLE.modules[ONE_BAR_FEWER]
    image = one_card(ONE_BAR_MORE)
    reading = read_codes(paint(image, UPRIGHT, 1.6, 3.4, paper(image, UPRIGHT), rows=(-3.4, 4)))
    assert reading.cards == ()
    assert "differs from the code at the card's other end" in messages(reading)


@pytest.mark.parametrize(("lead", "believed"), [(1.1, False), (2.5, False), (4, True)])
def test_a_smudge_where_a_twin_could_be_gives_no_direction(lead, believed):
    code = CodeMark(0, 1, 6, 0, TABLE.modules["CQ"], 50, 0.04, None)
    other = CodeMark(complex(-TWIN_ACROSS, TWIN_ALONG), -1, 6, 0, code.modules, lead, 0.3, Flaw.BLURRED)
    assert (code in find_twins([code, other], {code: 1}).bearings) == believed


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("card", CARD_NAMES[::5])
def test_half_a_card_reads_by_its_corner(card, mirrored):
    image = one_card(card)[: 60 * SCALE]
    for quarter_turns in range(4):
        reading = read_codes(np.rot90(image[:, ::-1] if mirrored else image, quarter_turns))
        assert (reading.cards, reading.mirrored) == ((card,), mirrored)


@pytest.mark.parametrize("card", ["SA", "SK", "H9", "D4"])
def test_a_code_with_no_side_in_view_needs_to_be_told_of_the_mirror(card):
    image = without_a_side(card)
    refused = read_codes(image)
    assert refused.cards == ()
    assert "either way" in messages(refused)
    assert read_codes(image, mirrored=False).cards == (card,)
    assert read_codes(image[:, ::-1], mirrored=True).cards == (card,)


@pytest.mark.parametrize("card", ["SA", "SK", "H9", "D4"])
def test_an_edge_lying_over_the_card_is_not_taken_for_its_side(card):
    image = one_card(card)[: 60 * SCALE]
    image[:, 87 * SCALE :] = paper(image, UPRIGHT)  # The real side is lost against something white.
    paint(image, UPRIGHT, -90, 6.5 - 24.8, 70, rows=(-20, 90))
    assert read_codes(image).cards == ()


@pytest.mark.parametrize("cut", range(0, 30, 4))
def test_a_code_that_runs_out_of_the_picture_is_not_read(board, cut):
    reading = read_codes(board[:, : round(code_at(LAID[-1][1])[0]) + cut - 4])
    assert set(reading.cards) <= {*HANDS["N"], *HANDS["E"], *HANDS["S"], HANDS["W"][-1]}


def test_another_makers_deck_gives_no_cards_though_some_codes_match():
    ours = list(TABLE.modules.values())
    foreign = [f"10{number:09b}01" for number in range(512)]
    foreign = [code for code in foreign if "111" not in code and "0000" not in code and code not in ours]
    modules = dict(zip(CARD_NAMES, foreign[:30] + ours[:22], strict=True))
    reading = read_codes(lay(LAID, modules=modules))
    assert reading.cards == ()
    assert reading.problems
