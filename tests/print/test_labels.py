import pypdfium2
import pytest

from drivers.labels import read_labels, read_qr_codes
from drivers.readers.barcode.table import CARD_NAMES
from station.errors import InputError
from station.print.labels import card_labels, tray_labels
from station.registry.labels import parse_tray_label
from tests.support.films import needs_zbar


def read_back(pdf, dpi):
    pages = [page.render(scale=dpi / 72).to_numpy()[..., 1].copy() for page in pypdfium2.PdfDocument(pdf)]
    found = [(read_labels(page, 5000), read_qr_codes(page, 5000)) for page in pages]
    return [label for labels, _ in found for label in labels], [text for _, texts in found for text in texts]


@needs_zbar
@pytest.mark.parametrize(("paper", "box"), [("A4", "Red"), ("Letter", "Boîte n° 2")])
def test_both_codes_of_every_tray_label_read_back(paper, box):
    bars, squares = read_back(tray_labels(box, range(1, 12), paper), 200)
    for texts in ([label.text for label in bars], squares):
        assert sorted(map(parse_tray_label, texts)) == [(box, board) for board in range(1, 12)]


@needs_zbar
def test_a_name_too_long_for_a_scanner_is_still_read_by_a_camera():
    box = "The Tuesday afternoon improvers' spare box " * 4
    bars, squares = read_back(tray_labels(box, [128]), 200)
    assert (bars, [parse_tray_label(text) for text in squares]) == ([], [(box, 128)])


@needs_zbar
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_every_card_has_two_labels_of_the_right_size(paper):
    labels, _ = read_back(card_labels(paper), 120)
    assert sorted(label.text for label in labels) == sorted(CARD_NAMES * 2)
    module_widths = [label.length / 52 * 25.4 / 120 for label in labels]
    assert module_widths == pytest.approx([0.635] * 104, abs=0.01)


def test_an_empty_sheet_is_refused():
    with pytest.raises(InputError, match="no boards"):
        tray_labels("Red", [])
