"""The settings and taught decks, which a backup carries in a table of its own.

Only the files that `_CARRIED` names travel, in either direction, so that no password for an outside service
leaves the computer and no backup can write anywhere else.
"""

import re
import sqlite3
from collections.abc import Mapping
from pathlib import Path

from station.errors import InputError
from station.formats.files import read_file, write_file
from station.formats.text import decode_text
from station.limits import MAX_FILE_BYTES
from station.settings import SETTINGS_NAME, parse_settings

Files = Mapping[str, bytes]
"""By their path inside the config folder."""

_CARRIED = re.compile(rf"{re.escape(SETTINGS_NAME)}|decks/\w[\w -]{{0,59}}\.csv")
_PASSWORD_IN_ADDRESS = re.compile(r"(?<=://)[^/\s\"']*@")


def files_in(config: Path | None) -> Files:
    """Read what a backup should carry. Raises `InputError` if a file cannot be read."""
    paths = [config / SETTINGS_NAME, *sorted(config.glob("decks/*.csv"))] if config else []
    names = {path.relative_to(config or "").as_posix(): path for path in paths if path.is_file()}
    files = {name: read_file(path) for name, path in names.items() if _CARRIED.fullmatch(name)}
    if text := _usable_settings(files.pop(SETTINGS_NAME, b"")):
        files[SETTINGS_NAME] = _PASSWORD_IN_ADDRESS.sub("", text).encode()
    return files


def pack(backup: sqlite3.Connection, files: Files) -> None:
    """Put the files in a copy of the database, in place of any that it has."""
    with backup:
        backup.execute("DROP TABLE IF EXISTS carried_files")
        if files:
            backup.execute("CREATE TABLE carried_files (name TEXT PRIMARY KEY, data BLOB NOT NULL)")
            backup.executemany("INSERT INTO carried_files VALUES (?, ?)", files.items())


def unpack(backup: sqlite3.Connection) -> Files:
    """Return the files that a backup carries. One made by version 0.1.0 has none."""
    if not backup.execute("SELECT 1 FROM sqlite_master WHERE name = 'carried_files'").fetchone():
        return {}
    query = "SELECT CAST(name AS TEXT), CAST(data AS BLOB) FROM carried_files WHERE length(data) <= ?"
    files = {
        name: data for name, data in backup.execute(query, (MAX_FILE_BYTES,)) if _CARRIED.fullmatch(name)
    }
    if not _usable_settings(files.get(SETTINGS_NAME, b"")):
        files.pop(SETTINGS_NAME, None)
    return files


def install(files: Files, config: Path, aside: Path) -> None:
    """Write the files into a config folder, keeping in `aside` any that they change. Raises `InputError`."""
    for name, data in files.items():
        old = read_file(config / name) if (config / name).is_file() else None
        if old != data:
            if old is not None:
                write_file(aside / name, old, make_folder=True)
            write_file(config / name, data, make_folder=True)


def _usable_settings(data: bytes) -> str:
    """Return the text, or "" if it is a file with which the station would not start."""
    try:
        parse_settings(text := decode_text(data, long_lines=True))
    except InputError:
        return ""
    return text
