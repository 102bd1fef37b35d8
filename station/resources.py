"""Where the shipped ``config/`` and ``udev/`` folders are, in a wheel or in a checkout."""

from pathlib import Path


def shipped(folder: str, name: str) -> Path:
    """Return the path of a shipped file, such as ``shipped("config", "card-codes.csv")``."""
    package = Path(__file__).parent
    installed = package / "_data" / folder
    return (installed if installed.is_dir() else package.parent / folder) / name
