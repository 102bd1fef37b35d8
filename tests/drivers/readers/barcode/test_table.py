import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drivers.readers.barcode.table import CARD_NAMES, CodeTable, CodeTableError
from tests.support.films import TABLE
from tests.support.reference import shared

CSV = TABLE.to_csv()


def test_the_shipped_table_is_the_published_one():
    assert CodeTable.parse(shared("cards/codes.csv").read_text(encoding="utf-8")) == TABLE


def test_most_cards_are_another_when_read_backwards():
    backwards = [TABLE.card_for(TABLE.modules[card][::-1]) for card in CARD_NAMES]
    unchanged = sum(card == other for card, other in zip(CARD_NAMES, backwards, strict=True))
    assert (unchanged, backwards.count(None)) == (7, 9)


def test_a_table_is_a_value():
    assert {pickle.loads(pickle.dumps(TABLE)), CodeTable.parse(CSV)} == {TABLE}
    with pytest.raises(TypeError):
        TABLE.modules["SA"] = TABLE.modules["SK"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace(",", ";"),
        CSV.replace(",", "\t").lower(),
        CSV.replace("T,", "10, "),
        "Our blue decks\n\n" + CSV + ",\n",
        "".join(f'"{code}","{card}"\n' for card, code in TABLE.modules.items()),
    ],
    ids=["Windows", "semicolons", "tabs", "tens", "title", "columns exchanged"],
)
def test_a_table_may_have_been_through_a_spreadsheet(text):
    assert CodeTable.parse(text) == TABLE


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("SK,", "SA,", "line 3: SA is there twice"),
        ("SK,", "XK,", "line 3: 'XK' is not a card"),
        (TABLE.modules["SK"], "1.01E+12", "line 3: the code of SK must be 13"),
        (TABLE.modules["SK"], TABLE.modules["SA"], "SA and SK have the same code"),
        ("SK,", "#", "there is no code for SK"),
    ],
)
def test_a_wrong_table_says_where(old, new, message):
    with pytest.raises(CodeTableError, match=message):
        CodeTable.parse(CSV.replace(old, new))


@given(st.integers(0, len(CSV)), st.integers(0, 30), st.text(max_size=8))
def test_a_damaged_table_is_a_table_or_a_clear_error(place, length, junk):
    try:
        outcome = len(CodeTable.parse(CSV[:place] + junk + CSV[place + length :]).modules) == 52
    except CodeTableError as error:
        outcome = len(str(error).splitlines()) == 1
    assert outcome


def test_the_table_needs_no_opencv():
    check = "import sys, station.decks; sys.exit(bool({'cv2', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
