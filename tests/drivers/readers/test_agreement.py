"""What a card's code says of things on the same card that pass for indices."""

import pytest

from drivers.readers.agreement import combine
from drivers.readers.barcode.finder import CodeFinder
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
