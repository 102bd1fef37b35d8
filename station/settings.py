"""The user's settings, laid over the commented defaults in ``config/station.toml``."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from station.errors import InputError
from station.resources import shipped

_CHOICES = {("club", "paper"): ("A4", "Letter"), ("club", "preset"): ("default", "ebu", "acbl")}


@dataclass(frozen=True)
class ClubSettings:
    name: str
    number: str
    paper: str
    preset: str


@dataclass(frozen=True)
class CameraSettings:
    source: str
    width: int
    height: int
    deck: str


@dataclass(frozen=True)
class PortSettings:
    port: str
    baud: int


@dataclass(frozen=True)
class Settings:
    club: ClubSettings
    camera: CameraSettings
    dealer: PortSettings
    scanner: PortSettings


def config_folder() -> Path:
    """Where the user's settings and taught decks are. ``STATION_CONFIG`` overrides the system's choice."""
    return Path(os.environ.get("STATION_CONFIG") or platformdirs.user_config_dir("bridge-station", False))


def data_folder() -> Path:
    """Where the database and its backups are. ``STATION_DATA`` overrides the system's choice."""
    return Path(os.environ.get("STATION_DATA") or platformdirs.user_data_dir("bridge-station", False))


def load_settings(folder: Path | None = None) -> Settings:
    """Read the settings. Raises `InputError`, naming the file and the key, if one is wrong."""
    path = (folder or config_folder()) / "station.toml"
    try:
        return _over_defaults(tomllib.loads(_text(path)))
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path}: {error}") from None


def save_settings(changes: Mapping[str, Mapping[str, str | int]], folder: Path | None = None) -> Settings:
    """Change some keys of the user's file, keeping its comments. A wrong value changes nothing."""
    import tomlkit

    path = (folder or config_folder()) / "station.toml"
    load_settings(folder)
    document = tomlkit.parse(_text(path))
    for section, values in changes.items():
        document.setdefault(section, tomlkit.table()).update(values)
    settings = _over_defaults(document.unwrap())
    draft = path.with_suffix(".new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(tomlkit.dumps(document), encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    return settings


def _text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    try:
        # Notepad has saved text in each of these.
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return "\n".join(text.splitlines()) + "\n"


def _over_defaults(chosen: Mapping[str, Any]) -> Settings:
    values = tomllib.loads(shipped("config", "station.toml").read_text(encoding="utf-8"))
    for section, keys in chosen.items():
        if section not in values or not isinstance(keys, dict):
            raise InputError(f"there is no section [{section}]{_hint(section, values)}")
        for key, value in keys.items():
            if key not in values[section]:
                raise InputError(f"[{section}] has no key {key!r}{_hint(key, values[section])}")
            values[section][key] = _checked(section, key, value, values[section][key])
    return Settings(
        ClubSettings(**values["club"]),
        CameraSettings(**values["camera"]),
        PortSettings(**values["dealer"]),
        PortSettings(**values["scanner"]),
    )


def _hint(word: str, known: Mapping[str, object]) -> str:
    near = difflib.get_close_matches(word.lower(), known, n=1)
    return f"; did you mean {near[0]!r}?" if near else f"; the choices are {', '.join(known)}"


def _checked(section: str, key: str, value: object, default: str | int) -> str | int:
    if isinstance(default, int):
        if type(value) is not int or value <= 0:
            raise InputError(f"[{section}] {key} must be a whole number above 0, not {value!r}")
        return value
    if type(value) not in (str, int):
        raise InputError(f"[{section}] {key} must be text in quotes, not {value!r}")
    choices = _CHOICES.get((section, key))
    if choices is None:
        return str(value)
    for choice in choices:
        if choice.lower() == str(value).lower():
            return choice
    raise InputError(f"[{section}] {key} must be one of {', '.join(choices)}, not {value!r}")
