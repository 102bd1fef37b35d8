"""Shapes as masks, in which 255 is ink, and how they are printed on a picture."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from drivers.simulated.faces import Colour, Pixels, blank

_ALONG = np.linspace(0, 1, 12)[:, None, None]


def trim(mask: Pixels) -> Pixels:
    """Cut off the empty margins."""
    left, top, width, height = cv2.boundingRect(cv2.compare(mask, np.full_like(mask, 60), cv2.CMP_GT))
    return mask[top : top + height, left : left + width] if width else mask


def fit(mask: Pixels, width: float, height: float) -> Pixels:
    """Stretch to a size."""
    return cv2.resize(mask, (max(1, round(width)), max(1, round(height))), interpolation=cv2.INTER_AREA)


@lru_cache(maxsize=8192)
def typeset(text: str, font: Path) -> Pixels:
    """Set text in a font, about 64 pixels tall."""
    page = Image.new("L", (100 * len(text) + 60, 160))
    ImageDraw.Draw(page).text((30, 110), text, fill=255, font=ImageFont.truetype(font, 88), anchor="ls")
    return trim(np.asarray(page)).copy()


def curve(controls: Pixels) -> Pixels:
    """Return points along a Bézier curve of any order."""
    points = np.broadcast_to(controls, (len(_ALONG), *controls.shape))
    while points.shape[1] > 1:
        points = points[:, :-1] * (1 - _ALONG) + points[:, 1:] * _ALONG
    return points[:, 0]


def stamp(image: Pixels, mask: Pixels, x: float, y: float, colour: Colour) -> None:
    """Print a mask with its centre at a point. What falls outside the picture is lost."""
    left, top = round(x - mask.shape[1] / 2), round(y - mask.shape[0] / 2)
    mask = mask[max(0, -top) :, max(0, -left) :]
    under = image[max(0, top) :, max(0, left) :][: mask.shape[0], : mask.shape[1]]
    if under.size:
        rows, columns = under.shape[:2]
        cover = mask[:rows, :columns] * np.float32(1 / 255)
        under[:] = cv2.blendLinear(blank(columns, rows, colour), under, cover, 1 - cover)
