"""What the reader makes of one picture. Places are in that picture's pixels, from its top left corner."""

from collections.abc import Mapping
from dataclasses import dataclass, field

SEAT_NAMES = ("North", "East", "South", "West")
"""Whose the four columns are, from left to right."""

Spot = tuple[float, float, float]
"""A circle in the picture: x, y and radius."""


@dataclass(frozen=True)
class Problem:
    """Something to mend, in words that name no card."""

    message: str
    spot: Spot | None = None


@dataclass(frozen=True)
class Code:
    """One physical card, at the middle of its code (the upper one, where both show)."""

    card: str = field(repr=False)
    x: float
    y: float
    angle: float
    """Degrees clockwise from upright: at 90 the card's coded edge faces the right of the picture."""
    pixels_per_module: float
    column: int | None = None
    """An index into `Reading.columns`."""


@dataclass(frozen=True)
class Unread:
    """A place where a code seems to be, but was not read."""

    x: float
    y: float
    radius: float
    column: int | None = None


@dataclass(frozen=True)
class Reading:
    """The cards that were read with confidence. Nothing in it is a guess."""

    codes: tuple[Code, ...] = ()
    """One for each physical card, column by column."""
    columns: tuple[tuple[str, ...], ...] = field(default=(), repr=False)
    """Left to right and top to bottom as the layout stands upright. Empty unless the cards are in columns."""
    unread: tuple[Unread, ...] = ()
    problems: tuple[Problem, ...] = ()
    tight_crop: bool = False
    """The picture is one code with no card around it, so it was taken as upright. Never record it."""
    mirrored: bool = False
    """The picture is a mirror image. Cards and columns are given as they really lie."""
    mirror_known: bool = False
    """Both codes of one card show, which settles `mirrored` for other pictures from the same camera."""

    @property
    def cards(self) -> tuple[str, ...]:
        """Each physical card once: two aces of spades are two entries."""
        return tuple(code.card for code in self.codes)

    @property
    def hands(self) -> Mapping[str, tuple[str, ...]] | None:
        """Four columns as North, East, South and West, however incomplete. None for any other layout."""
        return dict(zip("NESW", self.columns, strict=True)) if len(self.columns) == 4 else None

    @property
    def complete(self) -> bool:
        """There are 52 different cards, 13 to a hand."""
        four_hands = [len(column) for column in self.columns] == [13] * 4
        return four_hands and len(self.cards) == len(set(self.cards)) == 52
