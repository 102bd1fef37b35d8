"""The shipped networks, on packs lettered in a font that they were not trained on and on real photographs."""

import json
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from drivers.readers.faces import classifier, detector
from drivers.readers.faces.finder import find_indices as find
from drivers.readers.faces.names import name_cards
from drivers.readers.faces.networks import WEIGHTS
from drivers.readers.faces.pyramid import ColourPyramid
from drivers.simulated.packs import ENGLISH, FRENCH, GERMAN, draw_face, random_pack
from tests.support.reference import shared

FONTS = sorted((Path(__file__).resolve().parents[4] / "station" / "print" / "fonts").glob("*.ttf"))
CARDS = [suit + rank for suit in "SHDC" for rank in "AKQJT98765432"]
HAND = ["SA", "HK", "DQ", "CJ", "ST", "H9", "D8", "C7", "S6", "H5", "D4", "C3", "S2"]
PLAIN = replace(random_pack(1, FONTS, pip_fonts=FONTS), letters=ENGLISH, ten="10", four_indices=False)
CLOTH = (52, 98, 30)


def on_cloth(image, margin=40):
    return cv2.copyMakeBorder(image, *[margin] * 4, cv2.BORDER_CONSTANT, value=CLOTH)


def corners(cards, pack=PLAIN, scale=3):
    """The top left corner of each card, thirteen to a row."""
    cut = [on_cloth(draw_face(pack, card, scale).image[: 34 * scale, : 22 * scale], 3) for card in cards]
    return on_cloth(np.vstack([np.hstack(cut[at : at + 13]) for at in range(0, len(cut), 13)]))


def named(sighted):
    return sorted(index.card for index in sighted.indices if index.card)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"letters": FRENCH},
        {"letters": GERMAN},
        {"ten": "T"},
        {"inks": ((30, 30, 30), (40, 35, 200), (40, 35, 200), (30, 30, 30))},
        {"inks": ((30, 30, 30), (40, 35, 200), (20, 125, 240), (105, 105, 105))},
        {"rank_height": 13, "rank_width": 9, "suit_height": 9, "suit_width": 8, "pip_height": 9},
    ],
    ids=["English", "French", "German", "T", "two colours", "four colours", "jumbo"],
)
def test_a_whole_pack_is_named(changes):
    sighted = find(corners(CARDS, replace(PLAIN, **changes)))
    assert named(sighted) == sorted(CARDS)
    assert not sighted.mirrored


@pytest.mark.parametrize("angle", range(0, 360, 40))
def test_an_index_is_placed_and_a_nine_is_no_six_at_any_angle(angle):
    face = draw_face(PLAIN, "H9", 3)
    turn = cv2.getRotationMatrix2D((85, 132), -angle, 1) + np.array([(0, 0, 115), (0, 0, 68)])
    sighted = find(cv2.warpAffine(face.image, turn, (400, 400), borderValue=CLOTH))
    assert named(sighted) == ["H9", "H9"]
    for place in face.indices:
        centre = turn @ (place.x, place.y, 1)
        index = min(sighted.indices, key=lambda index: math.dist((index.x, index.y), centre))
        assert math.dist((index.x, index.y), centre) < 0.1 * place.height
        assert abs((index.angle - angle - place.angle + 180) % 360 - 180) < 8
        assert index.height == pytest.approx(place.height, rel=0.12)


@pytest.mark.parametrize("scale", [1.3, 2, 4.5, 10, 22])
def test_each_index_is_found_once_whatever_its_size(scale):
    face = draw_face(replace(PLAIN, four_indices=True), "DK", 22).image
    picture = on_cloth(cv2.resize(face, None, fx=scale / 22, fy=scale / 22, interpolation=cv2.INTER_AREA))
    assert named(find(picture)) == ["DK"] * 4


def test_a_mirror_image_is_recognised_and_named_rightly():
    sighted = find(cv2.flip(corners(HAND), 1))
    assert sighted.mirrored
    assert named(sighted) == sorted(HAND)


def test_a_grey_picture_is_read():
    assert named(find(cv2.cvtColor(corners(["SA", "C7", "S2"]), cv2.COLOR_BGR2GRAY))) == ["C7", "S2", "SA"]


