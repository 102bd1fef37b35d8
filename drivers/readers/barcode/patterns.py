"""What each pattern of 13 modules looks like through a lens, and which one explains a line of brightness.

We never threshold bars and measure them: at two pixels a module a thin bar is only a grey dip. Instead each
pattern is drawn at several blurs and compared with what was seen. A drawing may be shifted, stretched,
blurred, thinned and lit a little differently to suit (by least squares on its derivatives), so what is left
over is noise or damage, and the patterns compete on equal terms.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from drivers.readers.barcode.card import CODE_WIDTH
from drivers.readers.barcode.pyramid import Floats, Indices, spaced

SAMPLES = spaced(25 / 3, 51)
"""Where a code is sampled, in modules from its middle: three to a module, and two modules beyond each end."""

ALL_PATTERNS = tuple(f"10{inner:09b}01" for inner in range(512))

BLOT = "1" * 13
"""Always a rival, since a pip is very like seven thin bars out of focus."""

_BOUNDS = np.concatenate([[-CODE_WIDTH / 2], np.arange(-5.5, 6), [CODE_WIDTH / 2]])
_OUT_OF_FOCUS = [(spread, 0.0) for spread in (0.2, 0.3, 0.4, 0.5, 0.6, 0.72, 0.86, 1.05)]
_MOVING = [(0.3, smear) for smear in (1.6, 2.1, 2.6, 3.2, 4.0)]
"""Movement of over two modules turns bars into gaps: unless that is drawn, it passes for another card."""
_BLURS = np.array(_OUT_OF_FOCUS + _MOVING)
"""A standard deviation and a length of smear, in modules."""
_ROUGH_BLURS = np.array([1, 3, 5])
_THINNING = 0.08
"""How far inside its modules each edge of a printed bar lies."""
_STIFFNESS = np.diag([0, 0, 0.02, 0.02, 0.02, 0.5, 0.5, 0.3]).astype(np.float32)
"""What it costs to bend a drawing in each of the ways that `_drawings` lists."""
_RIVALS = 5


@dataclass(frozen=True)
class Fits:
    """The pattern that best explains each line, and how well."""

    pattern: Indices
    blur: Floats
    paper: Floats
    ink: Floats
    """How much darker than the paper a wide, sharp bar would be."""
    misfit: Floats
    """The root mean square of what is left unexplained, as a share of `ink`."""
    blemish: Floats
    """The most that any one module is too dark or too pale, as a share of `ink`."""
    lead: Floats
    """How many times more the next best pattern leaves unexplained."""


class PatternBank:
    """Drawings of the patterns that compete to explain a code."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = tuple(sorted({*patterns, BLOT}))
        inked = np.array([[int(module) for module in pattern] for pattern in self.patterns])
        self._drawings = np.stack([_drawings(inked, *blur) for blur in _BLURS]).astype(np.float32)
        self._shapes = _unit(self._drawings[:, :, 1])
        self._rough = self._shapes[_ROUGH_BLURS].reshape(-1, len(SAMPLES))
        normal = self._drawings @ self._drawings.swapaxes(2, 3) + _STIFFNESS
        self._inverses = np.linalg.inv(normal)
        modules = np.stack([_drawings(np.eye(13), *blur)[:, 1] for blur in _BLURS])
        self._probes = (modules / (modules * modules).sum(axis=2, keepdims=True)).astype(np.float32)

    def likeness(self, lines: Floats) -> Floats:
        """Each line's best correlation with a code, or 0 if it is more like a blot. This discards most."""
        scores = _unit(lines) @ self._rough.T
        best = scores.argmax(axis=1)
        is_blot = best % len(self.patterns) == self.patterns.index(BLOT)
        return np.where(is_blot, 0, scores[np.arange(len(lines)), best])

    def align(self, lines: Floats) -> tuple[Floats, Floats]:
        """A shift and a stretch for each line: its sample at u belongs at ``shift + u * (1 + stretch)``."""
        blur, pattern = np.divmod((_unit(lines) @ self._rough.T).argmax(axis=1), len(self.patterns))
        blur = _ROUGH_BLURS[blur]
        weights = self._inverses[blur, pattern] @ (self._drawings[blur, pattern] @ lines[:, :, None])
        shift, spread = (weights[:, 2:4, 0] / np.maximum(weights[:, 1], 1e-3)).clip(-0.5, 0.5).T
        return shift, spread / (CODE_WIDTH / 2)

    def fit(self, lines: Floats) -> Fits:
        """Fit lines of brightness that were sampled at `SAMPLES`, to within a third of a module."""
        count, each = len(lines), np.arange(len(lines))
        scores = _unit(lines) @ self._shapes.reshape(-1, len(SAMPLES)).T
        scores = scores.reshape(count, len(_BLURS), len(self.patterns))
        rivals = np.argpartition(-scores.max(axis=1), _RIVALS, axis=1)[:, :_RIVALS]
        blurs = scores[each[:, None], :, rivals].argmax(axis=2)
        drawings = self._drawings[blurs, rivals]
        weights = self._inverses[blurs, rivals] @ (drawings @ lines[:, None, :, None])
        drawn = (weights.swapaxes(2, 3) @ drawings)[:, :, 0]
        unexplained = ((lines[:, None] - drawn) ** 2).sum(axis=2)
        unexplained += (weights[..., 0] ** 2) @ _STIFFNESS.diagonal()
        best, second = np.argsort(unexplained, axis=1)[:, :2].T
        weight, blur, drawn = weights[each, best, :, 0], blurs[each, best], drawn[each, best]
        ink, left = np.maximum(weight[:, 1], 1e-3), lines - drawn
        return Fits(
            pattern=rivals[each, best],
            blur=np.hypot(_BLURS[blur, 0], _BLURS[blur, 1] / 12**0.5),
            paper=weight[:, 0],
            ink=ink,
            misfit=np.sqrt((left * left).mean(axis=1)) / ink,
            blemish=np.abs(self._probes[blur] @ left[:, :, None]).max(axis=(1, 2)) / ink,
            lead=unexplained[each, second] / (unexplained[each, best] + 1e-6),
        )


def _unit(lines: Floats) -> Floats:
    level = lines - lines.mean(axis=-1, keepdims=True)
    unit: Floats = level / (np.sqrt((level * level).sum(axis=-1, keepdims=True)) + 1e-6)
    return unit


def _drawings(inked: Floats, blur: float, smear: float) -> Floats:
    """By pattern: paper, bars, and their change with shift, stretch, light, blur, thinning and fading."""
    edges = np.diff(inked, axis=1, prepend=0, append=0)

    def bars(shift: float = 0, blur: float = blur, thinning: float = _THINNING) -> Floats:
        def stepped(places: Floats) -> Floats:
            z = (SAMPLES - shift - places[:, None] - smear * spaced(4 / 9, 9)[:, None, None]) / blur
            gaussian_edge: Floats = 0.5 + 0.5 * np.tanh(0.8 * z + 0.0357 * z**3).mean(axis=0)
            return gaussian_edge

        return (edges < 0) @ stepped(_BOUNDS - thinning) - (edges > 0) @ stepped(_BOUNDS + thinning)

    plain, small = bars(), 0.01
    place = np.broadcast_to(SAMPLES / (CODE_WIDTH / 2), plain.shape)
    shifted = (bars(shift=small) - plain) / small
    blurred = (bars(blur=blur + small) - plain) / small
    thinned = (bars(thinning=_THINNING + small) - plain) / small
    ways = [np.ones_like(plain), plain, shifted, shifted * place, place, blurred, thinned, plain * place]
    return np.stack(ways, axis=1)
