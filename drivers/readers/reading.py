"""What the reader makes of one picture. Places are in that picture's pixels, from its top left corner.

Importing this loads neither OpenCV nor NumPy.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import NamedTuple

SEAT_NAMES = {"N": "North", "E": "East", "S": "South", "W": "West"}


class Witness(StrEnum):
    """What a card can be read by."""

    CODES = auto()
    """The bar code that dealing machines use."""
    FACES = auto()
    """The rank and suit in its corners."""
    LABELS = auto()
    """A Code 128 label that was stuck on it."""


class Arrangement(Enum):
    """How the cards lie."""

    ROUND_TABLE = auto()
    COLUMNS = auto()
    ONE_HAND = auto()
    LOOSE = auto()
    """No hands can be told apart."""


class ProblemKind(Enum):
    NO_CARDS = auto()
    TIGHT_CROP = auto()
    NO_HANDS = auto()
    SHORT_HAND = auto()
    LONG_HAND = auto()
    UNREAD = auto()
    REPEATED = auto()
    STRAY = auto()
    NO_ZBAR = auto()


class Spot(NamedTuple):
    """A circle in the picture."""

    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Problem:
    """Something to mend, in words that name no card."""

    kind: ProblemKind
    message: str
    spot: Spot | None = None
    seat: str | None = None
    """The hand that it concerns, where there are four."""


@dataclass(frozen=True)
class PlacedCard:
    """One physical card, and where it lies."""

    card: str = field(repr=False)
    spots: tuple[Spot, ...]
    """Each of its indices, codes and labels that was read, beginning with the one in line with its hand's."""
    angle: float
    """Degrees clockwise from upright, of the end that has the first spot."""
    pixels_per_mm: float
    by: frozenset[Witness]
    seat: str | None = None
    """None where there are not four hands, and for a card that lies with none of them."""

    @property
    def spot(self) -> Spot:
        return self.spots[0]


@dataclass(frozen=True)
class Unread:
    """A place where a card seems to be, but was not read."""

    spot: Spot
    seat: str | None = None
    disputed: bool = False
    """Its corners differ from each other or from its code."""


@dataclass(frozen=True)
class Reading:
    """The cards that were read with confidence. Nothing in it is a guess."""

    placed: tuple[PlacedCard, ...] = ()
    """Hand by hand from North, each in the order in which it lies, and then any others."""
    arrangement: Arrangement = Arrangement.LOOSE
    unread: tuple[Unread, ...] = ()
    problems: tuple[Problem, ...] = ()
    tray_labels: tuple[str, ...] = ()
    """The text of each QR code or Code 128 label that is not a card's, if they were asked for."""
    mirrored: bool = False
    """The picture is a mirror image. Cards and seats are given as they really lie."""
    mirror_known: bool = False
    """Both codes of one card show, which settles `mirrored` for other pictures from the same camera."""

    @property
    def cards(self) -> tuple[str, ...]:
        """Each physical card once: two aces of spades are two entries."""
        return tuple(one.card for one in self.placed)

    @property
    def groups(self) -> tuple[tuple[str, ...], ...]:
        """The hands in view, however incomplete: four from North to West, or one, or none."""
        if self.arrangement is Arrangement.LOOSE:
            return ()
        seats = [None] if self.arrangement is Arrangement.ONE_HAND else list(SEAT_NAMES)
        return tuple(tuple(one.card for one in self.placed if one.seat == seat) for seat in seats)

    @property
    def hands(self) -> Mapping[str, tuple[str, ...]] | None:
        """The cards by seat, or None where no four hands can be told apart."""
        groups = self.groups
        return dict(zip(SEAT_NAMES, groups, strict=True)) if len(groups) == 4 else None

    @property
    def complete(self) -> bool:
        """There are 52 different cards, 13 to a hand."""
        four_hands = [len(hand) for hand in self.groups] == [13] * 4
        return four_hands and len(self.cards) == len(set(self.cards)) == 52

    @property
    def tight_crop(self) -> bool:
        """The picture is one code with no card around it, so it was taken as upright. Never record it."""
        return any(problem.kind is ProblemKind.TIGHT_CROP for problem in self.problems)
