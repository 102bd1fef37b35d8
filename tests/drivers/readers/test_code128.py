import sys

import numpy as np
import pytest

from drivers.labels import zbar_problem
from drivers.readers.reading import ProblemKind, Witness
from drivers.simulated.scenes import board_picture, single_picture
from tests.support.films import READER, TABLE, dealt, needs_zbar

DEAL = dealt(3)


def read_still(image):
    reading = READER.read(image, by=[Witness.CODES, Witness.LABELS], trays=True)
    return reading, reading.tray_labels


@needs_zbar
def test_a_board_with_its_tray_label():
    reading, labels = read_still(board_picture(DEAL, TABLE, label="800750696812").image)
    assert (reading.hands, labels) == (DEAL, ("800750696812",))


@needs_zbar
@pytest.mark.parametrize("quarter_turns", range(4))
def test_a_labelled_deck_gives_hands_however_the_picture_is_turned(quarter_turns):
    image = np.rot90(board_picture(DEAL, TABLE, "720p", labelled=True).image, quarter_turns).copy()
    reading, labels = read_still(image)
    assert (reading.hands, reading.complete, labels) == (DEAL, True, ())


@needs_zbar
def test_a_labelled_card_that_is_there_twice_is_seen_twice():
    faulty = DEAL | {"N": (DEAL["N"][0], *DEAL["N"])}
    reading, _ = read_still(board_picture(faulty, TABLE, "720p", labelled=True).image)
    assert reading.hands == faulty
    assert [(problem.kind, problem.seat) for problem in reading.problems] == [
        (ProblemKind.LONG_HAND, "N"),
        *[(ProblemKind.REPEATED, "N")] * 2,
    ]


@needs_zbar
def test_a_labelled_deck_in_a_mirror_gives_no_hands():
    reading, _ = read_still(board_picture(DEAL, TABLE, "mirror", labelled=True).image)
    assert reading.hands is None
    assert "mirror" in reading.problems[0].message


@needs_zbar
@pytest.mark.parametrize("seed", range(4))
def test_a_labelled_card_at_any_angle_is_one_card(seed):
    assert read_still(single_picture("D9", TABLE, seed=seed, labelled=True).image)[0].cards == ("D9",)


@pytest.mark.parametrize("shape", [(1, 1), (40, 9000), (33, 33, 3)])
def test_odd_pictures_hold_nothing(shape):
    reading, labels = read_still(np.random.default_rng(0).integers(0, 256, shape, np.uint8))
    assert (reading.cards, labels) == ((), ())


@pytest.fixture
def _without_zbar(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyzbar", None)
    zbar_problem.cache_clear()
    yield
    zbar_problem.cache_clear()


@pytest.mark.usefixtures("_without_zbar")
def test_without_zbar_printed_codes_still_read_and_labels_say_what_to_install():
    assert read_still(single_picture("SA", TABLE).image)[0].cards == ("SA",)
    reading, _ = read_still(single_picture("SA", TABLE, labelled=True).image)
    assert reading.cards == ()
    assert "install" in reading.problems[-1].message


@pytest.mark.usefixtures("_without_zbar")
def test_without_zbar_a_trays_label_is_read_by_its_qr_code():
    assert read_still(board_picture(DEAL, TABLE, label="800750696812").image)[1] == ("800750696812",)
