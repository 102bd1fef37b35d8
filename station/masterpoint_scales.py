"""The masterpoint scales that ship in ``config/masterpoints.toml``."""

import tomllib
from collections.abc import Mapping
from functools import cache

from station.errors import InputError
from station.resources import shipped
from station.scoring.masterpoints import MasterpointScale, read_scales


@cache
def masterpoint_scales() -> Mapping[str, MasterpointScale]:
    return read_scales(tomllib.loads(shipped("config", "masterpoints.toml").read_text(encoding="utf-8")))


def masterpoint_scale(name: str) -> MasterpointScale:
    """Find a scale by its name, such as ``ebu-club``. Raises `InputError`."""
    scales = masterpoint_scales()
    if name not in scales:
        raise InputError(f"There is no masterpoint scale {name[:20]!r}. The choices are {', '.join(scales)}.")
    return scales[name]
