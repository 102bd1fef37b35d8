"""Picture files to grey images, with the size checked before anything is decoded."""

import contextlib
import io
import struct
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from drivers.errors import PictureError

MAX_PIXELS = 64_000_000
"""The largest picture. A board needs 2 million pixels, and a phone gives 12 to 50."""

# Pillow knows many more, and one of them (EPS) runs another program.
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM", "AVIF")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
_TOO_LARGE = f"over the limit of {MAX_PIXELS // 10**6} megapixels: take it at a lower resolution"

# Pillow warns of odd metadata, which does no harm, and of sizes, for which we have our own limit.
warnings.filterwarnings("ignore", module=r"PIL\.")


def decode_picture(data: bytes) -> NDArray[np.uint8]:
    """Return the picture in grey, turned as its EXIF orientation says. Raises `PictureError`."""
    try:
        with _opened(data) as picture:
            return _grey(picture)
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
        if data[4:8] == b"ftyp" and data[8:12] in _HEIC_BRANDS:
            raise PictureError(
                "a HEIC picture cannot be read: export it as JPEG, "
                "or on an iPhone choose Settings > Camera > Formats > Most Compatible"
            ) from None
        raise PictureError("this is not a picture: give a JPEG, PNG or WebP file") from None
    if picture.width * picture.height > MAX_PIXELS:
        raise PictureError(f"the picture is {picture.width} x {picture.height}, {_TOO_LARGE}")
    return picture


def _grey(picture: Image.Image) -> NDArray[np.uint8]:
    picture.draft("L", None)  # A JPEG then skips its colour planes.
    picture.load()
    # Damaged EXIF does no harm: the pixels are sound, and the reader takes them any way up.
    with contextlib.suppress(ValueError, TypeError, SyntaxError, OSError, struct.error):
        ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith(("I", "F")):
        deep = np.nan_to_num(np.asarray(picture, dtype=np.float32), posinf=0)
        return np.array(deep.clip(0) * (255 / max(float(deep.max()), 1e-6)) + 0.5, dtype=np.uint8)
    if not picture.has_transparency_data:
        return np.array(picture.convert("L"))
    shaded = picture.convert("LA" if picture.mode in ("RGBA", "LA") else "RGBA")
    paper = Image.new("L", picture.size, 255)
    paper.paste(shaded.convert("L"), mask=shaded.getchannel("A"))
    return np.array(paper)
