"""Finding the hands, seating them, and saying what is wrong with them."""

import math
from dataclasses import replace

import numpy as np
import pytest

from drivers.readers.barcode.table import CARD_NAMES
from drivers.readers.reading import Arrangement, ProblemKind
from drivers.simulated.spreads import lay_hand, moved
from drivers.simulated.stage import Pose, shift, turn
from drivers.simulated.tables import TABLE_WAYS
from tests.support.films import dealt
from tests.support.indices import ABOVE, SIZE, Corners, held, indices_of, reading_of, round_the_table

DEAL = dealt(1)
HELD = {seat: set(hand) for seat, hand in DEAL.items()}
FANS = round_the_table(DEAL, "fan")


def hand(seat, way, x=0, y=0, degrees=0):
    return moved(lay_hand(DEAL[seat], way, Corners().box, np.random.default_rng(0)), x, y, degrees)


def kinds(reading):
    return [(problem.kind, problem.seat) for problem in reading.problems]


def rings(problem, index):
    return math.dist(problem.spot[:2], (index.x, index.y)) < problem.spot.radius


@pytest.mark.parametrize("way", TABLE_WAYS)
@pytest.mark.parametrize(
    ("seed", "corners"), [(0, Corners(11)), (1, Corners(four=True)), (2, Corners(24, inset=7))]
)
def test_hands_round_the_table_take_their_seats(way, seed, corners):
    from_a_chair = ABOVE @ np.array([[1, 0, 0], [0, 0.85, 0], [0, -0.0004, 1]]) @ turn(8)
    reading = reading_of(indices_of(round_the_table(DEAL, way, seed, corners), corners, from_a_chair, seed))
    assert (held(reading), reading.complete, reading.problems) == (HELD, True, ())
    assert reading.arrangement is Arrangement.ROUND_TABLE


@pytest.mark.parametrize("way", TABLE_WAYS)
def test_fourteen_and_twelve_are_never_evened_out(way):
    hands = DEAL | {"N": (*DEAL["N"], DEAL["E"][0]), "E": DEAL["E"][1:]}
    reading = reading_of(indices_of(round_the_table(hands, way)))
    assert held(reading) == {seat: set(cards) for seat, cards in hands.items()}
    assert kinds(reading) == [(ProblemKind.LONG_HAND, "N"), (ProblemKind.SHORT_HAND, "E")]
    assert "hidden" not in reading.problems[1].message


@pytest.mark.parametrize("top", "NESW")
def test_top_names_the_hand_at_the_top(top):
    assert held(reading_of(indices_of(round_the_table(DEAL, "fan", top=top)), top)) == HELD


def test_in_a_mirror_east_is_on_the_left():
    flipped = [replace(one, x=SIZE[0] - one.x, angle=-one.angle % 360) for one in indices_of(FANS)]
    reading = reading_of(flipped, mirrored=True)
    assert (reading.hands, reading.mirrored) == (DEAL, True)


@pytest.mark.parametrize("degrees", [0, 45, 90, 180])
def test_four_columns_run_from_north_to_west_however_the_picture_is_turned(degrees):
    laid = [card for n, seat in enumerate("NESW") for card in hand(seat, "column", 70 * n - 100)]
    reading = reading_of(indices_of(laid, view=ABOVE @ turn(degrees)), top="S")
    assert (reading.hands, reading.arrangement) == (DEAL, Arrangement.COLUMNS)


def test_left_handed_fans_of_a_four_index_pack():
    corners = Corners(four=True)
    laid = round_the_table(DEAL, "touching", corners=corners)
    reflected = [(card, Pose(-pose.x, pose.y, -pose.degrees)) for card, pose in laid]
    assert held(reading_of(indices_of(reflected, corners))) == HELD | {"E": HELD["W"], "W": HELD["E"]}


@pytest.mark.parametrize("way", ["fan", "spread", "dummy", "column"])
def test_one_hand_is_one_hand_however_it_lies(way):
    reading = reading_of(indices_of(hand("N", way, degrees=70)))
    assert ([set(cards) for cards in reading.groups], reading.hands, reading.problems) == (
        [HELD["N"]],
        None,
        (),
    )


def test_a_dummy_with_a_card_unread_is_still_one_hand():
    indices = [one for one in indices_of(hand("N", "dummy")) if one.card != DEAL["N"][0]]
    assert kinds(reading_of(indices)) == [(ProblemKind.SHORT_HAND, None)]


