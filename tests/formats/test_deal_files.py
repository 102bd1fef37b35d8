"""What every deal format has in common, and the real files."""

import re
from dataclasses import replace

import pytest

from station.bridge import Deal, Markings, Seat, Vulnerability
from station.errors import InputError
from station.formats.deal_files import BLIND_FORMATS, DEAL_FORMATS, losses, read_deals, write_deals
from station.limits import MAX_BOARDS
from tests.support.reference import shared, shared_files
from tests.support.sample_files import boards

WITHOUT_DEALS = ("end-positions", "header-only", "magic-contest-no-deals", "ruter-teams")
ODD_MARKINGS = Markings(Seat.WEST, Vulnerability.ALL)


def read(path, first_board=None):
    return read_deals(path.read_bytes(), path.name, first_board)


@pytest.mark.parametrize("format", DEAL_FORMATS)
def test_what_is_written_reads_back_whatever_its_name(format):
    found = read_deals(write_deals(boards(*range(1, 19)), format), "set.txt")
    assert (found.boards, found.warnings) == (boards(*range(1, 19)), ())


@pytest.mark.parametrize("format", DEAL_FORMATS)
def test_a_later_first_board_is_kept_or_its_loss_is_told(format):
    data = write_deals(boards(11, 12, 13), format)
    assert read_deals(data, "set", 11).boards == boards(11, 12, 13)
    assert (read_deals(data, "set").boards == boards(11, 12, 13)) != bool(losses(boards(11, 12, 13), format))


@pytest.mark.parametrize("format", DEAL_FORMATS)
def test_renumbering_turns_no_deal(format):
    found = read_deals(write_deals(boards(2, 3), format), "set", 7).boards
    assert [(board.number, board.markings) for board in found] == [(n, Markings.for_board(n)) for n in (7, 8)]
    assert [board.deal for board in found] == [board.deal for board in boards(2, 3)]


@pytest.mark.parametrize("format", BLIND_FORMATS)
def test_a_blind_file_holds_the_same_deals(format):
    blind = write_deals(boards(1, 2), format, blind=True)
    assert blind != write_deals(boards(1, 2), format)
    assert read_deals(blind, "set").boards == boards(1, 2)


