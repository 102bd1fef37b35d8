import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.errors import InputError
from station.print.document import Pdf
from station.print.lettering import printable, shortened, width_of, wrapped
from tests.support.print_samples import NAMES, pages


def sheet(text, paper="A4"):
    document = Pdf(text, paper)
    document.text(document.page(), text, 12)
    return document.finish()


@pytest.mark.parametrize(
    ("first", "last"),
    [(0xC0, 0x24F), (0x1EA0, 0x1EF9), (0x386, 0x3CE), (0x400, 0x45F), (0x490, 0x4F9)],
    ids=["Latin", "Vietnamese", "Greek", "Cyrillic", "more Cyrillic"],
)
def test_the_font_has_every_letter(first, last):
    letters = "".join(filter(str.isalpha, map(chr, range(first, last + 1))))
    assert printable(letters) == letters


@pytest.mark.parametrize("name", NAMES)
def test_a_name_comes_back_as_it_went_in(name):
    assert pages(sheet(name)) == [name]
    assert pages(sheet(unicodedata.normalize("NFD", name))) == [name]


def test_what_cannot_be_drawn_is_marked_and_what_is_invisible_is_dropped():
    assert printable("a\tb\x00c\u200bd♥\ufe0f 橋 \ud800") == "a b cd♥ � �"


@given(st.text(max_size=80), st.integers(20, 200))
def test_wrapping_loses_nothing_and_overflows_nowhere(text, width):
    lines = wrapped(text, width, 10)
    assert "".join("".join(lines).split()) == "".join(printable(text).split())
    assert all(width_of(line, 10) <= width + 0.01 for line in lines)


def test_only_what_is_far_too_long_is_cut_short():
    assert shortened("Player 1 & Player 2", 0.9 * width_of("Player 1 & Player 2", 10), 10).endswith("2")
    assert shortened("Player 1 & Player 2", 40, 10) == "Player 1…"


def test_sheets_can_be_made_in_several_threads_at_once():
    expected = [sheet(name) for name in NAMES]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(sheet, NAMES * 5)) == expected * 5


def test_another_paper_is_refused():
    with pytest.raises(InputError, match="A4 or Letter, not 'A5'"):
        sheet("Title", "A5")