UNCLEAR = {
    "at the corners": moved(FANS, 0, 0, 45),
    "in a row": [card for n, seat in enumerate("NESW") for card in hand(seat, "fan", 250 * n - 375)],
    "one above another": [
        card for n, seat in enumerate("NESW") for card in hand(seat, "spread", 0, 120 * n - 180)
    ],
    "three hands": FANS[:39],
    "one long spread": [(card, Pose(12 * n - 300, 0)) for n, card in enumerate(CARD_NAMES)],
    "two run together": [
        *hand("N", "fan", 0, -200),
        *hand("S", "fan", 0, 200),
        *((card, Pose(12 * n - 150, 0)) for n, card in enumerate(DEAL["W"] + DEAL["E"])),
    ],
    "a pack in rows": [
        (card, Pose(n % 13 * 62 - 400, n // 13 * 93 - 200)) for n, card in enumerate(CARD_NAMES)
    ],
}


@pytest.mark.parametrize("name", UNCLEAR)
def test_hands_that_cannot_be_told_apart_get_no_seats(name):
    reading = reading_of(indices_of(UNCLEAR[name]))
    assert (reading.groups, kinds(reading)) == ((), [(ProblemKind.NO_HANDS, None)])
    assert sorted(reading.cards) == sorted(card for card, _ in UNCLEAR[name])


def test_a_card_between_two_hands_goes_to_neither_though_one_lacks_it():
    west, east = (
        [(card, Pose(x + 12 * n, 0)) for n, card in enumerate(DEAL[seat][: 13 - (seat == "E")])]
        for seat, x in (("W", -210), ("E", 66))
    )
    between = DEAL["E"][12]
    laid = [*hand("N", "fan", 0, -200), *hand("S", "fan", 0, 200), *west, *east, (between, Pose(0, 0))]
    reading = reading_of(indices_of(laid))
    assert held(reading) == HELD | {"E": HELD["E"] - {between}}
    assert kinds(reading) == [(ProblemKind.SHORT_HAND, "E"), (ProblemKind.STRAY, None)]


def test_a_hidden_card_is_put_down_to_its_fan_and_never_made_up():
    indices = indices_of(round_the_table(DEAL, "fan", hidden=[DEAL["E"][6]]))
    reading = reading_of(indices)
    [problem] = reading.problems
    assert (len(reading.cards), reading.complete, problem.seat) == (51, False, "E")
    assert problem.message.startswith("East has 12 cards: one is probably hidden in the fan.")
    assert all(rings(problem, one.spot) for one in reading.placed if one.seat == "E")


def test_an_index_that_cannot_be_named_is_marked_in_its_hand():
    indices = indices_of(FANS)
    lost = next(one for one in indices if one.card == DEAL["S"][4])
    reading = reading_of([replace(one, card=None) if one.card == lost.card else one for one in indices])
    assert kinds(reading) == [(ProblemKind.SHORT_HAND, "S"), (ProblemKind.UNREAD, "S")]
    assert [(one.seat, one.spot[:2]) for one in reading.unread] == [("S", (lost.x, lost.y))]
    assert "hidden" not in reading.problems[0].message


def test_an_unnamed_index_in_a_full_hand_may_be_a_fourteenth_card():
    moved_card = DEAL["W"][0]
    hands = DEAL | {"S": (*DEAL["S"][:6], moved_card, *DEAL["S"][6:]), "W": DEAL["W"][1:]}
    indices = indices_of(round_the_table(hands, "fan"))
    reading = reading_of([replace(one, card=None) if one.card == moved_card else one for one in indices])
    assert kinds(reading) == [(ProblemKind.SHORT_HAND, "W"), (ProblemKind.UNREAD, "S")]
    assert "13 cards in South's hand" in reading.problems[1].message
    assert "fourteenth" in reading.problems[1].message


def test_a_hand_that_runs_out_of_the_picture_is_said_to():
    laid = [
        *hand("N", "fan", 0, -200),
        *hand("E", "spread", 250),
        *hand("S", "fan", 0, 200),
        *hand("W", "fan", -250),
    ]
    reading = reading_of(indices_of(laid, view=shift(1300, 0) @ ABOVE))
    assert kinds(reading) == [(ProblemKind.SHORT_HAND, "E")]
    assert "probably out of the picture" in reading.problems[0].message
