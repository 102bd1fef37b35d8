import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from drivers.errors import PictureError
from drivers.pictures import decode_picture

GREY = np.kron(np.array([[0, 90, 255], [200, 40, 130]], np.uint8), np.ones((16, 16), np.uint8))
FORMATS = ["JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "HEIF"]


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def assert_shows(image, expected):
    assert (image.dtype, image.shape) == (np.uint8, (*expected.shape[:2], 3))
    assert np.abs(image.astype(int) - np.atleast_3d(expected)).mean() < 3


@pytest.mark.parametrize(
    ("kind", "mode"),
    [(kind, "RGB") for kind in FORMATS] + [("JPEG", "CMYK"), ("JPEG", "L"), ("PNG", "P"), ("PNG", "RGBA")],
)
def test_each_format_gives_the_same_grey(kind, mode):
    assert_shows(decode_picture(saved(Image.fromarray(GREY).convert(mode), kind)), GREY)


@pytest.mark.parametrize("kind", FORMATS)
def test_colour_is_kept(kind):
    orange = Image.new("RGB", (64, 48), (230, 120, 20))
    assert_shows(decode_picture(saved(orange, kind)), np.full((48, 64, 3), (20, 120, 230)))


def test_a_phones_64_megapixels_are_taken_upright_at_half_size():
    exif = Image.Exif()
    exif[0x0112] = 6
    stored = Image.fromarray(np.rot90(GREY).copy()).resize((9248, 6936), Image.Resampling.NEAREST)
    image = decode_picture(saved(stored, "JPEG", exif=exif))
    assert image.shape == (4624, 3468, 3)
    assert_shows(image[1000::2312, 500::1156], GREY[::16, ::16])


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bits_are_scaled_and_not_clipped(kind):
    assert_shows(decode_picture(saved(Image.fromarray(GREY.astype(np.uint16) * 257), kind)), GREY)


def test_what_is_transparent_is_paper():
    ink = np.dstack([np.zeros_like(GREY)] * 3 + [255 - GREY])
    assert_shows(decode_picture(saved(Image.fromarray(ink), "PNG")), GREY)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, GREY[:, ::-1]), (3, GREY[::-1, ::-1]), (5, GREY.T), (6, np.rot90(GREY)), (8, np.rot90(GREY, -1))],
)
def test_exif_orientation_is_applied(kind, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert_shows(decode_picture(saved(Image.fromarray(stored.copy()), kind, exif=exif.tobytes())), GREY)


def test_damaged_exif_does_not_lose_the_picture():
    assert_shows(decode_picture(saved(Image.fromarray(GREY), "JPEG", exif=b"Exif\0\0II*\0\xff\xff")), GREY)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_cut_short_is_refused(kind):
    data = saved(Image.effect_noise((200, 200), 60), kind)
    with pytest.raises(PictureError, match=r"cut short|not a picture"):
        decode_picture(data[: len(data) * 2 // 3])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b'[Board "1"]', "not a picture"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a picture"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "cut short|not a picture"),
    ],
)
def test_other_files_are_refused_by_name(data, message):
    with pytest.raises(PictureError, match=message):
        decode_picture(data)


@pytest.mark.parametrize("side", [8063, 12_000, 100_000])
def test_a_huge_picture_is_refused_on_its_header_alone(side):
    data = saved(Image.fromarray(GREY), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(PictureError, match="over the limit of 65 megapixels"):
        decode_picture(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


@given(st.sampled_from(FORMATS), st.integers(0, 400), st.binary(max_size=6), st.integers(0, 6))
def test_a_damaged_file_is_a_picture_or_a_clear_error(kind, place, junk, dropped):
    data = saved(Image.fromarray(GREY), kind)
    try:
        image = decode_picture(data[:place] + junk + data[place + dropped :])
        outcome = image.dtype == np.uint8 and image.shape[2] == 3
    except PictureError as error:
        outcome = "\n" not in str(error)
    assert outcome
