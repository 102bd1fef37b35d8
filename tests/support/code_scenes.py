"""Cards laid exactly where a test wants them, and ways to spoil their codes."""

import functools

import cv2
import numpy as np

from drivers.readers.reading import Witness
from drivers.simulated.faces import STYLES
from drivers.simulated.printed_pack import CODE_CENTRE, MODULE, PrintedPack
from drivers.simulated.stage import Pose, Stage, zoom
from tests.support.films import READER, TABLE

read_codes = functools.partial(READER.read, by=[Witness.CODES])
SCALE = 4
"""Pixels a millimetre, which is 2.8 pixels a module."""


def lay(cards, size=(340, 270), cloth=70, modules=TABLE.modules, colour=False):
    """A picture of a table of this many millimetres, with each card laid at its pose in turn."""
    stage = Stage(np.full((size[1] * SCALE, size[0] * SCALE, 3), cloth, np.uint8), zoom(SCALE))
    pack = PrintedPack(modules, STYLES[0], 0.1, 0.8, False, False)
    for card, pose in cards:
        stage.lay_card(pack, card, pose, 0.88)
    image = cv2.GaussianBlur(
        stage.image if colour else cv2.cvtColor(stage.image, cv2.COLOR_BGR2GRAY), (0, 0), 0.6
    )
    return cv2.add(image, _noise(image.shape), dtype=cv2.CV_8U)


@functools.cache
def _noise(shape):
    return np.random.default_rng(0).normal(0, 2, shape).round().astype(np.int16)


def columns(hands, step=11, drift=0, apart=72):
    return [
        (card, Pose(55 + apart * across + drift * down, 55 + step * down))
        for across, hand in enumerate(hands.values())
        for down, card in enumerate(hand)
    ]


def seen_aslant(image, *, squeeze=(1, 1), shear=0):
    """The picture as a distant camera at an angle has it: shorter one way, and with its rows sloping."""
    height, width = image.shape
    across, down = squeeze
    view = np.array([[across, 0, 0], [shear, down, max(0, -shear) * width]], float)
    size = round(across * width), round(down * height + abs(shear) * width)
    return cv2.warpAffine(image, view, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def code_at(pose):
    """The pixel at the middle of a card's top code."""
    return tuple(SCALE * length for length in pose.locate(CODE_CENTRE))


def paint(image, pose, first, last, grey, rows=(-4, 4)):
    """Paint over a card's top code, from the start of one module to the start of another (0 to 13)."""
    x, y = CODE_CENTRE
    corners = [(first, rows[0]), (last, rows[0]), (last, rows[1]), (first, rows[1])]
    points = [pose.locate((x + (u - 6.5) * MODULE, y + v * MODULE)) for u, v in corners]
    cv2.fillPoly(image, [np.int32(np.array(points) * SCALE * 16)], (grey,) * 3, cv2.LINE_AA, 4)
    return image


def without_a_side(card):
    """The top half of a card, whose near side is lost against something as white."""
    pose = Pose(60, 60)
    image = paint(lay([(card, pose)], size=(120, 120))[: 60 * SCALE], pose, 29, 90, 205, rows=(-40, 90))
    image[:, 87 * SCALE :] = image[:, 86 * SCALE, None]
    return image


def messages(reading):
    return " ".join(problem.message for problem in reading.problems)
