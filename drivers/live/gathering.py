"""Cards gathered over many frames of one layout, and whether two layouts are the same.

Glare or a thumb hides different codes in different frames, so a card stays gathered while it is
unread, but only while nothing could have replaced it. As soon as the picture changes by more than a
thumb, or a code turns up where it should not be, every card that is not in plain view is forgotten.
So two boards cannot mix, however alike they are.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from drivers.readers.barcode.reading import Code, Reading, Unread

Columns = tuple[tuple[str, ...], ...]

_SAME_PLACE = 5
"""Modules. The codes in a column are at least 11 apart."""


@dataclass(frozen=True)
class GatheredCards:
    width: int
    """The number of columns."""
    codes: tuple[Code, ...]

    @property
    def columns(self) -> Columns:
        down = math.radians(self.codes[0].angle + 90) if self.codes else 0
        in_order = sorted(self.codes, key=lambda code: code.x * math.cos(down) + code.y * math.sin(down))
        return tuple(tuple(code.card for code in in_order if code.column == n) for n in range(self.width))

    @property
    def holdings(self) -> Counter[tuple[int | None, str]]:
        return Counter((code.column, code.card) for code in self.codes)

    @property
    def complete(self) -> bool:
        different = len({code.card for code in self.codes})
        return different == 13 * self.width and all(len(column) == 13 for column in self.columns)

    def has_code_at(self, spot: Code | Unread) -> bool:
        return any(_distance(code, spot) <= _SAME_PLACE for code in self.codes)

    def lies_as(self, codes: Sequence[Code]) -> bool:
        """Whether most of these cards lie where they do here, allowing for a camera that has moved."""
        places = {code.card: (code.x, code.y) for code in self.codes}
        pairs = np.array([(places[c.card], (c.x, c.y)) for c in codes if c.card in places], np.float32)
        if len(pairs) < max(3, len(codes) / 3):
            return False
        tolerance = 1.5 * median(code.pixels_per_module for code in codes)
        _, fits = cv2.estimateAffine2D(
            pairs[:, 0].copy(), pairs[:, 1].copy(), ransacReprojThreshold=tolerance
        )
        return fits is not None and bool(fits.mean() > 0.6)

    def continues(self, earlier: "GatheredCards") -> bool:
        """Whether these are the earlier cards, with no change but in which of them can be read."""
        lost, gained = earlier.holdings - self.holdings, self.holdings - earlier.holdings
        if self.width != earlier.width or {card for _, card in lost} & {card for _, card in gained}:
            return False
        if lost and self.complete:
            return False
        together = Counter(column for column, _ in (earlier.holdings | self.holdings).elements())
        exchanged = {column for column, _ in lost} & {column for column, _ in gained}
        if any(together[column] > 13 for column in exchanged):
            return False
        if self.width == 1:
            # Spreading a column moves all its cards, and it must not be taken for the next hand.
            return gained.total() < len(self.codes)
        return earlier.lies_as(self.codes)


class Gathering:
    def __init__(self) -> None:
        self._width = 0
        self._votes: dict[Code, int] = {}

    def add(self, reading: Reading, *, disturbed: bool) -> None:
        """Count one frame. It is `disturbed` if cards could have been moved since the last."""
        width = len(reading.columns)
        if width < self._width and not disturbed and all(map(self._knows_place_of, reading.codes)):
            return
        before = self._votes if width == self._width else {}
        self._width, self._votes = width, {}
        for code in (code for code in reading.codes if code.column is not None):
            same = (old for old in before if (old.card, old.column) == (code.card, code.column))
            match = min(same, key=lambda old: _distance(old, code), default=None)
            disturbed |= match is not None and _distance(match, code) > _SAME_PLACE
            self._votes[code] = 1 + (before.pop(match) if match else 0)
        if not disturbed and not any(_conflict(old, new) for old in before for new in self._votes):
            self._votes |= before

    @property
    def layout(self) -> GatheredCards:
        """The cards on which two frames or more agree."""
        return GatheredCards(self._width, tuple(code for code, votes in self._votes.items() if votes >= 2))

    def doubts(self, reading: Reading) -> bool:
        """Whether this frame shows a sign of a card that is not in the layout."""
        signs: list[Code | Unread] = [*reading.codes, *reading.unread]
        return not all(map(self.layout.has_code_at, signs))

    def _knows_place_of(self, code: Code) -> bool:
        return any(old.card == code.card and _distance(old, code) <= _SAME_PLACE for old in self._votes)


def _distance(code: Code, other: Code | Unread) -> float:
    return math.dist((code.x, code.y), (other.x, other.y)) / code.pixels_per_module


def _conflict(old: Code, new: Code) -> bool:
    return old.card == new.card or _distance(old, new) <= _SAME_PLACE
