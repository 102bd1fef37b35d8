"""Linux's rules for access to dealers and scanners."""

from pathlib import Path

from station.errors import InputError
from station.formats.files import replacing
from station.resources import shipped

RULES_NAME = "70-bridge-station.rules"
RULES_FOLDER = Path("/etc/udev/rules.d")
RELOAD = "sudo udevadm control --reload && sudo udevadm trigger --subsystem-match=tty"
INSTALL = f"station udev | sudo tee {RULES_FOLDER.as_posix()}/{RULES_NAME}"
"""This form works where ``sudo`` cannot find ``station``, as in a virtual environment."""


def rules() -> str:
    return shipped("udev", RULES_NAME).read_text(encoding="utf-8")


def installed_rules(folder: Path = RULES_FOLDER) -> str | None:
    try:
        return (folder / RULES_NAME).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return None


def install_rules(folder: Path = RULES_FOLDER) -> Path:
    """Write the rules into a folder, and return their path. Raises `InputError`."""
    path = folder / RULES_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(rules().encode())
    except PermissionError:
        raise InputError(
            f"{path}: you are not allowed to write it; run: station udev | sudo tee {path}"
        ) from None
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    return path
