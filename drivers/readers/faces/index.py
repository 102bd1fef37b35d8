"""What the face reader finds in a picture. Importing this does not load OpenCV."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Index:
    """A rank above a suit in the corner of a card. Lengths are pixels of the picture."""

    card: str | None = field(repr=False)
    """Such as "SA" or "DT"; None for what is surely an index, but not surely any one card's."""
    x: float
    y: float
    """The centre of rank and suit together."""
    angle: float
    """Degrees clockwise from upright, from 0 to 360."""
    height: float
    """From the top of the rank to the foot of the suit."""
    confidence: float
    """From 0 to 1: how sure the likeliest card is."""


@dataclass(frozen=True)
class Sighted:
    """Every index found in one picture."""

    indices: tuple[Index, ...] = ()
    mirrored: bool = False
    """The picture is a mirror image. Its cards are named rightly, but left and right have changed places."""
