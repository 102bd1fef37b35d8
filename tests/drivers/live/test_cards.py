import cv2
import numpy as np
import pytest

from drivers.camera import open_camera
from drivers.live import CardCamera
from drivers.readers.barcode.table import CodeTable
from drivers.readers.reader import Reader
from drivers.readers.reading import Witness
from drivers.simulated.optics import room
from drivers.simulated.scenes import board_picture, single_picture
from drivers.simulated.stage import Pose
from drivers.simulated.video import dealing_frames, write_video
from drivers.source import CardSeen, LabelSeen, Unreadable
from tests.support.code_scenes import paint, without_a_side
from tests.support.films import ORDINARY, READER, TABLE, Film, needs_zbar, shuffled, watch_to_the_end


def seen(frames):
    return watch_to_the_end(CardCamera(Film(frames), READER))


def test_a_pack_passed_over_the_camera_gives_each_card_once(tmp_path):
    pack = shuffled(1)
    video = write_video(tmp_path / "dealing.avi", dealing_frames(pack, TABLE))
    assert watch_to_the_end(CardCamera(open_camera(str(video)), READER)) == [CardSeen(card) for card in pack]


def test_a_card_shown_twice_is_seen_twice():
    shown = ["SA", "H7", "H7", "SA"]
    assert seen(dealing_frames(shown, TABLE, seed=1)) == [CardSeen(card) for card in shown]


def test_a_worn_card_is_reported_once_between_its_neighbours():
    first, worn, last = seen(dealing_frames(["D4", "CK", "S9"], TABLE, seed=2, unreadable={"CK"}))
    assert (first, type(worn), last) == (CardSeen("D4"), Unreadable, CardSeen("S9"))


def test_an_empty_view_gives_nothing():
    assert seen([room((640, 480), np.random.default_rng(0))] * 15) == []


def test_one_frame_is_never_believed_nor_two_in_the_middle_of_another_card():
    ace, king = (single_picture(card, TABLE).image for card in ("SA", "SK"))
    assert seen([king, ace, ace, ace, king, king, ace, ace]) == [CardSeen("SA")]


def test_a_card_that_stays_while_its_codes_come_and_go_is_seen_once():
    clear, worn = (list(dealing_frames(["H5"], TABLE, unreadable=cards))[3] for cards in ((), {"H5"}))
    assert seen([clear] * 2 + [worn] * 12 + [clear] * 3) == [CardSeen("H5")]


@pytest.mark.parametrize("way", [1, -1], ids=["plain", "mirror"])
def test_a_half_covered_card_reads_once_a_whole_one_has_shown_whether_the_camera_mirrors(way):
    whole = single_picture("H5", TABLE).image[:, ::way].copy()
    no_index = paint(without_a_side("SK"), Pose(60, 60), -47, -33, 205, rows=(0, 28))
    half = cv2.cvtColor(no_index[:, ::way], cv2.COLOR_GRAY2BGR)
    assert seen([half] * 3 + [whole] * 2 + [half] * 3) == [CardSeen("H5"), CardSeen("SK")]


def test_several_cards_at_once_are_not_dealt():
    [sighting] = seen([board_picture({"N": ["SA"], "E": ["H2"]}, TABLE, "720p").image] * 12)
    assert "one at a time" in sighting.advice


@needs_zbar
def test_a_tray_label_and_a_labelled_deck():
    frames = dealing_frames(["800750696812", "DT", "C2", "SQ"], TABLE, labelled=True)
    assert seen(frames) == [LabelSeen("800750696812"), CardSeen("DT"), CardSeen("C2"), CardSeen("SQ")]


def test_an_ordinary_pack_is_dealt_with_no_setting():
    shown = ["SA", "H6", "H9", "H9", "DT", "CQ"]
    assert seen(dealing_frames(shown, None, design=ORDINARY)) == [CardSeen(card) for card in shown]


@pytest.mark.parametrize(("table", "rows", "needed"), [(TABLE, 480, 2), (None, 480, 3), (None, 240, 4)])
def test_the_less_that_a_frame_shows_the_more_frames_must_agree(table, rows, needed):
    frame = list(dealing_frames(["D7"], table, design=ORDINARY))[3][:rows]
    assert (seen([frame] * (needed - 1)), seen([frame] * needed)) == ([], [CardSeen("D7")])


def test_a_card_whose_code_and_face_differ_is_never_dealt():
    swapped = CodeTable({**TABLE.modules, "D7": TABLE.modules["D8"], "D8": TABLE.modules["D7"]})
    frame = list(dealing_frames(["D7"], swapped, design=ORDINARY))[3]
    assert [type(sighting) for sighting in seen([frame] * 12)] == [Unreadable]


def test_each_card_of_a_coded_pack_is_held_against_its_face():
    swapped = CodeTable({**TABLE.modules, "D7": TABLE.modules["D8"], "D8": TABLE.modules["D7"]})
    frames = dealing_frames(["SA", "D7", "C4"], swapped, design=ORDINARY)
    assert seen(frames) == [CardSeen("SA"), CardSeen("C4")]


def test_a_card_without_a_code_is_dealt_by_its_face_among_coded_ones():
    packs = (("SA", TABLE), ("H5", None), ("C4", TABLE))
    frames = [frame for card, table in packs for frame in dealing_frames([card], table, design=ORDINARY)]
    assert seen(frames) == [CardSeen("SA"), CardSeen("H5"), CardSeen("C4")]


def test_a_coded_pack_has_its_faces_read_about_once_a_card():
    asked = []

    class Counted(Reader):
        def read(self, image, *, by, **more):
            asked.append(Witness.FACES in by)
            return super().read(image, by=by, **more)

    pack = shuffled(2)[:8]
    sightings = watch_to_the_end(CardCamera(Film(dealing_frames(pack, TABLE)), Counted(TABLE)))
    assert sightings == [CardSeen(card) for card in pack]
    assert len(pack) <= sum(asked) <= len(pack) + 4
