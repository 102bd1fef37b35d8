"""The user's settings, laid over the commented defaults in ``config/station.toml``."""

import difflib
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo
from pydantic_core import ErrorDetails

from station.errors import ConflictError, InputError
from station.folders import config_folder
from station.formats.files import move_file, read_file, write_file
from station.formats.text import decode_text
from station.limits import MAX_NAME_LENGTH, MAX_PATH_LENGTH
from station.resources import shipped
from station.validation import complaint

SETTINGS_NAME = "station.toml"

Paper = Literal["A4", "Letter"]
Preset = Literal["default", "ebu", "acbl"]


def _in_any_case(choices: object) -> BeforeValidator:
    spellings = {choice.lower(): choice for choice in get_args(choices)}
    return BeforeValidator(lambda value: spellings.get(str(value).lower(), value))


def _cut_if_stored(value: object, info: ValidationInfo) -> object:
    """Version 0.1.0 saved a name of any length, and its file must still open."""
    return value[:MAX_NAME_LENGTH] if isinstance(value, str) and info.context == "stored" else value


_Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH), BeforeValidator(_cut_if_stored)]
_Device = Annotated[str, Field(max_length=MAX_PATH_LENGTH)]
_Positive = Annotated[int, Field(strict=True, gt=0)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class ClubSettings(_Section):
    name: _Name
    number: _Name
    contact: _Name
    telephone: _Name
    email: _Name
    paper: Annotated[Paper, _in_any_case(Paper)]
    preset: Annotated[Preset, _in_any_case(Preset)]


class CameraSettings(_Section):
    source: _Device
    width: _Positive
    height: _Positive
    deck: _Name


class PortSettings(_Section):
    port: _Device
    baud: _Positive


class BridgewebsSettings(_Section):
    club: _Name


class ConnectorSettings(_Section):
    address: _Device
    club_id: _Name


class Settings(_Section):
    club: ClubSettings
    camera: CameraSettings
    dealer: PortSettings
    scanner: PortSettings
    bridgewebs: BridgewebsSettings
    bridgemates: ConnectorSettings


def default_settings() -> Settings:
    return _over_defaults({})


def load_settings(folder: Path | None = None) -> Settings:
    """Read the settings. Raises `InputError`, naming the file and the key, if one is wrong."""
    path = (folder or config_folder()) / SETTINGS_NAME
    text = settings_text(folder)
    try:
        return parse_settings(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_settings(text: str) -> Settings:
    """Read the text of a settings file. Raises `InputError`, naming the key or the line."""
    try:
        return _over_defaults(tomllib.loads(text), "stored")
    except tomllib.TOMLDecodeError as error:
        raise InputError(str(error)) from None


def settings_text(folder: Path | None = None) -> str:
    """Return the user's file as text, or "" if there is none. Raises `InputError`."""
    path = (folder or config_folder()) / SETTINGS_NAME
    data = read_file(path) if path.exists() else b""
    try:
        return decode_text(data, long_lines=True)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def save_settings(changes: Mapping[str, Mapping[str, object]], folder: Path | None = None) -> Settings:
    """Change some keys of the user's file, keeping its comments. A wrong value changes nothing."""
    import tomlkit

    _over_defaults(changes)
    with _sole_writer(folder) as path:
        load_settings(folder)
        document = tomlkit.parse(settings_text(folder))
        for section, values in changes.items():
            document.setdefault(section, tomlkit.table()).update(values)
        text = tomlkit.dumps(document)
        settings = parse_settings(text)
        write_file(path, text.encode())
    return settings


def reset_settings(folder: Path | None = None) -> Path:
    """Replace a file that cannot be read with the defaults, and return where the old one is kept."""
    with _sole_writer(folder) as path:
        try:
            load_settings(folder)
        except InputError:
            return move_file(path, path.with_name("station-old.toml"))
    raise ConflictError("The settings can be read now, so they are left as they are.")


@contextmanager
def _sole_writer(folder: Path | None) -> Iterator[Path]:
    """Give the file's path, and keep other threads and commands from saving meanwhile."""
    import filelock

    path = (folder or config_folder()) / SETTINGS_NAME
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # On Windows and a Mac this is also the data folder, whose station.lock a running station holds.
        with filelock.FileLock(path.with_name("settings.lock"), timeout=30):
            yield path
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None


def _over_defaults(chosen: Mapping[str, Any], context: str | None = None) -> Settings:
    defaults = tomllib.loads(shipped("config", SETTINGS_NAME).read_text(encoding="utf-8"))
    merged = {
        section: {**defaults.get(section, {}), **keys} if isinstance(keys, Mapping) else keys
        for section, keys in chosen.items()
    }
    try:
        return Settings.model_validate(defaults | merged, context=context)
    except ValidationError as error:
        raise InputError(_explain(error.errors()[0], defaults)) from None


def _explain(error: ErrorDetails, defaults: Mapping[str, Any]) -> str:
    section, *keys = map(str, error["loc"])
    if not keys:
        return f"there is no section [{section}]{_hint(section, defaults)}"
    if error["type"] == "extra_forbidden":
        return f"[{section}] has no key {keys[0]!r}{_hint(keys[0], defaults[section])}"
    return f"[{section}] {keys[0]} {complaint(error)}"


def _hint(word: str, known: Mapping[str, object]) -> str:
    near = difflib.get_close_matches(word.lower(), known, n=1)
    return f"; did you mean {near[0]!r}?" if near else f"; the choices are {', '.join(known)}"
