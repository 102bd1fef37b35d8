"""The one interface through which dealing, recording and checking see cards.

A camera, a serial scanner and a person at the keyboard are all a `Source` of sightings.
"""

import queue
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from drivers.readers.barcode.table import CARD_NAMES
from drivers.readers.reading import Reading


@dataclass(frozen=True)
class CardSeen:
    """One card was shown. It is reported once, however long it stays in view."""

    card: str = field(repr=False)


@dataclass(frozen=True)
class LabelSeen:
    """A bar code that is not a card was shown, such as a tray's label."""

    text: str


@dataclass(frozen=True)
class HandsSeen:
    """What has been gathered so far from cards that are laid out."""

    layout: int
    """Rises each time that other cards are laid out."""
    groups: tuple[tuple[str, ...], ...] = field(repr=False)
    """Four hands from North to West, or one."""
    settled: bool
    """Nothing more is being read from these cards."""
    advice: tuple[str, ...] = ()
    marked: bytes = field(default=b"", repr=False)
    """Once settled, if the advice has spots: a JPEG with a ring round each, which shows no card's face."""
    reading: Reading = field(default=Reading(), repr=False, compare=False)
    """The same cards with their places, and what is still to mend."""
    image: Any = field(default=None, repr=False, compare=False)
    """The latest frame, in BGR."""

    @property
    def hands(self) -> Mapping[str, tuple[str, ...]] | None:
        return dict(zip("NESW", self.groups, strict=True)) if len(self.groups) == 4 else None


@dataclass(frozen=True)
class Unreadable:
    """Something was shown and could not be read."""

    advice: str


@dataclass(frozen=True)
class Ended:
    """There will be nothing more: a video or a piped input has run out."""


Sighting = CardSeen | LabelSeen | HandsSeen | Unreadable | Ended


class Source(Protocol):
    def watch(self, timeout: float) -> Sighting | None:
        """Wait at most `timeout` seconds for the next sighting. Raises `DeviceError` if it is lost."""

    def close(self) -> None:
        """Release the device."""


class KeyboardSource:
    """Sightings handed over by another thread: what a person, or a scanner that acts as a keyboard, types."""

    def __init__(self) -> None:
        self._sightings: queue.SimpleQueue[Sighting] = queue.SimpleQueue()

    def put(self, sighting: Sighting) -> None:
        self._sightings.put(sighting)

    def watch(self, timeout: float) -> Sighting | None:
        try:
            return self._sightings.get(timeout=timeout)
        except queue.Empty:
            return None

    def close(self) -> None:
        """There is no device to release."""


def interpret(text: str) -> CardSeen | LabelSeen:
    """Tell a card (``SA``, ``10d``) from any other scanned or typed text."""
    name = text.strip().upper().replace("10", "T")
    for spelling in (name, name[::-1]):
        if spelling in CARD_NAMES:
            return CardSeen(spelling)
    return LabelSeen(text.strip())
