"""The firmware on simulated mechanics, without a port or a thread."""

import random

from drivers.readers.barcode.table import CARD_NAMES
from firmware_bridge.codec import Decoder
from firmware_bridge.pico.firmware import Firmware
from firmware_bridge.simulator.bench import Bench
from firmware_bridge.simulator.faults import Luck
from firmware_bridge.simulator.mechanics import Mechanics
from station.decks import load_deck

TABLE = load_deck()
HANDS = {pocket: list(CARD_NAMES[seat::4]) for seat, pocket in enumerate("NESW")}


def as_sets(board):
    return {pocket: sorted(hand) for pocket, hand in board.items()}


class Rig:
    def __init__(self):
        self.luck = Luck(0)
        self.mechanics = Mechanics(TABLE.modules, self.luck, "names", "0001")
        self.bench = Bench(self.mechanics, CARD_NAMES, random.Random(0))
        self.restart()

    def restart(self):
        self.firmware = Firmware(self.mechanics)

    def send(self, command):
        [(_, reply)] = Decoder().feed(self.firmware.receive(command.encode(1)))
        return reply

    def settle(self):
        """Let the machine run until it stops, and return its phase and the cause."""
        while self.firmware.run.phase == "running":
            self.firmware.step()
        return self.firmware.run.phase, self.firmware.run.cause
