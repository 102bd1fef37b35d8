"""The stored keys, against the spellings of the first release."""

from zlib import crc32

import pytest

from station.bridge import Pair, Played, TravellerLine, Vulnerability, parse_outcome
from station.verify import keys
from station.verify.findings import FindingKind


@pytest.mark.parametrize(
    ("outcome", "hashed"),
    [
        (parse_outcome("4S N =", Vulnerability.NONE), "4♠ N =420"),
        (parse_outcome("3NTX E -2 HA", Vulnerability.NONE), "3NTx E -2300"),
        (parse_outcome("1DXX W +1", Vulnerability.NONE), "1♦xx W +1-430"),
        (Played(425), "+425425"),
        (Played(-55), "-55-55"),
    ],
)
def test_a_line_is_keyed_by_what_was_entered(outcome, hashed):
    line = TravellerLine(7, Pair("1"), Pair("2"), outcome, id=31)
    assert keys.line(FindingKind.WRONG_SCORE, line) == f"wrong_score:7:31:{crc32(hashed.encode()) % 1000}"


def test_the_other_spellings():
    assert keys.foul(7, "A", 1, keys.layout_cause("ESWN")) == "foul:7::1:ESWN"
    assert keys.foul(7, "B", 2, keys.scan_cause(3)) == "foul:7:B:2:scan3"
    assert keys.meeting(FindingKind.WRONG_BOARDS, 9, [3, 12]) == "out_of_place:9:12:3"
    assert keys.whole_round(FindingKind.WRONG_WAY, "", 4) == "wrong_way:A:round 4"
    assert keys.in_box(FindingKind.BOARDS_LACKING, 2, [25, 26]) == "boards_lacking:(2, [25, 26])"
    assert keys.twins(1, 2, "0123456789abcdef") == "twins:(1, 2, '01234567')"
