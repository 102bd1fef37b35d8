"""Picture files to BGR images, with the size checked before anything is decoded."""

import contextlib
import io
import math
import struct
import warnings

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from drivers.errors import PictureError

MAX_PIXELS = 65_000_000
"""The largest picture. A board needs 2 million pixels, and a phone's "64 megapixels" are a little more."""

_MOST_KEPT = 17_000_000
"""A larger picture is shrunk as it is decoded, which loses nothing that the reader could use."""
# Pillow knows many more, and one of them (EPS) runs another program.
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM", "AVIF", "HEIF")
_TOO_LARGE = f"over the limit of {MAX_PIXELS // 10**6} megapixels: take it at a lower resolution"

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow warns of odd metadata, which does no harm, and of sizes, for which we have our own limit.
warnings.filterwarnings("ignore", module=r"PIL\.")


def decode_picture(data: bytes) -> NDArray[np.uint8]:
    """Return the picture in BGR, turned as its EXIF orientation says. Raises `PictureError`."""
    try:
        with _opened(data) as picture:
            return _bgr(_upright(picture))
    except PictureError:
        raise
    except Image.DecompressionBombError:
        raise PictureError(f"the picture is {_TOO_LARGE}") from None
    except Exception:  # Pillow's decoders raise a dozen types on damaged input.
        raise PictureError("the picture is damaged or cut short: copy it or take it again") from None


def _opened(data: bytes) -> Image.Image:
    if not data:
        raise PictureError("the file is empty")
    Image.init()
    try:
        picture = Image.open(io.BytesIO(data), formats=[name for name in _FORMATS if name in Image.OPEN])
    except UnidentifiedImageError:
        raise PictureError("this is not a picture: give a JPEG, HEIC, PNG or WebP file") from None
    if picture.width * picture.height > MAX_PIXELS:
        raise PictureError(f"the picture is {picture.width} x {picture.height}, {_TOO_LARGE}")
    return picture


def _excess(picture: Image.Image) -> int:
    """How many times too wide and too tall the picture is."""
    return math.ceil(math.sqrt(picture.width * picture.height / _MOST_KEPT))


def _upright(picture: Image.Image) -> Image.Image:
    """Decode the picture, no larger than is needed."""
    picture.draft(None, (picture.width // _excess(picture), picture.height // _excess(picture)))
    picture.load()
    if (excess := _excess(picture)) > 1 and picture.mode in ("L", "RGB", "RGBA"):
        picture = picture.reduce(excess)
    # Damaged EXIF does no harm: the pixels are sound, and the reader takes them any way up.
    with contextlib.suppress(ValueError, TypeError, SyntaxError, OSError, struct.error):
        ImageOps.exif_transpose(picture, in_place=True)
    return picture


def _bgr(picture: Image.Image) -> NDArray[np.uint8]:
    if picture.mode.startswith(("I", "F")):
        deep = np.nan_to_num(np.asarray(picture, dtype=np.float32), posinf=0)
        picture = Image.fromarray(
            (deep.clip(0) * (255 / max(float(deep.max()), 1e-6)) + 0.5).astype(np.uint8)
        )
    if picture.has_transparency_data:
        paper = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(paper, picture.convert("RGBA"))
    rgb = picture if picture.mode == "RGB" else picture.convert("RGB")
    return np.asarray(cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR), np.uint8)
