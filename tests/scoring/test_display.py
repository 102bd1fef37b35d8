from fractions import Fraction

import pytest

from station.scoring import percentage_text, place_text, points_text


@pytest.mark.parametrize(
    ("value", "options", "text"),
    [
        ("22/3", {}, "7.33"),
        ("100", {}, "100"),
        ("100", {"places": 0}, "100"),
        ("7", {"trim": False}, "7.00"),
        ("2.675", {}, "2.68"),
        ("0.125", {}, "0.13"),
        ("-0.125", {}, "-0.13"),
        ("0.1249999999999999999999", {}, "0.12"),
        ("6.875", {"signed": True}, "+6.88"),
        ("-0.001", {"signed": True}, "0"),
        ("0.001", {"signed": True, "trim": False}, "0.00"),
    ],
)
def test_points_round_halves_away_from_zero_and_never_to_minus_zero(value, options, text):
    assert points_text(Fraction(value), **options) == text


def test_percentages_and_places():
    assert [percentage_text(each) for each in (Fraction(50), Fraction("53.125"), None)] == [
        "50.00",
        "53.13",
        "",
    ]
    assert (place_text(4, tied=True), place_text(6)) == ("4=", "6")
