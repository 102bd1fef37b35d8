"""What every kind of fact has in common."""

import hashlib
from collections.abc import Hashable, Iterable
from enum import Enum, Flag, auto
from functools import lru_cache
from typing import ClassVar

from pydantic import BaseModel, ConfigDict

from station.bridge import SEATS, Deal


class NeedsReason(Enum):
    """From when the director must say why a session's fact is being added."""

    NEVER = auto()
    AFTER_PLAY = auto()
    """It corrects what was recorded."""
    ONCE_FINAL = auto()
    """It can change the ranking, but is usual after play, as typing paper travellers is."""


class Undoing(Enum):
    """An action can be undone if one of its facts allows that and none forbids it."""

    ALLOWS = auto()
    FOLLOWS = auto()
    FORBIDS = auto()


class Outdates(Flag):
    """Which of the documents that were given out a fact makes stale."""

    NOTHING = 0
    RESULTS = auto()


class Fact(BaseModel):
    """Something that was seen or decided.

    A fact's `kind` and field names are the stored format. A field may be added if it has a default and
    an older station would do no harm by passing over it. Any other change needs a higher `version`, and a
    validator that still reads the old bodies.

    A subclass in any module of the store named ``*_facts`` is found by `kinds.py`, and needs listing nowhere.
    """

    model_config = ConfigDict(frozen=True, defer_build=True)

    kind: ClassVar[str]
    version: ClassVar[int] = 1
    needs_reason: ClassVar[NeedsReason] = NeedsReason.NEVER
    undoing: ClassVar[Undoing] = Undoing.FOLLOWS
    outdates: ClassVar[Outdates] = Outdates.NOTHING
    routine: ClassVar[bool] = False

    def is_routine(self) -> bool:
        """Return whether it is an ordinary entry or scan, which the history folds away."""
        return self.routine

    def settles(self) -> Iterable[Hashable]:
        """Name the things that it decides. It cannot be undone while a later fact decides any of them."""
        return ()

    def mentions(self) -> Iterable[Deal]:
        """Return the deals by which this fact can be looked up."""
        return ()


@lru_cache(maxsize=4096)
def fingerprint(deal: Deal) -> str:
    """Return a short name for a deal's four hands, whichever pockets they are in."""
    hands = sorted("".join(map(str, deal.hand(seat))) for seat in SEATS)
    return hashlib.sha256(" ".join(hands).encode()).hexdigest()[:24]
