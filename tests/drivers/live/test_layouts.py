import json
from functools import cache

import cv2
import numpy as np
import pytest

from drivers.camera import open_camera
from drivers.live import LayoutCamera
from drivers.readers.reading import ProblemKind
from drivers.simulated.scenes import board_picture
from drivers.simulated.tables import table_picture
from drivers.simulated.video import layout_frames, write_video
from drivers.source import HandsSeen, LabelSeen, Unreadable
from tests.support.code_scenes import columns, lay
from tests.support.films import ORDINARY, READER, TABLE, Film, dealt, needs_zbar, watch_to_the_end
from tests.support.reference import shared

DEAL = dealt(1)
TURNED = dict(zip("ESWN", DEAL.values(), strict=True))
SWAPPED = DEAL | {"N": (DEAL["E"][0], *DEAL["N"][1:]), "E": (DEAL["N"][0], *DEAL["E"][1:])}


def picture(hands, seed=0, **options):
    return board_picture(hands, TABLE, seed=seed, **options)


@cache
def board():
    image = picture(DEAL).image
    return image, {code.card: code for code in READER.read(image).placed}


def covered(image, *places):
    """Put fingertips on the code and the index of each card that lies where one of these does in `board`."""
    image = image.copy()
    for code in (board()[1][card] for card in places):
        for right, down in ((0, 0), (-35, 3)):
            middle = [
                round(at + mm * code.pixels_per_mm) for at, mm in zip(code.spot, (right, down), strict=False)
            ]
            size = (round(7 * code.pixels_per_mm), round(3.9 * code.pixels_per_mm))
            cv2.ellipse(image, middle, size, 0, 0, 360, (110, 140, 190), -1)
    return image


def seen(frames):
    return watch_to_the_end(LayoutCamera(Film(frames), READER))


def settled(sightings):
    return [(one.layout, one.hands or one.groups) for one in sightings if getattr(one, "settled", False)]


def test_boards_laid_one_after_another_are_each_settled_once_and_never_mixed(tmp_path):
    deals = [DEAL, TURNED, SWAPPED, SWAPPED]
    frames = layout_frames((picture(hands, seed) for seed, hands in enumerate(deals)), seconds=0.3)
    sightings = watch_to_the_end(
        LayoutCamera(open_camera(str(write_video(tmp_path / "a.avi", frames))), READER)
    )
    assert settled(sightings) == list(enumerate(deals, start=1))
    for one in sightings:
        assert all(set(one.hands[seat]) <= set(deals[one.layout - 1][seat]) for seat in "NESW")


def test_cards_are_gathered_though_no_frame_shows_them_all():
    first, second = (covered(board()[0], DEAL[seat][4]) for seat in "EW")
    partial, whole = seen([first, first, second, second])
    assert (partial.settled, len(partial.hands["E"]), partial.advice[0]) == (
        False,
        12,
        "East: 12 of 13 cards read.",
    )
    assert whole == HandsSeen(1, tuple(DEAL.values()), settled=True)


def test_a_code_that_stays_unread_is_ringed_in_a_picture_that_shows_no_card():
    hidden = board()[1][DEAL["E"][4]]
    image = covered(board()[0], hidden.card)
    early, last = seen([image] * 2)
    marked = cv2.imdecode(np.frombuffer(last.marked, np.uint8), cv2.IMREAD_COLOR)
    ys, xs = np.nonzero(marked[:, :, 2].astype(int) - marked[:, :, 0] > 100)
    scale = image.shape[1] / marked.shape[1]
    assert (xs.mean() * scale, ys.mean() * scale) == pytest.approx(hidden.spot[:2], abs=15)
    assert (early.marked, READER.read(marked).cards) == (b"", ())


@pytest.mark.parametrize("hidden", [DEAL["N"][0], DEAL["E"][0]])
def test_two_cards_exchanged_in_place_make_a_new_layout_even_if_one_is_hidden(hidden):
    *_, last = seen([board()[0]] * 2 + [covered(picture(SWAPPED).image, hidden)] * 2)
    assert last.layout == 2
    assert sum(map(len, last.groups)) == 51
    assert all(set(last.hands[seat]) <= set(SWAPPED[seat]) for seat in "NESW")