@pytest.mark.parametrize("format", ["pbn", "dlm", "bhg", "lin", "ber"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-8-sig"])
def test_a_text_format_survives_an_editor(format, encoding):
    text = write_deals(boards(1, 2), format).decode().replace("\r\n", " \n") + "\n"
    assert read_deals(text.encode(encoding), "set").boards == boards(1, 2)


@pytest.mark.parametrize(
    ("given", "format", "cause"),
    [
        (boards(1, 3), "dlm", "cannot skip from board 1 to board 3"),
        (boards(1, 3), "bri", "cannot skip"),
        (boards(99, 100), "dlm", "boards up to 99"),
        ((*boards(1), replace(boards(2)[0], number=1)), "bhg", "more for board 1"),
        ((), "pbn", "no deals"),
        (boards(1), "doc", "not a deal format"),
    ],
)
def test_no_file_would_put_a_deal_in_the_wrong_board(given, format, cause):
    with pytest.raises(InputError, match=cause):
        write_deals(given, format)


def test_a_machine_gets_its_boards_in_order_and_gaps_where_it_can():
    assert write_deals(boards(2, 1), "bri") == write_deals(boards(1, 2), "bri")
    assert read_deals(write_deals(boards(1, 4), "bhg"), "set").boards == boards(1, 4)


@pytest.mark.parametrize("format", ["pbn", "lin"])
def test_repeated_numbers_and_odd_markings_are_kept_and_reported(format):
    given = (*boards(1), replace(boards(2)[0], number=1, markings=ODD_MARKINGS))
    found = read_deals(write_deals(given, format), "set")
    assert found.boards == given
    assert "more than one deal for board 1" in found.warnings[0]
    assert "dealer or vulnerability of board 1" in found.warnings[1]
    assert "cannot hold" in losses(given, "dup")[0]


@pytest.mark.parametrize("format", ["dup", "bri", "dge", "ber", "bhg"])
def test_a_file_cut_within_a_deal_names_the_board(format):
    data = write_deals(boards(1, 2), format)
    with pytest.raises(InputError, match=r"set: .*board 2"):
        read_deals(data[: len(data) * 7 // 8], "set")


def test_a_lin_cut_within_a_deal_keeps_the_others():
    data = write_deals(boards(1, 2), "lin")
    found = read_deals(data[: len(data) * 7 // 8 - 16], "set")
    assert (found.boards, found.warnings[0][:8]) == (boards(1), "board 2:")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (rb"(?s)Board 02.*", b"", "board 2: .* missing"),
        (b"key=0", b"key=7", "encrypted"),
    ],
)
def test_damage_to_a_dlm_is_found(old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_deals(re.sub(old, new, write_deals(boards(1, 2), "dlm")), "set")


@pytest.mark.parametrize(
    ("to", "numbers", "said"), [(3, (1, 2), "unused slot"), (1, (1,), "slot 2 is not empty")]
)
def test_a_dlm_slot_that_disagrees_with_the_range_is_reported(to, numbers, said):
    found = read_deals(write_deals(boards(1, 2), "dlm").replace(b"To board=2", b"To board=%d" % to), "set")
    assert found.boards == boards(*numbers)
    assert said in found.warnings[0]


@pytest.mark.parametrize("format", ["bri", "dge", "dup", "ber"])
def test_filling_after_the_last_record_is_no_board(format):
    assert read_deals(write_deals(boards(1, 2), format) + bytes(400), "set").boards == boards(1, 2)


def test_a_dup_whose_two_copies_differ_is_damaged():
    one, other = (write_deals(boards(number), "dup") for number in (1, 2))
    with pytest.raises(InputError, match="two copies of the deal differ"):
        read_deals(one[:78] + other[78:], "set")


def test_the_oldest_dup_has_only_digits():
    data = b"".join(write_deals([board], "dup")[:78] + b"\r\n" for board in boards(1, 2))
    assert read_deals(data, "set").boards == boards(1, 2)


def test_too_many_deals_are_refused():
    with pytest.raises(InputError, match="more deals than the limit"):
        read_deals(write_deals(boards(1), "ber") * (MAX_BOARDS + 1), "set")


@pytest.mark.parametrize("path", shared_files("deals/bigdeal/set32*"))
def test_big_deals_files_are_matched_byte_for_byte(path):
    def essence(data):
        return re.sub(rb"Headline=.*", b"", data.replace(b"\r\n", b"\n"))

    golden = read(shared("deals/bigdeal/set32.pbn")).boards
    assert read(path).boards == golden
    assert len(golden) == 32
    if path.suffix != ".pbn":
        assert essence(write_deals(golden, path.suffix, blind="blind" in path.name)) == essence(
            path.read_bytes()
        )


@pytest.mark.parametrize("path", shared_files("deals/bigdeal/boards11to20.*"))
def test_big_deals_later_boards_read_with_their_first_number(path):
    assert read(path, 11).boards == read(shared("deals/bigdeal/boards11to20.pbn")).boards


@pytest.mark.parametrize("path", shared_files("deals/real/*.[pdbl]??"))
def test_every_real_file_gives_all_its_deals_or_says_that_it_has_none(path):
    if path.stem in WITHOUT_DEALS:
        with pytest.raises(InputError, match="no complete deal"):
            read(path)
        return
    found = {board.deal for board in read(path).boards}
    text = path.read_text("latin-1")
    if path.suffix == ".pbn":
        assert found >= set(map(Deal.from_pbn, re.findall(r'\[Deal "([NESW]:(?:\S{16} ?){4})"', text)))
    elif path.suffix == ".lin":
        assert len(found) == len(set(re.findall(r"md\|(\d[^|]+)", text)))
    elif (twin := path.with_suffix(".pbn")).exists():
        assert found == {board.deal for board in read(twin).boards}
    assert found


def test_endplay_reads_our_pbn():
    pbn = pytest.importorskip("endplay.parsers.pbn")
    theirs = pbn.loads(write_deals(boards(1, 2, 7), "pbn", title='The "Cup"').decode())
    assert [(one.board_num, Deal.from_pbn(one.deal.to_pbn())) for one in theirs] == [
        (board.number, board.deal) for board in boards(1, 2, 7)
    ]


@pytest.mark.parametrize("format", ["dup", "bri", "dge", "ber", "bhg"])
def test_a_bad_record_is_left_out_and_the_others_keep_their_numbers(format):
    one, two, three = boards(1, 2, 3)
    data = bytearray(write_deals([one, two, three], format))
    data[len(write_deals([one], format)) + 2] = ord("?")
    found = read_deals(bytes(data), "set")
    assert found.boards == (one, three)
    assert ["board 2" in warning for warning in found.warnings] == [True]
