"""What every kind of fact has in common."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from typing import ClassVar

from pydantic import BaseModel, ConfigDict

from station.bridge import SEATS, Deal


class Fact(BaseModel):
    """Something that was seen or decided.

    A fact's `kind` and field names are the stored format. A field may be added if it has a default and
    an older station would do no harm by passing over it. Any other change needs a higher `version`, and a
    validator that still reads the old bodies.
    """

    model_config = ConfigDict(frozen=True, defer_build=True)

    kind: ClassVar[str]
    version: ClassVar[int] = 1

    def mentions(self) -> Iterable[Deal]:
        """The deals by which this fact can be looked up."""
        return ()


@lru_cache(maxsize=4096)
def fingerprint(deal: Deal) -> str:
    """A short name for a deal's four hands, whichever pockets they are in."""
    hands = sorted("".join(map(str, deal.hand(seat))) for seat in SEATS)
    return hashlib.sha256(" ".join(hands).encode()).hexdigest()[:24]
