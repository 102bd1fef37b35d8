"""Code tables by name: the shipped one, and those of decks that the user has taught."""

import re
from pathlib import Path

from drivers.readers.barcode.table import CodeTable, CodeTableError
from station.errors import InputError, NotFoundError
from station.folders import config_folder
from station.formats.files import read_file, write_file
from station.formats.text import decode_text
from station.limits import MAX_LINE_LENGTH
from station.resources import shipped

_NAME = re.compile(r"\w(?:[\w -]{0,58}\w)?")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def deck_names(folder: Path | None = None) -> list[str]:
    """List the taught decks in alphabetical order. `folder` stands in for the user's config folder."""
    found = (path.stem for path in _decks(folder).glob("*.csv"))
    return sorted((name for name in found if _NAME.fullmatch(name)), key=str.casefold)


def load_deck(name: str = "", folder: Path | None = None) -> CodeTable:
    """Read a taught deck's table, or the shipped table if no name is given. Raises `InputError`."""
    path = _path(name, folder) if name else shipped("config", "card-codes.csv")
    if not path.exists():
        known = ", ".join(deck_names(folder))
        choices = f"the taught decks are {known}" if known else "no deck has been taught"
        raise NotFoundError(f"there is no deck called {name!r}: {choices}")
    data = read_file(path)
    if len(data) > MAX_LINE_LENGTH:
        raise InputError(f"{path}: is far too large to be a table of 52 codes")
    try:
        return CodeTable.parse(decode_text(data))
    except (CodeTableError, InputError) as error:
        raise InputError(f"{path}: {error}") from None


def save_deck(name: str, table: CodeTable, folder: Path | None = None) -> Path:
    """Keep a table under this name, in place of any that had it. Raises `InputError`."""
    path = _path(name, folder)
    write_file(path, table.to_csv().encode(), make_folder=True)
    return path


def _decks(folder: Path | None) -> Path:
    return (folder or config_folder()) / "decks"


def _path(name: str, folder: Path | None) -> Path:
    """Return where a deck is kept. Capitals make no difference, on any system."""
    name = name.strip()
    if not _NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name):
        raise InputError(f"{name[:60]!r} cannot name a deck: use up to 60 letters, digits, spaces and dashes")
    spelling = next((known for known in deck_names(folder) if known.casefold() == name.casefold()), name)
    return _decks(folder) / f"{spelling}.csv"
