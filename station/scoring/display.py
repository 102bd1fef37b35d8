"""Figures and dates as they are printed. Halves round away from zero, which `round` and floats get wrong."""

import datetime
from decimal import Decimal
from fractions import Fraction


def rounded(value: Fraction | int, places: int = 2) -> Decimal:
    """Round to exactly this many decimal places, never giving a negative zero."""
    units = (2 * abs(value.numerator) * 10**places + value.denominator) // (2 * value.denominator)
    return Decimal(-units if value < 0 else units).scaleb(-places)


def points_text(
    points: Fraction | int | None, places: int = 2, *, signed: bool = False, trim: bool = True
) -> str:
    """Write ``7.33`` or ``7``; ``+7`` if signed, and ``7.00`` if not trimmed. None gives ""."""
    if points is None:
        return ""
    figure = rounded(points, places)
    text = f"{figure:+f}" if signed and figure else f"{figure:f}"
    return text.rstrip("0").removesuffix(".") if trim and places else text


def percentage_text(percentage: Fraction | None, places: int = 2) -> str:
    """Write ``47.69``, without the per cent sign. None gives ""."""
    return points_text(percentage, places, trim=False)


def place_text(place: int, tied: bool = False) -> str:
    """Write ``4``, or ``4=`` for a shared place."""
    return f"{place}=" if tied else str(place)


def counted(count: Fraction | int, noun: str, plural: str = "") -> str:
    """Write ``1 result`` or ``2.7 results``."""
    return f"{points_text(count)} {noun if count == 1 else plural or noun + 's'}"


def date_text(date: datetime.date, *, weekday: bool = False) -> str:
    """Write ``4 March 2025``, or ``Tuesday 4 March 2025``."""
    text = f"{date.day} {date:%B %Y}"
    return f"{date:%A} {text}" if weekday else text
