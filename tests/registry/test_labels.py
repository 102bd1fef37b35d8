import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.errors import InputError
from station.registry.labels import parse_tray_label, tray_label

names = st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=200).filter(str.strip)


def test_the_format_stays_as_it_is_since_labels_are_stuck_on_trays():
    label = tray_label("Red", 7)
    assert (label[:-2], int(label) % 97) == ("8007506968", 1)
    assert tray_label("é", 12)[:-2] == "801296959669"


@given(names, st.integers(1, 128))
def test_any_box_comes_back(box, board):
    label = tray_label(box, board)
    assert label.isdigit()
    assert parse_tray_label(label) == (box, board)


@pytest.mark.parametrize("wrapping", ["]C0{}", "]Q1{}\r\n", "\x02{}\x03", " {}\t"])
def test_what_a_scanner_adds_is_ignored(wrapping):
    assert parse_tray_label(wrapping.format(tray_label("Boîte 2", 31))) == ("Boîte 2", 31)


def test_a_scanner_may_type_on_a_french_keyboard():
    typed = tray_label("Rouge 64", 39).translate(str.maketrans("1234567890", "&é\"'(-è_çà"))
    assert parse_tray_label(typed) == ("Rouge 64", 39)


def test_a_wrong_or_dropped_digit_is_noticed():
    label = tray_label("Tuesday", 12)
    spoilt = {label[:n] + digit + label[n + 1 :] for n in range(len(label)) for digit in ["", *"0123456789"]}
    assert [text for text in spoilt if parse_tray_label(text)] == [label]


@pytest.mark.parametrize(
    "text", ["", "SA", "7", "8712345678906", "800799999", "8" * 10_000, "８００７"], ids=len
)
def test_other_texts_are_not_labels(text):
    assert parse_tray_label(text) is None


@pytest.mark.parametrize(("box", "board"), [(" ", 1), ("a\nb", 1), ("x" * 201, 1), ("Red", 0), ("Red", 129)])
def test_a_tray_that_cannot_exist_has_no_label(box, board):
    with pytest.raises(InputError):
        tray_label(box, board)
