"""Reading what people type into forms."""

import re

from station.errors import InputError


def optional_number(text: object, what: str) -> int | None:
    """A whole number, or None for an empty field. Raises `InputError`."""
    typed = str(text or "").strip()
    if typed and not re.fullmatch(r"[0-9]{1,9}", typed):
        raise InputError(f"{what} must be a whole number, not {typed[:20]!r}.")
    return int(typed) if typed else None


def number(text: object, what: str) -> int:
    value = optional_number(text, what)
    if value is None:
        raise InputError(f"{what} is missing.")
    return value
