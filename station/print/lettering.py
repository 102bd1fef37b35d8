"""The typeface, and making any text fit a space."""

import unicodedata
from functools import cache
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

_FONTS = Path(__file__).with_name("fonts")
_TIGHTEST = 0.8
"""How far a name may be squeezed and still read well."""


@cache
def font(bold: bool) -> TTFont:
    """Load a bundled font. PDF's own have no Greek, no Cyrillic and only a part of Latin."""
    name = "DejaVuSansCondensed-Bold" if bold else "DejaVuSansCondensed"
    loaded = TTFont(name, str(_FONTS / f"{name}.ttf"))
    pdfmetrics.registerFont(loaded)
    return loaded


def printable(text: str) -> str:
    """Put text on one line, join accents to their letters, and write � for what the font lacks."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(map(_printable_character, unicodedata.normalize("NFC", text)))


@cache
def _printable_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    if category in ("Cc", "Zl", "Zp"):
        return " "
    # Decomposed, a rare letter may still be drawn from its base and its accent.
    for form in (character, unicodedata.normalize("NFKD", character)):
        if all(ord(part) in font(bold).face.charToGlyph for part in form for bold in (False, True)):
            return form
    return "�"


def width_of(text: str, size: float, bold: bool = False) -> float:
    return float(font(bold).stringWidth(printable(text), size))


def shortened(text: str, width: float, size: float, bold: bool = False) -> str:
    """Cut text to what can be squeezed legibly into the width."""
    text = printable(text)
    fits = _fitting(text, width / _TIGHTEST, size, bold)
    return text if fits == len(text) else text[: max(0, fits - 2)].rstrip() + "…"


def wrapped(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Break text into one or more lines, between words where possible."""
    rest, lines = printable(text).strip(), []
    while (fits := max(1, _fitting(rest, width, size, bold))) < len(rest):
        cut = max(rest.rfind(" ", 0, fits + 1), 0) or rest.rfind("-", 0, fits) + 1 or fits
        lines.append(rest[:cut])
        rest = rest[cut:].lstrip()
    return [*lines, rest]


def _fitting(text: str, width: float, size: float, bold: bool) -> int:
    """Count the characters that fit."""
    if width_of(text, size, bold) <= width:
        return len(text)
    for count, character in enumerate(text):
        width -= width_of(character, size, bold)
        if width < 0:
            return count
    return len(text)
