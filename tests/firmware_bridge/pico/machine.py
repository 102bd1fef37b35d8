# ruff: noqa: PTH107, PTH123, PTH208
"""Stands in for the Pico's ``machine`` module: cards that obey the pins in docs/hardware.md.

The test loads the hopper by writing ``hopper.json``, and is given the pockets in ``pockets.json`` by writing
``take``. A card is its 13 modules, and one that ends in ``!`` jams the first time that it is delivered.
"""

import json
import os

levels = {}
hopper, track, pockets = [], [], [[], [], [], []]
entering = []
pixel = [0]


def unique_id():
    return b"\x01\xab"


def _serve_the_person():
    files = os.listdir()
    if "hopper.json" in files:
        with open("hopper.json") as file:
            hopper[:0] = json.load(file) + [card.rstrip("!") for card in track]
        track.clear()
        os.remove("hopper.json")
    if "take" in files:
        with open("pockets.json", "w") as file:
            json.dump(pockets, file)
        pockets[:] = [[], [], [], []]
        os.remove("take")


def _card_at(number):
    if number == 5:
        _serve_the_person()
        return hopper
    if number == 6:
        return track
    if entering == [number]:
        return entering.pop()
    return 12 <= number <= 15 and pockets[number - 12]


def _switched_on(number):
    if number == 0 and hopper:
        track.append(hopper.pop())
    elif number == 1 and track and not track[0].endswith("!"):
        pocket = [levels[2], levels[3], levels[4], 1].index(1)
        pockets[pocket].append(track.pop())
        entering.append(8 + pocket)
    elif number == 17:
        pixel[0] = 0 if levels[16] else pixel[0] + 1


class Pin:
    IN, OUT, PULL_UP = range(3)

    def __init__(self, number, mode=IN, pull=None, value=0):
        self.number = number
        levels[number] = value

    def value(self, level=None):
        if level is None:
            return 0 if _card_at(self.number) else 1
        levels[self.number] = int(level)
        return _switched_on(self.number) if level else None


class ADC:
    def __init__(self, pin):
        assert pin.number in (26, 27)

    def read_u16(self):
        unit = (pixel[0] - 15) * 137 // 96
        return 9000 if 0 <= unit < 137 and track[0][(unit + 3) // 11] == "1" else 52000