def test_a_card_whose_suit_is_covered_is_not_guessed():
    face = draw_face(PLAIN, "SA", 4)
    place = face.indices[0]
    assert (
        named(find(on_cloth(face.image[: round(place.y - place.height / 2 + place.rank_height + 2)]))) == []
    )


def test_the_pips_and_pictures_of_a_card_are_not_indices():
    inset = round(3 * (PLAIN.side_margin + 1.4 * PLAIN.rank_width))
    bodies = [on_cloth(draw_face(PLAIN, card, 3).image[:, inset:-inset], 4) for card in CARDS]
    assert named(find(np.vstack([np.hstack(bodies[at : at + 13]) for at in range(0, 52, 13)]))) == []


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (47, 49), (481, 643)])
def test_noise_and_blank_pictures_of_any_shape_hold_nothing(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert find(noise).indices == find(noise * 0).indices == ()


def test_indices_well_below_the_least_height_are_not_looked_for():
    picture = corners(HAND)
    height = find(picture).indices[0].height
    assert named(find(picture, least_height=height * 2 / 3)) == sorted(HAND)
    assert named(find(picture, least_height=height * 4)) == []


def test_searching_in_strips_finds_the_same_places(monkeypatch):
    picture = corners(CARDS, scale=2)
    whole = detector.likely_places(picture)
    monkeypatch.setattr(detector, "_STRIP_PIXELS", 1)
    assert len(whole) >= 52
    assert np.sort(detector.likely_places(picture), axis=0) == pytest.approx(np.sort(whole, axis=0), abs=0.01)


def test_threads_may_share_a_finder():
    hands = [CARDS[start::7] for start in range(6)]
    with ThreadPoolExecutor(3) as threads:
        sightings = threads.map(find, [corners(hand) for hand in hands])
    assert [named(sighted) for sighted in sightings] == [sorted(hand) for hand in hands]


def test_what_was_sighted_keeps_its_cards_out_of_logs():
    sighted = find(corners(["SA"]))
    assert named(sighted) == ["SA"]
    assert "SA" not in repr(sighted)


def test_an_index_can_be_imported_without_opencv():
    code = "import sys, drivers.readers.faces.index; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=WEIGHTS.parents[3]).returncode == 0


def test_the_networks_come_to_five_megabytes_at_most():
    sizes = [path.stat().st_size for path in WEIGHTS.glob("*.onnx")]
    assert len(sizes) == 3
    assert sum(sizes) <= 5_000_000


def test_a_real_photograph_of_a_whole_pack_is_named():
    folder, name = shared("cards/photos"), "mabrkr-allcards.jpg"
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))[name]
    assert set(named(find(cv2.imread(str(folder / name))))) == set(truth["cards"])


def test_one_near_card_does_not_end_the_search_for_small_ones():
    picture = cv2.copyMakeBorder(corners(HAND, scale=2), 0, 700, 0, 200, cv2.BORDER_CONSTANT, value=CLOTH)
    picture[170:-10, 40:496][:704] = draw_face(PLAIN, "HA", 8).image[: len(picture) - 180]
    assert named(find(picture)) == sorted([*HAND, "HA", "HA"])


def test_bare_cloth_is_not_searched_but_faint_print_is(monkeypatch):
    searched, answer = [], detector._answer
    monkeypatch.setattr(detector, "_answer", lambda part: searched.append(part.size) or answer(part))
    glared = cv2.convertScaleAbs(draw_face(PLAIN, "D8", 2).image, alpha=0.3, beta=160)
    picture = on_cloth(glared, 400)
    assert len(detector.likely_places(picture)) >= 2
    assert sum(searched) < picture.size / 8
    assert named(find(picture)) == ["D8", "D8"]


def test_a_place_found_sideways_is_tried_again_as_its_neighbour_lies():
    pyramid = ColourPyramid(corners(HAND))
    first, second = sorted(find(pyramid.picture(1)).indices, key=lambda index: index.x)[:2]
    known = classifier.look(pyramid, np.array([(first.x, first.y, 0, -first.height, 0)]))
    sideways = np.array([(second.x, second.y, -0.9 * second.height, -0.3 * second.height, 0)])
    assert len(classifier.examine(pyramid, sideways, known)) == 1
    found = classifier.examine(pyramid, classifier.as_neighbours_lie(sideways, known), known)
    assert sorted(name_cards(found.answers)[0]) == sorted(HAND[:2])
