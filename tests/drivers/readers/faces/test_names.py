import numpy as np
import pytest

from drivers.readers.faces import signals
from drivers.readers.faces.names import SURE, is_mirrored, name_cards


def answer(signs, suits="S", mirrored=-9, index=9):
    """What the classifier says when it finds these signs, and these suits, equally likely."""
    row = np.zeros(signals.SIGN.stop)
    row[signals.IS_INDEX], row[signals.IS_MIRRORED] = index, mirrored
    row[signals.SIGN] = 20 * np.isin(signals.SIGNS, signs.split())
    row[signals.SUIT] = 20 * np.isin(list(signals.SUITS), list(suits))
    return row


def read(*answers):
    cards, chances = name_cards(np.array(answers))
    return [card if chance >= SURE else None for card, chance in zip(cards, chances, strict=True)]


@pytest.mark.parametrize(
    "doubtful", [answer("3 8"), answer("3", "SC"), answer("3", index=1), answer("5", mirrored=6)]
)
def test_any_one_doubt_leaves_a_card_unread(doubtful):
    assert read(answer("3"), doubtful) == ["S3", None]


def test_two_signs_for_one_rank_are_no_doubt():
    assert read(answer("Q D"), answer("10 T", "H")) == ["SQ", "HT"]


def test_a_one_is_an_ace_only_where_the_pack_may_be_french():
    assert read(answer("1"), answer("R"), answer("V")) == ["SA", "SK", "SJ"]
    assert read(answer("1"), answer("Q"), answer("J")) == [None, "SQ", "SJ"]


def test_an_english_pack_settles_a_doubt_between_eight_and_b():
    assert read(answer("8 B")) == [None]
    assert read(answer("8 B"), answer("Q"), answer("J"))[0] == "S8"


def test_the_indices_vote_on_whether_a_picture_is_mirrored():
    backwards, forwards, symmetrical = answer("K", mirrored=9), answer("K"), answer("A", mirrored=-2)
    assert is_mirrored(np.array([backwards, symmetrical, symmetrical]))
    assert not is_mirrored(np.array([backwards, forwards, forwards]))
    assert not is_mirrored(np.array([symmetrical] * 4))
