"""Where the user's settings and data are kept."""

import os
from pathlib import Path

import platformdirs


def config_folder() -> Path:
    """Return the folder of the settings and taught decks: ``STATION_CONFIG``, or else the system's."""
    return Path(os.environ.get("STATION_CONFIG") or platformdirs.user_config_dir("bridge-station", False))


def data_folder() -> Path:
    """Return the folder of the database and its backups: ``STATION_DATA``, or else the system's."""
    return Path(os.environ.get("STATION_DATA") or platformdirs.user_data_dir("bridge-station", False))
