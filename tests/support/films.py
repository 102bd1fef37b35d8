"""Deals, and ways to play frames to a source."""

import random

import pytest

from drivers.camera import Frame
from drivers.labels import zbar_problem
from drivers.readers.barcode.table import CARD_NAMES
from drivers.simulated.packs import random_pack
from drivers.source import Ended
from station.card_reader import reader_for
from station.decks import load_deck

TABLE = load_deck()
READER = reader_for(TABLE)
ORDINARY = random_pack(0)
needs_zbar = pytest.mark.skipif(zbar_problem() is not None, reason="libzbar is not installed")


def shuffled(seed):
    return random.Random(seed).sample(CARD_NAMES, 52)


def dealt(seed):
    pack = shuffled(seed)
    return {seat: tuple(pack[13 * n : 13 * n + 13]) for n, seat in enumerate("NESW")}


class Film:
    """Pictures as frames, ten a second."""

    def __init__(self, images):
        self._frames = (Frame(image, number / 10) for number, image in enumerate(images))

    def next(self, timeout):
        return next(self._frames, Ended())

    def close(self):
        self._frames.close()


def watch_to_the_end(source):
    sightings = []
    while not isinstance(sighting := source.watch(1), Ended):
        sightings += [sighting] if sighting else []
    source.close()
    return sightings
