"""What each witness hands to the reader: the cards that it read, and the places that it could not.

A place is a complex number, ``x + yj`` in pixels, so that turning and scaling are plain arithmetic.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from drivers.readers.reading import Problem, Spot, Witness

WIDTH_MM, LENGTH_MM = 57.0, 88.0
"""Of a bridge card. A poker card is 6 mm wider, which every tolerance allows for."""


class Flaw(Enum):
    """Why something was not read."""

    SMALL = auto()
    BLURRED = auto()
    DARK = auto()
    GLARE = auto()
    COVERED = auto()
    TIGHT = auto()
    CUT_OFF = auto()
    DIRECTION = auto()
    DISAGREES = auto()
    """A card's two codes differ."""
    UNKNOWN = auto()
    """A code is not in the deck's table."""
    UNCLEAR_INDEX = auto()
    CONTRADICTED = auto()
    """A card's indices differ from each other, or from its code."""


@dataclass(frozen=True, eq=False)
class Clue:
    """One index, code or label that was read."""

    witness: Witness
    centre: complex
    radius: float
    up: complex
    """One millimetre of the card, towards the end at which this is printed."""
    middle: complex
    """Where that puts the middle of the card."""

    @property
    def spot(self) -> Spot:
        return Spot(self.centre.real, self.centre.imag, self.radius)

    def faces(self, direction: complex) -> bool:
        """Whether its end of the card points more this way than the other."""
        return (self.up / direction).real > 0

    def on_card(self, place: complex) -> complex:
        """Return the millimetres that a place lies to the right of the card's middle, and below it."""
        return (place - self.middle) / (1j * self.up)


@dataclass(frozen=True, eq=False)
class Candidate:
    """One physical card, with every clue that names it."""

    card: str = field(repr=False)
    clues: tuple[Clue, ...]

    @cached_property
    def middle(self) -> complex:
        """The mean of the clues' estimates, in which the errors of opposite corners cancel."""
        return sum(clue.middle for clue in self.clues) / len(self.clues)

    @cached_property
    def up(self) -> complex:
        first = self.clues[0].up
        return sum(clue.up if clue.faces(first) else -clue.up for clue in self.clues) / len(self.clues)

    def way_to(self, other: Candidate) -> complex:
        """Return how many card widths and lengths lie between the two cards' middles."""
        up = (self.up + (other.up if (other.up / self.up).real > 0 else -other.up)) / 2
        way = (other.middle - self.middle) / (1j * up)
        return complex(way.real / WIDTH_MM, way.imag / LENGTH_MM)


@dataclass(frozen=True, eq=False)
class Miss:
    """Something like an index or a code that was not read."""

    centre: complex
    radius: float
    flaw: Flaw
    convincing: bool
    """It is surely a card. Others are mentioned only where a hand is short."""

    @property
    def spot(self) -> Spot:
        return Spot(self.centre.real, self.centre.imag, self.radius)


@dataclass(frozen=True)
class Testimony:
    """All that one witness, or several together, can say of a picture."""

    cards: tuple[Candidate, ...] = ()
    misses: tuple[Miss, ...] = ()
    mirrored: bool | None = None
    """None where nothing in view says."""
    mirror_known: bool = False
    objection: Problem | None = None
    """Why these cards must not be put into hands."""
