"""What a card's code says of things on the same card that pass for indices."""

import pytest

from drivers.readers import clues
from drivers.readers.agreement import combine
from drivers.readers.barcode.finder import CodeFinder
from drivers.readers.clues import Flaw, Miss
from drivers.readers.corners import count_faces
from drivers.readers.faces.index import Index, Sighted
from drivers.simulated.stage import Pose
from tests.support.code_scenes import SCALE, lay
from tests.support.films import TABLE

LOWER, UPPER = Pose(60, 60), Pose(60, 72)


@pytest.mark.parametrize(
    ("place", "height", "cards"),
    [
        pytest.param((39, 5), 9, ["C7", "S2"], id="on the code"),
        pytest.param((28, 50), 44, ["C7", "S2"], id="too tall"),
        pytest.param((5, 11), 14, ["C7", "S2"], id="half under the next card"),
        pytest.param((5, -20), 14, ["C7", "HT", "S2"], id="on another card"),
    ],
)
def test_an_index_that_cannot_be_one_is_no_card(place, height, cards):
    coded = CodeFinder(TABLE).find(lay([("C7", LOWER), ("S2", UPPER)], size=(120, 130)))
    x, y = (SCALE * mm for mm in LOWER.locate(place))
    faces = count_faces(Sighted((Index("HT", x, y, 0, SCALE * height, 0.99),)))
    assert sorted(one.card for one in combine(coded, faces).cards) == cards


@pytest.mark.parametrize(("card", "stripes", "kept"), [("HT", 1, True), ("H6", 4, True), ("HT", 4, False)])
def test_where_no_code_is_read_only_a_ten_among_many_stripes_is_doubted(card, stripes, kept):
    misses = tuple(Miss(complex(100 + 300 * n, 100), 40, Flaw.BLURRED, True) for n in range(stripes))
    faces = count_faces(Sighted((Index(card, 100, 110, 0, 60, 0.99),)))
    assert len(combine(clues.Testimony(misses=misses), faces).cards) == kept
