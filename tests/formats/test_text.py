import pytest

from station.errors import InputError
from station.formats.text import decode_text, one_line
from station.limits import MAX_LINE_LENGTH


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_way_of_saving_gives_the_same_text(encoding, end):
    text = "Séance d’été\n\nBoard 1\n"
    assert decode_text(text.replace("\n", end).encode(encoding)) == text


def test_the_line_past_the_limit_is_named():
    data = b"short\n" + b"x" * (MAX_LINE_LENGTH + 1)
    with pytest.raises(InputError, match="line 2 is longer"):
        decode_text(data)
    assert decode_text(data, long_lines=True) == data.decode()


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"PK\x03\x04...", "save the sheet as CSV"), (b"\x01\x00\x00\x02" * 9, "line 1 has a zero byte")],
)
def test_what_is_not_text_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        decode_text(data)


def test_a_name_loses_its_control_characters():
    assert one_line(" One\x00\r\nTwo\x1b\ud800 ") == "One Two"


def test_an_accent_is_the_same_however_it_was_saved():
    assert one_line("Playe\u0301r") == "Playér"


@pytest.mark.parametrize(
    "text", ["Søren Ærø\n", "François Lefèvre,12\n", "Þór Guðmundsson;1\nIñaki Muñoz;2\n", "Siân O’Neill\n"]
)
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_short_western_list_is_not_taken_for_another_alphabet(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "alphabet"),
    [
        ("Hráč První,1\n", "cp1250"),
        ("Name\nŁukasz Nowy", "cp1250"),
        ("Игрок Первый,1\n", "cp1251"),
        ("Παίκτης Ένας,1\n", "cp1253"),
    ],
)
def test_a_chosen_alphabet_is_used_unless_the_text_is_unicode(text, alphabet):
    assert decode_text(text.encode(alphabet), alphabet=alphabet) == text
    assert decode_text(text.encode("utf-8"), alphabet=alphabet) == text


@pytest.mark.parametrize("alphabet", ["", "cp1250"])
@pytest.mark.parametrize(
    "text", ["Name\n4♠\n", "Board,Contract,Score\n1,3NTx,300\n1,6H,\u2212980\n", "\u2212980"]
)
def test_utf_8_is_never_taken_for_a_code_page(text, alphabet):
    assert decode_text(text.encode(), alphabet=alphabet) == text
