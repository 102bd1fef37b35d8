"""The training scenes, which need no PyTorch. A wrong label here would be taught to the networks."""

from pathlib import Path

import numpy as np

from drivers.readers.faces import classifier
from drivers.readers.faces.names import name_cards
from drivers.readers.faces.poses import corrected, corrections, heights
from drivers.readers.faces.pyramid import ColourPyramid
from drivers.readers.faces.signals import RANKS, SUITS
from scripts.train_faces.album import render_album
from scripts.train_faces.scenes import POSE, SHOWING, SIGN, SUIT, Materials, render_scene

FONTS = Path(__file__).resolve().parents[2] / "station" / "print" / "fonts"
MATERIALS = Materials(tuple(sorted(FONTS.glob("*.ttf"))), ())


def test_an_album_keeps_the_scenes_that_its_seeds_give(tmp_path):
    album = render_album(range(3), MATERIALS, tmp_path)
    picture, labels, height = render_scene(2, MATERIALS)
    assert np.array_equal(album.pictures[2], picture)
    assert np.array_equal(album.labels[2], labels)
    assert album.heights[2] == height


def test_the_shipped_classifier_agrees_with_the_labels_of_new_scenes():
    agreed = []
    for seed in range(20):
        picture, labels, _ = render_scene(seed, MATERIALS)
        labels = labels[(labels[:, SHOWING] == 1) & (heights(labels) > 24)].astype(float)
        cards, _ = name_cards(classifier.look(ColourPyramid(picture), labels[:, POSE]).answers)
        printed = [SUITS[int(label[SUIT])] + RANKS[int(label[SIGN])] for label in labels]
        agreed += [card == other for card, other in zip(cards, printed, strict=True)]
    assert len(agreed) > 50
    assert np.mean(agreed) > 0.95


def test_the_correction_that_is_taught_leads_to_the_true_pose():
    rough, true = np.random.default_rng(0).uniform((0, 0, 5, 5, -0.4), (99, 99, 40, 40, 0.4), (2, 10, 5))
    assert np.allclose(corrected(rough, corrections(rough, true)), true)