def test_unseen_cards_are_forgotten_once_an_arm_has_been_over_them():
    before = covered(board()[0], DEAL["W"][5])
    arm = next(layout_frames([picture(DEAL)]))
    after = covered(picture(SWAPPED).image, DEAL["N"][0], DEAL["E"][0])
    *_, last = seen([before, before, arm, after, after])
    assert [len(column) for column in last.groups] == [12, 12, 13, 13]


def test_an_arm_a_nudged_camera_and_taking_the_cards_up_do_not_make_a_new_board():
    image = board()[0]
    nudged = np.roll(image, 60, axis=1)
    one_column = nudged.copy()
    one_column[:, round(board()[1][DEAL["N"][6]].spot.x) + 165 :] = image[0, 0]
    frames = [*layout_frames([picture(DEAL)], seconds=0.2), nudged, nudged, *[one_column] * 3]
    assert settled(seen(frames)) == [(1, DEAL)]


def test_a_faulty_board_settles_as_it_is_and_again_when_it_is_mended():
    faulty = DEAL | {"N": (*DEAL["N"], DEAL["E"][0]), "E": DEAL["E"][1:]}
    frames = [picture(faulty).image] * 18 + [board()[0]] * 2
    assert settled(seen(frames)) == [(1, faulty), (2, DEAL)]


def test_one_hand_at_a_time_and_a_hand_spread_again_is_the_same_hand():
    laid = [("N", 1), ("N", 2), ("E", 2)]
    frames = [image for seat, seed in laid for image in [picture({seat: DEAL[seat]}, seed).image] * 7]
    assert settled(seen(frames)) == [(1, (DEAL["N"],)), (2, (DEAL["E"],))]


def test_reference_pictures_cut_from_one_to_the_next():
    folder = shared("cards/pictures")
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))
    names = ["webcam-01.jpg", "webcam-02.jpg", "dim-01.jpg"]
    frames = [image for name in names for image in [cv2.imread(str(folder / name))] * 2]
    boards = [{seat: list(hand) for seat, hand in hands.items()} for _, hands in settled(seen(frames))]
    assert boards == [truth[name]["hands"] for name in names]


def test_two_columns_get_advice_once():
    [sighting] = seen([picture({"N": DEAL["N"][:6], "E": DEAL["E"][:6]}, kind="720p").image] * 19)
    assert isinstance(sighting, Unreadable)
    assert "four columns" in sighting.advice


@needs_zbar
def test_each_tray_label_comes_before_its_board():
    first, second = picture(DEAL, 0, label="8001").image, picture(TURNED, 1, label="8002").image
    sightings = seen([first] * 3 + [second] * 3)
    order = [one.text if isinstance(one, LabelSeen) else one.layout for one in sightings]
    # A label is told when it appears, and again for each layout that it lies with.
    assert order == ["8001", "8001", 1, "8002", 2]


@needs_zbar
def test_a_labelled_deck():
    assert settled(seen([picture(DEAL, 1, kind="720p", labelled=True).image] * 2)) == [(1, DEAL)]


def fans(hands, **options):
    return table_picture(hands, 1, design=ORDINARY, size=(1600, 1200), **options).image


def test_boards_of_an_ordinary_pack_round_the_table_are_settled_in_turn():
    assert settled(seen([fans(DEAL)] * 2 + [fans(SWAPPED)] * 2)) == [(1, DEAL), (2, SWAPPED)]


def test_a_fan_that_is_short_is_named_with_its_place_and_completed_when_it_is_spread():
    short, whole = fans(DEAL, hidden=DEAL["S"][3:4]), fans(DEAL)
    first, last = seen([short, short, whole, whole])
    assert [(problem.kind, problem.seat) for problem in first.reading.problems] == [
        (ProblemKind.SHORT_HAND, "S")
    ]
    assert (first.settled, first.reading.hands, first.image is short) == (False, first.hands, True)
    assert (last.layout, last.hands, last.settled) == (1, DEAL, True)


def test_a_code_that_its_face_contradicts_is_never_gathered():
    wrong, other = DEAL["E"][4], DEAL["W"][2]
    modules = {**TABLE.modules, wrong: TABLE.modules[other]}
    *_, last = seen([lay(columns(DEAL, step=21), size=(340, 370), modules=modules, colour=True)] * 3)
    assert last.hands == DEAL | {"E": tuple(card for card in DEAL["E"] if card != wrong)}
