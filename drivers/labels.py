"""Standard bar codes in a picture: tray labels, and decks marked with Code 128. zbar decodes them.

Left to itself zbar scans only along rows and columns, which misses a thin label at a slant, and it
reports equal codes once, which would hide a card that is there twice. So we find the striped patches
ourselves, straighten each, and hand zbar one line of it at a time.
"""

import math
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]

LONGEST_SIDE = 2800
"""A larger picture is shrunk to this before it is searched."""
_CELL = 8
_MOST_PATCHES = 150
_SHORTEST = 64
"""Pixels. The shortest label has 57 modules."""
_FEWEST_EDGES = 26
_MAC_LIBRARIES = "/opt/homebrew/lib:/opt/local/lib:/usr/local/lib:/usr/lib"
"""Python alone does not look in the first, which is Homebrew's on Apple silicon."""


@dataclass(frozen=True)
class Label:
    """One printed Code 128 symbol, by its middle in the picture."""

    text: str = field(repr=False)
    x: float
    y: float
    angle: float
    """Degrees clockwise from upright."""
    length: float
    """In pixels. zbar stops short of the last bars, so this is five modules less than the whole symbol."""


@cache
def zbar_problem() -> str | None:
    """Why labels cannot be read on this computer and how to mend it, or None if they can."""
    if sys.platform == "darwin":
        os.environ.setdefault("DYLD_FALLBACK_LIBRARY_PATH", _MAC_LIBRARIES)
    try:
        from pyzbar import pyzbar  # noqa: F401
    except (ImportError, OSError):
        mend = {
            "darwin": "run 'brew install zbar'",
            "win32": "install Microsoft's Visual C++ 2013 Redistributable, which it needs",
        }.get(sys.platform, "run 'sudo apt install libzbar0', or install your system's zbar package")
        return f"the camera cannot read Code 128 labels without the zbar library: {mend}"
    return None


def read_labels(grey: Pixels, longest_side: int = LONGEST_SIDE) -> list[Label]:
    """Return the Code 128 labels in a grey picture. There are none without zbar."""
    if zbar_problem() or min(grey.shape) < 4 * _CELL:
        return []
    grey, shrink = _shrunk(grey, longest_side)
    patches = list(_striped_patches(grey))
    lines = [line for points, direction in patches for line in _scan(grey, points, direction)]
    if len(_join(lines)) > 4:
        # A patch may be a whole column, whose cards are not quite parallel.
        lines += [
            line for points, way in patches for off in (-0.1, 0.1) for line in _scan(grey, points, way + off)
        ]
    return [
        replace(label, x=label.x * shrink, y=label.y * shrink, length=label.length * shrink)
        for label in _join(lines)
    ]


def read_qr_codes(grey: Pixels, longest_side: int = LONGEST_SIDE) -> list[str]:
    """Return the text of each QR code in a grey picture. Without zbar, OpenCV's slower reader is used."""
    grey, _ = _shrunk(grey, longest_side)
    if not zbar_problem():
        return [_text(symbol) for symbol in _decode(grey, "QRCODE")]
    if min(grey.shape) < 4 * _CELL:
        return []
    return [text for text in cv2.QRCodeDetectorAruco().detectAndDecodeMulti(grey)[1] if text]


def _shrunk(grey: Pixels, longest_side: int) -> tuple[Pixels, float]:
    shrink = max(1.0, max(grey.shape) / longest_side)
    size = tuple(max(_CELL, round(side / shrink)) for side in grey.shape[::-1])
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA), shrink


def _decode(grey: Pixels, symbology: str) -> list[Any]:
    from pyzbar import pyzbar

    height, width = grey.shape
    return list(pyzbar.decode((grey.tobytes(), width, height), [pyzbar.ZBarSymbol[symbology]]))


def _text(symbol: Any) -> str:
    return str(symbol.data.decode("utf-8", "replace"))


