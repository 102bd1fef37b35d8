"""Deals, and ordinary packs that the networks were not trained on."""

import random
from functools import cache
from pathlib import Path

from drivers.readers.barcode.table import CARD_NAMES
from drivers.simulated.packs import Pack, random_pack
from station import print as paper

_FONT_FOLDERS = ("/usr/share/fonts/truetype/dejavu", "/usr/share/texmf/fonts/opentype/public/tex-gyre")
"""Where Debian's fonts-dejavu-core and fonts-texgyre go. Training uses neither."""
_UNLIKE_A_CARD = ("italic", "oblique", "math", "light", "cursor-regular")


def deal(seed: int) -> dict[str, tuple[str, ...]]:
    pack = random.Random(seed).sample(CARD_NAMES, 52)
    return {seat: tuple(pack[place::4]) for place, seat in enumerate("NESW")}


@cache
def unseen_fonts() -> tuple[Path, ...]:
    """Return the upright DejaVu and TeX Gyre fonts that are installed, and the two that the station ships."""
    folders = [*map(Path, _FONT_FOLDERS), Path(paper.__file__).with_name("fonts")]
    fonts = {path.name: path for folder in folders for path in folder.glob("*.[ot]tf")}
    return tuple(
        fonts[name] for name in sorted(fonts) if not any(word in name.lower() for word in _UNLIKE_A_CARD)
    )


def unseen_pack(seed: int) -> Pack:
    """Make up a pack in an unseen font. Half have DejaVu's suit signs. Training uses seeds from a million."""
    signs = [font for font in unseen_fonts() if font.name.startswith("DejaVuSans")]
    return random_pack(seed, unseen_fonts(), pip_fonts=signs if seed // 5 % 2 else ())
