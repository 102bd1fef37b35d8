"""What one maker's pack looks like, and a random choice of it. Lengths are millimetres."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from drivers.simulated.faces import Colour

ENGLISH, FRENCH, GERMAN = "AKQJ", "1RDV", "AKDB"
"""How the ace, king, queen and jack are lettered."""

_OTHER_DIAMONDS = ((20, 120, 235), (30, 150, 240), (25, 95, 230), (185, 85, 25))
_OTHER_CLUBS = ((60, 120, 25), (105, 105, 105), (80, 95, 70), (140, 65, 25), (130, 125, 120))


@dataclass(frozen=True)
class Pack:
    """One design of 52 faces. `dataclasses.replace` gives the same pack with, say, four indices."""

    seed: int
    font: Path | None
    """Where there is none, the ranks are drawn with a pen."""
    pip_font: Path | None
    """A font that has the suit signs. Where there is none, they are drawn from curves."""
    art: tuple[Path, ...]
    """Pictures for the courts. Where there are none, they are made up."""
    letters: str
    ten: str
    four_indices: bool
    paper: Colour
    inks: tuple[Colour, ...]
    """Of spades, hearts, diamonds and clubs."""
    black_ranks: bool
    rank_height: float
    rank_width: float
    weight: float
    """The pen's width, as a share of the rank's height."""
    serifs: bool
    suit_height: float
    suit_width: float
    gap: float
    """Between the rank and the suit below it."""
    side_margin: float
    top_margin: float
    pip_height: float
    clearance: float
    """Between the index and what is printed beside it."""
    framed_courts: bool
    framed_pips: bool

    def ink(self, suit: str) -> Colour:
        return self.inks["SHDC".index(suit)]

    def lettering(self, rank: str) -> str:
        """Return what is printed for a rank."""
        return dict(zip("AKQJT", [*self.letters, self.ten], strict=True)).get(rank, rank)


def random_pack(
    seed: int, fonts: Sequence[Path] = (), art: Sequence[Path] = (), pip_fonts: Sequence[Path] = ()
) -> Pack:
    """Make up a pack, lettered in one of `fonts`, or with a pen if there are none; likewise its pips."""
    rng = np.random.default_rng([seed, 52])
    jumbo = rng.random() < 0.15
    rank_height = rng.uniform(10, 14) if jumbo else rng.uniform(4.8, 9.5)
    rank_width = min(rank_height * rng.uniform(0.45, 0.92), 9.5 if jumbo else 6.4)
    suit_height = rank_height * rng.uniform(0.52, 1.0 if rank_height > 6.5 else 1.15)
    letters = str(rng.choice((ENGLISH, FRENCH, GERMAN, "ARDV"), p=(0.66, 0.17, 0.15, 0.02)))
    return Pack(
        seed=seed,
        font=fonts[int(rng.integers(len(fonts)))] if fonts else None,
        pip_font=pip_fonts[int(rng.integers(len(pip_fonts)))] if pip_fonts else None,
        art=tuple(art),
        letters=letters,
        ten="T" if rng.random() < 0.1 else "10",
        four_indices=rng.random() < (0.25 if letters == ENGLISH else 0.8) and not jumbo,
        paper=_vary((238, 242, 243) if rng.random() < 0.8 else (210, 230, 240), 6, rng),
        inks=_inks(rng),
        black_ranks=rng.random() < 0.05,
        rank_height=rank_height,
        rank_width=rank_width,
        weight=rng.uniform(0.075, 0.18),
        serifs=rng.random() < 0.7,
        suit_height=suit_height,
        suit_width=min(suit_height * rng.uniform(0.68, 1.02), rank_width * 1.3),
        gap=rank_height * rng.uniform(0.06, 0.32),
        side_margin=rng.uniform(1.3, 3.6),
        top_margin=rng.uniform(2.4, 5.5),
        pip_height=rng.uniform(7.5, 11) if jumbo else rng.uniform(11, 16.5),
        clearance=rng.uniform(0.3, 2.6),
        framed_courts=rng.random() < 0.75,
        framed_pips=rng.random() < (0.6 if jumbo else 0.06),
    )


def _inks(rng: Generator) -> tuple[Colour, ...]:
    black = _vary((30, 27, 27), 10, rng)
    red = _vary((48, 36, int(rng.integers(160, 235))), 16, rng)
    if rng.random() < 0.8:
        return black, red, red, black
    diamonds, clubs = (
        _vary(inks[rng.integers(len(inks))], 12, rng) for inks in (_OTHER_DIAMONDS, _OTHER_CLUBS)
    )
    return black, red, diamonds, clubs


def _vary(colour: Colour, spread: float, rng: Generator) -> Colour:
    blue, green, red = rng.normal(colour, spread).clip(0, 255).astype(int).tolist()
    return blue, green, red
