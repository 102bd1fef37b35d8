"""The firmware as it is flashed, under the real interpreter, on simulated pins and a pseudo-terminal."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from drivers.dealer import Dealer, Dealt, Need
from firmware_bridge import pico
from tests.support.firmware_rig import HANDS, TABLE, as_sets

FIRMWARE = Path(pico.__file__).parent
PAGE = (FIRMWARE.parents[1] / "docs/hardware.md").read_text(encoding="utf-8")


class Pico:
    def __init__(self, flash):
        import tty

        shutil.copytree(FIRMWARE, flash / "pico")
        shutil.copy(Path(__file__).with_name("machine.py"), flash)
        (flash / "main.py").write_text(re.search(r"f\.write\('(.*?)'\)", PAGE)[1], encoding="utf-8")
        self.flash, self.asked = flash, []
        self.usb, self.host_end = os.openpty()
        tty.setraw(self.host_end)
        self.port = os.ttyname(self.host_end)
        self.switch_on()

    def switch_on(self):
        # A Pico has about 190 kB of heap, and its words are half the size.
        command = ["micropython", "-X", "heapsize=256k", "main.py"]
        self.process = subprocess.Popen(command, cwd=self.flash, stdin=self.usb, stdout=self.usb)

    def switch_off(self):
        self.process.kill()
        self.process.wait()

    def load(self, codes):
        (self.flash / "draft").write_text(json.dumps(codes), encoding="utf-8")
        (self.flash / "draft").replace(self.flash / "hopper.json")

    def taken(self):
        pockets = json.loads((self.flash / "pockets.json").read_text(encoding="utf-8"))
        return {
            pocket: sorted(map(TABLE.card_for, hand)) for pocket, hand in zip("NESW", pockets, strict=True)
        }

    def ask(self, request):
        assert self.process.poll() is None
        if request is None:
            return
        self.asked.append(request.need)
        if request.need is Need.LOAD_PACK:
            self.load([code + "!" * (card == "H7") for card, code in TABLE.modules.items()])
        elif request.need is Need.LOAD_HAND:
            self.load([TABLE.modules[card] for card in HANDS[request.hand]])
        elif request.need is Need.CLEAR_TRACK:
            self.load([])
        elif request.need in (Need.TAKE_BOARD, Need.RETURN_HANDS):
            (self.flash / "take").touch()

    def confirmed(self):
        return not (self.flash / "hopper.json").exists()


@pytest.fixture
def machine(tmp_path):
    if sys.platform == "win32" or not shutil.which("micropython"):
        pytest.skip("micropython is not on the PATH")
    machine = Pico(tmp_path)
    yield machine
    machine.switch_off()
    os.close(machine.usb)
    os.close(machine.host_end)


def test_it_deals_through_a_jam_and_remembers_the_board_after_a_restart(machine):
    with Dealer(machine.port, TABLE) as dealer:
        assert (dealer.identify().model, dealer.identify().serial) == ("pico-reference", "01ab")
        assert dealer.deal("one", HANDS, operator=machine) == Dealt()
        assert machine.taken() == as_sets(HANDS)
        machine.switch_off()
        machine.switch_on()
        assert dealer.deal("one", HANDS, operator=machine) == Dealt()
    assert machine.asked == [Need.LOAD_PACK, Need.CLEAR_TRACK, Need.TAKE_BOARD]


def test_it_reads_a_board_back(machine):
    with Dealer(machine.port, TABLE) as dealer:
        assert as_sets(dealer.read_back("one", operator=machine).hands) == as_sets(HANDS) == machine.taken()


def test_the_pin_table_is_the_firmwares():
    pins = {}
    for line in (FIRMWARE / "board.py").read_text(encoding="utf-8").splitlines():
        if found := re.match(r"([A-Z][A-Z_, ]*) = ([^#]*)", line):
            names, values = found[1].split(", "), ast.literal_eval(found[2].strip())
            pins.update(zip(names, values if len(names) > 1 else [values], strict=True))
    rows = re.findall(r"^\| `([A-Z_]+)` \| ([\d, ]+) \|", PAGE, re.MULTILINE)
    assert len(pins) == 12
    assert {name: ast.literal_eval(numbers) for name, numbers in rows} == pins
