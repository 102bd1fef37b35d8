"""How a job ends. No reason names a card."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Dealt:
    """All 52 reported cards match the plan."""

    taken_out: bool = True
    """False if the job was stopped before the board was seen to leave the pockets."""


@dataclass(frozen=True)
class ReadBack:
    """What the machine saw, which need not be a deal: a hand may be long, short or hold a card twice."""

    hands: Mapping[str, tuple[str, ...]] = field(repr=False)
    unread: Mapping[str, int]
    """How many cards of each hand went through unread. They are not in `hands`."""


@dataclass(frozen=True)
class Stopped:
    """The caller stopped the job before it was complete."""

    reason: str = "Stopped before the board was complete."


@dataclass(frozen=True)
class Unknown:
    """Nobody can say what the pockets hold, and the caller has stopped the job or the power keeps going."""

    reason: str


@dataclass(frozen=True)
class Failed:
    """The machine cannot do the job until something is mended."""

    reason: str