def _striped_patches(grey: Pixels) -> Iterator[tuple[Pixels, float]]:
    """The points of each patch whose edges run one way, and the direction across them in radians."""
    size = (grey.shape[1] // _CELL, grey.shape[0] // _CELL)
    grey = grey[: size[1] * _CELL, : size[0] * _CELL]

    def mean(values: Pixels) -> Pixels:
        return cv2.blur(cv2.resize(values, size, interpolation=cv2.INTER_AREA), (2, 2))

    dx, dy = cv2.Scharr(grey, cv2.CV_32F, 1, 0), cv2.Scharr(grey, cv2.CV_32F, 0, 1)
    xx, yy, xy = mean(dx * dx), mean(dy * dy), mean(dx * dy)
    cosine, sine = xx - yy, 2 * xy
    strength = np.hypot(cosine, sine)
    light = 16 * (mean(grey).astype(np.float32) + 10)
    # Across stripes the slopes cancel, and across the edge of a card they do not.
    striped = (strength > 0.6 * (xx + yy)) & (strength > 3 * (mean(dx) ** 2 + mean(dy) ** 2))
    mask: Pixels = (striped & (strength > (0.1 * light) ** 2)).astype(np.uint8)
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    count, patches, stats, _ = cv2.connectedComponentsWithStats(mask)
    for patch in sorted(range(1, count), key=lambda n: -stats[n, cv2.CC_STAT_AREA])[:_MOST_PATCHES]:
        if math.hypot(*stats[patch, 2:4]) * _CELL >= _SHORTEST:
            rows, columns = np.nonzero(patches == patch)
            direction = math.atan2(sine[rows, columns].sum(), cosine[rows, columns].sum()) / 2
            yield np.c_[columns, rows] * _CELL, direction


def _scan(grey: Pixels, points: Pixels, direction: float) -> Iterator[Label]:
    """Decode lines across one patch. Each is three pixels thick, against noise, and stretched to twice."""
    along = np.array([math.cos(direction), math.sin(direction)])
    across = np.array([-along[1], along[0]])
    length = float(np.ptp(points @ along))
    if length < _SHORTEST:
        return
    margin = min(length / 2, 250)
    origin = ((points @ along).min() - margin) * along + ((points @ across).min() - 4) * across
    width, count = round(2 * (length + 2 * margin)), int(np.ptp(points @ across) + 9) // 3
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    straight = cv2.warpAffine(
        grey, np.c_[along / 2, across, origin], (width, 3 * count), None, flags, cv2.BORDER_REPLICATE
    )
    lines = cv2.resize(straight, (width, count), interpolation=cv2.INTER_AREA)
    lines = _black_and_white(lines)
    for row in np.flatnonzero(np.count_nonzero(np.diff(lines), axis=1) >= _FEWEST_EDGES):
        for text, start, end, forwards in _decode_line(lines[row : row + 1]):
            x, y = origin + along * (start + end) / 4 + across * (3 * row + 1)
            angle = (math.degrees(direction) + (0 if forwards else 180)) % 360
            yield Label(text, float(x), float(y), angle, (end - start) / 2)


def _black_and_white(lines: Pixels) -> Pixels:
    """Cut each line between its paper and its ink, since zbar takes noise in a margin for bars."""
    near = np.ones((1, 101), np.uint8)
    paper, ink = (cv2.blur(extreme(lines, near), (31, 1)) for extreme in (cv2.dilate, cv2.erode))
    # Blur closes narrow gaps and glare thins narrow bars, so neighbouring lines try different levels.
    level = np.resize(np.array([0.5, 0.42, 0.58], np.float32), (len(lines), 1))
    cut = np.minimum(level * paper + (1 - level) * ink, 0.85 * paper)
    return np.where(lines < cut, np.uint8(0), np.uint8(255))


def _decode_line(line: Pixels) -> Iterator[tuple[str, int, int, bool]]:
    """Each symbol's text, its two ends, and whether it reads from left to right."""
    symbols = _decode(line, "CODE128")
    # zbar says where a symbol ends, so its start is where it ends when the line is reversed.
    reverse = {symbol.data: symbol for symbol in _decode(line[:, ::-1], "CODE128")} if symbols else {}
    for symbol in symbols:
        if symbol.data in reverse:
            start = line.shape[1] - reverse[symbol.data].rect.left
            if start < symbol.rect.left:
                yield _text(symbol), start, symbol.rect.left, symbol.orientation == "UP"


def _join(lines: list[Label]) -> list[Label]:
    """One label for each run of neighbouring lines that read alike."""
    runs: list[list[Label]] = []

    def continues(run: list[Label], line: Label) -> bool:
        gaps = [math.dist((line.x, line.y), (other.x, other.y)) / line.length for other in run]
        return min(gaps) < 0.1 or gaps[0] < 0.22

    for line in lines:
        run = next((run for run in runs if run[0].text == line.text and continues(run, line)), None)
        if run is None:
            runs.append([line])
        else:
            run.append(line)
    return [
        replace(run[0], x=sum(line.x for line in run) / len(run), y=sum(line.y for line in run) / len(run))
        for run in runs
    ]
