"""What can go wrong, and how often."""

import random
from collections import Counter
from dataclasses import dataclass


@dataclass(frozen=True)
class Faults:
    """The chance of each fault. The default machine has none."""

    # For each byte, in either direction:
    corrupt_byte: float = 0
    lose_byte: float = 0
    repeat_byte: float = 0
    # For each burst of bytes, which is mostly one frame:
    lose_burst: float = 0
    repeat_burst: float = 0
    # For each card:
    jam: float = 0
    double_feed: float = 0
    hidden_double_feed: float = 0
    """The second card is not noticed, and follows the first into its pocket."""
    unread: float = 0
    misread: float = 0
    """One of the card's two codes is read with a module wrong."""
    astray: float = 0
    """A gate sticks."""
    unplug: float = 0
    """The cable comes out. Half the time the power goes with it."""
    # At each moment that matters: as a card is fed, as it lands, and on both sides of a save.
    reset: float = 0


FAULTY = Faults(
    corrupt_byte=2e-4,
    lose_byte=2e-4,
    repeat_byte=2e-4,
    lose_burst=0.01,
    repeat_burst=0.01,
    jam=1e-3,
    double_feed=1e-3,
    hidden_double_feed=1e-4,
    unread=5e-4,
    misread=5e-4,
    astray=1e-4,
    unplug=5e-4,
    reset=3e-4,
)
"""Far worse than a club would put up with: about one board in five needs a person."""


class Luck:
    """Draws faults from a seed, and counts them.

    Each kind has its own stream, so that the mechanics' faults do not depend on the timing of the line.
    """

    def __init__(self, seed: int) -> None:
        self.faults = Faults()
        self.struck: Counter[str] = Counter()
        self._seed = seed
        self._streams: dict[str, random.Random] = {}
        self._chances: Counter[str] = Counter()
        self._arranged: set[tuple[str, int]] = set()

    def stream(self, name: str) -> random.Random:
        if name not in self._streams:
            self._streams[name] = random.Random(f"{self._seed} {name}")
        return self._streams[name]

    def arrange(self, fault: str, after: int = 0) -> None:
        """Make a fault strike once, when it has let that many chances pass."""
        if not hasattr(self.faults, fault):
            raise ValueError(f"there is no fault called {fault!r}")
        self._arranged.add((fault, self._chances[fault] + after + 1))

    def strikes(self, fault: str) -> bool:
        self._chances[fault] += 1
        arranged = (fault, self._chances[fault]) in self._arranged
        if arranged or self.stream(fault).random() < getattr(self.faults, fault):
            self.struck[fault] += 1
            return True
        return False

    def garble(self, burst: bytes) -> bytes:
        """Damage a burst of bytes as a bad cable would."""
        if not burst or self.strikes("lose_burst"):
            return b""
        if self.faults.corrupt_byte or self.faults.lose_byte or self.faults.repeat_byte:
            burst = b"".join(map(self._garble_byte, burst))
        return burst * 2 if self.strikes("repeat_burst") else burst

    def _garble_byte(self, byte: int) -> bytes:
        if self.strikes("lose_byte"):
            return b""
        if self.strikes("corrupt_byte"):
            byte ^= self.stream("bits").randrange(1, 256)
        return bytes([byte]) * (2 if self.strikes("repeat_byte") else 1)
