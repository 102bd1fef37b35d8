"""The whole reader on renderings and real photographs of ordinary packs, and on cards with two witnesses."""

import json
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import pytest

from drivers.pictures import decode_picture
from drivers.readers.barcode.table import CARD_NAMES
from drivers.readers.reading import ProblemKind, Witness
from drivers.simulated.packs import ENGLISH, FRENCH, GERMAN
from drivers.simulated.stage import Pose
from drivers.simulated.tables import table_picture
from tests.support.code_scenes import columns, lay, paint, read_codes
from tests.support.films import ORDINARY, READER, TABLE, dealt
from tests.support.indices import held
from tests.support.reference import shared, shared_files

DEAL = dealt(1)
HELD = {seat: set(hand) for seat, hand in DEAL.items()}
UPRIGHT = Pose(60, 60)
SPREAD_COLUMNS = columns(DEAL, step=21)
open_columns = partial(lay, SPREAD_COLUMNS, size=(340, 370), colour=True)


def truth_of(path):
    return json.loads(path.with_name("truth.json").read_text(encoding="utf-8"))[path.name]


@pytest.mark.parametrize(
    ("way", "letters", "four"),
    [("fan", ENGLISH, False), ("spread", FRENCH, True), ("touching", GERMAN, False)],
)
def test_a_board_of_an_ordinary_pack(way, letters, four):
    design = replace(ORDINARY, letters=letters, four_indices=four)
    reading = READER.read(table_picture(DEAL, 1, way, design=design).image)
    assert (held(reading), reading.complete, reading.problems) == (HELD, True, ())


def test_a_mirror_image_is_seated_as_the_cards_really_lie():
    reading = READER.read(table_picture(DEAL, 1, design=ORDINARY, light="mirror").image)
    assert (held(reading), reading.mirrored) == (HELD, True)


@pytest.mark.parametrize("path", shared_files("cards/photos/bidly-*.jpg"))
def test_a_real_board_has_no_card_in_the_wrong_hand(path):
    hands, image = truth_of(path)["hands"], decode_picture(path.read_bytes())
    turns = int(path.stem[10]) % 4
    for reading in (READER.read(image), READER.read(np.rot90(image, turns), top="NESW"[turns])):
        assert all(set(reading.hands[seat]) <= set(hands[seat]) for seat in "NESW")
        assert len(set(reading.cards)) == len(reading.cards) >= 0.94 * sum(map(len, hands.values()))


def test_a_real_pack_in_rows_is_counted_once_and_given_no_seats():
    reading = READER.read(decode_picture(shared("cards/photos/mabrkr-allcards.jpg").read_bytes()))
    assert (sorted(reading.cards), reading.hands) == (sorted(CARD_NAMES), None)


@pytest.mark.parametrize("path", shared_files("cards/layouts/*.jpg"))
def test_bar_coded_boards_round_the_table_and_in_shadow(path):
    reading = read_codes(decode_picture(path.read_bytes()))
    assert held(reading) == {seat: set(hand) for seat, hand in truth_of(path)["hands"].items()}


def test_a_card_with_codes_and_indices_is_one_card():
    [card] = READER.read(lay([("SK", UPRIGHT)], size=(120, 120))).placed
    assert (card.card, card.by, len(card.spots)) == ("SK", {Witness.CODES, Witness.FACES}, 4)


def test_a_card_whose_code_and_index_differ_is_unread():
    image = lay([("SK", UPRIGHT)], size=(120, 120), modules={"SK": TABLE.modules["SQ"]})
    reading = READER.read(image)
    assert (reading.cards, [problem.kind for problem in reading.problems]) == ((), [ProblemKind.UNREAD])
    assert (read_codes(image).cards, READER.read(image, by=[Witness.FACES]).cards) == (("SQ",), ("SK",))


def test_a_code_that_names_another_card_of_the_board_is_caught_by_its_index():
    wrong, other = DEAL["E"][4], DEAL["W"][2]
    image = open_columns(modules={**TABLE.modules, wrong: TABLE.modules[other]})
    reading = READER.read(image)
    assert held(reading) == HELD | {"E": HELD["E"] - {wrong}}
    assert [one.seat for one in reading.unread] == ["E"]


def test_a_card_whose_code_is_covered_is_read_by_its_face():
    image = paint(open_columns(), SPREAD_COLUMNS[19][1], -3, 16, 150)
    reading = READER.read(image)
    assert (reading.hands, reading.problems, reading.placed[19].by) == (DEAL, (), {Witness.FACES})


def test_faces_are_not_read_where_the_codes_are_a_whole_board():
    assert {one.by for one in READER.read(open_columns()).placed} == {frozenset([Witness.CODES])}


def three_bars(number):
    """Three bars of one to four modules, across the place of our code."""
    rng = np.random.default_rng(number)
    widths = rng.permutation(np.array([(1, 2, 2), (1, 2, 4), (2, 2, 3), (1, 1, 3), (3, 3, 2)][number % 5]))
    spare = 13 - widths.sum()
    first = rng.integers(1, spare)
    return "1" * widths[0] + "0" * first + "1" * widths[1] + "0" * (spare - first) + "1" * widths[2]


@pytest.fixture(scope="module")
def three_bar_board():
    return open_columns(modules={card: three_bars(n) for n, card in enumerate(CARD_NAMES)})


@pytest.mark.parametrize("blur", [0.1, 0.8, 1.2, 1.6, 2.2])
def test_the_three_bar_code_is_never_read_as_ours(three_bar_board, blur):
    assert read_codes(cv2.GaussianBlur(three_bar_board, (0, 0), blur)).cards == ()


def test_cards_with_the_three_bar_code_are_read_by_face(three_bar_board):
    reading = READER.read(three_bar_board)
    assert (reading.hands, reading.problems) == (DEAL, ())


def test_a_fanned_board_whose_codes_are_another_makers_is_read_by_face():
    shifted = dict(zip(CARD_NAMES, np.roll(list(TABLE.modules.values()), 5).tolist(), strict=True))
    picture = table_picture(DEAL, 1, design=ORDINARY, table=replace(TABLE, modules=shifted))
    assert held(READER.read(picture.image)) == HELD
