"""Photographs of real codes, composites of them, and photographs of cards without codes."""

import json

import numpy as np
import pytest

from drivers.pictures import decode_picture
from tests.support.code_scenes import messages, read_codes
from tests.support.reference import shared, shared_files

FAULT_WORDS = {"14-12": "14 cards", "missing": "12 cards", "covered": "12 cards", "twice": "twice"}


@pytest.fixture(scope="module")
def truth():
    return json.loads(shared("cards/pictures/truth.json").read_text(encoding="utf-8"))


def views(path):
    """The picture as it is, and in one of the seven other ways up, chosen by its number."""
    image, way = decode_picture(path.read_bytes()), int(path.stem[-2:]) % 7 + 1
    return [(image, False), (np.rot90(image[:, ::-1] if way > 3 else image, way), way > 3)]


@pytest.mark.parametrize("path", shared_files("cards/real-codes/*.png"))
def test_a_real_code_reads(path):
    reading = read_codes(decode_picture(path.read_bytes()))
    assert (reading.cards, reading.tight_crop) == ((path.stem,), True)


@pytest.mark.parametrize("path", shared_files("cards/pictures/[!s]*.jpg"))
def test_a_board_reads_as_it_lies(path, truth):
    hands, fault = truth[path.name]["hands"], truth[path.name]["fault"]
    for image, mirrored in views(path):
        reading = read_codes(image)
        assert reading.hands == {seat: tuple(hand) for seat, hand in hands.items()}
        assert (reading.complete, reading.mirrored) == (not fault, mirrored)
        assert FAULT_WORDS[fault] in messages(reading) if fault else reading.problems == ()


@pytest.mark.parametrize("path", shared_files("cards/pictures/single-*.jpg"))
def test_a_single_card_reads(path, truth):
    for image, mirrored in views(path):
        reading = read_codes(image)
        assert (reading.cards, reading.mirrored) == ((truth[path.name]["card"],), mirrored)


@pytest.mark.parametrize("path", shared_files("cards/no-codes/*.jpg") + shared_files("cards/faces/*.jpg"))
def test_nothing_is_read_from_cards_without_codes(path):
    image = decode_picture(path.read_bytes())
    assert read_codes(image).cards == read_codes(image, mirrored=False).cards == ()
