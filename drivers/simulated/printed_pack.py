"""Simulated cards with their codes, and tray labels. Lengths are millimetres."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby

import numpy as np
import segno

from drivers.code128 import code_128_bars
from drivers.simulated.faces import WIDTH, Colour, Pixels, Style, blank, face
from drivers.simulated.packs import Pack, draw_face

CODE_WIDTH, CODE_HEIGHT = 8.8, 4.5
CODE_LEFT = WIDTH - 13.1 - CODE_WIDTH
CODE_CENTRE = (CODE_LEFT + CODE_WIDTH / 2, 0.6 + CODE_HEIGHT / 2)
MODULE = CODE_WIDTH * 11 / 137
LABEL_SIZE = (70.0, 50.0)

_EDGES = [CODE_LEFT + units * CODE_WIDTH / 137 for units in accumulate([0, 8, *[11] * 11, 8])]
_INK = (34, 28, 30)

Bars = Sequence[tuple[float, float]]
"""Where each bar starts and ends."""


@dataclass(frozen=True)
class PrintedPack:
    """How one pack of cards was printed."""

    modules: Mapping[str, str]
    """A card that is not listed has no code."""
    style: Style | Pack
    """One of the few fixed styles, or a made-up ordinary pack."""
    thinning: float = 0.1
    """How much narrower a bar prints than it should."""
    code_top: float = 0.6
    brown_reds: bool = False
    labelled: bool = False
    """The cards carry Code 128 labels in place of a printed code."""
    worn: frozenset[str] = frozenset()
    """These cards have lost their codes and their indices."""

    def card(self, name: str, scale: int) -> Pixels:
        """The face with a code at each end, at `scale` pixels a millimetre."""
        image = _face(name, self.style, scale).copy()
        ink = (48, 58, 104) if self.brown_reds and name[0] in "HD" else _INK
        for end in (image, image[::-1, ::-1]):
            if name in self.worn:
                end[: 27 * scale, : 13 * scale] = end[: 27 * scale, -13 * scale :] = self.style.paper
            elif self.labelled:
                end[: round(7.5 * scale), round(8 * scale) :] = 250
                _print_bars(end, _code_128(name, 14.4, 36.2), 0.5, 5.4, _INK, scale)
            elif name in self.modules:
                _print_bars(end, self._bars(name), self.code_top, CODE_HEIGHT, ink, scale)
        return image

    def _bars(self, name: str) -> Bars:
        bars, start = [], 0
        for module, run in groupby(self.modules[name]):
            end = start + len(list(run))
            if module == "1":
                bars.append((_EDGES[start] + self.thinning / 2, _EDGES[end] - self.thinning / 2))
            start = end
        return bars


@lru_cache(maxsize=112)
def _face(name: str, style: Style | Pack, scale: int) -> Pixels:
    return face(name, style, scale) if isinstance(style, Style) else draw_face(style, name, scale).image


def tray_label(text: str, scale: int) -> Pixels:
    """A label that carries the text as a QR code and as Code 128."""
    image = blank(round(LABEL_SIZE[0] * scale), round(LABEL_SIZE[1] * scale), (248, 248, 248))
    matrix = np.array(segno.make_qr(text).matrix, bool)
    cells = np.arange(30 * scale) * len(matrix) // (30 * scale)
    image[4 * scale : 34 * scale, 20 * scale : 50 * scale][matrix[np.ix_(cells, cells)]] = _INK
    _print_bars(image, _code_128(text, 6, 58), 38, 9, _INK, scale)
    return image


def _code_128(text: str, left: float, width: float) -> Bars:
    bars = code_128_bars(text)
    module = width / bars[-1][1]
    return [(left + start * module, left + end * module) for start, end in bars]


def _print_bars(image: Pixels, bars: Bars, top: float, height: float, ink: Colour, scale: int) -> None:
    """Shade each pixel by the share of it that a bar covers, so that widths are true at any scale."""
    first, last = int(bars[0][0] * scale), int(bars[-1][1] * scale) + 1
    pixels = np.arange(first, last)[:, None]
    starts, ends = np.array(bars).T * scale
    cover = (np.minimum(pixels + 1, ends) - np.maximum(pixels, starts)).clip(0).sum(axis=1)[:, None]
    area = image[round(top * scale) : round((top + height) * scale), first:last]
    area[:] = area * (1 - cover) + np.array(ink) * cover
