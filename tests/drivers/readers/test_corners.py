"""Counting each physical card once from its indices."""

from dataclasses import replace

import numpy as np
import pytest

from drivers.readers.faces.index import Index
from drivers.readers.reading import ProblemKind
from drivers.simulated.stage import Pose, turn
from tests.support.films import dealt
from tests.support.indices import ABOVE, Corners, held, indices_of, reading_of, round_the_table

PACKS = [Corners(10), Corners(16), Corners(26, inset=7), Corners(11, four=True), Corners(18, four=True)]
DEAL = dealt(1)


@pytest.mark.parametrize("corners", PACKS, ids=str)
@pytest.mark.parametrize("degrees", [0, 37, 90, 200])
@pytest.mark.parametrize("squeeze", [1, 0.55])
def test_a_whole_card_is_one_card_from_any_side(corners, degrees, squeeze):
    view = ABOVE @ np.diag([1, squeeze, 1]) @ turn(degrees)
    reading = reading_of(indices_of([("SA", Pose(0, 0))], corners, view))
    assert (reading.cards, reading.problems) == (("SA",), ())
    assert len(reading.placed[0].spots) == (4 if corners.four else 2)


@pytest.mark.parametrize("kept", [(0, 1), (0, 2), (0, 3), (1, 3), (0, 1, 2)])
def test_any_of_four_corners_are_one_card(kept):
    indices = indices_of([("SA", Pose(0, 0))], Corners(four=True))
    assert reading_of([indices[n] for n in kept]).cards == ("SA",)


@pytest.mark.parametrize("corners", PACKS, ids=str)
@pytest.mark.parametrize(
    "second", [Pose(60, 0), Pose(0, 92), Pose(70, 30, 40), Pose(14, 0), Pose(0, 32)], ids=str
)
def test_two_aces_of_spades_are_two(corners, second):
    reading = reading_of(indices_of([("SA", Pose(0, 0)), ("SA", second)], corners))
    assert reading.cards == ("SA", "SA")


@pytest.mark.parametrize("way", ["fan", "spread", "dummy"])
@pytest.mark.parametrize("place", [0, 3, 5, 12])
def test_a_card_that_is_twice_in_one_hand_is_reported(way, place):
    north = list(DEAL["N"])
    north[place] = north[4]
    reading = reading_of(indices_of(round_the_table(DEAL | {"N": north}, way)))
    assert sorted(reading.hands["N"]) == sorted(north)
    assert [(problem.kind, problem.seat) for problem in reading.problems] == [(ProblemKind.REPEATED, "N")] * 2


def test_a_card_whose_two_corners_differ_is_unread():
    top, foot = indices_of([("S6", Pose(0, 0))])
    reading = reading_of([top, replace(foot, card="S9")])
    assert (reading.cards, len(reading.unread)) == ((), 1)


def test_three_corners_outvote_the_fourth():
    *three, last = indices_of([("S6", Pose(0, 0))], Corners(four=True))
    assert reading_of([*three, replace(last, card="S5")]).cards == ("S6",)


def test_a_half_covered_corner_at_the_foot_of_a_fan_is_not_a_second_card():
    corners, card = Corners(four=True), DEAL["S"][5]
    indices = indices_of(round_the_table(DEAL, "spread", corners=corners), corners)
    [_, foot] = (index for index in indices if index.card == card)
    misread = [replace(one, card=DEAL["N"][0], confidence=0.97) if one is foot else one for one in indices]
    assert held(reading_of(misread)) == {seat: set(hand) for seat, hand in DEAL.items()}


def test_an_index_found_twice_is_one_card():
    top, _ = indices_of([("H5", Pose(0, 0))])
    assert reading_of([top, replace(top, x=top.x + 8, confidence=0.92)]).cards == ("H5",)


def test_print_of_another_size_is_no_card_of_this_pack():
    indices = indices_of(round_the_table(DEAL, "fan"))
    small = Index("HT", indices[3].x, indices[3].y + 80, 180, indices[3].height / 2, 0.99)
    assert reading_of([*indices, small]).complete


def test_an_unread_corner_of_a_card_that_was_read_is_no_problem():
    top, foot = indices_of([("S6", Pose(0, 0))])
    reading = reading_of([top, replace(foot, card=None)])
    assert (reading.cards, reading.problems) == (("S6",), ())


def test_two_pips_in_the_body_of_a_card_are_not_a_four():
    top, foot = indices_of([("C7", Pose(0, 0))])
    pips = Index("C4", (top.x + foot.x) / 2, (top.y + foot.y) / 2 - 30, 0, 2.5 * top.height, 0.95)
    assert reading_of([top, foot, pips]).cards == ("C7",)
