"""Read numbers, sides and dates as files spell them, and put the place in an error or a warning."""

import datetime
import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from station.bridge import Side, Vulnerability
from station.errors import InputError
from station.limits import MAX_BOARD_NUMBER

_WHOLE = re.compile(r"([-+]?) ?([0-9]{1,9})(?:[.,]0{1,2}|\.0{4,})?")
_PUNCTUATION = re.compile(r"[\W_]")
_NORTH_SOUTH = (
    "NS NZ NORTHSOUTH N S Z NORTH SOUTH NOORD ZUID NORD NORR SUD SÜD SYD SØR NOORDZUID NORDSUD NORDSÜD"
)
_EAST_WEST = (
    "EW OW EO WE ØV ÖV OV EASTWEST E W O Ø Ö V EAST WEST OOST OST ØST ÖST EST OUEST VEST VÄST OOSTWEST"
)
_SIDES = dict.fromkeys(_NORTH_SOUTH.split(), Side.NS) | dict.fromkeys(_EAST_WEST.split(), Side.EW)
_TRUE = ("1", "-1", "X", "Y", "TRUE", "YES", "WAAR", "VRAI", "WAHR", "SANN", "SAND", "SANT", "PRAWDA")
_VULNERABILITIES = {
    **dict.fromkeys(("NONE", "LOVE", "LOVEALL", "NEITHER", "NIL", "O", "0", ""), Vulnerability.NONE),
    **dict.fromkeys(("NS", "NZ", "NORTHSOUTH", "N"), Vulnerability.NS),
    **dict.fromkeys(("EW", "OW", "EO", "WE", "ØV", "ÖV", "EASTWEST", "E"), Vulnerability.EW),
    **dict.fromkeys(("ALL", "BOTH", "GAMEALL", "B"), Vulnerability.ALL),
}


class WholeFileError(InputError):
    """A fault that would change the meaning of the rest of the file, and so is never just left out."""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put the place in front of any `InputError` raised inside. Places nest, the outermost first."""
    try:
        yield
    except InputError as error:
        kind = WholeFileError if isinstance(error, WholeFileError) else InputError
        raise kind(f"{place}: {error}") from None


@contextmanager
def leaving_out(what: str, place: str, warnings: list[str]) -> Iterator[None]:
    """Turn an `InputError` raised inside into a warning that `what`, such as "the line", is left out."""
    try:
        with at(place):
            yield
    except WholeFileError:
        raise
    except InputError as error:
        warnings.append(f"{str(error).rstrip('.')}. {what.capitalize()} is left out")


def quoted(text: str) -> str:
    """Quote a value for a message, cut short and on one line."""
    return repr(text if len(text) <= 30 else text[:30] + "...")


def squeezed(text: str) -> str:
    """Return the letters and digits in capitals, so that ``N-S``, ``n/s`` and ``NS`` compare equal."""
    return (text if text.isalnum() or not text else _PUNCTUATION.sub("", text)).upper()


def as_integer(text: str) -> int | None:
    """Read ``-50``, ``+420`` or ``430.0``. None for anything else."""
    match = _WHOLE.fullmatch(text.strip().replace("−", "-").replace("–", "-"))
    return int(match[1] + match[2]) if match else None


def is_true(text: str) -> bool:
    """Whether a cell says yes. A spreadsheet saves the word in its user's language."""
    return text.upper() in _TRUE


def whole_number(text: str, what: str, low: int = 0, high: int = 999_999) -> int:
    """Read a number in a range. Raises `InputError`, which says `what` it was meant to be."""
    number = as_integer(text)
    if number is None or not low <= number <= high:
        found = f"is {quoted(text)}" if text.strip() else "is missing"
        raise InputError(f"{what} {found}: it must be a whole number from {low} to {high}")
    return number


def board_number(text: str) -> int:
    return whole_number(text, "the board number", 1, MAX_BOARD_NUMBER)


def fraction(text: str, what: str) -> Fraction:
    """Read ``60``, ``-2.5`` or ``100/3`` exactly. Raises `InputError`."""
    if not re.fullmatch(r"-?[0-9]{1,40}(\.[0-9]{1,40}|/[1-9][0-9]{0,40})?", text):
        raise InputError(f"{what} is {quoted(text)}, which is not a number")
    return Fraction(text)


def as_side(text: str) -> Side | None:
    """Read ``NS``, ``E-W``, ``North`` and the like, in several languages. None for anything else."""
    return _SIDES.get(squeezed(text))


def vulnerability(text: str) -> Vulnerability:
    """Read ``None``, ``Love``, ``-``, ``N-S``, ``Both`` and the like. Raises `InputError`."""
    if (found := _VULNERABILITIES.get(squeezed(text))) is None:
        raise InputError(f"{quoted(text)} is not a vulnerability: give None, NS, EW or All")
    return found


def as_date(text: str) -> datetime.date | None:
    """Read a date that begins with its year or its day. None if it is incomplete or is no date."""
    text = text.strip()
    if match := re.match(r"(\d{4})\D(\d\d?)\D(\d\d?)(?!\d)", text) or re.match(r"(\d{4})(\d\d)(\d\d)", text):
        year, month, day = map(int, match.groups())
    elif match := re.match(r"(\d\d?)\D(\d\d?)\D(\d{4}|\d\d)(?!\d)", text):
        day, month, year = map(int, match.groups())
        year += 0 if year >= 100 else 2000 if year < 70 else 1900
    else:
        return None
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None
