from fractions import Fraction

import pytest

from station.errors import InputError
from station.scoring.victory_points import VP_SCALES, imp_table, percentage_table, scale_name


@pytest.mark.parametrize(
    ("boards", "entries", "blitz"),
    [
        (6, {1: "10.50", 5: "12.33", 10: "14.25", 20: "17.12", 30: "19.06"}, 37),
        (7, {1: "10.47", 5: "12.18", 10: "13.99", 20: "16.77", 30: "18.69"}, 40),
        (8, {1: "10.44", 20: "16.46", 40: "19.74"}, 43),
        (12, {1: "10.36", 42: "19.02", 44: "19.24", 49: "19.74"}, 52),
        (16, {14: "13.75", 27: "16.26", 38: "17.85", 46: "18.77", 49: "19.07", 55: "19.61", 59: "19.93"}, 60),
    ],
)
def test_the_continuous_scale_has_the_wbfs_figures(boards, entries, blitz):
    table = imp_table("wbf-continuous", boards)
    assert {margin: table.vps(margin) for margin in entries} == {m: Fraction(v) for m, v in entries.items()}
    assert table.vps(blitz - 1) < table.vps(blitz) == table.vps(500) == 20


@pytest.mark.parametrize(
    ("boards", "half", "tops"),
    [
        (6, False, (0, 2, 4, 7, 10, 13, 17, 21, 26, 32)),
        (7, False, (0, 2, 5, 8, 11, 14, 18, 23, 28, 35)),
        (8, False, (0, 3, 6, 9, 12, 16, 20, 25, 30, 38)),
        (12, False, (1, 4, 7, 11, 15, 19, 24, 30, 37, 46)),
        (16, False, (1, 4, 8, 12, 17, 22, 28, 35, 43, 53)),
        (3, True, (0, 3, 6, 9, 14)),
        (4, True, (0, 3, 7, 11, 17)),
    ],
)
def test_the_discrete_scale_has_the_ebus_bands(boards, half, tops):
    assert imp_table("wbf-discrete", boards, half).tops == tops


@pytest.mark.parametrize("scale", ["wbf-continuous", "wbf-discrete"])
def test_at_any_length_a_wider_margin_never_earns_less_and_the_two_sides_share_twenty(scale):
    for boards in (*range(1, 33), 48, 64, 128):
        table = imp_table(scale, boards)
        earned = [table.vps(margin) for margin in range(-180, 181)]
        assert earned == sorted(earned)
        assert {won + lost for won, lost in zip(earned, reversed(earned), strict=True)} == {20}
        assert (earned[0], earned[180]) == (0, 10)


@pytest.mark.parametrize(
    ("percentage", "vps"), [("50.65", 10), ("50.66", 11), ("49.35", 10), ("49.34", 9), ("68.36", 20)]
)
def test_a_swiss_pairs_percentage_on_a_boundary_goes_towards_average(percentage, vps):
    assert percentage_table("wbf-continuous", 8).vps(Fraction(percentage) - 50) == vps


def test_a_clubs_own_table():
    tops = imp_table(scale_name("0, 1, 2, 4, 6, 8, 10, 13, 16, 19"), 3)
    assert [tops.vps(margin) for margin in (0, 3, 4, 19, 20, -5)] == [10, 13, 13, 19, 20, 6]
    bands = imp_table(scale_name("2: 6 - 6; 9: 8-4; 10: 10-1"), 3)
    assert [bands.vps(margin) for margin in (-2, 3, -9, 10, -40)] == [6, 8, 4, 10, 1]


def test_each_named_scale_reads_as_itself():
    assert [scale_name(name.upper()) for name in VP_SCALES] == list(VP_SCALES)


@pytest.mark.parametrize(
    ("text", "message"),
    [("wbff", "no scale of victory points 'wbff'"), ("0,4,3", "3 follows 4"), ("0,2:11-9", "not a table")],
)
def test_a_wrong_scale_is_named(text, message):
    with pytest.raises(InputError, match=message):
        scale_name(text)
