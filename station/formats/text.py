"""Text as editors and spreadsheets save it."""

import codecs
import re
import unicodedata

from station.errors import InputError
from station.formats.files import check_size
from station.limits import MAX_LINE_LENGTH, MAX_LINES, MAX_NAME_LENGTH

OPENING = 1_000_000
"""How many characters at the start of a text decide what format it is in."""

_MOST_LINES = 2 * MAX_LINES
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LONG_LINE = re.compile(rf"^.{{{MAX_LINE_LENGTH + 1}}}", re.MULTILINE)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_OTHER_KINDS = {
    b"PK\x03\x04": "a zip archive or a spreadsheet workbook: unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel or Word document: save the sheet as CSV",
    b"%PDF-": "a PDF, which the station cannot read",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def decode_text(data: bytes, *, long_lines: bool = False, fallback: str = "cp1252") -> str:
    """Return the text, with every line ending in a bare line feed.

    UTF-8 and UTF-16 are recognised with or without a byte order mark, and anything else is taken to be
    in the `fallback` encoding. Raises `InputError`, without the file's name, if the data is not text or
    has a line past the limit, unless `long_lines` allows that.
    """
    check_size(data)
    for signature, kind in _OTHER_KINDS.items():
        if data.startswith(signature):
            raise InputError(f"this is {kind}")
    text = _decode(data, fallback).replace("\ufeff", "").rstrip("\x00\x1a")  # DOS ends a file with ^Z.
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise InputError(f"line {line} has a zero byte: the file is damaged, or is not of a kind read here")
    # A Windows file that is converted to Windows line ends once more gets two carriage returns.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not long_lines:
        check_lines(text)
    return text


def check_lines(text: str) -> None:
    """Raise `InputError` if there are too many lines, or at the first that is too long."""
    if text.count("\n") > _MOST_LINES:
        raise InputError(f"the file has more lines than the limit of {_MOST_LINES:,}")
    if match := _LONG_LINE.search(text):
        line = text.count("\n", 0, match.start()) + 1
        raise InputError(f"line {line} is longer than the limit of {MAX_LINE_LENGTH:,} characters")


def one_line(text: str) -> str:
    """Return a name or title that is safe in any format: no control characters, and of bounded length."""
    if not text or text.isalnum():  # Nearly every cell of a traveller.
        return text[:MAX_NAME_LENGTH]
    text = unicodedata.normalize("NFC", text[: 10 * MAX_NAME_LENGTH])  # A Mac may save an accent apart.
    return " ".join(_UNPRINTABLE.sub(" ", text).split())[:MAX_NAME_LENGTH].rstrip()


def _decode(data: bytes, fallback: str) -> str:
    if wide := _wide_encoding(data):
        return data.decode(wide, errors="replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode(fallback, errors="replace")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte beside every Latin letter.
    even, odd = data[0:2000:2], data[1:2000:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if zeros.count(0) > len(zeros) / 4 and letters.count(0) <= len(letters) / 50:
            return encoding
    return None
