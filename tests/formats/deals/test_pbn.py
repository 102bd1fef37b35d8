import re

import pytest

from station.errors import InputError
from station.formats.deal_files import read_deals
from tests.support.sample_files import boards

ONE, TWO = (board.deal.pbn() for board in boards(5, 6))
FIRST, SECOND = f'[Board "5"]\n[Deal "{ONE}"]\n', f'[Board "6"]\n[Deal "{TWO}"]\n'


def read(text):
    return read_deals(text.encode(), "set.pbn")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(f"{FIRST}{{A comment}}\n\n{{\n\nanother}}\n{SECOND}", id="comments alone"),
        pytest.param(f'{FIRST}[Dealer "?"][Vulnerable "?"]\n\n{SECOND}', id="unknown values"),
        pytest.param(f'Hands for "Monday [pm\n\n{FIRST}\n{SECOND}\nDealt 2 hands\n', id="text around"),
        pytest.param(f'{FIRST}\n[Room "Closed"]\n\n{SECOND}\n{SECOND}', id="second rooms"),
        pytest.param(f'{FIRST}\n[Board "5"]\n\n{SECOND}', id="a room without its deal"),
        pytest.param(FIRST + SECOND, id="no empty line"),
        pytest.param((FIRST + SECOND).replace("\n", "\n\n"), id="double spaced"),
        pytest.param(f'{FIRST}\n[Deal "{TWO}"]', id="no number"),
        pytest.param(
            f"{FIRST}\n{SECOND}".replace("[Deal", '[Site "?"]\n\n[Deal'), id="a gap before the deal"
        ),
        pytest.param(f"{FIRST}\n{SECOND}".replace(ONE, ONE.replace(" ", "\n")), id="a wrapped deal"),
        pytest.param(f"{FIRST}\n{SECOND}".lower().replace("t", "10"), id="lower case and tens"),
        pytest.param(f'[Event "The "A" [1] Cup"]\n{FIRST}\n{SECOND}', id="unescaped quotes"),
        pytest.param(f'{FIRST}\n[Board "6"] ; {{\n[Deal\n"{TWO.rpartition(" ")[0]} -"]', id="three hands"),
        pytest.param(
            f"{FIRST}\n{SECOND}".replace("N:", "N:S").replace('"]\n\n', '."]\n\n'), id="letters and dots"
        ),
    ],
)
def test_what_real_files_do(text):
    found = read(text)
    assert (found.boards, found.warnings) == (boards(5, 6), ())


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ('[Board "6"]\n[Deal "N:A... K... Q... J..."]', "line 5, board 6: only part of a deal"),
        ('[Board "6"]\n[Deal ""]', "board 6 has no deal"),
        (f"{{\n{SECOND}}}", "line 4: a board inside this comment"),
    ],
)
def test_no_deal_is_left_out_silently(rest, said):
    found = read(f"{FIRST}\n{rest}")
    assert found.boards == boards(5)
    assert said in found.warnings[0]


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (SECOND[:40], "line 5: the Deal tag is damaged"),
        (SECOND + '[Vulnerable "Some"]', "'Some' is not a vulnerability"),
        ("{ oops\n" + SECOND, "line 4: a comment is opened"),
    ],
)
def test_damage_is_placed_and_no_card_is_named(rest, cause):
    with pytest.raises(InputError, match=cause) as raised:
        read(f"{FIRST}\n{rest}")
    assert not re.search(r"\b[SHDC][AKQJT2-9]\b", str(raised.value))


def test_the_title_may_be_in_a_setting():
    assert read(f'%HRTitleEvent "Spring Cup"\n[Event "#"]\n{FIRST}').title == "Spring Cup"
