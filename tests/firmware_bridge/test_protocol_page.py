"""The examples in docs/dealer-protocol.md, byte for byte."""

import re
import zlib
from pathlib import Path

import pytest

from drivers.readers.barcode.table import CARD_NAMES
from firmware_bridge.codec import Cause
from tests.support.firmware_rig import Rig

PAGE = (Path(__file__).parents[2] / "docs/dealer-protocol.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```transcript\n(.*?)```", PAGE, re.DOTALL)


def act(rig, direction):
    if direction.startswith("the hopper is given "):
        rig.mechanics.hopper = direction.split()[4:][::-1]
        return
    {
        "a sorted pack is loaded": lambda: rig.mechanics.hopper.extend(CARD_NAMES[::-1]),
        "the next card jams": lambda: rig.luck.arrange("jam"),
        "two cards stick together": lambda: rig.luck.arrange("double_feed"),
        "the track is cleared": rig.bench.clear_track,
        "the pockets are emptied": rig.bench.take_board,
        "the power goes and comes back": rig.restart,
    }[direction]()


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_firmware_says_what_the_example_shows(example):
    rig, said, skipping = Rig(), [], False
    rig.mechanics.model = "example"
    for line in example.splitlines():
        if line.startswith("("):
            act(rig, line.strip("()"))
        elif line.startswith(">"):
            assert not said
            said += rig.firmware.receive(line[2:].encode() + b"\n").decode().splitlines()
        elif line == "...":
            skipping = True
        else:
            for _ in range(53):
                said = said or rig.firmware.step().decode().splitlines()
                said = [frame for frame in said if not (skipping and frame.startswith("$0 CARD"))]
            assert said.pop(0) == line[2:]
            skipping = False
    assert not said


def test_the_checksums_are_zlibs():
    frames = re.findall(r"^< \$(.*)\*(.*)$", PAGE, re.MULTILINE)
    assert len(frames) > 20
    assert [checksum for _, checksum in frames] == [f"{zlib.crc32(body.encode()):08X}" for body, _ in frames]


@pytest.mark.parametrize("cause", sorted(set(Cause) - {Cause.NONE, Cause.OTHER}))
def test_the_page_explains_every_cause(cause):
    assert re.search(f"`(halted|failed) {cause}`", PAGE)
