import numpy as np
import pytest

from drivers.readers.barcode.table import CARD_NAMES
from drivers.simulated.faces import STYLES
from drivers.simulated.printed_pack import PrintedPack
from drivers.simulated.scenes import BOARD_KINDS, SINGLE_KINDS, board_picture, single_picture
from tests.support.films import TABLE, dealt


def test_a_picture_depends_on_its_seed_alone():
    first, again, other = (single_picture("SA", TABLE, seed=seed).jpeg() for seed in (1, 1, 2))
    assert first == again != other


def test_each_end_of_a_card_has_its_code_where_a_real_card_does():
    pack = PrintedPack(TABLE.modules, STYLES[0])
    units = np.array([4, *(13.5 + 11 * n for n in range(11)), 133])
    across = ((57 - 13.1 - 8.8 + units * 8.8 / 137) * 12).astype(int)
    for card in CARD_NAMES:
        face = pack.card(card, 12)
        for end in (face, face[::-1, ::-1]):
            assert "".join("1" if green < 128 else "0" for green in end[30, across, 1]) == TABLE.modules[card]


@pytest.mark.parametrize("kind", BOARD_KINDS)
def test_a_board_accounts_for_every_card_laid(kind):
    hand = dealt(1)["N"]
    picture = board_picture({"N": hand}, TABLE, kind)
    assert sorted(picture.cards + picture.obscured) == sorted(hand)
    assert bool(picture.obscured) == (kind == "thumb")
    assert picture.pixels_per_module > 1.5


@pytest.mark.parametrize("kind", SINGLE_KINDS)
def test_a_single_card_is_not_a_hand(kind):
    picture = single_picture("HQ", TABLE, kind)
    assert (picture.cards, picture.hands, picture.image.shape) == (("HQ",), None, (720, 1280, 3))


def test_faulty_hands_are_laid_as_given():
    hands = dealt(2)
    hands |= {"N": (*hands["N"], hands["S"][0]), "W": ()}
    assert board_picture(hands, TABLE, "720p").hands == hands
