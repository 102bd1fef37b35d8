"""The reference machine on a Raspberry Pi Pico, and its main loop. docs/hardware.md describes the wiring."""

import os
import select
import sys
from binascii import hexlify
from time import sleep_us, ticks_diff, ticks_ms  # type: ignore[attr-defined]

import micropython
from machine import ADC, Pin, unique_id

from .firmware import Firmware
from .hardware import POCKETS, Hardware
from .sensor import mark_of

FEEDER, BELT = 0, 1
GATES = (2, 3, 4)  # Into N, E and S. A card that passes all three goes to W.
HOPPER, AT_SENSOR, TOO_THICK = 5, 6, 7
ENTRIES = (8, 9, 10, 11)
FLOORS = (12, 13, 14, 15)
ARRAY_START, ARRAY_CLOCK = 16, 17
SERVICE = 22
ARRAYS = (26, 27)

_PIXELS = 128
_MOVE_MS = 400  # A card that takes longer to arrive has jammed.
_SETTLE_MS = 500  # Long enough for a hand to be out of the way.


class _Switch:
    """An input that is pulled low by a card."""

    def __init__(self, number: int) -> None:
        self._pin = Pin(number, Pin.IN, Pin.PULL_UP)

    def on(self) -> bool:
        return not self._pin.value()


class _Settled:
    """Says that a switch is as wanted only once it has stayed so, since that may start a motor."""

    def __init__(self, number: int, wanted: bool) -> None:
        self._switch, self._wanted = _Switch(number), wanted
        self._since = ticks_ms()
        self._settled = True

    def holds(self) -> bool:
        if self._switch.on() != self._wanted:
            self._since, self._settled = ticks_ms(), False
        elif ticks_diff(ticks_ms(), self._since) >= _SETTLE_MS:
            self._settled = True
        return self._settled


class PicoHardware(Hardware):
    model = "pico-reference"

    def __init__(self) -> None:
        self.serial = hexlify(unique_id()).decode()
        self._feeder, self._belt = Pin(FEEDER, Pin.OUT, value=0), Pin(BELT, Pin.OUT, value=0)
        self._gates = [Pin(number, Pin.OUT, value=0) for number in GATES]
        self._start, self._clock = Pin(ARRAY_START, Pin.OUT, value=0), Pin(ARRAY_CLOCK, Pin.OUT, value=0)
        self._arrays = [ADC(Pin(number)) for number in ARRAYS]
        self._at_sensor, self._too_thick = _Switch(AT_SENSOR), _Switch(TOO_THICK)
        self._entries = [_Switch(number) for number in ENTRIES]
        self._hopper_loaded = _Settled(HOPPER, True)
        self._floors_bare = [_Settled(number, False) for number in FLOORS]

    def hopper_loaded(self) -> bool:
        return self._hopper_loaded.holds()

    def track_clear(self) -> bool:
        return not any(switch.on() for switch in [self._at_sensor] + self._entries)

    def occupied_pockets(self) -> str:
        return "".join([pocket for pocket, bare in zip(POCKETS, self._floors_bare) if not bare.holds()])

    def feed(self) -> int:
        began = ticks_ms()
        self._feeder.value(1)
        while not self._at_sensor.on() and ticks_diff(ticks_ms(), began) < _MOVE_MS:
            pass
        self._feeder.value(0)
        if not self._at_sensor.on():
            return 0
        return 2 if self._too_thick.on() else 1

    def read_codes(self) -> tuple[str | None, str | None]:
        self._scan()  # The arrays gather light from one scan to the next, so the first is stale.
        near, far = self._scan()
        return mark_of(near), mark_of(far)

    def _scan(self) -> tuple[list[int], list[int]]:
        near, far = [], []
        self._start.value(1)
        for _ in range(_PIXELS + 1):  # One more clock ends the scan.
            self._clock.value(1)
            self._start.value(0)
            near.append(self._arrays[0].read_u16())
            far.append(self._arrays[1].read_u16())
            self._clock.value(0)
        sleep_us(20)
        return near[:_PIXELS], far[:_PIXELS]

    def deliver(self, pocket: str) -> str | None:
        for letter, gate in zip(POCKETS, self._gates):
            gate.value(letter == pocket)
        self._belt.value(1)
        entered = self._await_landing()
        for output in [self._belt] + self._gates:
            output.value(0)
        return entered

    def _await_landing(self) -> str | None:
        began, entered = ticks_ms(), None
        while ticks_diff(ticks_ms(), began) < _MOVE_MS:
            passing = [at for at, entry in enumerate(self._entries) if entry.on()]
            if passing:
                entered = passing[0]
            elif entered is not None and not self._floors_bare[entered].holds():
                return POCKETS[entered]
        return None

    def load(self, slot: int) -> str | None:
        try:
            with open(f"run{slot}.json", "rb") as file:
                return file.read().decode()
        except OSError:
            return None

    def save(self, slot: int, text: str) -> None:
        with open("run.new", "wb") as file:
            file.write(text.encode())
        os.rename("run.new", f"run{slot}.json")  # Atomic on littlefs.


def main() -> None:
    """Serve the protocol on the USB port for ever, unless the service pin is tied to ground."""
    if _Switch(SERVICE).on():
        return
    micropython.kbd_intr(-1)  # Or a byte corrupted into Ctrl-C would stop the machine.
    firmware = Firmware(PicoHardware())
    poller = select.poll()
    poller.register(sys.stdin, select.POLLIN)
    while True:
        heard = b""
        while len(heard) < 256 and poller.poll(0 if heard or firmware.run.phase == "running" else 10):
            heard += sys.stdin.buffer.read(1)
        sys.stdout.buffer.write(firmware.receive(heard))
        sys.stdout.buffer.write(firmware.step())
