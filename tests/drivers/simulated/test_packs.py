from dataclasses import replace

import numpy as np
import pytest

from drivers.simulated.packs import ENGLISH, FRENCH, GERMAN, draw_face, random_pack

CARDS = [suit + rank for suit in "SHDC" for rank in "AKQJT98765432"]


def printed_at(face, place):
    top, left = round(place.y - place.height / 2), round(place.x - place.width / 2)
    return face.image[top : top + place.height, left : left + place.width]


def test_a_seed_gives_the_same_pack_and_another_seed_a_different_one():
    first, again, other = (draw_face(random_pack(seed), "HQ", 4).image for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("seed", range(4))
def test_every_card_of_a_pack_has_an_index_of_its_own(seed):
    faces = [draw_face(random_pack(seed), card, 4) for card in CARDS]
    assert len({printed_at(face, face.indices[0]).tobytes() for face in faces}) == 52


@pytest.mark.parametrize(("four", "angles"), [(False, [0, 180]), (True, [0, 180, 0, 180])])
def test_the_places_given_hold_the_same_index_the_right_way_up(four, angles):
    pack = replace(random_pack(3), four_indices=four)
    face = draw_face(pack, "S7", 5)
    first = printed_at(face, face.indices[0])
    assert [place.angle for place in face.indices] == angles
    assert first[0].min() < 150, "the rank touches the top of its place"
    for place in face.indices:
        assert np.array_equal(np.rot90(printed_at(face, place), place.angle // 90), first)


@pytest.mark.parametrize(("letters", "printed"), [(ENGLISH, "AKQJ"), (FRENCH, "1RDV"), (GERMAN, "AKDB")])
def test_the_honours_are_lettered_in_the_packs_language(letters, printed):
    pack = replace(random_pack(0), letters=letters, ten="10")
    assert "".join(pack.lettering(rank) for rank in "AKQJT9") == printed + "109"
