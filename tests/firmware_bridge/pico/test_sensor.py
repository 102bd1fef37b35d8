import random

import pytest

from firmware_bridge.codec import modules_mark
from firmware_bridge.pico.sensor import mark_of
from tests.support.firmware_rig import TABLE


def line(modules, left=14.3, width=96, seed=0):
    """128 pixels across a code whose bars print thin, blurred and with noise."""
    units = "".join(module * size for module, size in zip(modules, [8, *[11] * 11, 8], strict=True))
    units = units.replace("10", "00")
    noise = random.Random(seed)

    def ink(x):
        unit = (x - left) / width * 137
        return 0 <= unit < 137 and units[int(unit)] == "1"

    cover = [sum(ink(pixel + step / 4) for step in range(-1, 5)) / 6 for pixel in range(128)]
    return [int(50_000 - 35_000 * dark + noise.gauss(0, 1000)) for dark in cover]


@pytest.mark.parametrize(("left", "width"), [(14.3, 96), (30.8, 60), (3, 120)])
def test_every_code_is_read(left, width):
    for code in TABLE.modules.values():
        assert mark_of(line(code, left, width)) == modules_mark(code)


@pytest.mark.parametrize(
    "pixels",
    [
        [50_000] * 128,
        line("0" * 13),
        line("1" * 13),
        line("1010101001001", left=-3),
        line("1010101001001", width=20),
    ],
    ids=["flat", "blank", "black", "cut off", "too small"],
)
def test_what_is_not_a_clear_code_is_not_guessed(pixels):
    assert mark_of(pixels) is None


def test_a_half_faded_bar_is_not_guessed():
    pixels = line("1010101001001")
    pixels[25:38] = [max(light, 32_000) for light in pixels[25:38]]
    assert mark_of(pixels) is None
